"""Each format is read and written as its own specification says."""

import io
import json
import os
import subprocess
import sys
from contextlib import suppress

import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from files_helpers import DEALS, assert_clean, assert_refused, evaluate
from hypothesis import given
from hypothesis import strategies as st
from test_compression import PACKERS, PLAIN

import zjh

NORTH, SOUTH = map(list, zip(*DEALS, strict=True))
TABLE = pa.table({"game": [7, 8, 9], "pot": [0.5, 1.5, 2.5], "north": NORTH, "south": SOUTH})


def parquet(table=TABLE, **options):
    pq.write_table(table, file := io.BytesIO(), **options)
    return file.getvalue()


@pytest.mark.parametrize("version", ["1.0", "2.0"])
@pytest.mark.parametrize(
    ("texts", "integers", "floats"),
    [
        ("PLAIN", "PLAIN", "PLAIN"),
        ("DELTA_BYTE_ARRAY", "DELTA_BINARY_PACKED", "BYTE_STREAM_SPLIT"),
        ("DELTA_LENGTH_BYTE_ARRAY", "BYTE_STREAM_SPLIT", "PLAIN"),
    ],
)
def test_every_parquet_encoding(texts, integers, floats, version):
    options = {"use_dictionary": False, "data_page_version": version}
    encodings = {"game": integers, "pot": floats, "north": texts, "south": texts}
    run = evaluate(parquet(column_encoding=encodings, **options))
    assert_clean(run)
    assert (run.column("game")[::2], run.column("pot")[0]) == (["7", "8", "9"], "0.5")
    nested = {"hands.list.element": texts}
    assert_clean(evaluate(parquet(pa.table({"hands": DEALS}), column_encoding=nested, **options)))


@pytest.mark.parametrize("compression", ["none", "snappy", "gzip", "brotli", "zstd", "lz4"])
def test_every_parquet_compression(compression):
    assert_clean(evaluate(parquet(compression=compression)))


@pytest.mark.parametrize("use_dictionary", [True, False])
def test_a_page_that_fails_its_checksum_is_refused(use_dictionary):
    options = {"compression": "none", "write_statistics": False, "use_dictionary": use_dictionary}
    sound = parquet(write_page_checksum=True, **options)
    assert_clean(evaluate(sound))
    assert_refused(evaluate(sound.replace(b"Qh Qc Td", b"Kh Kc Td")), "damaged", "checksum")


@pytest.mark.parametrize(
    ("index", "carried"),
    [
        (pd.RangeIndex(7, 13, 2, name="game"), {"game": ["7", "9", "11"]}),
        (pd.Index(["a", "c", "b"], name="game"), {"game": ["a", "c", "b"]}),
        (pd.Index([5, 1, 9]), {}),
        (
            pd.MultiIndex.from_arrays([["x", "x", "y"], [1, 2, 1]], names=["room", "game"]),
            {"room": ["x", "x", "y"], "game": ["1", "2", "1"]},
        ),
    ],
)
def test_a_pandas_index_is_carried_if_it_has_a_name(index, carried):
    frame = pd.DataFrame({"north": NORTH, "south": SOUTH}, index)
    run = evaluate(frame.to_parquet(row_group_size=2))
    assert_clean(run)
    assert {name: run.column(name)[::2] for name in list(run.rows[0])[6:]} == carried
    assert list(zjh.evaluate(frame).columns[6:]) == list(carried)


@pytest.mark.parametrize("kind", ["gz", "bz2", "xz", "zst"])
@pytest.mark.parametrize("damage", ["magic", "middle", "cut", "junk"])
def test_a_damaged_later_stream_is_an_error(kind, damage):
    sound = PACKERS[kind](PLAIN)
    damaged = {
        "magic": b"x" + sound[1:],
        "middle": sound[:4] + b"\xff" * (len(sound) - 8) + sound[-4:],
        "cut": sound[:-1],
        "junk": b"junk",
    }[damage]
    assert len(evaluate(sound * 3).rows) == 18
    assert_refused(evaluate(sound + damaged), "truncated")


