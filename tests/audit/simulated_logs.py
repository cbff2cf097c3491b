"""Seeded logs, fair and rigged, and how often an audit flags them.

Run this file for the full study; the tests run a smaller one.
"""

import argparse
from types import SimpleNamespace

import numpy as np

import zjh
from zjh.fairness.auditor import Auditor, Settings

RIGGED_SEAT = 2


def shuffled_decks(rng, deals):
    return rng.permuted(np.tile(np.arange(52, dtype=np.uint8), (deals, 1)), axis=1)


def hands_of(decks, seats):
    return decks[:, : 3 * seats].reshape(-1, seats, 3).copy()


def fair(rng, deals, seats):
    return hands_of(shuffled_decks(rng, deals), seats)


def better_of_two(rng, deals, seats, share=0.2):
    """In a share of deals, one seat gets the better of its own hand and a spare one."""
    cards = fair(rng, deals, seats + 1)
    better = zjh.Evaluator().compare_batch(cards[:, -1], cards[:, RIGGED_SEAT]) > 0
    swap = better & (rng.random(deals) < share)
    cards[swap, RIGGED_SEAT] = cards[swap, -1]
    return cards[:, :-1]


def best_at_the_table(rng, deals, seats, share=0.05):
    """In a share of deals, one seat trades with the strongest. The deck itself stays fair."""
    cards = fair(rng, deals, seats)
    rigged = np.flatnonzero(rng.random(deals) < share)
    best = zjh.Evaluator().strength_batch(cards[rigged]).argmax(axis=1)
    cards[rigged, best], cards[rigged, RIGGED_SEAT] = (
        cards[rigged, RIGGED_SEAT],
        cards[rigged, best],
    )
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


def audit(cards, names=None, **settings):
    """The report on a (deals, seats, 3) array, with no file in between."""
    deals, seats, _ = cards.shape
    numbers = np.arange(1, deals + 1).repeat(seats)
    chunk = SimpleNamespace(
        cards=cards.reshape(-1, 3),
        deal=numbers,
        line=numbers,
        seat=np.tile(np.arange(seats), deals),
        columns={} if names is None else {"player": names.ravel()},
        hand_columns=(),
        bad=[],
    )
    auditor = Auditor(
        Settings(row_per_hand=True, player_column=next(iter(chunk.columns), None), **settings)
    )
    auditor.add_file("simulated", [chunk])
    return auditor.report()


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


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--logs", type=int, default=2000, help="logs in each fair row")
    parser.add_argument("--alpha", type=float, default=0.01)
    args = parser.parse_args()
    print(f"{'dealer':18}  deals seats players  logs  flagged  seat {RIGGED_SEAT} flagged")
    for dealer, deals, seats, players in [
        (fair, 50, 5, 0),
        (fair, 10_000, 5, 0),
        (fair, 10_000, 5, 200),
        (fair, 3_000, 17, 0),
        (better_of_two, 2_000, 5, 0),
        (better_of_two, 10_000, 5, 0),
        (best_at_the_table, 10_000, 5, 0),
        (naive_shuffle, 10_000, 5, 0),
    ]:
        logs = args.logs if dealer is fair else max(args.logs // 10, 1)
        flagged, caught = study(dealer, logs, deals, seats, players, args.alpha)
        shape = f"{deals:6} {seats:5} {players:7} {logs:5}"
        print(f"{dealer.__name__:18} {shape} {flagged:8.1%} {caught:15.1%}", flush=True)


if __name__ == "__main__":
    main()
