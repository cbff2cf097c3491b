"""Files of deals: sound deals or a FileFormatError, however the bytes arrive, and sound output.

The first three bytes of an input choose the options and where a pipe pauses. The rest is the file.
"""

import csv
import gzip
import io
import json
from contextlib import ExitStack

import zjh
from zjh.files.evaluate import Evaluation
from zjh.files.reader import make_options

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
]
ENCODINGS = [None, "utf-8", "gb18030", "utf-16", "big5", "cp1252"]
# Workbooks and Parquet are parsed by other libraries.
NOT_OURS = (b"PK\x03\x04", b"PAR1")

_FILES = [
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
]
SEEDS = [
    *(bytes([option, 0, 7]) + text.encode() for text in _FILES for option in range(len(OPTIONS))),
    *(b"\0\0\5" + _FILES[2].encode(name) for name in ("gb18030", "utf-16", "utf-16-be", "utf-32")),
    b"\0\0\5" + gzip.compress(_FILES[1].encode(), mtime=0),
]
WORDS = [
    *"♠♥♣♦，；｜、：＃（）\ufeff\u3000\xa0\u2028𠀀",
    *["As Kh Qd", "2c3d5h", "黑桃", "红桃", "10", "0x", "\r\n", '""', " vs ", "# ", "//", "sep="],
    *["hand", "hands", "card1", "deal", "seat", "player", "result", "手牌", "局号", "座位", "牌1"],
    *["null", "true", "NaN", "1e999", "1.0", "\\ud800", "\\u0000", "[]", "{}", b"\x81\x30\x81\x30"],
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
    """A (deal, seat, line, cards, other columns) for each hand; None if the file is refused."""
    hands = []
    try:
        for chunk in zjh.read_deals(source, **options):
            fields = [field.tolist() for field in (chunk.deal, chunk.seat, chunk.line, chunk.cards)]
            hands += zip(*fields, *chunk.columns.values(), strict=True)
            assert all(bad.message.encode() for bad in chunk.bad)
    except zjh.FileFormatError as error:
        assert str(error).encode()
        return None
    return hands


def render(content, options, as_json):
    with ExitStack() as stack:
        evaluation = Evaluation([io.BytesIO(content)], make_options(**options), stack)
        steps = evaluation.steps(zjh.Evaluator(), "en", as_json)
        return "".join(str(step.render(step.rows), "utf-8") for step in steps)


def check_deals(hands):
    places = [(deal, seat) for deal, seat, *_ in hands]
    assert places == sorted(set(places))
    dealt = [(deal, card) for deal, _, _, cards, *_ in hands for card in cards]
    assert len(set(dealt)) == len(dealt)
    assert all(card < 52 for _, card in dealt)


def check_output(hands, content, options, as_json):
    text = render(content, options, as_json)
    if as_json:
        rows = [list(json.loads(line).values()) for line in text.split("\n")[:-1]]
    else:
        # Python 3.10's reader refuses a zero. A lone surrogate is in no decoded text.
        lines = io.StringIO(text.replace("\0", "\ud800"), newline="")
        rows = [[cell.replace("\ud800", "\0") for cell in row] for row in csv.reader(lines)]
    for row, (deal, seat, _, cards, *others) in zip(rows, hands, strict=True):
        assert (int(row[0]), int(row[1]), row[2]) == (deal, seat, str(zjh.Hand(cards)))
        for written, cell in zip(row[6:], others, strict=True):
            # A CSV cell that a spreadsheet would run as a formula gets an apostrophe.
            assert written in (cell, f"'{cell}")


def check(data):
    (option, flags, cut), content = data[:3].ljust(3), data[3:]
    if content.startswith(NOT_OURS):
        return
    options = {
        **OPTIONS[option % len(OPTIONS)],
        "encoding": ENCODINGS[(flags >> 2) % len(ENCODINGS)],
        "skip_bad": bool(flags & 1),
        "notify": str.encode,
    }
    hands = read(io.BytesIO(content), options)
    piped = read(Pipe(blocks_of(content, cut)), options)
    # A guess at the encoding rests on what has arrived, so only a named one must agree.
    if options["encoding"] not in (None, "utf-16"):
        assert piped == hands
    if hands:
        check_deals(hands)
        check_output(hands, content, options, as_json=bool(flags & 2))
