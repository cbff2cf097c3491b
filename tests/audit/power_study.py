"""How often the audit flags fair logs, and how often it catches each cheat.

Run this file for the table in docs/audit.md. The tests run a few logs of each row.
"""

import argparse
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import simulated_games
import simulated_logs
from simulated_logs import RIGGED_SEAT

import zjh

SEATS, PLAYERS, BOT, PEEKER = 5, 200, "bot", "bo"


class Row(NamedTuple):
    title: str
    logs: int
    audit: Callable  # from a seed and alpha, to a report
    cheat: Callable | None = None  # from the report, whether the right check named the right party
    innocent: Callable | None = None  # whether it named anyone else


def dealt(dealer, deals, **changes):
    """A bot in one seat of five, and 200 other players, audited by seat, player and group."""

    def audit(seed, alpha):
        rng = np.random.default_rng(seed)
        names = simulated_logs.seat_players(rng, deals, SEATS, PLAYERS)
        names[:, RIGGED_SEAT] = BOT
        groups = np.where(names == BOT, "bots", "people").astype(object)
        cards = dealer(rng, deals, SEATS, **changes)
        ranking = changes.get("ranking", zjh.Ranking())
        return simulated_logs.audit(cards, names, groups, alpha=alpha, ranking=ranking)

    return audit


def played(games, **changes):
    return lambda seed, alpha: zjh.audit(simulated_games.games(seed, games, **changes), alpha=alpha)


def flagged(check):
    return {rate.name for rate in check.players.listed if rate.flagged}


WILD = zjh.Ranking(jokers=2, lowest_rank="9")
ROWS = {
    "fair": Row("fair, 3,000 deals", 1000, dealt(simulated_logs.fair, 3000)),
    "fair-wild": Row(
        "fair, 3,000 deals from a short deck with jokers",
        500,
        dealt(simulated_logs.fair, 3000, ranking=WILD),
    ),
    "fair-skilled": Row(
        "fair, 500 games of skilled players, who also leave and void games when weak",
        200,
        played(500, leaving=0.05),
    ),
    "best-hand": Row(
        "a bot given the best of five hands in 6% of 3,000 games",
        200,
        dealt(simulated_logs.best_at_the_table, 3000, share=0.06),
        lambda report: BOT in flagged(report.best_hand),
        lambda report: flagged(report.best_hand) - {BOT},
    ),
    "meetings": Row(
        "flushes and better moved so that they meet 20% more often, in 30,000 games",
        100,
        dealt(simulated_logs.arranged, 30_000),
        lambda report: report.meetings.flagged,
    ),
    "peeking": Row(
        "one of four players peeks at half of their decisions, in 2,000 games",
        50,
        played(2000, peekers={PEEKER}),
        lambda report: PEEKER in flagged(report.peeking),
        lambda report: flagged(report.peeking) - {PEEKER},
    ),
}


def run(row, logs, alpha=0.01):
    """Of so many logs: those flagged (for a cheat, rightly), and those that name an innocent."""
    hits = misses = 0
    for seed in range(logs):
        report = row.audit(seed, alpha)
        hits += bool(row.cheat(report) if row.cheat else report.verdict == "flagged")
        misses += bool(row.innocent and row.innocent(report))
    return hits, misses


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--row", action="append", choices=ROWS, help="default: all")
    parser.add_argument("--logs", type=int, help="logs in each row, in place of its own number")
    parser.add_argument("--alpha", type=float, default=0.01)
    args = parser.parse_args()
    print("| Log | Logs | Flagged | Another player named |\n|---|--:|--:|--:|")
    for row in map(ROWS.get, args.row or ROWS):
        logs = args.logs or row.logs
        hits, misses = run(row, logs, args.alpha)
        wrongly = f"{misses / logs:.1%}" if row.innocent else ""
        print(f"| {row.title} | {logs:,} | {hits / logs:.1%} | {wrongly} |", flush=True)


if __name__ == "__main__":
    main()
