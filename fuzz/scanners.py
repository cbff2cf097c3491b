"""The core's scanners alone, which run many times faster than with the guessing of formats.

The first byte of an input chooses a header, and the second where to cut the rest into blocks.
Cut or whole, it must give the same hands, faults, notes and output.
"""

import io

import card_text
import deal_files

import zjh
from zjh.files.options import make_options
from zjh.files.reader import DealReader
from zjh_fast.scan.grouper import Grouper
from zjh_fast.scan.render import Renderer

CARD_NAMES = [zjh.format_card(card, "chinese", jokers=True) for card in range(54)]
JOKERS, SHORT_DECK = zjh.Ranking(jokers=2), zjh.Ranking(lowest_rank="9", jokers=1)


class Setting:
    """How files that begin with `head` are scanned, grouped and written."""

    def __init__(self, head, **options):
        self.head = head.encode()
        self.options = make_options(skip_bad=True, notify=len, **options)
        with DealReader(io.BytesIO(self.head), self.options) as reader:
            self.plan, self.heading, self.seats = reader.plan, reader.heading, reader.seats
        columns = list(reader.columns)
        self.width = len(columns)
        self.key_cells = list(map(columns.index, reader.key))
        self.seat_cell = columns.index(*reader.seat) if reader.seat else -1
        evaluator = zjh.Evaluator(self.heading.ranking)
        self.renderers = [
            Renderer(evaluator, CARD_NAMES, "012345", "WTL", columns, as_json)
            for as_json in (False, True)
        ]

    def batches(self, blocks, notes):
        grouped = bool(self.key_cells)
        scanner = self.plan.scanner(self.options, keep_rows=grouped, skip_bad=True)
        if grouped:
            grouper = Grouper(self.width, skip_bad=True, gather=self.options.gather, mark=False)
        for block in [self.head + b"".join(blocks[:1]), *blocks[1:], b""]:
            scanner.push(block)
            for rows in iter(scanner.pull, None):
                if grouped:
                    grouper.push(rows, self.heading, self.key_cells, self.seat_cell, self.seats)
                yield from (deals for deals, _ in iter(grouper.pull, None)) if grouped else [rows]
        notes += scanner.notes()
        if grouped:
            grouper.finish()
            yield from (deals for deals, _ in iter(grouper.pull, None))
            notes += grouper.notes()

    def scan(self, blocks):
        hands, faults, notes, outputs = [], [], [], ["", ""]
        for rows in self.batches(blocks, notes):
            cards = zip(*[iter(rows.cards())] * 3, strict=True)
            deals, lines = (memoryview(row).cast("q") for row in (rows.deals(), rows.lines()))
            texts = map(rows.texts, range(self.width))
            hands += zip(deals, rows.seats(), lines, cards, *texts, strict=True)
            faults += rows.faults
            for place, renderer in enumerate(self.renderers):
                outputs[place] += str(renderer.render(rows), "utf-8")
        return hands, faults, notes, outputs


SETTINGS = [
    Setting("As Kh Qd\n"),
    Setting("1 2 3\n", codec="wanghu"),
    Setting("0e 1e 2e\n", codec="hex14", hexadecimal=True),
    Setting("id,a,b,note\n1,As Kh Qd,2c 3d 5h,x\n"),
    Setting("deal;who;hand\n1;ann;As Kh Qd\n1;bo;2c 3d 5h\n"),
    Setting("card1\tcard2\tcard3\twho\nAs\tKh\tQd\tann\n"),
    Setting("局号，手牌\n1，黑桃456\n"),
    Setting("id | hands\n1  | As Kh Qd, 2c 3d 5h\n"),
    Setting("a,b\n1 2 3,17 18 19\n", codec="wanghu"),
    Setting('a;b\nAs Kh Qd;["2c 3d 5h", null, "9s 9h 9d"]\n', hands="a,b"),
    Setting('id|chat|hand\n1|"hi|As Kh Qd\n', quotes=False),
    Setting("As Kh BJ, 大王 🂢 🃉\n", ranking=JOKERS),
    Setting("0x4E 0x4F 1\n", codec="wanghu", ranking=JOKERS),
    Setting("As Kh Qd\n", ranking=SHORT_DECK),
    Setting("id,a,b\n1,As Kh Qd,9s 9h BJ\n", ranking=SHORT_DECK),
    Setting("S13 H12 D4 C14 C11 C2\n"),
    Setting("a;b\n[('K', 'S'), {'rank': 5, 'suit': 'h'}, 0d];SPADE_A, the Two of Clubs, 3h\n"),
    Setting("rank1,suit1,rank2,suit2,rank3,suit3\nK,H,13,clubs,3,♠\n"),
    Setting("deal;who;hand\n1;ann;As Kh Qd\n2;bo;2c 3d 5h\n", deal_column="deal"),
    Setting("a,b,seat,hand\n1,1,3,As Kh Qd\n", deal_column="a+b", seat_column="seat", gather=True),
]
SEEDS = [
    *(
        bytes([at, 3]) + setting.head.splitlines(True)[-1] * 2
        for at, setting in enumerate(SETTINGS)
    ),
    *(b"\0\3" + seed[3:] for seed in deal_files.SEEDS),
    b"\0\3" + " ".join(CARD_NAMES[:51]).encode(),
    b"\x0b\3" + " ".join(CARD_NAMES).encode(),
]
WORDS = [*deal_files.WORDS, *card_text.WORDS]


def check(data):
    (choice, cut), content = data[:2].ljust(2), data[2:]
    blocks = deal_files.blocks_of(content, cut)
    setting = SETTINGS[choice % len(SETTINGS)]
    hands, *_ = scanned = setting.scan(blocks)
    assert scanned == setting.scan([content])
    places = [(deal, seat) for deal, seat, *_ in hands]
    assert places == sorted(set(places))
    dealt = [(deal, card) for deal, _, _, cards, *_ in hands for card in cards]
    assert len(set(dealt)) == len(dealt)
    assert {card for _, card in dealt} <= set(setting.heading.ranking.deck)
