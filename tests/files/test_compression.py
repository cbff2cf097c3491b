import bz2
import gzip
import io
import lzma
import random
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from files_helpers import (
    DEALS,
    EXPECTED,
    SAMPLES,
    Trickle,
    assert_clean,
    assert_refused,
    evaluate,
    lines,
)

import zjh

PLAIN = lines("{a}, {b}").encode()


def zipped(content, **others):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in {"logs/deals": content, **others}.items():
            archive.writestr(name, data)
    return file.getvalue()


def parquet():
    file = io.BytesIO()
    pq.write_table(pa.table({"hands": DEALS}), file)
    return file.getvalue()


PACKERS = {
    "gz": gzip.compress,
    "bz2": bz2.compress,
    "xz": lzma.compress,
    "zst": lambda data: pa.compress(data, "zstd", asbytes=True),
    "zip": zipped,
}
UNPACKERS = {
    "gz": gzip.decompress,
    "bz2": bz2.decompress,
    "xz": lzma.decompress,
    "zst": lambda data: pa.input_stream(pa.py_buffer(data), "zstd").read(),
}


@pytest.mark.parametrize("kind", PACKERS)
def test_any_format_in_any_compression_whatever_its_name(kind, tmp_path):
    for content in (PLAIN, lines('["{a}", "{b}"]').encode("utf-16"), parquet()):
        (tmp_path / "log.gz").write_bytes(packed := PACKERS[kind](content))
        assert_clean(evaluate("", tmp_path / "log.gz"))
        assert_clean(evaluate(packed))
        assert sum(len(chunk.cards) for chunk in zjh.read_deals(Trickle(packed, 3))) == 6
    book = (SAMPLES / "workbooks" / "long-id.xlsx").read_bytes()
    assert evaluate(PACKERS[kind](book)) == evaluate(book)


@pytest.mark.parametrize("kind", UNPACKERS)
def test_parts_joined_end_to_end_are_one_file(kind):
    assert_clean(evaluate(PACKERS[kind](PLAIN[:30]) + PACKERS[kind](PLAIN[30:])))


@pytest.mark.parametrize("kind", UNPACKERS)
def test_a_damaged_later_part_is_not_taken_for_the_end(kind):
    later = b"?" + PACKERS[kind](random.Random(1).randbytes(200_000))[1:]
    assert_refused(evaluate(PACKERS[kind](PLAIN) + later), "damaged")


@pytest.mark.parametrize("kind", PACKERS)
def test_a_file_cut_anywhere_is_an_error(kind):
    packed = PACKERS[kind](PLAIN)
    for size in range(4, len(packed)):
        assert_refused(evaluate(packed[:size], "--skip-bad"), "truncated")


def test_zip_archives():
    assert_clean(evaluate(zipped(PLAIN, **{"logs/": "", "__MACOSX/logs/._deals": "x"})))
    assert_clean(evaluate(zipped(gzip.compress(PLAIN))))
    assert_refused(evaluate(zipped(PLAIN, more=PLAIN)), "zip archive holds 2 files")
    locked = bytearray(zipped(PLAIN))
    locked[locked.index(b"PK\x01\x02") + 8] |= 1
    assert_refused(evaluate(bytes(locked)), "encrypted")


@pytest.mark.parametrize("kind", UNPACKERS)
def test_output_is_compressed_as_its_name_says(kind, tmp_path):
    out = tmp_path / f"out.csv.{kind.upper()}"
    assert evaluate(PLAIN, "-o", out).status == 0
    assert UNPACKERS[kind](out.read_bytes()).decode() == EXPECTED
    evaluate(PLAIN, "-o", out := tmp_path / f"out.jsonl.{kind}")
    assert UNPACKERS[kind](out.read_bytes()).decode() == evaluate(PLAIN, "--format", "jsonl").out
