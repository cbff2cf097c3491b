// A player's side of a sealed deal, for a browser or Node 20 and later. It is the twin of
// zjh.Witness and zjh.verify, and refuses the same things. docs/seals.md specifies the bytes.
//
// It needs WebCrypto, which a browser gives only to a page served over HTTPS or from localhost.
//
//   const me = new Witness("ann", rules);       // one for each player and table
//   send(await me.pledge());
//   send(await me.reveal(seal));
//   const { hands } = await me.verify(receipt, view, events);

const HAND_SIZE = 3;
const RANKS = "23456789TJQKA";
const LARGEST_TEXT = 2 ** 20;
const LARGEST_SEAL = 2 ** 16;
const SEAL_FIELDS = ["serial", "game", "rules", "players", "dealer", "pledges", "deck"];
const RECEIPT_FIELDS = ["seal", "seeds", "without", "hands", "by_place", "by_card"];
const CAUSES = { rules: "rules", players: "seat", dealer: "seat" };

export class VerificationError extends Error {
  name = "VerificationError";

  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

function check(holds, code, message) {
  if (!holds) throw new VerificationError(code, message);
}

// Reading

const isInt = Number.isSafeInteger;
const isText = (value) => typeof value === "string";
const isBool = (value) => typeof value === "boolean";
const isHex = (value) => isText(value) && /^[0-9a-f]{64}$/.test(value);
const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
const orNull = (fits) => (value) => value === null || fits(value);
const listOf = (fits, length) => (value) =>
  Array.isArray(value) && value.length === (length ?? value.length) && value.every(fits);
const hasOnly = (value, names) => isObject(value) && same(Object.keys(value).sort(), names.sort());
const same = (a, b) => canonical(a) === canonical(b);
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const toHex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
const utf8 = (text) => new TextEncoder().encode(text);

function checkShape(name, value, shape) {
  check(isObject(value), "malformed", `${name} is not an object`);
  for (const [field, fits] of Object.entries(shape)) {
    check(fits(value[field]), "malformed", `"${field}" of ${name} has the wrong shape`);
  }
}

// JSON text or its value. Two readers could take a field that is given twice in two ways.
function decoded(name, document) {
  if (!isText(document)) return document;
  check(document.length <= LARGEST_TEXT, "malformed", `${name} is larger than 1 MiB`);
  let value;
  let fields = 0;
  try {
    value = JSON.parse(document.replace(/^\ufeff/, ""), (_, it) => {
      fields += isObject(it) ? Object.keys(it).length : 0;
      return it;
    });
  } catch {
    check(false, "malformed", `${name} is not valid JSON`);
  }
  const colons = document.replace(/\\./g, "").replace(/"[^"]*"/g, "").split(":").length - 1;
  check(colons === fields, "malformed", `${name} gives a field twice`);
  return value;
}

// Whether every language reads this value alike, and writes it back alike.
function isPortable(value, depth = 0) {
  if (depth > 6) return false;
  if (isText(value)) return !/\p{Surrogate}/u.test(value);
  if (typeof value === "number") {
    return isInt(value) || (Math.abs(value) >= 1e-4 && Math.abs(value) < 2 ** 53);
  }
  if (value === null || typeof value !== "object") return value === null || isBool(value);
  const fits = ([key, item]) => /^[\0-\x7f]*$/.test(key) && isPortable(item, depth + 1);
  return Object.entries(value).every(fits);
}

function checkDocument(name, value, fields) {
  const isVersion1 = value?.format === `zjh-${name}` && value.version === 1;
  const fits = isVersion1 && hasOnly(value, ["format", "version", ...fields]);
  check(fits, "malformed", `this is not a ${name} of version 1`);
}

// Returns a copy, which the seal's sender can no longer change.
function readSeal(seal) {
  checkDocument("seal", seal, SEAL_FIELDS);
  check(isPortable(seal), "malformed", "the seal holds a value that languages write differently");
  check(utf8(canonical(seal)).length <= LARGEST_SEAL, "malformed", "the seal is over 64 KiB");
  checkShape("the seal", seal, {
    players: (it) => listOf((player) => isText(player) || isInt(player))(it) && it.length >= 2,
    rules: isObject,
    serial: (it) => isInt(it) && it >= 1,
    game: (it) => isInt(it) && it >= 1,
    dealer: (it) => isInt(it) && it >= 0 && it < seal.players.length,
    pledges: listOf(orNull(isHex), seal.players?.length),
    deck: isHex,
  });
  return structuredClone(seal);
}

function deckOf(ranking) {
  const lowest = [..."23456789T"].indexOf(ranking?.lowest_rank);
  check(lowest >= 0 && [0, 1, 2].includes(ranking.jokers), "malformed", "the seal names no deck");
  const suited = [...RANKS.slice(lowest)].flatMap((rank) => [..."dchs"].map((suit) => rank + suit));
  return [...suited, ...["BJ", "RJ"].slice(0, ranking.jokers)];
}

// The bytes

// RFC 8785: JSON with sorted keys and no spaces.
function canonical(value) {
  if (Array.isArray(value)) return `[${value.map(canonical)}]`;
  if (!isObject(value)) return JSON.stringify(value);
  const fields = Object.keys(value).sort();
  return `{${fields.map((name) => `${canonical(name)}:${canonical(value[name])}`)}}`;
}

function webCrypto() {
  if (globalThis.crypto?.subtle) return globalThis.crypto;
  throw new Error("WebCrypto is missing: serve this page over HTTPS, or from localhost");
}

async function hashBytes(domain, ...values) {
  const bytes = utf8(canonical([`zjh/1/${domain}`, ...values]));
  return new Uint8Array(await webCrypto().subtle.digest("SHA-256", bytes));
}

const hash = async (...parts) => toHex(await hashBytes(...parts));

function checkedSeed(seed) {
  const digits = seed instanceof Uint8Array ? toHex(seed) : seed?.toLowerCase?.();
  if (!isHex(digits)) throw new TypeError("a seed is 32 bytes or 64 hex digits");
  return digits;
}

export const newSeed = () => toHex(webCrypto().getRandomValues(new Uint8Array(32)));

export const pledge = async (seed) => hash("pledge", checkedSeed(seed));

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

// The receipt

// Checks a receipt against the seal that the player saw before they sent their seed. A client
// should use Witness, which also checks the seal and what the player was told.
export async function verify(receipt, seal, ownSeed) {
  ownSeed = checkedSeed(ownSeed);
  seal = readSeal(decoded("the seal", seal));
  receipt = decoded("the receipt", receipt);
  checkDocument("receipt", receipt, RECEIPT_FIELDS);
  const copy = readSeal(receipt.seal);
  for (const name of ["deck", ...SEAL_FIELDS]) {
    check(same(copy[name], seal[name]), CAUSES[name] ?? "seal", `"${name}" is not as sealed`);
  }
  const deck = deckOf(seal.rules.ranking);
  const seats = seal.players.length;
  check(HAND_SIZE * seats <= deck.length, "malformed", "the deck is too small for the players");
  const isOpening = (it) => hasOnly(it, ["card", "salt"]) && isHex(it.salt);
  checkShape("the receipt", receipt, {
    seeds: listOf(orNull(isHex), seats),
    without: (it) => Array.isArray(it) && isPortable(it),
    hands: listOf(orNull(listOf(isOpening, HAND_SIZE)), seats),
    by_place: listOf(isHex, deck.length),
    by_card: listOf(isHex, deck.length),
  });
  await checkSeeds(receipt, seal, ownSeed);
  await checkCards(receipt, seal, deck);
  const isOwnOpen = receipt.hands.every((hand, seat) => hand || receipt.seeds[seat] !== ownSeed);
  check(isOwnOpen, "closed", "the receipt leaves your own hand closed");
  return {
    hands: receipt.hands.map((hand) => hand && hand.map(({ card }) => card)),
    seeded: seal.players.filter((_, seat) => receipt.seeds[seat]),
    without: [],
  };
}

async function checkSeeds({ seeds, without }, seal, ownSeed) {
  for (const [seat, seed] of seeds.entries()) {
    const pledged = seed === null || (await pledge(seed)) === seal.pledges[seat];
    check(pledged, "seed", `the seed of seat ${seat} is not the one that was pledged`);
  }
  const missing = seal.players.filter((_, seat) => seal.pledges[seat] && !seeds[seat]);
  check(same(without, missing), "seed", "the receipt does not say rightly whose seeds are missing");
  const why = "a server that may leave seeds out can choose among deals";
  check(!missing.length, "left_out", `the seeds of ${canonical(missing)} had no part: ${why}`);
  check(seeds.includes(ownSeed), "left_out", "the seal lacks the pledge of your seed");
}

async function checkCards({ seeds, hands, by_place: byPlace, by_card: byCard }, seal, deck) {
  const sealed = (await hash("deck", byPlace, byCard)) === seal.deck;
  check(sealed, "deck", "the receipt's deck is not the one that was sealed");
  const places = await draw(await hash("key", seal, seeds), deck.length, HAND_SIZE * seeds.length);
  for (const [seat, hand] of hands.entries()) {
    for (const [index, { card, salt }] of (hand ?? []).entries()) {
      const place = places[HAND_SIZE * seat + index];
      check(deck.includes(card), "card", `seat ${seat} holds no card of this deck`);
      const commitment = await hash("card", card, salt);
      check(byPlace.includes(commitment), "card", `${card} was not sealed at place ${place}`);
      check(byPlace[place] === commitment, "seat", `seat ${seat} was not dealt ${card}`);
      const once = byCard[deck.indexOf(card)] === (await hash("place", place, salt));
      check(once, "deck", `${card} does not belong at place ${place}: the deck was not a true one`);
    }
  }
}

// The ranking, as docs/betting.md gives it

const ACE = 12;
const rankOf = (card) => RANKS.indexOf(card[0]);

// Three suited cards at face value. `order` has room for the wild cards, just above the suit.
function faceValue(cards, ranking) {
  const [top, middle, low] = cards.map(rankOf).sort((a, b) => b - a);
  const suits = new Set(cards.map((card) => card[1])).size;
  const isA23 = ranking.a23 !== null && top === ACE && middle === 1 && low === 0;
  let [category, ranks, deciding] = [suits === 1 ? "flush" : "high_card", [top, middle, low], top];
  if (top === low) {
    [category, deciding] = ["leopard", null];
  } else if (top === middle || middle === low) {
    [category, ranks, deciding] = ["pair", [middle, top + low - middle, 0], middle];
  } else if (isA23 || top - low === 2) {
    category = suits === 1 ? "straight_flush" : "straight";
    if (isA23 && ranking.a23 === "lowest") [ranks, deciding] = [[0, 0, 0], middle];
    if (isA23 && ranking.a23 === "highest") ranks = [ACE + 1, 0, 0];
  }
  const between = ranking.straight_beats_flush ? ["flush", "straight"] : ["straight", "flush"];
  const place = ["high_card", "pair", ...between, "straight_flush", "leopard"].indexOf(category);
  const suitOf = (card) => (ranking.suit_order ? 3 - ranking.suit_order.indexOf(card[1]) : 0);
  const suit = Math.max(0, ...cards.filter((card) => rankOf(card) === deciding).map(suitOf));
  const order = [place, ...ranks, suit].reduce((high, digit) => 16 * high + digit);
  const is235 = top === 3 && middle === 1 && low === 0;
  return {
    category,
    order,
    isSpecial: is235 && suits >= ({ offsuit: 2, rainbow: 3 }[ranking.special_235] ?? 4),
    isPrey: category === "leopard" && (ranking.special_235_beats === "any" || top === ACE),
  };
}

// A wild card stands for whichever card of the deck makes the hand strongest.
function valueOf(hand, ranking) {
  const isSuited = (card) => rankOf(card) >= 0;
  const naturals = hand.filter((card) => isSuited(card) && !ranking.wild_ranks.includes(card[0]));
  const best = (cards, others) =>
    cards.length === HAND_SIZE
      ? faceValue(cards, ranking)
      : others
          .slice(0, others.length - (HAND_SIZE - cards.length) + 1)
          .map((card, n) => best([...cards, card], others.slice(n + 1)))
          .reduce((a, b) => (b.order > a.order ? b : a));
  const others = deckOf(ranking).filter((card) => isSuited(card) && !naturals.includes(card));
  // Three wild cards are three aces under every ranking.
  const value = best(naturals.length ? naturals : ["As", "Ah", "Ac"], others);
  return { ...value, order: value.order + (ranking.wild_ties === "natural") * 4 * naturals.length };
}

// The places of the winning hands, ascending.
export function showdown(hands, ranking) {
  const values = hands.map((hand) => valueOf(hand, ranking));
  let contenders = values;
  if (values.some((it) => it.isSpecial) && values.some((it) => it.isPrey)) {
    if (ranking.cycle === "knockout") {
      contenders = values.filter((it) => !it.isPrey);
    } else if (ranking.cycle === "promote" || values.every((it) => it.isSpecial || it.isPrey)) {
      contenders = values.filter((it) => it.isSpecial);
    }
  }
  const best = Math.max(...contenders.map((it) => it.order));
  return values.flatMap((it, place) => (contenders.includes(it) && it.order === best ? place : []));
}

// The story: what the player was told of a game, checked against the hands that were proved

const BETS = ["ante", "call", "raise_to", "shove", "compare", "all_in"];
const PLAY = [...BETS, "look", "fold", "forfeit"];
const TRANSFERS = ["refund", "rake", "win", "bonus"];
const KINDS = [...PLAY, ...TRANSFERS, "deal", "leave", "void", "showdown", "reveal", "end", "show"];

const isCards = orNull(listOf((card) => isText(card) || isInt(card)));
const [isSeat, isWord] = [orNull(isInt), orNull(isText)];
const SEAT = { stack: isInt, paid: isInt, is_in: isBool, hand: isCards, category: isWord };
const VIEW = {
  game: isInt,
  viewer: isSeat,
  dealer: isInt,
  seats: Array.isArray,
  event_count: isInt,
  is_over: isBool,
  reason: isWord,
  winners: listOf(isInt),
  payoffs: listOf(isInt),
  rake: isInt,
};
const EVENT = {
  index: isInt,
  kind: (it) => KINDS.includes(it),
  seat: isSeat,
  amount: (it) => isInt(it) && it >= 0,
  target: isSeat,
  loser: isSeat,
  reason: isWord,
  hands: listOf(isCards),
};

function expect(what, told, truth, code = "story") {
  const [said, right] = [canonical(told), canonical(truth)];
  check(said === right, code, `${what} should be ${right}, but you were told ${said}`);
}

class Story {
  left = [];
  compared = [];
  allInWon = false;
  isVoid = false;
  isOver = false;

