"""Evaluate a partitioned log with Dask: `zjh.evaluate` on each partition.

    python examples/dask_eval.py "logs/*.csv" results --hands east,south,west
    python examples/dask_eval.py logs/ results --hands cards --deal-column game

With --scheduler the work goes to a running cluster, whose workers need zjh installed.
"""

import argparse
import glob
from pathlib import Path

import dask.dataframe as dd
import pandas as pd
from dask.distributed import Client

import zjh


def read_log(files: str, blocksize: int | str = "64MB") -> dd.DataFrame:
    """CSV files as text, so that 007 keeps its zeros, each by its own header; or else Parquet."""
    if ".csv" not in Path(files.lower()).suffixes:
        return dd.read_parquet(files)
    # Without index_col=False, a comma that ends each row would shift the columns.
    text = {"dtype": "string", "keep_default_na": False, "index_col": False}
    paths = sorted(glob.glob(files)) or [files]
    parts = [dd.read_csv(path, blocksize=blocksize, **text) for path in paths]
    if len({frozenset(part.columns) for part in parts}) > 1:
        raise ValueError("the files differ in their columns, so a hand might be missed")
    return dd.concat(parts)


def evaluate(log: dd.DataFrame, hands, ranking=None, deal_column=None, **options) -> dd.DataFrame:
    """A row for each hand. `deal` is the number of the deal's first row in the log, from 1."""
    log = log.assign(_row=1)
    log = log.assign(_row=log["_row"].cumsum())
    if deal_column:
        log = log.shuffle(deal_column.split("+"))  # each deal's rows go to one partition
    options |= {"hands": hands, "ranking": ranking, "deal_column": deal_column}
    return log.map_partitions(evaluate_part, options, meta=evaluate_part(log._meta, options))


def evaluate_part(rows: pd.DataFrame, options: dict) -> pd.DataFrame:
    hands = zjh.evaluate(rows.sort_values("_row"), errors="mark", **options)
    hands["deal"] = hands.pop("_row").groupby(hands["deal"]).transform("min")
    if len(bad := hands.dropna(subset="error")):
        raise zjh.CardError(f"deal {bad['deal'].iloc[0]} is impossible: {bad['error'].iloc[0]}")
    return hands.drop(columns="error")


def main() -> None:
    parser = argparse.ArgumentParser(description="Evaluate a partitioned log with Dask.")
    parser.add_argument("files", help='Parquet, or CSV as a quoted pattern such as "logs/*.csv"')
    parser.add_argument(
        "output", help="a folder for the results, in Parquet; old parts are removed"
    )
    parser.add_argument("--hands", required=True, help="the hand columns, with commas between")
    parser.add_argument("--deal-column", help="rows that agree here are one deal")
    parser.add_argument("--codec")
    parser.add_argument("--ranking")
    parser.add_argument("--scheduler", help="a cluster's address (default: this machine's cores)")
    options = vars(parser.parse_args())
    files, output, scheduler = map(options.pop, ("files", "output", "scheduler"))
    if Path(output).resolve() in (Path(files).resolve(), Path(files).resolve().parent):
        parser.error("the results need a folder of their own")
    this_machine = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with Client(scheduler) if scheduler else Client(**this_machine):
        results = evaluate(read_log(files), **options)
        # Only our own parts: overwrite=True would also delete whatever else the folder holds.
        for part in Path(output).glob("part.*.parquet"):
            part.unlink()
        results.to_parquet(output, write_index=False)


if __name__ == "__main__":
    main()
