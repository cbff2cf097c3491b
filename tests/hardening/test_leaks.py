"""Calls, failing ones too, leave no memory and no references behind."""

import ctypes
import io
import pickle
from contextlib import ExitStack
from functools import partial

import numpy as np
import pytest
from leak_meter import SEES_THE_C_HEAP, leaks

import zjh
from zjh.logs.options import make_options
from zjh.logs.pipeline import Log
from zjh.logs.sinks.text import CsvWriter, JsonLinesWriter
from zjh_fast.lookup import Lookup

ev = zjh.Evaluator()
yimu = zjh.Evaluator("yimu")
HAND = zjh.Hand("As Kh Qd")
DEALS = np.tile(np.arange(9, dtype=np.uint8).reshape(3, 3), (70, 1, 1))
HANDS = DEALS[:, 0].copy()
BAD_DEALS = DEALS.copy()
BAD_DEALS[69, 0, 0] = 52
# Long enough to be copied to the heap, not the stack.
LONG_TEXT = "黑桃A" + " " * 100 + "红桃K 方块Q"
TEXTS = ["As Kh Qd", "黑桃456", LONG_TEXT]
BAD_TEXTS = [*TEXTS, "As As Kh", None]


def failing(function, /, *args, **kwargs):
    def call():
        try:
            function(*args, **kwargs)
        except (zjh.ZjhError, TypeError):
            return
        raise AssertionError(f"{function} took {args} and {kwargs}")

    return call


def test_a_million_calls_on_single_hands():
    calls = [
        partial(zjh.Hand, "As Kh Qd"),
        partial(zjh.Hand, ["黑桃A", "K♥", np.int8(3)]),
        partial(zjh.parse_card, "10♥"),
        partial(zjh.parse_cards, "As Kh Qd 2c"),
        partial(zjh.format_card, 51, "chinese"),
        lambda: (HAND.cards, HAND.category, repr(HAND), hash(HAND), list(HAND), HAND == HAND),
        lambda: pickle.loads(pickle.dumps(HAND)),
        partial(ev.strength, HAND),
        partial(ev.strength, 51, 46, 40),
        partial(ev.strength, "As", "Kh", "Qd"),
        partial(ev.strength, [51, 46, 40]),
        partial(ev.strength, LONG_TEXT),
        partial(ev.compare, "2c 3d 5h", (51, 50, 48)),
        partial(ev.showdown, [HAND, "2c 3d 5h", [20, 21, 22]]),
        partial(yimu.showdown, (HAND, "Ah Ks Qc")),
        partial(ev.showdown, [HAND] * 18, shared_cards=True),
        partial(ev.explain, HAND, "2c 3d 5h", lang="zh"),
        partial(zjh.Evaluator, "classic"),
    ]
    assert not leaks(calls, 1_000_000)


def test_a_million_failing_calls_on_single_hands():
    calls = [
        failing(zjh.Hand, "As Kh Qx"),
        failing(zjh.Hand, "As Kh"),
        failing(zjh.Hand, "As Kh \ud800"),
        failing(zjh.Hand, [51, 46, 46]),
        failing(zjh.Hand, [51, 46, 2**70]),
        failing(zjh.Hand, [51, 46, 4.0]),
        failing(zjh.Hand, None),
        failing(zjh.parse_card, "大王"),
        failing(zjh.parse_cards, "As" * 53),
        failing(zjh.format_card, 51, "runes"),
        failing(ev.strength, 51, 46, 52),
        failing(ev.strength, 51, 46),
        failing(ev.compare, HAND, "As 2c 3c"),
        failing(ev.compare, HAND, "2c 3c"),
        failing(ev.showdown, []),
        failing(ev.showdown, [HAND, [1, 2, None]]),
        failing(ev.showdown, [HAND] * 18 + ["As"], shared_cards=True),
        failing(ev.explain, HAND, "2c 3d 5h", lang="xx"),
        failing(zjh.Evaluator, "poker"),
    ]
    assert not leaks(calls, 1_000_000)