  constructor(seal, hands, seat, view, events) {
    checkShape("the view", view, VIEW);
    for (const it of view.seats) checkShape("a seat", it, SEAT);
    check(Array.isArray(events), "malformed", "the events are not a list");
    for (const it of events) checkShape("an event", it, EVENT);
    Object.assign(this, { seal, hands, seat, view, events, rules: seal.rules });
    const step = seal.rules.direction === "clockwise" ? 1 : hands.length - 1;
    this.order = hands.map((_, n) => (seal.dealer + step * (n + 1)) % hands.length);
    this.seatsIn = this.order;
    this.paid = hands.map(() => 0);
  }

  check(encode) {
    const { view, events } = this;
    this.checkWhole();
    this.checkShown(encode);
    for (const event of events) this.follow(event);
    expect('"is_over"', view.is_over, this.isOver);
    const isOpenEnded = this.hasEnded && !view.is_over;
    check(!isOpenEnded, "story", "the game has ended, but you were told that it runs");
    expect("a void", view.reason === "void", this.isVoid);
    for (const [seat, told] of view.seats.entries()) {
      expect(`"is_in" of seat ${seat}`, told.is_in, this.seatsIn.includes(seat));
      expect(`"paid" of seat ${seat}`, told.paid, this.paid[seat]);
    }
    const winners = view.is_over ? this.winners() : [];
    expect("the winners", view.winners, [...winners].sort((a, b) => a - b), "winner");
    const paidSeats = events.filter((it) => it.kind === "win").map((it) => it.seat);
    expect("the seats that were paid", paidSeats, winners, "winner");
    this.checkPayout(winners);
  }

