"""Evaluate a partitioned log with Dask: `zjh.evaluate` on each partition.

    python examples/dask_eval.py "logs/*.csv" results --hands east,south,west
    python examples/dask_eval.py logs/ results --hands cards --deal-column game

With --scheduler the work goes to a running cluster, whose workers need zjh installed.
They need the same paths too. Earlier results stay until the new ones are complete. CSV files must
be clean UTF-8, with no line breaks in cells. With --deal-column, the output is in no set order, and
one worker holds a number for every deal.
"""

import argparse
import glob
import re
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import dask
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from dask.distributed import Client

import zjh

SAMPLE_ROWS = 1000  # zjh decides from this many rows which fields there are, and which to split
ROW, DEAL = "_zjh_row", "_zjh_deal"


def read_log(files: str, blocksize: int | str = "64MB") -> dd.DataFrame:
    """CSV files as text, so that 007 keeps its zeros, each by its own header; or else Parquet."""
    if ".csv" not in Path(files.lower()).suffixes:
        # Arrow's types keep lists and structs, and the digits of a long id beside a null.
        return dd.read_parquet(files, dtype_backend="pyarrow")
    # Without index_col=False, a comma that ends each row would shift the columns.
    text = {"dtype": "string", "keep_default_na": False, "index_col": False}
    paths = sorted(glob.glob(files)) or [files]
    parts = [dd.read_csv(path, blocksize=blocksize, **text) for path in paths]
    if len({frozenset(part.columns) for part in parts}) > 1:
        raise ValueError("the files differ in their columns, so a hand might be missed")
    return dd.concat(parts)


def evaluate(log: dd.DataFrame, hands, ranking=None, deal_column=None, **options) -> dd.DataFrame:
    """The rows of `zjh.evaluate`, in Arrow's types. With a deal column they are in no set order."""
    log = log.reset_index(drop=log.index.name is None)
    sample = first_rows(log)
    log = log.assign(**{ROW: 1})
    log = log.assign(**{ROW: log[ROW].cumsum()})
    log = gathered(log, deal_column.split("+")) if deal_column else log.assign(**{DEAL: log[ROW]})
    options |= {"hands": hands, "ranking": ranking, "deal_column": deal_column}
    meta = evaluate_part(log._meta, sample, options)
    return log.map_partitions(evaluate_part, dask.delayed(sample), options, meta=meta)


def first_rows(log: dd.DataFrame) -> pd.DataFrame:
    heads = []
    for part in log.partitions:
        heads.append(part.map_partitions(pd.DataFrame.head, SAMPLE_ROWS, meta=log).compute())
        if sum(map(len, heads)) >= SAMPLE_ROWS:
            break
    sample = pd.concat(heads, ignore_index=True)[:SAMPLE_ROWS]
    return sample.assign(**{ROW: np.arange(1, len(sample) + 1)})


def gathered(log: dd.DataFrame, names: list[str]) -> dd.DataFrame:
    """Each deal's rows in one partition, and the deals numbered in the order they begin."""
    ids = [f"_zjh_id_{at}" for at in range(len(names))]
    log = log.assign(**{id: plain_ids(log[name]) for id, name in zip(ids, names, strict=True)})

    def numbered(part: pd.DataFrame, starts: np.ndarray) -> pd.DataFrame:
        first = part.groupby(ids, observed=True, dropna=False)[ROW].transform("min")
        return part.drop(columns=ids).assign(**{DEAL: np.searchsorted(starts, first) + 1})

    starts = dask.delayed(np.sort)(log.groupby(ids, observed=True)[ROW].min())
    log = log.shuffle(ids, shuffle_method="tasks")  # the default one fails on Arrow's lists
    return log.map_partitions(numbered, starts, meta=numbered(log._meta, np.empty(0)))


def plain_ids(ids: dd.Series) -> dd.Series:
    """To zjh, "7", " 7" and "7.0" are one id."""
    if ids.dtype.type is not str:
        return ids
    return ids.str.strip().str.replace(r"^(-?\d+)\.0$", r"\1", regex=True)


def evaluate_part(part: pd.DataFrame, sample: pd.DataFrame, options: dict) -> pd.DataFrame:
    """The log's first rows go before each partition, so that zjh reads all of them alike."""
    later = part[part[ROW] > len(sample)].sort_values(ROW).drop(columns=DEAL)
    rows = pd.concat([sample, later], ignore_index=True)

    def bad_deal(message: str) -> zjh.CardError:
        place = re.match(r"<frame>: (?:row (\d+): )?", message)
        row = f"row {rows[ROW][int(place[1])]} of the log: " if place and place[1] else ""
        return zjh.CardError(row + message[place.end() if place else 0 :])

    try:
        table = zjh.evaluate(pa.Table.from_pandas(rows), errors="mark", **options)
    except zjh.CardError as error:
        raise bad_deal(str(error)) from None
    hands = table.to_pandas(types_mapper=pd.ArrowDtype)
    hands = hands[hands[ROW].isin(part[ROW].to_numpy())]
    if len(errors := hands.pop("error").dropna()):
        raise bad_deal(errors.iloc[0])
    hands["deal"] = part.set_index(ROW)[DEAL].loc[hands.pop(ROW).to_numpy(np.int64)].to_numpy()
    return hands.rename(columns={f"input_{name}": name for name in rows if name.lower() == "error"})


def write(results: dd.DataFrame, folder: Path) -> None:
    parts = enumerate(results.to_delayed())
    dask.compute(
        [dask.delayed(write_part)(rows, folder / f"part.{n}.parquet") for n, rows in parts]
    )


def write_part(rows: pd.DataFrame, path: Path) -> None:
    """pandas needs its note on a column of long ids, but can't read its own note on a list."""
    table = pa.Table.from_pandas(rows, preserve_index=False)
    integers = [field.name for field in table.schema if pa.types.is_integer(field.type)]
    notes = pa.Schema.from_pandas(rows[integers], preserve_index=False).metadata
    pq.write_table(table.replace_schema_metadata(notes), path)


@contextmanager
def replacing_parts(folder: Path) -> Iterator[Path]:
    """A hidden folder, whose parts replace the old ones only if the block ends without an error."""
    (draft := folder / f".draft-{uuid.uuid4().hex}").mkdir(parents=True)
    try:
        yield draft
        # Only our own parts go: overwrite=True would also delete whatever else the folder holds.
        old = set(folder.glob("part.*.parquet"))
        new = {part.replace(folder / part.name) for part in list(draft.iterdir())}
        for part in old - new:
            part.unlink()
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def main() -> None:
    parser = argparse.ArgumentParser(description="Evaluate a partitioned log with Dask.")
    parser.add_argument("files", help='Parquet, or CSV as a quoted pattern such as "logs/*.csv"')
    parser.add_argument("output", help="a folder for the results, in Parquet; replaces old parts")
    parser.add_argument("--hands", required=True, help="the hand columns, with commas between")
    parser.add_argument("--deal-column", help="rows that agree here are one deal")
    parser.add_argument("--codec")
    parser.add_argument("--ranking")
    parser.add_argument("--scheduler", help="a cluster's address (default: this machine's cores)")
    options = vars(parser.parse_args())
    files, output, scheduler = map(options.pop, ("files", "output", "scheduler"))
    source, folder = Path(files).resolve(), Path(output).resolve()
    if folder == source.parent or folder.is_relative_to(source):
        parser.error("the results need a folder of their own")
    this_machine = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        replacing_parts(folder) as draft,
        Client(scheduler) if scheduler else Client(**this_machine),
    ):
        write(evaluate(read_log(files), **options), draft)


if __name__ == "__main__":
    main()