def test_server_numbers():
    wild = zjh.Evaluator(zjh.Ranking(jokers=2), codec="wanghu")
    few, many = wild.codec.encode_batch(HANDS[:16]), wild.codec.encode_batch(HANDS.repeat(80, 0))
    calls = [
        partial(wild.showdown, [b"\x31\x2d\x4f", bytearray(b"\x02\x03\x15"), range(4, 7)]),
        partial(wild.arrange, [0x31, 0x2D, 0x0C]),
        partial(wild.strength_batch, few),
        partial(wild.strength_batch, many),
        partial(wild.codec.decode, 0x4F, jokers=True),
        partial(wild.codec.encode, "As"),
        failing(wild.category, [0x31, 0x2D, 0x0E]),
        failing(wild.compare, b"\x31\x2d\x0c", b"\x31\x02\x03"),
        failing(wild.compare_batch, few, few),
        failing(wild.compare_batch, few, few[1:]),
    ]
    assert not leaks(calls, 30_000)


def test_batches():
    out = np.empty(len(HANDS), np.uint16)
    calls = [
        partial(ev.strength_batch, HANDS),
        partial(ev.strength_batch, HANDS, out=out),
        partial(ev.strength_batch, HANDS, out=out[::-1]),
        partial(ev.category_batch, DEALS.astype(">i8")),
        partial(ev.compare_batch, DEALS[:, 0], DEALS[:, 1]),
        partial(ev.showdown_batch, DEALS),
        partial(ev.showdown_batch, BAD_DEALS, errors="mark"),
        failing(ev.strength_batch, BAD_DEALS[:, 0], out=out),
        failing(ev.strength_batch, HANDS, out=out[1:]),
        failing(ev.category_batch, HANDS.astype(float)),
        failing(ev.compare_batch, HANDS, HANDS),
        failing(ev.showdown_batch, BAD_DEALS),
    ]
    assert not leaks(calls, 30_000)


def test_tables_of_rankings():
    assert not leaks([partial(Lookup, zjh.Ranking())], 300)


def test_columns_of_python_and_numpy():
    calls = [
        partial(zjh.parse_hands, [*TEXTS, HAND, b"2c3c4c"]),
        partial(zjh.parse_hands, np.array(TEXTS)),
        partial(zjh.parse_hands, np.char.encode(TEXTS)),
        partial(zjh.parse_hands, BAD_TEXTS, errors="mark"),
        failing(zjh.parse_hands, BAD_TEXTS),
        failing(zjh.parse_hands, np.array([LONG_TEXT + "x"])),
    ]
    assert not leaks(calls, 30_000)


def test_columns_of_arrow():
    pa = pytest.importorskip("pyarrow")
    held_before = pa.total_allocated_bytes()
    calls = [
        lambda: zjh.parse_hands(pa.array(TEXTS)),
        lambda: zjh.parse_hands(pa.array(TEXTS * 2).dictionary_encode()),
        lambda: zjh.parse_hands(pa.chunked_array([TEXTS, TEXTS], pa.string_view())),
        failing(lambda: zjh.parse_hands(pa.chunked_array([TEXTS, BAD_TEXTS]))),
        failing(lambda: zjh.parse_hands(pa.chunked_array([[1, 2]]))),
        failing(lambda: zjh.parse_hands(pa.table({"hand": TEXTS}))),
    ]
    assert not leaks(calls, 6_000)
    assert pa.total_allocated_bytes() <= held_before


def test_odds():
    few_left = [card for card in range(16, 52) if card not in HAND.cards]
    calls = [
        partial(zjh.odds, HAND),
        partial(zjh.odds, HAND, against=[zjh.Range("pair+"), None]),
        partial(zjh.odds, HAND, 2, known=["2c 3d 5h"]),
        partial(zjh.odds, HAND, 4, dead=few_left),
        partial(zjh.odds, HAND, 8, samples=10, seed=1),
        partial(zjh.odds_batch, HANDS[:2], ranking="yimu"),
        failing(zjh.odds, HAND, dead="As"),
        failing(zjh.odds, HAND, 17),
        failing(zjh.odds_batch, BAD_DEALS[69]),
    ]
    assert not leaks(calls, 1_600)