  get hasEnded() {
    return this.isVoid || this.seatsIn.length === 1;
  }

  checkWhole() {
    const { view, events, seal, order } = this;
    expect("the view's game", view.game, seal.game);
    expect("the view's viewer", view.viewer, this.seat);
    expect("the view's dealer", view.dealer, seal.dealer);
    expect("the number of seats", view.seats.length, order.length);
    expect("the number of payoffs", view.payoffs.length, view.is_over ? order.length : 0);
    const isWhole = events.length === view.event_count && events.every((it, n) => it.index === n);
    check(isWhole, "story", "pass each of this game's events once, from the deal to the view");
    const start = events.slice(0, order.length + 1).map((it) => [it.kind, it.seat]);
    expect("the start", start, [["deal", seal.dealer], ...order.map((seat) => ["ante", seat])]);
    for (const { index, hands } of events) {
      expect(`the seats of event ${index}`, hands.length, order.length);
    }
  }

  opened(seat, why) {
    check(this.hands[seat], "closed", `the receipt leaves the hand of seat ${seat} closed, ${why}`);
    return this.hands[seat];
  }

  checkShown(encode) {
    const { seats } = this.view;
    for (const hands of [seats.map((it) => it.hand), ...this.events.map((it) => it.hands)]) {
      for (const [seat, cards] of hands.entries()) {
        if (cards === null) continue;
        const areNumbers = cards.some(isInt);
        check(encode || !areNumbers, "malformed", "cards that are numbers need { encode }");
        const hand = this.opened(seat, "although you were shown it");
        const truth = hand.map((card) => (areNumbers ? encode(card) : card));
        expect(`the hand of seat ${seat}`, [...cards].sort(), truth.sort(), "shown");
      }
    }
    for (const [seat, told] of seats.entries()) {
      if (told.category === null) continue;
      const value = valueOf(this.opened(seat, "and yet it has a category"), this.rules.ranking);
      expect(`the category of seat ${seat}`, told.category, value.category, "shown");
    }
  }

