"""Seeded logs of hands, fair and rigged, and how often an audit flags them."""

import numpy as np

import zjh
from zjh.fairness.auditor import Auditor
from zjh.fairness.deals import Cells, Deals
from zjh.fairness.settings import Settings

RIGGED_SEAT = 2
CLASSIC = zjh.Ranking()


def shuffled_decks(rng, deals, ranking=CLASSIC):
    return rng.permuted(np.tile(np.array(ranking.deck, dtype=np.uint8), (deals, 1)), axis=1)


def hands_of(decks, seats):
    return decks[:, : 3 * seats].reshape(-1, seats, 3).copy()


def fair(rng, deals, seats, ranking=CLASSIC):
    return hands_of(shuffled_decks(rng, deals, ranking), seats)


def better_of_two(rng, deals, seats, share=0.2):
    """In a share of deals, one seat gets the better of its own hand and a spare one."""
    cards = fair(rng, deals, seats + 1)
    better = zjh.Evaluator().compare_batch(cards[:, -1], cards[:, RIGGED_SEAT]) > 0
    swap = better & (rng.random(deals) < share)
    cards[swap, RIGGED_SEAT] = cards[swap, -1]
    return cards[:, :-1]


def best_at_the_table(rng, deals, seats, share=0.05, ranking=CLASSIC):
    """In a share of deals, one seat trades with the strongest. The deck itself stays fair."""
    cards = fair(rng, deals, seats, ranking)
    rigged = np.flatnonzero(rng.random(deals) < share)
    best = zjh.Evaluator(ranking).strength_batch(cards[rigged]).argmax(axis=1)
    cards[rigged, best], cards[rigged, RIGGED_SEAT] = (
        cards[rigged, RIGGED_SEAT],
        cards[rigged, best],
    )
    return cards


def arranged(rng, deals, seats, more=0.2, weakest=zjh.Category.FLUSH, ranking=CLASSIC):
    """Lone strong hands move to other deals that have one, until they meet so much more often.

    The log holds the very hands that were dealt, so no frequency of the whole log changes.
    """
    cards, evaluator = fair(rng, deals, seats, ranking), zjh.Evaluator(ranking)
    strong = evaluator.category_batch(cards) >= weakest
    wanted = round(more * (strong.sum(axis=1) * (strong.sum(axis=1) - 1)).sum() / 2)
    while wanted:
        lone = rng.permutation(np.flatnonzero(strong.sum(axis=1) == 1))
        giver, taker = lone[: len(lone) // 2 * 2].reshape(2, -1)
        given = strong[giver].argmax(axis=1)
        taken = (strong[taker].argmax(axis=1) + rng.integers(1, seats, len(taker))) % seats
        after, rows = cards[[giver, taker]], np.arange(len(giver))
        after[0, rows, given], after[1, rows, taken] = cards[taker, taken], cards[giver, given]
        possible = evaluator.showdown_batch(after.reshape(-1, seats, 3), errors="mark") > 0
        chosen = np.flatnonzero(possible.reshape(2, -1).all(axis=0))[:wanted]
        cards[giver[chosen]], cards[taker[chosen]] = after[:, chosen]
        strong = evaluator.category_batch(cards) >= weakest
        wanted -= len(chosen)
    return cards


def naive_shuffle(rng, deals, seats):
    """The classic mistake: each card is swapped with any card, not with one not yet placed."""
    decks, rows = np.tile(np.arange(52, dtype=np.uint8), (deals, 1)), np.arange(deals)
    for position in range(52):
        other = rng.integers(52, size=deals)
        decks[rows, position], decks[rows, other] = decks[rows, other], decks[rows, position]
    return hands_of(decks, seats)


def seat_players(rng, deals, seats, players):
    """Different players at each deal, some of whom play far more often than others."""
    first = (players * rng.random((deals, 1)) ** 2).astype(int)
    return np.array([f"p{n}" for n in range(players)], dtype=object)[
        (first + range(seats)) % players
    ]


class SimulatedDeals(Deals):
    """A (deals, seats, 3) array, with texts of the same shape. Each deal has its own id."""

    file = "simulated"

    def __init__(self, cards, ranking=CLASSIC, **columns):
        deals, seats, _ = cards.shape
        numbers, positions = np.arange(1, deals + 1).repeat(seats), np.tile(range(seats), deals)
        hands = np.ascontiguousarray(cards).reshape(-1, 3)
        super().__init__(ranking, hands, numbers, positions.astype(np.uint8))
        self._columns = columns
        self.player_column = "player_column" if "player_column" in columns else None

    def line(self, hand):
        return int(self.deal[hand])

    def has_column(self, name):
        return name in self._columns

    def cells(self, name, argument, *, whole=False):
        return Cells(np.arange(len(self.deal)), self._columns[name].ravel())

    def record_hashes(self):
        return self.deal[self.starts].astype(np.uint64)


def audit(cards, names=None, groups=None, ranking=CLASSIC, **settings):
    """The report on a (deals, seats, 3) array, with no file in between."""
    columns = {"player_column": names, "group_column": groups}
    given = {key: texts for key, texts in columns.items() if texts is not None}
    auditor = Auditor(Settings(**{key: key for key in given}, **settings))
    auditor.add_deals(SimulatedDeals(cards, ranking, **given))
    return auditor.report(["simulated"])


def study(dealer, logs, deals, seats, players=0, alpha=0.05, seed=1):
    """The share of logs flagged at all, and the share in which RIGGED_SEAT is."""
    rng = np.random.default_rng(seed)
    flagged = caught = 0
    for _ in range(logs):
        names = seat_players(rng, deals, seats, players) if players else None
        report = audit(dealer(rng, deals, seats), names, alpha=alpha, limit=seats)
        flagged += report.verdict == "flagged"
        caught += report.frequencies.seats.listed[RIGGED_SEAT].verdict == "flagged"
    return flagged / logs, caught / logs
