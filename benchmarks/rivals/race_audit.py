"""`zjh audit` on a CSV log with players, against a script that only gathers the same counts."""

import contextlib
import io
import json

import numpy as np
import polars as pl

import zjh
from zjh.cli import main

SEATS, PLAYERS = 5, 2_000
NAMES = [zjh.format_card(card) for card in range(52)]
STRONG = (zjh.Category.PAIR, zjh.Category.STRAIGHT, zjh.Category.FLUSH, zjh.Category.STRAIGHT_FLUSH)


def write_log(path, deals):
    rng = np.random.default_rng(1)
    decks = rng.permuted(np.tile(np.arange(52, dtype=np.uint8), (deals, 1)), axis=1)
    cards = [pl.Series(NAMES).gather(of) for of in decks[:, : 3 * SEATS].reshape(-1, 3).T]
    players = (rng.integers(PLAYERS, size=(deals, 1)) + np.arange(SEATS)) % PLAYERS
    log = {
        "game": np.arange(deals).repeat(SEATS),
        "uid": 100_000 + players.ravel(),
        "cards": cards[0] + " " + cards[1] + " " + cards[2],
    }
    pl.DataFrame(log).write_csv(path)


def tables():
    """The strength and category of every three cards, in any order."""
    cards, evaluator = np.indices((52,) * 3, dtype=np.uint8).reshape(3, -1).T, zjh.Evaluator()
    return (of(cards, errors="mark") for of in (evaluator.strength_batch, evaluator.category_batch))


def with_polars(path, strength_of, category_of):
    """Holds the log whole, trusts every deal to be possible and of one size, and tests nothing."""
    card = [
        pl.col("cards").str.slice(3 * at, 2).cast(pl.Enum(NAMES)).to_physical() for at in range(3)
    ]
    log = pl.read_csv(path).select("uid", *(of.alias(str(at)) for at, of in enumerate(card)))
    first, second, third = cards = [log[str(at)].to_numpy().astype(np.intp) for at in range(3)]
    hands = (first * 52 + second) * 52 + third
    strengths, categories = strength_of.take(hands), category_of.take(hands)
    by_seat = strengths.reshape(-1, SEATS).T.copy()
    best = (by_seat == by_seat.max(axis=0)).T.ravel()
    others = []
    for weakest in STRONG:
        strong = (categories >= weakest).reshape(-1, SEATS)
        others.append((strong * (strong @ np.ones(SEATS) - 1)[:, np.newaxis]).ravel())
    counts = {}
    players = log["uid"].to_numpy()
    seats = np.tile(np.arange(SEATS), len(hands) // SEATS)
    for scope, groups in {"seats": seats, "players": players - players.min()}.items():
        size = groups.max() + 1
        counts[scope] = {
            "cards": sum(np.bincount(groups * 52 + of, minlength=52 * size) for of in cards),
            "categories": np.bincount(groups * 6 + categories),
            "best": np.bincount(groups, best),
            "met": [np.bincount(groups, met) for met in others],
        }
    return counts


def test_audit(race, size, tmp_path):
    deals, path = size(400_000), tmp_path / "log.csv"
    write_log(path, deals)
    strength_of, category_of = tables()
    arguments = ["audit", str(path), "--deal-column", "game", "--player-column", "uid"]

    def ours():
        with contextlib.redirect_stdout(io.StringIO()) as output:
            main([*arguments, "--json", "--limit", "20"])
        return json.loads(output.getvalue())

    report, (counts,) = race(
        "`zjh audit`, CSV with players",
        ours,
        {"polars and NumPy, counting only": lambda: with_polars(path, strength_of, category_of)},
        items=deals,
        rounds=3,
    )
    seats = counts["seats"]
    cards = [list(seat["cards"].values()) for seat in report["frequencies"]["seats"]["listed"]]
    assert cards == seats["cards"].reshape(SEATS, 52).tolist()
    for seat in report["best_hand"]["seats"]["listed"]:
        # The script leaves out the 2-3-5 that beats a leopard.
        assert abs(seat["observed"] - seats["best"][int(seat["name"])]) <= 1 + deals / 10_000
    for seat in report["meetings"]["seats"]["listed"]:
        kind = STRONG.index(zjh.Category[seat["subject"].upper()])
        assert seat["observed"] == seats["met"][kind][int(seat["name"])]