  follow({ index, kind, seat, amount, target, loser, reason }) {
    const isStep = [...PLAY, "leave", "void"].includes(kind);
    const isLate = (this.isOver && kind !== "show") || (this.hasEnded && isStep);
    check(!isLate, "story", `event ${index} is a ${kind} after the end`);
    if (kind === "end") expect("the view's reason", this.view.reason, reason);
    this.isOver ||= kind === "end";
    this.isVoid ||= kind === "void";
    if (kind === "leave") this.left.push(seat);
    if (!PLAY.includes(kind)) return;
    const among = (seats, it) =>
      check(seats.includes(it), "story", `seat ${it} can have no such part in event ${index}`);
    const without = (out) => this.seatsIn.filter((it) => it !== out);
    among(this.seatsIn, seat);
    this.paid[seat] += BETS.includes(kind) ? amount : 0;
    this.allInWon = kind === "all_in" && loser !== seat;
    if (kind === "fold" || kind === "forfeit") this.seatsIn = without(seat);
    if (kind !== "compare" && kind !== "all_in") return;
    among(without(seat), target);
    const [ours, theirs] = [this.hands[seat], this.hands[target]];
    if (ours && theirs) {
      const beaten = same(showdown([ours, theirs], this.rules.ranking), [0]) ? target : seat;
      expect(`the loser of ${ours} against ${theirs}`, loser, beaten, "loser");
    }
    among([seat, target], loser);
    this.compared.push([seat, target]);
    this.seatsIn = without(loser);
  }

