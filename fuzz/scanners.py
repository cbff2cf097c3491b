"""The core's steps alone, which run many times faster than with the guessing of formats.

The first byte of an input chooses a layout, and the second where to cut the rest into blocks.
Cut or whole, it must give the same output and faults. The parsers must agree with `csv` and `json`.
"""

import csv
import io
import json
import re
from functools import partial

import card_text
import deal_files

import zjh
from zjh.logs.layout.fields import flattener
from zjh.logs.layout.layout import Precedent
from zjh.logs.options import make_options
from zjh.logs.reader import Reader
from zjh_fast.logs.delimited import DelimitedParser
from zjh_fast.logs.grouper import Grouper
from zjh_fast.logs.json import JsonParser
from zjh_fast.logs.notation import Notation
from zjh_fast.logs.parser import LineParser
from zjh_fast.logs.render import Renderer
from zjh_fast.logs.rows import RowKernel

CARD_NAMES = [zjh.format_card(card, "chinese", jokers=True) for card in range(54)]
JOKERS, SHORT_DECK = zjh.Ranking(jokers=2), zjh.Ranking(lowest_rank="9", jokers=1)
# A comment, the mark of a joined file and a space before a quote mean more to us than to `csv`.
NOT_PLAIN_CSV = re.compile('[#＃\ufeff\0]| "')


def parsed(parser, blocks):
    """A line number for each row, with its values or else the complaint."""
    rows = []
    for batch in parser.batches(blocks):
        columns = [batch.values(column, range(len(batch))) for column in range(batch.width)]
        for at, values in enumerate(zip(*columns, strict=True)):
            cells = [value for value in values if value is not None]
            rows.append((batch.line(at), batch.complaints.get(at, cells)))
    return rows


