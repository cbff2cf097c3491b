"""Files of deals: sound deals or a FileFormatError, however the bytes arrive, and sound output.

The first three bytes of an input choose the options and where a pipe pauses. The rest is the file.
A sheet's XML is put in a workbook.
"""

import csv
import gzip
import io
import json
import zipfile
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import pyarrow.parquet as pq

import zjh
from zjh.logs.options import make_options
from zjh.logs.pipeline import Log
from zjh.logs.sinks.parquet import ParquetWriter
from zjh.logs.sinks.text import CsvWriter, JsonLinesWriter

OPTIONS = [
    {},
    {"codec": zjh.Codec.preset("wanghu")},
    {"codec": zjh.Codec.preset("hex14"), "hexadecimal": True},
    {"codec": zjh.Codec.preset("id")},
    {"header": False},
    {"header": 2},
    {"hands": "a,b"},
    {"hands": "1+2+3"},
    {"deal_column": 1},
    {"delimiter": "，"},
    {"delimiter": " "},
    {"quotes": False},
    {"deal_column": 1, "gather": False},
    {"deal_column": "1+2"},
    {"deal_column": 1, "seat_column": 2},
    {"split_lists": False, "keep": "x,late"},
    {"seat_column": "players.seat"},
    {"pattern": r"(?P<id>\d+)[,;|](?P<hands>.*)"},
    {"ranking": zjh.Ranking(jokers=2, lowest_rank="4")},
]
ENCODINGS = [None, "utf-8", "gb18030", "utf-16", "big5", "cp1252"]
WRITERS = {"csv": partial(CsvWriter, bom=False), "jsonl": JsonLinesWriter, "parquet": ParquetWriter}
# The insides of these are parsed by other libraries.
NOT_OURS = (b"PK\x03\x04", b"PAR1")
WORKBOOK = Path(__file__).parents[1] / "tests/files/samples/workbooks/long-id.xlsx"

FILES = [
    "As Kh Qd\n2c 3d 5h, As Ah Ad\r\n# note\n黑桃456，方块145 vs ♠A K Q\n",
    'id,a,b,note\n1,As Kh Qd,2c 3d 5h,"x,""y""\nz"\n2,,4c 4d 4h,=1+1\n',
    "局号;玩家;手牌\n7;张三;黑桃A 红桃K 方块Q\n7;李四;梅花456\n8;张三;2c3c4c\n",
    "title\nsep=\t\ncard1\tcard2\tcard3\twho\nAs\tKh\t10d\tann\n",
    "deal|seat|hand\n1|0|As Kh Qd\n1|1|2c 3d 5h\n",
    '{"id": 1, "hands": ["As Kh Qd", ["2c", "3d", "5h"]], "x": {"y": null}}\n{"hands": []}\n',
    '[{"a": "As Kh Qd", "b": "2c 3d 5h", "n": 1.5}, {"a": "\\u9ed1\\u6843456"}]',
    '["As Kh Qd", "2c 3d 5h"]\n[[1, 2, 3], [17, 18, 19]]\n',
    "0x01 0x02 0x0D, 17 18 19\n",
    'a,b\n"[2, 3, 4]",0x12 0x13 0x14\n',
    "game,seat,hand\n1,3,As Kh Qd\n2,0,9s 9h RJ\n1,1,4c 4d 5h\n",
    '{"g": 1, "players": [{"seat": 4, "cards": "As Kh Qd"}, {"seat": 1, "cards": "4c 4d 5h"}]}\n',
    '{"g": 1, "hand": [{"suit": "s", "rank": 9}, {"suit": "h", "rank": 9}, null], "n": [1.10]}\n',
    '{"g": 1, "s": 0, "a": [2, 3, 4]}\n{"g": 2, "s": 0, "a": [17, 18, 19]}\n',
    '{"data": {"list": [{"id": 1, "hands": {"ann": "As Kh Qd", "bo": "2c 3d 5h"}}]}}',
    "12:00:01 INFO deal 7 east=As Kh Qd west=2c 3d 5h\n",
    '<row r="2"><c r="A2"><v>7</v></c><c t="inlineStr"><is><t>As Kh Qd</t></is></c></row>'
    '<row><c t="e"><v>#N/A</v></c><c t="str"><f>A1</f><v>4c 4d 5h</v></c></row>',
]
SEEDS = [
    *(
        bytes([at, (at + n) % 8, 7]) + text.encode()
        for n, text in enumerate(FILES)
        for at in range(len(OPTIONS))
    ),
    *(b"\0\0\5" + FILES[2].encode(name) for name in ("gb18030", "utf-16", "utf-16-be", "utf-32")),
    b"\0\0\5" + gzip.compress(FILES[1].encode(), mtime=0),
]
WORDS = [
    *"♠♥♣♦，；｜、：＃（）\ufeff\u3000\xa0\u2028𠀀",
    *["As Kh Qd", "2c3d5h", "黑桃", "红桃", "10", "0x", "\r\n", '""', " vs ", "# ", "//", "sep="],
    *["hand", "hands", "card1", "deal", "seat", "player", "result", "手牌", "局号", "座位", "牌1"],
    *["null", "true", "NaN", "1e999", "1.0", "\\ud800", "\\u0000", "[]", "{}", b"\x81\x30\x81\x30"],
    *["RJ", "大王", '"players"', '"suit"', '"rank"', ";=", "<c>", "</c>", "<f/>", "<v/>"],
]


