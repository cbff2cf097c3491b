"""How often the audit names simulated pairs who cheat, and how often it flags fair logs.

It prints the table of pairs in docs/audit.md. A log of cheats has a pair of each kind, and the logs
take turns with the ways of cheating in tests/audit/simulated_pairs.py.
"""

import argparse
import sys
from collections import Counter
from pathlib import Path

import zjh
from zjh.fairness.report import Report

sys.path.append(str(Path(__file__).parents[1] / "tests" / "audit"))
from simulated_pairs import CHEATS, FRIENDS, FRIENDS_STYLES, Pair, games

GAMES, CROWDS, WAYS = 12_000, (60, 5_000), 3
# In what share of their 800 games a pair cheats, when bold and when mild.
SHARES = {kind: (1 / 3, 1 / 6) if kind == "dumping" else (0.7, 0.35) for kind in CHEATS}


def named(report: Report) -> dict[frozenset[str], str]:
    listed = report.pairs.listed if report.pairs else []
    return {frozenset(pair.players): pair.kind for pair in listed if pair.flagged}


def try_cheats(seeds: range, players: int, strength: int) -> Counter[object]:
    """Count the pairs named, by kind and by way; those named as another kind; and honest pairs."""
    counts: Counter[object] = Counter()
    for seed in seeds:
        pairs = {
            kind: Pair((f"p{2 * at}", f"p{2 * at + 1}"), ways[seed % WAYS], SHARES[kind][strength])
            for at, (kind, ways) in enumerate(CHEATS.items())
        }
        found = named(zjh.audit(games(seed, GAMES, players, pairs.values())))
        for kind, pair in pairs.items():
            if called := found.pop(frozenset(pair.players), None):
                counts.update([kind, pair.cheat, *["another kind"] * (called != kind)])
        counts["honest"] += bool(found)
    return counts


def try_fair(seeds: range, players: int) -> Counter[str]:
    counts: Counter[str] = Counter()
    for seed in seeds:
        report = zjh.audit(games(seed, GAMES, players, FRIENDS, styles=FRIENDS_STYLES))
        counts.update(pair=bool(named(report)), anything=report.verdict == "flagged")
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--logs", type=int, default=60, help="of cheats, for each figure")
    parser.add_argument("--fair-logs", type=int, default=100, help="for each figure")
    parser.add_argument("--seed", type=int, default=2000, help="of the first log")
    args = parser.parse_args()
    seeds, fair_seeds = (range(args.seed, args.seed + n) for n in (args.logs, args.fair_logs))

    print("| Pair | Cheats in | Among 60 | Among 5,000 |\n|---|--:|--:|--:|")
    for strength in range(2):
        cells = [try_cheats(seeds, players, strength) for players in CROWDS]
        for kind, ways in CHEATS.items():
            hits = (f"{of[kind]} ({', '.join(str(of[way]) for way in ways)})" for of in cells)
            print(f"| {kind} | {SHARES[kind][strength]:.0%} | {' | '.join(hits)} |")
        for key, row in {"another kind": "named as another kind", "honest": "honest too"}.items():
            print(f"| {row} | | {' | '.join(str(of[key]) for of in cells)} |", flush=True)
    fair = [try_fair(fair_seeds, players) for players in CROWDS]
    for key in ("pair", "anything"):
        print(f"| fair, {key} flagged | | {' | '.join(str(of[key]) for of in fair)} |")


if __name__ == "__main__":
    main()
