"""The core's scanners alone, which run many times faster than with the guessing of formats.

The first byte of an input chooses a header, and the second where to cut the rest into blocks.
Cut or whole, it must give the same hands, faults and output.
"""

import io
from contextlib import ExitStack

import deal_files

import zjh
from zjh.files.formats import plan_for
from zjh.files.reader import make_options
from zjh.files.streams import open_stream
from zjh_fast.scan.render import Renderer

CARD_NAMES = [zjh.format_card(card, "chinese") for card in range(52)]


class Setting:
    """How files that begin with `head` are scanned and written."""

    def __init__(self, head, **options):
        self.head = head.encode()
        self.options = make_options(skip_bad=True, notify=len, **options)
        with ExitStack() as stack:
            self.plan = plan_for(open_stream(io.BytesIO(self.head), stack), self.options, stack)
        self.width = len(self.plan.layout.carried) if self.plan.layout else 0
        columns = [(f"column {place}", place) for place in range(self.width)]
        self.renderers = [
            Renderer(zjh.Evaluator(), CARD_NAMES, "012345", "WTL", columns, as_json)
            for as_json in (False, True)
        ]

    def scan(self, blocks):
        scanner = self.plan.scanner(self.options, 0)
        hands, faults, outputs = [], [], ["", ""]
        for block in [self.head + b"".join(blocks[:1]), *blocks[1:], b""]:
            scanner.push(block)
            while (rows := scanner.pull()) is not None:
                cards = zip(*[iter(rows.cards())] * 3, strict=True)
                deals, lines = (memoryview(row).cast("q") for row in (rows.deals(), rows.lines()))
                texts = map(rows.texts, range(self.width))
                hands += zip(deals, rows.seats(), lines, cards, *texts, strict=True)
                faults += rows.faults
                for place, renderer in enumerate(self.renderers):
                    outputs[place] += str(renderer.render(rows), "utf-8")
        return hands, faults, outputs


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
]
SEEDS = [
    *(
        bytes([at, 3]) + setting.head.splitlines(True)[-1] * 2
        for at, setting in enumerate(SETTINGS)
    ),
    *(b"\0\3" + seed[3:] for seed in deal_files.SEEDS),
    b"\0\3" + " ".join(map(zjh.format_card, range(51))).encode(),
]
WORDS = deal_files.WORDS


def check(data):
    (choice, cut), content = data[:2].ljust(2), data[2:]
    blocks = deal_files.blocks_of(content, cut)
    setting = SETTINGS[choice % len(SETTINGS)]
    hands, *_ = scanned = setting.scan(blocks)
    assert scanned == setting.scan([content])
    deal_files.check_deals(hands)