@pytest.mark.parametrize("inner", ["", "day=1"])
def test_a_delta_lake_table_is_refused(inner, tmp_path):
    (tmp_path / "day=1").mkdir()
    (tmp_path / "day=1" / "part-0.parquet").write_bytes(parquet())
    assert_clean(evaluate("", tmp_path / inner))
    (tmp_path / "_delta_log").mkdir()
    assert_refused(evaluate("", tmp_path / inner), "Delta Lake")


def test_a_pyarrow_that_is_too_old_is_named(monkeypatch, tmp_path):
    content = parquet()
    monkeypatch.setattr(pa, "__version__", "24.0.0")
    assert_refused(evaluate(content), "pyarrow 24.0.0 is too old")
    assert_refused(evaluate(PLAIN, "-o", tmp_path / "out.parquet"), "too old")
    script = "import pyarrow as pa, zjh; pa.__version__ = '24.0.0'; zjh.evaluate(pa.table({}))"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "FileFormatError: pyarrow 24.0.0 is too old" in done.stderr


def test_ids_that_a_workbook_or_a_float_has_rounded_are_refused():
    columns = {"game": [2026030100000001.0 * 10] * 2, "cards": list(DEALS[0])}
    workbook, file = openpyxl.Workbook(), io.BytesIO()
    for row in (list(columns), *zip(*columns.values(), strict=True)):
        workbook.active.append(row)
    workbook.save(file)
    json_lines = pd.DataFrame(columns).to_json(orient="records", lines=True)
    for content in (file.getvalue(), parquet(pa.table(columns)), json_lines):
        assert_refused(evaluate(content, "--deal-column", "game"), "has rounded")
    for frame in (pd.DataFrame(columns), pl.DataFrame(columns)):
        with pytest.raises(zjh.ZjhError, match="has rounded"):
            zjh.evaluate(frame, deal_column="game")


def strict_rows(run):
    def refuse(constant):
        raise AssertionError(f"{constant} is not JSON")

    assert run.status == 0, run.err
    return [json.loads(line, parse_constant=refuse) for line in run.out.split("\n")[:-1]]


TEXTS = st.text('"\\\0\x1b\n\x7f\x85\u2028\ud83d张😀x', max_size=4)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | TEXTS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXTS, inner, max_size=3),
    max_leaves=6,
)


@given(st.lists(VALUES, min_size=1, max_size=3))
def test_json_output_is_valid_for_any_json(values):
    text = "".join(json.dumps({"hands": ["As Ah Ad"], "x": value}) + "\n" for value in values)
    assert len(strict_rows(evaluate(text, "--format", "jsonl"))) == len(values)


def test_json_output_is_valid_for_any_parquet():
    values = {
        "real": [float("nan"), float("-inf")],
        "reals": [[float("inf")], None],
        "bytes": [b"\xff\0", b'"'],
        "time": pa.array([0, 1], pa.timestamp("ns", "UTC")),
        "map": pa.array([[(1, b"\xfe")], []], pa.map_(pa.int8(), pa.binary())),
        '"\n': ["\\", "\x1b"],
    }
    run = evaluate(parquet(pa.table({"hand": NORTH[:2], **values})), "--format", "jsonl")
    assert [row['"\n'] for row in strict_rows(run)] == ["\\", "\x1b"]


@pytest.mark.skipif(os.name == "nt", reason="needs a POSIX terminal")
@pytest.mark.parametrize("output_format", ["csv", "jsonl"])
def test_a_logs_control_codes_never_reach_a_terminal(output_format, tmp_path):
    codes = "\x1b]0;x\x07\x9b2J\x08\x7f\u202e"
    record = {"hands": ["As Ah Ad"], f"key{codes}": f"ann{codes}", "list": [codes]}
    text = json.dumps(record) + "\n" + json.dumps({"hands": [codes]}) + "\n"
    (tmp_path / "log").write_text(text)
    screen, terminal = os.openpty()
    command = [sys.executable, "-m", "zjh", "eval", "log", "--format", output_format]
    with subprocess.Popen(command, cwd=tmp_path, stdout=terminal, stderr=terminal):
        os.close(terminal)
        shown = b""
        with open(screen, "rb", 0) as reader, suppress(OSError):  # Linux's end of a terminal
            while block := reader.read(4096):
                shown += block
    assert "leopard" in shown.decode() and "line 2" in shown.decode()
    assert set(shown.decode()).isdisjoint("\x1b\x07\x9b\x08\x7f\u202e")