  // In the order of play, once every hand that the rules open is open.
  winners() {
    const { rules, seatsIn, compared } = this;
    if (rules.reveal_compared || !this.isVoid) {
      const met = compared.filter((pair) => pair.includes(this.seat)).flat();
      for (const seat of met) this.opened(seat, "although it was compared with yours");
    }
    if (this.isVoid) return [];
    const lastStep = this.events.filter((it) => PLAY.includes(it.kind)).at(-1).kind;
    const shown = rules.show_at_end === "all" ? [...this.order] : [];
    if (seatsIn.length > 1 || rules.show_at_end === "in") shown.push(...seatsIn);
    const endedInComparison = seatsIn.length === 1 && ["compare", "all_in"].includes(lastStep);
    if (endedInComparison) shown.push(...compared.at(-1));
    for (const seat of shown) this.opened(seat, "although the rules show it");
    if (seatsIn.length === 1) return seatsIn;
    return showdown(seatsIn.map((seat) => this.hands[seat]), rules.ranking).map((n) => seatsIn[n]);
  }

  checkPayout(winners) {
    const { view, events } = this;
    const told = events.filter((it) => TRANSFERS.includes(it.kind));
    const payoffs = this.paid.map((paid) => -paid);
    const due = view.is_over ? [...this.transfers(winners, payoffs)] : [];
    expect("the payout", told.map((it) => [it.kind, it.seat, it.amount, it.target]), due, "payout");
    expect("the payoffs", view.payoffs, view.is_over ? payoffs : [], "payout");
    expect("the rake", view.rake, due.find(([kind]) => kind === "rake")?.[2] ?? 0, "payout");
  }

