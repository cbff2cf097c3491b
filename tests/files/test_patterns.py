"""Lines that a logger wrote: `--pattern`, and the patterns that refusals suggest."""

import json
import os
import random
import subprocess
import sys

import pytest
from entry_points import suggested_pattern
from files_helpers import EXPECTED, assert_clean, assert_refused, evaluate, lines

import zjh

WANGHU = zjh.Codec.preset("wanghu")
SPELLINGS = {
    "ascii": str,
    "chinese": lambda hand: hand.format("chinese"),
    "symbols": lambda hand: hand.format("symbols"),
    "commas": lambda hand: str(hand).replace(" ", ","),
    "list": lambda hand: str(str(hand).split()),
    "numbers": lambda hand: str([WANGHU.encode(card) for card in hand.cards]),
    "hex": lambda hand: "".join(f"{WANGHU.encode(card):02X}" for card in hand.cards),
}
FLAGS = {"numbers": ["--codec", "wanghu"], "hex": ["--codec", "wanghu", "--hex"]}
NAMES = ["ann", "Mr X", "李四", "cy_1", "Jack", "Ada", "红桃K", "O'Neil"]


def log_of(template, each, between, spelling):
    """Return a log of deals of two to four hands, and each hand with its deal and seat."""
    rng, text, hands = random.Random(5), "", []
    for deal in range(1, 21):
        cards = rng.sample(range(52), 12)
        dealt = [zjh.Hand(cards[at : at + 3]) for at in range(0, 3 * rng.randint(2, 4), 3)]
        seats = [
            each.format(hand=SPELLINGS[spelling](hand), seat=seat, name=rng.choice(NAMES))
            for seat, hand in enumerate(dealt)
        ]
        time, level = f"2026-03-01 10:00:{deal:02}", rng.choice(["INFO ", "DEBUG"])
        text += template.format(time=time, level=level, n=deal, hands=between.join(seats)) + "\n"
        hands += [(str(deal), str(seat), str(hand)) for seat, hand in enumerate(dealt)]
    return text, hands


@pytest.mark.parametrize(
    ("template", "each", "between", "spelling"),
    [
        ("{time},123 [pool-{n}] {level} c.g.Table - deal {n}: {hands}", "{hand}", ", ", "ascii"),
        ("{time} joined\n{time} game={n} {hands} pot={n}", "seat{seat}=[{hand}]", " ", "commas"),
        ("{time} - zjh - INFO - hands=[{hands}]", "{hand}", ", ", "list"),
        ("Mar  1 10:00:01 host zjh[{n}]: {hands} winner=0", "p{seat}={hand}", " ", "ascii"),
        ("[{time}] 第{n}局 {hands}，赢家：张三", "{name}：{hand}", "，", "chinese"),
        ("{n}. {hands}", "{hand} (shown)", ", ", "symbols"),
        ('{{"time": "{time}", "message": "deal {n}: {hands}"}}', "{hand}", ", ", "ascii"),
        ("\x1b[32m{level}\x1b[0m {hands}", "\x1b[1m{hand}\x1b[0m", ", ", "ascii"),
        ("{time} cards {hands} pot {n}", "{hand}", " ", "numbers"),
        ("deal={hands}", "{hand}", ",", "hex"),
    ],
)
def test_a_suggested_pattern_reads_its_log(template, each, between, spelling):
    text, hands = log_of(template, each, between, spelling)
    flags = FLAGS.get(spelling, [])
    refused = evaluate(text, *flags)
    assert_refused(refused, "--pattern")
    run = evaluate(text, *flags, "--pattern", suggested_pattern(refused.err))
    assert [(row["deal"], row["seat"], row["hand"]) for row in run.rows] == hands, run.err


def test_a_json_loggers_escapes_hide_no_hand():
    text, hands = log_of("发牌 {hands}", "{hand}", "，", "chinese")
    text = "".join(json.dumps({"msg": line}) + "\n" for line in text.splitlines())
    run = evaluate(text, "--pattern", suggested_pattern(evaluate(text).err))
    assert run.column("hand") == [hand for *_, hand in hands]


@pytest.mark.skipif(os.name == "nt", reason="needs a POSIX shell")
@pytest.mark.parametrize("label", ["it's", '$HOME`x`"\\', "第{n}局\t!*"])
def test_a_suggestion_can_be_pasted_into_a_shell(label, tmp_path):
    (tmp_path / "log").write_text(lines(f"{label} {{a}} {label} {{b}}"), "utf-8")
    flag = evaluate("", tmp_path / "log").err.rpartition(", give ")[2].strip()
    script = f'"$0" -m zjh eval log {flag}'
    done = subprocess.run(["sh", "-c", script, sys.executable], cwd=tmp_path, capture_output=True)
    assert (done.returncode, done.stdout.decode()) == (0, EXPECTED)


def test_a_suggested_pattern_reports_a_typo():
    text = lines("deal {n}: a={a} b={b}") + "deal 9: a=As Ah Ad b=2c 3d 7z\n"
    run = evaluate(text, "--pattern", suggested_pattern(evaluate(text).err))
    assert_refused(run, "line 4", "'7z'")


def test_no_pattern_is_suggested_that_would_seat_the_deck():
    deck = " ".join(str(zjh.Hand([at, at + 1, at + 2])) for at in range(3, 51, 3))
    assert "--pattern" not in evaluate(f"hand=2c 2d 2h deck={deck}\n").err


def test_a_line_for_each_hand_is_told_of_the_deal_column():
    text = lines("game {n} seat 0 has {a}\ngame {n} seat 1 has {b}")
    assert_refused(evaluate(text), "--deal-column")
    pattern = r"game (?P<game>\d+) .* has (?P<cards>.*)"
    assert_clean(evaluate(text, "--pattern", pattern, "--deal-column", "game"))


def test_named_groups_are_the_columns_and_other_lines_are_counted():
    text = lines("joined\ndeal {n} east={a} west={b}")
    run = evaluate(text, "--pattern", r"deal (?P<game>\d+) east=(?P<east>.*?) west=(?P<west>.*)")
    assert_clean(run)
    assert (run.column("game")[0], run.seated) == ("1001", "'east', 'west'")
    assert "do not match --pattern: 3" in run.err


def test_a_pattern_may_match_the_header_too():
    pattern = "(?P<game>.*?),(?:庄:)?(?P<hands>.*)"
    assert_clean(evaluate(lines("{n},庄:{a},{b}", "game,north,south\n"), "--pattern", pattern))
    text = lines("{n},庄:{a},{b}", "Friday, 1 March\nx,y,z\n")
    assert_clean(evaluate(text, "--pattern", pattern, "--header", 2))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a=As Ah Ad\nb=2c 3d 7h\n", "line 2: 'b=2c 3d 7h' has a hand, but does not match"),
        ("a=As Ah Ad a=2c 3d 7h\n", "line 1: --pattern leaves out a hand"),
        ("hello\n", "no line matches --pattern"),
    ],
)
def test_a_pattern_drops_no_hand(text, cause):
    assert_refused(evaluate(text, "--pattern", "a=(?P<a>.{8})"), cause)


@pytest.mark.parametrize(("pattern", "cause"), [("(", "not a regular"), ("(.*)", "named group")])
def test_a_wrong_pattern_is_bad_usage(pattern, cause):
    assert_refused(evaluate("", "--pattern", pattern), cause, status=2)
