"""Rows that wait for the rest of their deal outlive the many batches that they came in."""

import io
import json
import random
from collections import Counter
from types import SimpleNamespace

import pytest

import zjh

DEALS = 900


def shuffled_rows():
    """Every tenth deal has a damaged hand, and each row carries a text that names it."""
    rng, rows = random.Random(3), []
    for game in range(DEALS):
        deck = rng.sample(range(52), 3 * rng.randint(2, 6))
        hands = [str(zjh.Hand(deck[at : at + 3])) for at in range(0, len(deck), 3)]
        winners = zjh.Evaluator().showdown(hands)
        hands[0] = hands[0] if game % 10 else "As Kh"
        rows += [
            {"game": f"g{game}", "cards": hand, "who": f"黑{game}/{seat in winners}"}
            for seat, hand in enumerate(hands)
        ]
    rng.shuffle(rows)
    return rows


def as_pipe(rows, form):
    lines = [json.dumps(row) if form == "json" else ",".join(row.values()) for row in rows]
    header = [] if form == "json" else [",".join(rows[0])]
    file = io.BytesIO("\n".join([*header, *lines, ""]).encode())
    return SimpleNamespace(read=lambda size: file.read(min(size, 300)))


def judged(rows, form, **options):
    parts = [as_pipe(rows[:2001], form), as_pipe(rows[2001:], form)]
    table = zjh.evaluate(parts, hands="cards", deal_column="game", notify=len, **options)
    return table.drop_columns(["error"] if "errors" in options else []).to_pylist()


@pytest.mark.parametrize("options", [{"skip_bad": True}, {"errors": "mark"}], ids=str)
@pytest.mark.parametrize("form", ["csv", "json"])
def test_gathered_rows_give_what_they_give_sorted_and_streamed(form, options):
    rows = shuffled_rows()
    order = {game: at for at, game in enumerate(dict.fromkeys(row["game"] for row in rows))}
    gathered = judged(rows, form, **options)
    streamed = judged(sorted(rows, key=lambda r: order[r["game"]]), form, gather=False, **options)
    assert Counter(map(str, gathered)) == Counter(map(str, streamed))
    kept = [row for row in rows if "errors" in options or not row["game"].endswith("0")]
    assert [row["who"] for row in gathered] == [row["who"] for row in kept]
    for row in gathered:
        assert (row["result"] is None) == row["game"].endswith("0")
        assert row["result"] is None or (row["result"] != "lose") == row["who"].endswith("True")