  // Yields the payout that the rules ask for, and adds it to `payoffs`.
  *transfers(winners, payoffs) {
    const { rules, paid } = this;
    const present = this.order.filter((seat) => !this.left.includes(seat));
    let pot = sum(paid);
    if (this.isVoid || (this.allInWon && rules.all_in_wins === "matched")) {
      for (const seat of present) {
        const excess = paid[seat] - (this.isVoid ? 0 : paid[winners[0]]);
        if (excess <= 0) continue;
        pot -= excess;
        payoffs[seat] += excess;
        yield ["refund", seat, excess, null];
      }
    }
    const beforeThePot = [...payoffs];
    const raked = pot - (rules.rake_on === "winnings" ? sum(winners.map((seat) => paid[seat])) : 0);
    const share = Number((BigInt(raked) * BigInt(Math.round(rules.rake_percent * 100))) / 10000n);
    const rake = this.isVoid ? pot : Math.min(share, rules.rake_cap ?? pot);
    if (rake) yield ["rake", null, rake, null];
    for (const [place, seat] of winners.entries()) {
      const oddChips = (pot - rake) % winners.length;
      const amount = (pot - rake - oddChips) / winners.length + (place < oddChips);
      payoffs[seat] += amount;
      yield ["win", seat, amount, null];
    }
    if (this.isVoid || (rules.bonus_to === "winner" && winners.length > 1)) return;
    for (const seat of rules.bonus_to === "holders" ? present : winners) {
      yield* this.bonus(seat, present, beforeThePot[seat], payoffs);
    }
  }