def read(content, **options):
    return list(zjh.read_deals(io.BytesIO(content), notify=len, **options))


def render(content, as_json):
    with ExitStack() as stack:
        log, out = Log(io.BytesIO(content), make_options(notify=len), stack), io.BytesIO()
        writer = JsonLinesWriter(out, log, "en") if as_json else CsvWriter(out, log, "en", None)
        return [writer.write(writer.encode(hands)) for hands in log.deals()]


def test_files():
    lines = "As Kh Qd, 2c 3d 5h\n黑桃456\n".encode()
    table = '局号,手牌,备注\n1,As Kh Qd,"a,b"\n1,黑桃456,=1\n'.encode()
    calls = [
        partial(read, lines + b"As As As\n\xff\n", encoding="utf-8", skip_bad=True),
        partial(read, table + b"2,As,x\n3\n", skip_bad=True),
        partial(read, b'{"id": 1, "hands": ["As Kh Qd", "2c 3d 5h"]}\n'),
        partial(read, b'{"id": 1, "hands": {"ann": "As Kh Qd"}}\n{"id": [\n', skip_bad=True),
        partial(read, table + b"2,As,x\n", deal_column=1, skip_bad=True),
        partial(read, table + b"2,As,x\n", deal_column=1, skip_bad=True, gather=False),
        partial(read, b"1 2 3, 17 18 19\n", codec=zjh.Codec.preset("wanghu")),
        partial(read, table.decode().encode("gb18030"), encoding="gb18030"),
        partial(render, table, as_json=False),
        partial(render, table, as_json=True),
        lambda: next(zjh.read_deals(io.BytesIO(lines))),  # left unfinished
        failing(read, lines + b"As Kh\n"),
        failing(read, table + b",2c 3d 5h,x\n", deal_column=1),
        failing(read, table + b'2,As Kh Qd,"never closed'),
    ]
    assert not leaks(calls, 2_100)


def test_games():
    game = zjh.Game(zjh.Rules.preset("yimu"), [500, 500, 500], dealer=0)
    game.call(1)
    saved = game.to_json()
    calls = [
        lambda: zjh.Game.from_json(saved).forfeit(0),
        lambda: game.view(1).to_dict(),
        failing(game.apply, 2, {"kind": "compare", "target": 9}),
        failing(zjh.Game.from_json, saved.replace("call", "all_in")),
    ]
    assert not leaks(calls, 2_000)


def test_games_in_the_core():
    rules, style = zjh.Rules.preset("yimu"), zjh.Style()
    env = zjh.VectorEnv(rules, [500] * 3, 4, seed=1)
    calls = [
        lambda: zjh.simulate(rules, [style] * 2, [500] * 2, games=4, seed=1),
        lambda: zjh.VectorEnv(rules, [500] * 3, 4, seed=1),
        lambda: (env.reset(1), env.step(style.act(env))),
        failing(env.step, [0, 0, 0, 99]),
    ]
    assert not leaks(calls, 6_000)


def test_the_meter_sees_a_reference_kept():
    found = leaks([partial(ctypes.pythonapi.Py_IncRef, ctypes.py_object(HAND))], 1_000)
    assert found == [f"+1000 references to Hand {HAND!r}"]


def test_the_meter_sees_an_object_lost():
    found = leaks([lambda: ctypes.pythonapi.Py_IncRef(ctypes.py_object(bytes(9)))], 1_000)
    assert any("Python blocks" in leak for leak in found)


@pytest.mark.skipif(not SEES_THE_C_HEAP, reason="needs glibc's mallinfo2")
def test_the_meter_sees_one_byte_of_malloc():
    [leak] = leaks([partial(ctypes.CDLL(None).malloc, 1)], 1_000)
    assert "bytes of the C heap" in leak
