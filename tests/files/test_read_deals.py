import gzip
import io

import numpy as np
import pytest
from files_helpers import CHINESE, SAMPLES, Trickle, assert_refused, evaluate
from hypothesis import given, settings
from hypothesis import strategies as st

import zjh

MIB = 1 << 20


def read(source, **options):
    """Everything that the chunks say, however they are divided."""
    rows, bad = [], []
    try:
        for chunk in zjh.read_deals(source, notify=lambda _: None, **options):
            arrays = (array.tolist() for array in (chunk.deal, chunk.seat, chunk.line, chunk.cards))
            rows += zip(*arrays, *chunk.columns.values(), strict=True)
            bad += chunk.bad
    except zjh.FileFormatError as error:
        bad.append(str(error))
    return rows, bad


def cause(bad):
    """A pattern is fitted to the lines at hand, and so depends on where a block ends."""
    return getattr(bad, "message", bad).partition(". To read")[0]


def test_what_a_chunk_holds():
    text = "id,North,East,South\n7,As Kh Qd,,2c 3d 5h\n8,As Kh,,\n\n9,,7c 7d 7h,\n"
    (chunk,) = zjh.read_deals(io.StringIO(text), skip_bad=True)
    assert chunk.cards.tolist() == [[51, 46, 40], [1, 4, 14], [21, 20, 22]]
    assert (chunk.cards.dtype, chunk.deal.dtype, chunk.line.dtype) == (np.uint8, np.int64, np.int64)
    assert (chunk.deal.tolist(), chunk.seat.tolist()) == ([1, 1, 3], [0, 2, 1])
    assert (len(chunk), chunk.line.tolist()) == (3, [2, 2, 5])
    assert chunk.columns == {"id": ["7", "7", "9"]}
    assert chunk.hand_columns == ("North", "East", "South")
    message = "<input>: line 3: column 'North': 'As Kh' has 2 cards, and a hand has 3"
    assert chunk.bad == [zjh.BadDeal(2, 3, message)]


def test_sources_of_every_kind():
    path = SAMPLES / "same" / "chinese.txt"
    expected = read(path)
    assert len(expected[0]) == 6
    with path.open("rb") as binary, path.open(encoding="utf-8") as text:
        for source in (str(path), binary, text, io.StringIO(CHINESE)):
            assert read(source) == expected
        assert not binary.closed


def test_what_is_left_out_is_logged(caplog):
    list(zjh.read_deals(SAMPLES / "same" / "title-semicolons.csv"))
    assert "line 1: skipped as a title" in caplog.text


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({"encoding": "klingon"}, zjh.ZjhError),
        ({"codec": "theirs"}, zjh.ZjhError),
        ({"delimiter": "\n"}, zjh.ZjhError),
        ({"header": -1}, zjh.ZjhError),
        ({"header": "yes"}, TypeError),
        ({"hands": [1.5]}, TypeError),
    ],
)
def test_arguments_are_checked_at_the_call(options, error):
    with pytest.raises(error):
        zjh.read_deals("never-opened", **options)


def test_a_deal_is_never_split_between_chunks():
    hands = ["As Kh Qd", "2c 3d 5h", "7c 7d 7h"]
    text = "game,cards\n" + "".join(f"{n},{hand}\n" for n in range(60_000) for hand in hands)
    chunks = list(zjh.read_deals(io.StringIO(text), deal_column="game"))
    assert len(chunks) > 5
    assert all(chunk.seat.tolist() == [0, 1, 2] * (len(chunk) // 3) for chunk in chunks)
    deals = np.concatenate([chunk.deal for chunk in chunks])
    assert np.array_equal(deals, np.arange(1, 60_001).repeat(3))


PIECES = [
    "As Kh Qd",
    "2c 3d 5h",
    "黑桃456",
    "7c",
    ",",
    "，",
    "\n",
    "\r\n",
    "\r",
    '"',
    "1",
    "2",
    " ",
]
PIECES += ["\n1,", "\n2,", "# ", "\ufeff", "[", "]", "|", "vs"]
STARTS = [
    ("6s 5s 4s\n", {}),
    ("id,hand\n0,6s 5s 4s\n", {"hands": "hand"}),
    ("id，hand\n0，6s 5s 4s\n", {"hands": "hand", "deal_column": "id", "delimiter": "，"}),
    ("id,hand\n0,6s 5s 4s\n", {"hands": "hand", "deal_column": "id"}),
    ('{"hands": "6s 5s 4s"}\n', {}),
]


@settings(max_examples=500)
@given(
    start=st.sampled_from(STARTS),
    pieces=st.lists(st.sampled_from(PIECES), max_size=40),
    size=st.integers(1, 12),
    skip_bad=st.booleans(),
)
def test_the_result_is_the_same_wherever_blocks_end(start, pieces, size, skip_bad):
    data = "".join([start[0], *pieces]).encode()
    options = {**start[1], "skip_bad": skip_bad, "encoding": "utf-8"}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("zjh.logs.sources.delimited._SAMPLE_BYTES", len(start[0].encode()))
        slowly, at_once = read(Trickle(data, size), **options), read(io.BytesIO(data), **options)
    assert slowly[0] == at_once[0]
    assert list(map(cause, slowly[1])) == list(map(cause, at_once[1]))


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk"])
def test_a_slow_pipe_in_any_encoding(encoding, pack):
    assert read(Trickle(pack(CHINESE.encode(encoding)), 1)) == read(io.StringIO(CHINESE))


@settings(max_examples=300)
@given(st.lists(st.sampled_from([*map(str.encode, PIECES), b"\xff", b"\0", b"{", b"id", b"c1"])))
def test_any_bytes_give_deals_or_a_file_format_error(pieces):
    rows, _ = read(io.BytesIO(b"".join(pieces)), skip_bad=True)
    dealt = [(row[0], card) for row in rows for card in row[3]]
    assert len(set(dealt)) == len(dealt)
    assert all(card < 52 for _, card in dealt)


class Endless(io.RawIOBase):
    def __init__(self, start):
        self.start, self.given = start, 0

    def read(self, size):
        data, self.start = self.start or b"x" * size, b""
        self.given += len(data)
        return data


@pytest.mark.parametrize(
    "start", [b"", b"As Kh Qd\n", b"id,hand\n1,As Kh Qd\n", b'id,hand\n1,As Kh Qd\n"', b'{"a": "']
)
def test_an_endless_line_is_refused_without_being_read_whole(start):
    source = Endless(start)
    assert "limit of 1 MiB" in read(source)[1][0]
    assert source.given < 4 * MIB


@pytest.mark.parametrize("header", ["", "hand,note\n"])
def test_the_longest_line_and_what_follows_a_longer_one(header):
    longest = "As Kh Qd".ljust(MIB)
    text = f"{header}{longest}\r\n{longest} \r\n{longest * 3}\r\nAs Kh Qd\r\n"
    rows, bad = read(io.StringIO(text), skip_bad=True)
    first = 1 + bool(header)
    assert [(row[0], row[2]) for row in rows] == [(1, first), (4, first + 3)]
    assert [(deal.deal, deal.line) for deal in bad] == [(2, first + 1), (3, first + 2)]


def test_the_most_columns():
    def table(columns):
        return "hand" + ",note" * (columns - 1) + "\nAs Kh Qd" + ",x" * (columns - 1) + "\n"

    assert len(evaluate(table(4096)).rows[0]) == 6 + 4095
    assert_refused(evaluate(table(4097)), "4,096")
    assert_refused(evaluate(table(2) + "As Kh Qd,x\n" * 1000 + "," * 9000), "4,096 columns")