def blocks_of(content, cut):
    """Only three, one of them a single byte, since a block is costly under AddressSanitizer."""
    return [block for block in (content[:cut], content[cut : cut + 1], content[cut + 1 :]) if block]


class Pipe:
    def __init__(self, blocks):
        self._blocks = iter(blocks)

    def read(self, size):
        return next(self._blocks, b"")


def read(source, options):
    """A (deal, seat, cards, line, other columns) for each hand; None if the file is refused."""
    hands = []
    try:
        for chunk in zjh.read_deals(source, **options):
            fields = [field.tolist() for field in (chunk.deal, chunk.seat, chunk.cards, chunk.line)]
            hands += zip(*fields, *chunk.columns.values(), strict=True)
            assert all(bad.message.encode() for bad in chunk.bad)
    except zjh.FileFormatError as error:
        assert str(error).encode()
        return None
    return hands


def as_workbook(rows):
    file = io.BytesIO()
    with zipfile.ZipFile(WORKBOOK) as model, zipfile.ZipFile(file, "w") as archive:
        for name in model.namelist():
            sheet = b"<worksheet><sheetData>%s</sheetData></worksheet>" % rows
            archive.writestr(name, sheet if "worksheets/" in name else model.read(name))
    return file.getvalue()


def written(content, options, form, keep_types=False):
    """The rows that `zjh eval` writes, as lists."""
    file = io.BytesIO()
    with ExitStack() as stack:
        log = Log(io.BytesIO(content), make_options(**options, keep_types=keep_types), stack)
        writer = WRITERS[form](file, log, "en")
        stack.callback(writer.close)
        for hands in log.deals(natives=writer.natives):
            writer.write(writer.encode(hands))
        writer.finish()
    if form == "parquet":
        table = pq.ParquetFile(file).read(use_threads=False)
        return list(zip(*(column.to_pylist() for column in table.columns), strict=True))
    text = file.getvalue().decode()
    if form == "jsonl":
        return [list(json.loads(line, parse_int=str).values()) for line in text.split("\n")[:-1]]
    # Python 3.10's reader refuses a zero. A lone surrogate is in no decoded text.
    lines = io.StringIO(text.replace("\0", "\ud800"), newline="")
    return [[cell.replace("\ud800", "\0") for cell in row] for row in csv.reader(lines)][1:]


def check_deals(hands):
    places = [(deal, seat) for deal, seat, *_ in hands]
    assert places == sorted(set(places))
    dealt = [(deal, card) for deal, _, cards, *_ in hands for card in cards]
    assert len(set(dealt)) == len(dealt)


def check_results(rows, hands):
    expected = [(deal, seat, str(zjh.Hand(c, jokers=True))) for deal, seat, c, *_ in hands]
    assert [(int(deal), int(seat), hand) for deal, seat, hand, *_ in rows] == expected


def check_output(hands, content, options, form):
    rows = written(content, options, form)
    check_results(rows, hands)
    for row, hand in zip(rows, hands, strict=True):
        for ours, cell in zip(row[6:], hand[4:], strict=True):
            # What a spreadsheet would run as a formula gets an apostrophe in CSV.
            assert ours == cell or (
                form == "csv" and ours.replace("'", "") == cell.replace("'", "")
            )
    check_results(written(content, options, form, keep_types=True), hands)


def check(data):
    (option, flags, cut), content = data[:3].ljust(3), data[3:]
    if content.startswith(NOT_OURS):
        return
    options = {
        **OPTIONS[option % len(OPTIONS)],
        "encoding": ENCODINGS[(flags >> 3) % len(ENCODINGS)],
        "skip_bad": bool(flags & 1),
        "notify": str.encode,
    }
    content = as_workbook(content) if content.startswith(b"<row") else content
    hands = read(io.BytesIO(content), options)
    piped = read(Pipe(blocks_of(content, cut)), options)
    # A guess at the encoding rests on what has arrived, so only a named one must agree.
    if options["encoding"] not in (None, "utf-16"):
        assert piped == hands
    if hands:
        check_deals(hands)
        check_output(hands, content, options, list(WRITERS)[(flags >> 1 & 3) % len(WRITERS)])