  *bonus(collector, present, beforeThePot, payoffs) {
    const { rules, view, hands } = this;
    let bonus = hands[collector] && rules.bonus[valueOf(hands[collector], rules.ranking).category];
    if (!bonus) return;
    const starts = view.seats.map((it, seat) => it.stack - view.payoffs[seat]);
    bonus *= rules.bonus_unit === "antes" ? this.events[1].amount : 1;
    if (rules.bonus_matched && !rules.credit) {
      const spent = rules.bonus_matched === "start" ? 0 : beforeThePot;
      bonus = Math.min(bonus, starts[collector] + spent);
    }
    for (const seat of present.filter((it) => it !== collector)) {
      const amount = rules.credit ? bonus : Math.min(bonus, starts[seat] + payoffs[seat]);
      payoffs[seat] -= amount;
      payoffs[collector] += amount;
      yield ["bonus", seat, amount, collector];
    }
  }
}

// The witness

// A seal writes a whole number beyond 2^53 as text. Rules that came as JSON hold it rounded.
const rounded = (rules) =>
  JSON.parse(JSON.stringify(rules), (_, it) =>
    isText(it) && /^\d{16,}$/.test(it) && !isInt(Number(it)) ? Number(it) : it,
  );

// `rules` are those that the player agreed to, in full, as Rules.to_dict() gives them. If the
// server sends cards as its own numbers, `encode` turns a card such as "As" into its number.
// The methods take JSON text or decoded values, and a refusal changes nothing.
export class Witness {
  #player;
  #rules;
  #encode;
  // By pledge. A seal may cross a newer pledge on the wire, so that replaces no older one.
  #secretSeeds = new Map();
  #latest = null;
  #dropped = 0;

  constructor(player, rules, { encode = null } = {}) {
    if (!isText(player) && !isInt(player)) {
      throw new TypeError("a player is text or an integer; give one beyond 2^53 as its digits");
    }
    if (!isObject(rules?.ranking)) throw new TypeError("give the rules in full, as an object");
    [this.#player, this.#rules, this.#encode] = [player, rounded(rules), encode];
  }

  // How many seals were voided after this player's seed went out.
  get dropped() {
    return this.#dropped;
  }

  async pledge() {
    const seed = newSeed();
    const pledged = await pledge(seed);
    this.#secretSeeds.set(pledged, seed);
    return pledged;
  }

  // It awaits nothing, so two seals that come at once can't both get the seed.
  async reveal(seal) {
    seal = readSeal(decoded("the seal", seal));
    const latest = this.#latest;
    const seats = seal.pledges.flatMap((it, seat) => (this.#secretSeeds.has(it) ? seat : []));
    check(seats.length === 1, "pledge", `seal ${seal.serial} must hold one unused pledge of yours`);
    const named = seal.players.flatMap((it, seat) => (it === this.#player ? seat : []));
    check(same(seats, named), "seat", `your pledge is in seat ${seats}, which is not yours alone`);
    const [rules, sealed] = [this.#rules, rounded(seal.rules)];
    for (const name of Object.keys({ ...rules, ...sealed })) {
      check(same(rules[name], sealed[name]), "rules", `the seal changes the rule "${name}"`);
    }
    const opens = seal.players.length === 2 || rules.reveal_compared || rules.show_at_end === "all";
    check(opens, "rules", "under these rules you could lose to a hand that is never opened to you");
    const isLater = !latest || seal.serial > latest.seal.serial;
    check(isLater, "serial", `seal ${seal.serial} is no later than your last one`);
    const [seat] = seats;
    const seed = this.#secretSeeds.get(seal.pledges[seat]);
    this.#secretSeeds.delete(seal.pledges[seat]);
    if (latest && !(latest.wasDealt && seal.game > latest.seal.game)) this.#dropped++;
    this.#latest = { seal, seat, seed, wasDealt: false };
    return seed;
  }

  // Await it when the game is over, with the player's last view and all of that game's events.
  async verify(receipt, view, events) {
    const latest = this.#latest;
    check(latest, "left_out", "you have revealed no seed, so none took part");
    const proved = await verify(receipt, latest.seal, latest.seed);
    const told = [decoded("the view", view), decoded("the events", events)];
    new Story(latest.seal, proved.hands, latest.seat, ...told).check(this.#encode);
    latest.wasDealt = true;
    return proved;
  }
}