def by_csv(text, delimiter):
    """What `parsed` should give, or None if `csv` refuses the text."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=True)
    rows, line = [], 1
    try:
        for cells in reader:
            rows += [(line, cells)] if cells else []
            line = reader.line_num + 1
    except csv.Error:
        return None
    return rows


def by_json(text, strict=True):
    """The value in a form that can be compared even if it has a NaN, or None if it is refused."""
    try:
        again = json.dumps(json.loads(text, strict=strict), ensure_ascii=False)
    except (ValueError, RecursionError):
        return None
    return json.dumps(json.loads(re.sub("[\ud800-\udfff]", "\ufffd", again)))


def check_delimited(text, delimiter, blocks):
    ours = parsed(DelimitedParser(Notation(), delimiter, True), blocks)
    if not NOT_PLAIN_CSV.search(text) and text.count(delimiter) < 4096:
        assert by_csv(text, delimiter) in (ours, None)


def check_json(text, blocks):
    """We read all that the standard does, and besides only control codes in a string."""
    parser = JsonParser(False)
    rows, whole = parsed(parser, [b'{"":', *blocks, b"}"]), '{"":' + text + "}"
    is_sound = len(rows) == 1 and isinstance(rows[0][1], list) and not parser.damage
    if re.search(r"\d{1000}|}[\s,\x1a\ufeff]*(#|//)", text):  # kept as text, and a comment
        return
    if is_sound:
        assert json.dumps(rows[0][1][0]) == by_json(whole, strict=False)
    else:
        assert by_json(whole) is None or text.count("[") + text.count("{") >= 64


class Setting:
    """How the rows of files that begin with `head` are parsed, read, grouped and written."""

    def __init__(self, head, delimiter=None, **options):
        self.last_line = head.encode().splitlines(True)[-1]
        self.options = options = make_options(notify=len, delimiter=delimiter, **options)
        with Reader(io.BytesIO(head.encode()), {}, options, Precedent()) as reader:
            self.origin, self.layout = reader.origin, reader.layout
        self.parser = {
            "lines": LineParser,
            "grid": partial(DelimitedParser, options.notation, delimiter, options.quotes, True),
            "records": partial(JsonParser, head.startswith("["), 200),
        }[self.origin.kind]
        self.evaluator, names = zjh.Evaluator(self.origin.ranking), self.layout.carried
        self.renderers = [
            Renderer(CARD_NAMES, "012345", "WTL", map(str, names), as_json, True)
            for as_json in (False, True)
        ]

    def deals(self, blocks):
        layout, notation, parser = self.layout, self.options.notation, self.parser()
        kernel = RowKernel(notation, layout, lambda batch, row, *trouble: repr(trouble))
        flat = flattener(layout.fields, notation, watches=True)
        grouper = Grouper(gather=self.options.gather, mark=False, error=zjh.ZjhError)
        for batch in parser.batches(blocks):
            batch = flat.flatten(batch) if flat else batch
            batch.origin = self.origin
            batch.rank_by(self.evaluator)
            grouper.push(kernel.read(batch), layout, notation.max_seats)
            batch.arrange(layout.carried, layout.split, self.options.gather)
            yield from grouper.release(False)
        if damage := getattr(parser, "damage", None):
            raise zjh.ZjhError(f"{parser.line}: {damage}")
        yield from grouper.release(True)

    def scan(self, blocks):
        """The faults, the CSV and the JSON Lines; None if the text is refused."""
        faults, outputs = [], ["", ""]
        try:
            for hands in self.deals(blocks):
                faults += hands.faults
                for place, renderer in enumerate(self.renderers):
                    outputs[place] += str(renderer.render(hands), "utf-8")
        except zjh.ZjhError:
            return None
        return faults, *outputs


PLAYERS = '{"g":1,"players":[{"seat":4,"cards":"As Kh Qd"},{"seat":1,"cards":["2c","3d","5h"]}]}\n'
SETTINGS = [
    Setting("As Kh Qd\n"),
    Setting("1 2 3\n", codec="wanghu"),
    Setting("0e 1e 2e\n", codec="hex14", hexadecimal=True),
    Setting("As Kh BJ, 大王 🂢 🃉\n", ranking=JOKERS),
    Setting("0x4E 0x4F 1\n", codec="wanghu", ranking=JOKERS),
    Setting("S13 H12 D4 C14 C11 C2\n"),
    Setting("id,a,b,note\n1,As Kh Qd,2c 3d 5h,x\n", ","),
    Setting("card1\tcard2\tcard3\twho\nAs\tKh\tQd\tann\n", "\t", ranking=JOKERS),
    Setting("局号，手牌\n1，黑桃456\n", "，"),
    Setting("id | hands\n1  | As Kh Qd, 2c 3d 5h\n", "|"),
    Setting("a,b,note\n1 2 3,17 18 19,x\n", ",", codec="wanghu"),
    Setting('a;b\nAs Kh Qd;["2c 3d 5h", null, "9s 9h 9d"]\n', ";", hands="a,b"),
    Setting('id|chat|hand\n1|"hi|As Kh Qd\n', "|", quotes=False),
    Setting("id,a,b\n1,As Kh Qd,9s 9h BJ\n", ",", ranking=SHORT_DECK),
    Setting("id;a\n1;[('K', 'S'), {'rank': 5, 'suit': 'h'}, 0d]\n", ";"),
    Setting("rank1,suit1,rank2,suit2,rank3,suit3\nK,H,13,clubs,3,♠\n", ","),
    Setting("deal;who;hand\n1;ann;As Kh Qd\n", ";", deal_column="deal", gather=False),
    Setting("a,b,seat,hand\n1,1,3,As Kh Qd\n", ",", deal_column="a+b", seat_column="seat"),
    Setting('{"id":1.5,"hands":["As Kh Qd",null,"2c 3d 5h"],"x":{"y":[true,"\\u9ed1"]}}\n'),
    Setting('[\n{"id":1,"hands":{"ann":"As Kh Qd","bo":"2c 3d 5h"}}]\n'),
    Setting('{"g":1,"a":[[49,45,12],[1,2,3]]}\n', codec="wanghu", hands="a", deal_column="g"),
    Setting(PLAYERS, deal_column="g", gather=False),
    Setting(PLAYERS, seat_column="players.seat"),
]
SEEDS = [
    *(
        bytes([at, 3]) + setting.last_line * n
        for at, setting in enumerate(SETTINGS)
        for n in (1, 2)
    ),
    *(bytes([at, 3]) + text.encode() for text in deal_files.FILES for at in (0, 6, 18)),
    b"\0\3" + " ".join(CARD_NAMES[:51]).encode(),
    b"\3\3" + " ".join(CARD_NAMES).encode(),
]
WORDS = [*deal_files.WORDS, *card_text.WORDS]


def check(data):
    (choice, cut), content = data[:2].ljust(2), data[2:]
    blocks = deal_files.blocks_of(content, cut)
    setting = SETTINGS[choice % len(SETTINGS)]
    scanned = setting.scan(blocks)
    assert scanned == setting.scan([content])
    rows = (
        [json.loads(line, parse_int=str) for line in scanned[2].split("\n")[:-1]] if scanned else []
    )
    deal_files.check_deals([(int(r["deal"]), int(r["seat"]), r["hand"].split()) for r in rows])
    if (text := content.decode(errors="replace")).encode() != content:
        return
    if setting.origin.kind == "grid":
        check_delimited(text, setting.options.delimiter, blocks)
    elif setting.origin.kind == "records":
        check_json(text, blocks)
