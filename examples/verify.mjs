// Checks the receipt of a sealed deal, in a browser or in Node 20 and later. It needs only
// WebCrypto. docs/seals.md specifies the bytes, and says what a receipt does not prove.
//
//   const seed = newSeed();                  // a new one for every seal
//   send(await pledge(seed));                // then keep the seal, and only then send the seed
//   const { hands, without } = await verify(receipt, seal, seed);

const HAND_SIZE = 3;
const RANKS = [..."23456789TJQKA"];
const RECEIPT_FIELDS = "by_card,by_place,format,hands,seal,seeds,version,without";
const CAUSES = new Map(Object.entries({ rules: "rules", players: "seat", dealer: "seat" }));

export class VerificationError extends Error {
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

function check(holds, code, message) {
  if (!holds) throw new VerificationError(code, message);
}

const toHex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
const isHex = (value) => typeof value === "string" && /^[0-9a-f]{64}$/.test(value);
const isList = (value, length, fits) =>
  Array.isArray(value) && value.length === length && value.every(fits);
const fieldsOf = (value) => Object.keys(value ?? {}).sort();

// RFC 8785: JSON with sorted keys and no spaces.
function canonical(value, depth = 0) {
  check(depth < 10, "malformed", "a value is nested too deeply");
  check(typeof value !== "number" || Number.isFinite(value), "malformed", "a number is too large");
  const inner = (item) => canonical(item, depth + 1);
  if (Array.isArray(value)) return `[${value.map(inner)}]`;
  if (value === null || typeof value !== "object") return JSON.stringify(value);
  return `{${fieldsOf(value).map((name) => `${inner(name)}:${inner(value[name])}`)}}`;
}

async function hashBytes(domain, ...values) {
  const bytes = new TextEncoder().encode(canonical([`zjh/1/${domain}`, ...values]));
  return new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
}

const hash = async (...parts) => toHex(await hashBytes(...parts));

export const newSeed = () => toHex(crypto.getRandomValues(new Uint8Array(32)));

export async function pledge(seed) {
  if (!isHex(seed)) throw new TypeError("a seed is 64 lower-case hex digits");
  return hash("pledge", seed);
}

async function draw(key, size, count) {
  const left = [...Array(size).keys()];
  const drawn = [];
  for (let block = 0; drawn.length < count; block++) {
    for (const byte of await hashBytes("draw", key, block)) {
      // The bytes past the last whole multiple would favour the first places.
      if (drawn.length < count && byte < 256 - (256 % left.length)) {
        drawn.push(...left.splice(byte % left.length, 1));
      }
    }
  }
  return drawn;
}

function deckOf(ranking) {
  const lowest = RANKS.indexOf(ranking?.lowest_rank);
  check(lowest >= 0 && [0, 1, 2].includes(ranking.jokers), "malformed", "the seal names no deck");
  const suited = RANKS.slice(lowest).flatMap((rank) => [..."dchs"].map((suit) => rank + suit));
  return [...suited, ...["BJ", "RJ"].slice(0, ranking.jokers)];
}

function checkSeal(receipt, seal) {
  const isVersion1 = (value, format) => value?.format === format && value.version === 1;
  check(isVersion1(seal, "zjh-seal"), "malformed", "the seal is not one of version 1");
  check(
    isVersion1(receipt, "zjh-receipt") &&
      isVersion1(receipt.seal, "zjh-seal") &&
      `${fieldsOf(receipt)}` === RECEIPT_FIELDS,
    "malformed",
    "the receipt is not one of version 1",
  );
  for (const name of ["deck", ...fieldsOf(seal), ...fieldsOf(receipt.seal)]) {
    const same = canonical(receipt.seal[name]) === canonical(seal[name]);
    check(same, CAUSES.get(name) ?? "seal", `"${name}" is not as it was sealed`);
  }
}

function checkShape(receipt, seal, size) {
  const seats = seal.players?.length;
  const hexOrNull = (value) => value === null || isHex(value);
  const isOpening = (value) => `${fieldsOf(value)}` === "card,salt" && isHex(value.salt);
  const shapes = {
    players: Array.isArray(seal.players) && seats >= 2 && HAND_SIZE * seats <= size,
    pledges: isList(seal.pledges, seats, hexOrNull),
    seeds: isList(receipt.seeds, seats, hexOrNull),
    hands: isList(receipt.hands, seats, (it) => it === null || isList(it, HAND_SIZE, isOpening)),
    by_place: isList(receipt.by_place, size, isHex),
    by_card: isList(receipt.by_card, size, isHex),
  };
  for (const [name, fits] of Object.entries(shapes)) {
    check(fits, "malformed", `"${name}" has the wrong shape`);
  }
}

// `receipt` and `seal` are decoded JSON; `seal` is the one that came before any seed was sent.
// With `ownSeed`, the check fails unless that seed took part. Throws a VerificationError.
export async function verify(receipt, seal, ownSeed = null) {
  checkSeal(receipt, seal);
  const deck = deckOf(seal.rules?.ranking);
  checkShape(receipt, seal, deck.length);
  const { seeds, hands, by_place: byPlace, by_card: byCard } = receipt;

  for (const [seat, seed] of seeds.entries()) {
    const pledged = seed === null || (await pledge(seed)) === seal.pledges[seat];
    check(pledged, "seed", `the seed of seat ${seat} is not the one that was pledged`);
  }
  const without = seal.players.filter((_, seat) => seal.pledges[seat] && !seeds[seat]);
  const admitted = canonical(receipt.without) === canonical(without);
  check(admitted, "seed", "the receipt does not say rightly whose seeds are missing");
  if (ownSeed !== null) {
    const why = seal.pledges.includes(await pledge(ownSeed)) ? "was left out" : "was not sealed";
    check(seeds.includes(ownSeed), "left_out", `your seed ${why}`);
  }

  const sealed = (await hash("deck", byPlace, byCard)) === seal.deck;
  check(sealed, "deck", "the receipt's deck is not the one that was sealed");
  const places = await draw(await hash("key", seal, seeds), deck.length, HAND_SIZE * seeds.length);
  for (const [seat, hand] of hands.entries()) {
    for (const [index, { card, salt }] of (hand ?? []).entries()) {
      const place = places[HAND_SIZE * seat + index];
      check(deck.includes(card), "card", `seat ${seat} holds no card of this deck`);
      const commitment = await hash("card", card, salt);
      check(byPlace.includes(commitment), "card", `${card} was not sealed at place ${place}`);
      check(byPlace[place] === commitment, "seat", `the seeds did not give ${card} to seat ${seat}`);
      const once = byCard[deck.indexOf(card)] === (await hash("place", place, salt));
      check(once, "deck", `${card} does not belong at place ${place}: the deck was not a true one`);
    }
  }
  return {
    hands: hands.map((hand) => hand && hand.map(({ card }) => card)),
    seeded: seal.players.filter((_, seat) => seeds[seat]),
    without,
  };
}
