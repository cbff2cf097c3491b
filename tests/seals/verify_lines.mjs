// Answers each line of standard input, a call as JSON, with a line of JSON: a result or a code.
import { createHash } from "node:crypto";
import { createInterface } from "node:readline";
import { VerificationError, Witness, showdown, verify } from "../../examples/verify.mjs";

const witnesses = new Map();
const functions = {
  verify,
  // WebCrypto's trips to its threads would be most of the time of thousands of games.
  hashInPlace() {
    crypto.subtle.digest = (_, bytes) => createHash("sha256").update(bytes).digest();
    return null;
  },
  showdowns: (deals, ranking) => deals.map((hands) => showdown(hands, ranking)),
};

async function answer([number, method, values]) {
  const witness = witnesses.get(number);
  if (number === null) return functions[method](...values);
  if (method === "dropped") return witness.dropped;
  if (method === "pledgeOf") {
    crypto.getRandomValues = () => Buffer.from(values[0], "hex");
    return witness.pledge().finally(() => delete crypto.getRandomValues);
  }
  if (method === "revealAtOnce") {
    const results = await Promise.allSettled(values.map((seal) => witness.reveal(seal)));
    return results.map((it) => it.reason?.code ?? "revealed");
  }
  if (method !== "new") return witness[method](...values);
  const [player, rules, numbers] = values;
  witnesses.set(number, new Witness(player, rules, { encode: numbers && ((it) => numbers[it]) }));
  return null;
}

for await (const line of createInterface({ input: process.stdin })) {
  const result = await answer(JSON.parse(line)).catch((error) =>
    error instanceof VerificationError ? error.code : `crashed with ${error.stack}`,
  );
  console.log(JSON.stringify(result));
}
