// Answers each line of standard input, the arguments of verify() as JSON, with a line of JSON.
import { createInterface } from "node:readline";
import { VerificationError, verify } from "../../examples/verify.mjs";

for await (const line of createInterface({ input: process.stdin })) {
  const answer = await verify(...JSON.parse(line)).catch((error) => ({
    code: error instanceof VerificationError ? error.code : `crashed with ${error.stack}`,
  }));
  console.log(JSON.stringify(answer));
}
