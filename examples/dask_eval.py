"""Evaluate a partitioned log with Dask, giving the rows that `zjh eval` gives.

    python examples/dask_eval.py "logs/*.csv" results --hands east,south,west

The log is CSV with a header, a deal to a row and a hand to a cell; an empty cell is an empty seat.
With --scheduler the work goes to a running cluster, whose workers need zjh installed.
"""

import argparse

import dask.dataframe as dd
import numpy as np
import pandas as pd
from dask.distributed import Client

import zjh

CARD_NAMES = np.array([zjh.format_card(card) for card in range(52)], dtype=object)
CATEGORY_NAMES = np.array([category.name.lower() for category in zjh.Category], dtype=object)


def evaluate(log: dd.DataFrame, hands: list[str], ranking: str = "classic") -> dd.DataFrame:
    """A row for each hand of the log. Nothing is computed until the result is used."""
    # A partition can't know how many deals came before it, but a running sum does.
    numbers = log[[hands[0]]].assign(deal=1)["deal"].cumsum()
    meta = evaluate_partition(log._meta, numbers._meta, hands, ranking)
    return log.map_partitions(evaluate_partition, numbers, hands, ranking, meta=meta)


def evaluate_partition(
    deals: pd.DataFrame, numbers: pd.Series, hands: list[str], ranking: str
) -> pd.DataFrame:
    evaluator = zjh.Evaluator(ranking)
    cards = np.stack([zjh.parse_hands(deals[name], errors="mark") for name in hands], axis=1)
    seated = np.column_stack([deals[name].fillna("").str.strip() != "" for name in hands])
    row, seat = np.nonzero(seated)
    cards, sizes = cards[row, seat], seated.sum(axis=1)[row]

    results = showdown_results(evaluator, cards, sizes)
    impossible = np.union1d(row[results == "impossible"], np.flatnonzero(~seated.any(axis=1)))
    if len(impossible):
        number, texts = numbers.iloc[impossible[0]], list(deals[hands].iloc[impossible[0]])
        raise zjh.CardError(f"deal {number} is impossible: {texts}")

    low, middle, high = CARD_NAMES[np.sort(cards, axis=1)].T
    evaluated = pd.DataFrame(
        {
            "deal": numbers.to_numpy()[row],
            "seat": seat,
            "hand": pd.array(high + " " + middle + " " + low, dtype="string"),
            "category": pd.array(CATEGORY_NAMES[evaluator.category_batch(cards)], dtype="string"),
            "strength": evaluator.strength_batch(cards),
            "result": pd.array(results, dtype="string"),
        }
    )
    carried = deals.drop(columns=hands).iloc[row].reset_index(drop=True)
    return evaluated.join(carried.rename(columns={name: f"input_{name}" for name in evaluated}))


def showdown_results(evaluator: zjh.Evaluator, cards: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Each hand's result, given the size of its deal. A batch holds deals of one size."""
    results = np.empty(len(cards), dtype=object)
    for size in np.unique(sizes):
        winners = evaluator.showdown_batch(cards[sizes == size].reshape(-1, size, 3), errors="mark")
        wins = (winners[:, np.newaxis] >> np.arange(size)) & 1
        sharing = wins.sum(axis=1, keepdims=True)
        cases = {"impossible": sharing == 0, "": size == 1, "lose": wins == 0, "tie": sharing > 1}
        results[sizes == size] = np.select(list(cases.values()), list(cases), "win").ravel()
    return results


def read_log(files: str, blocksize: int | str = "64MB") -> dd.DataFrame:
    """Every column as text, so that an id such as 007 keeps its zeros."""
    return dd.read_csv(files, dtype="string", keep_default_na=False, blocksize=blocksize)


def main() -> None:
    parser = argparse.ArgumentParser(description="Evaluate a partitioned log with Dask.")
    parser.add_argument("files", help='CSV files, as a quoted pattern such as "logs/*.csv"')
    parser.add_argument("output", help="a directory for the results, in Parquet")
    parser.add_argument("--hands", required=True, help="the hand columns, with commas between")
    parser.add_argument("--ranking", default="classic")
    parser.add_argument("--scheduler", help="a cluster's address (default: this machine's cores)")
    args = parser.parse_args()
    this_machine = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with Client(args.scheduler) if args.scheduler else Client(**this_machine):
        evaluate(read_log(args.files), args.hands.split(","), args.ranking).to_parquet(
            args.output, write_index=False
        )


if __name__ == "__main__":
    main()
