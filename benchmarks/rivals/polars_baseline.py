"""The rows of `zjh eval` for deals of three hands, in polars alone, under the classic ranking.

It is given every spelling of a hand with its results, and the log's schema, and checks nothing.
As a script it streams: polars_baseline.py SHAPE LOG HANDS OUT.
"""

import sys

import polars as pl

SEATS = range(3)
CARRIED = {"game": pl.Int64, "room": pl.String}
SCHEMAS = {
    "flat": {f"hand{seat}": pl.String for seat in SEATS},
    "nested": {"hands": pl.List(pl.List(pl.String))},
}


def keys(shape):
    """What each seat's hand is looked up by."""
    if shape == "flat":
        return [pl.col(f"hand{seat}") for seat in SEATS]
    hands = [pl.col("hands").list.get(seat) for seat in SEATS]
    if shape == "nested":
        return [hand.list.join(" ") for hand in hands]
    return [sum(hand.list.get(at).cast(pl.Int32) * 64**at for at in range(3)) for hand in hands]


def evaluate(log, known, shape, carried):
    """Joins each seat to small integers, and fetches the texts only once the rows are long."""
    ranks = known.lazy().with_row_index("place").select("key", "place", "strength", "kind")
    log = log.with_row_index("deal", 1)
    for seat, key in zip(SEATS, keys(shape), strict=True):
        of_seat = ranks.select(pl.all().name.suffix(str(seat)))
        log = log.with_columns(key.alias(f"key{seat}"))
        log = log.join(of_seat, on=f"key{seat}", how="left", maintain_order="left")
    has_special = pl.any_horizontal(pl.col(f"kind{seat}") == 1 for seat in SEATS)
    standings = [
        pl.when(has_special & (pl.col(f"kind{seat}") == 2)).then(0).otherwise(f"strength{seat}")
        for seat in SEATS
    ]
    best = pl.max_horizontal(standings)
    long = log.select(
        pl.col("deal").cast(pl.Int64),
        *carried,
        seat=pl.lit(list(SEATS), dtype=pl.Array(pl.Int8, 3)),
        place=pl.concat_arr(f"place{seat}" for seat in SEATS),
        won=pl.concat_arr(standing == best for standing in standings),
    ).explode("seat", "place", "won")
    return long.select(
        "deal",
        "seat",
        *(pl.lit(known[name]).gather("place") for name in ("hand", "category", "strength")),
        pl.when("won").then(pl.lit("win")).otherwise(pl.lit("lose")).alias("result"),
        *CARRIED,
    )


if __name__ == "__main__":
    shape, source, hands, out = sys.argv[1:]
    known = pl.read_ipc(hands)
    if out.endswith(".csv"):
        log = pl.scan_ndjson(source, schema=CARRIED | SCHEMAS[shape])
        evaluate(log, known, shape, CARRIED).sink_csv(out)
    else:
        rows = evaluate(pl.scan_parquet(source), known, shape, CARRIED)
        rows.sink_parquet(out, compression="snappy")
