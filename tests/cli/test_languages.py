"""Help and errors in Chinese, and what never follows the locale."""

import json
import os
import re
import shlex
import subprocess
import sys
from contextlib import suppress

import pytest
from rich.cells import cell_len

import zjh
from zjh.cli import _COMMANDS

ENGLISH = re.compile(r"[a-z]{2,} [a-z]{2,} [a-z]+")


@pytest.fixture
def locale(monkeypatch):
    def set_locale(**variables):
        for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
            monkeypatch.setenv(name, variables.get(name, ""))

    return set_locale


@pytest.mark.parametrize("command", [[], *([name] for name in _COMMANDS)], ids=str)
def test_help_is_in_chinese_and_fits_the_terminal(run, monkeypatch, command):
    monkeypatch.setenv("COLUMNS", "80")
    status, text, _ = run(*command, "--help", "--lang", "zh")
    body = [line for line in text.partition("\n\n")[2].splitlines() if "例如" not in line]
    assert (status, text[:3]) == (0, "用法：")
    assert [line for line in body if ENGLISH.search(line) or cell_len(line) > 80] == []


@pytest.mark.parametrize(
    ("variables", "arguments", "is_chinese"),
    [
        ({"LANG": "zh_CN.UTF-8"}, [], True),
        ({"LANG": "zh_CN.UTF-8"}, ["--lang", "en"], False),
        ({"LANG": "zh_CN.UTF-8", "LC_ALL": "C"}, [], False),
        ({"LANG": "en_US.UTF-8", "LC_MESSAGES": "zh_SG"}, [], True),
        ({"LANG": "en_US.UTF-8", "LANGUAGE": "zh_CN:en"}, [], True),
        ({"LC_ALL": "C", "LANGUAGE": "zh_CN"}, [], False),
        ({"LANG": "en_US.UTF-8"}, ["--lang=zh"], True),
    ],
)
def test_help_and_errors_follow_the_option_or_else_the_locale(
    run, locale, variables, arguments, is_chinese
):
    locale(**variables)
    assert ("用法" in run("odds", "-h", *arguments)[1]) == is_chinese
    assert ("一手牌是 3 张" in run("odds", "As Kh", *arguments)[2]) == is_chinese


@pytest.mark.parametrize(
    "command", ["eval {}", "audit {} --json", "odds AsKhQd", "compare 黑桃456 AsKhQd"]
)
def test_data_never_follows_the_locale(run, locale, tmp_path, command):
    (log := tmp_path / "log").write_text("As Kh Qd, 2c 3c 9d\n")
    arguments = [word.format(log) for word in command.split()]
    english = run(*arguments)[:2]
    locale(LANG="zh_CN.UTF-8")
    assert english[1]
    assert run(*arguments)[:2] == english


GAME = zjh.Game(zjh.Rules(), [100, 100], hands=["As Kh Qd", "2c 3c 9d"], players=["甲", "乙"])
FILES = {
    "type.toml": 'ante = "5"',
    "word.toml": 'cap = "x"',
    "switch.toml": "credit = 1",
    "range.toml": "max_players = 1",
    "field.toml": "antee = 5",
    "place.toml": "[bonus]\nante = 5",
    "syntax.toml": "[bonus]\n豹子 = 10",
    "ranking.toml": "[ranking]\na23 = 5",
    "short.toml": "lowest_rank = 9",
    "syntax.json": "{",
    "pair.json": '{"As": []}',
    "twice.json": '{"As": 1, "Ks": 1}',
    "game.json": GAME.to_json(),
    "dealer.json": GAME.to_json().replace('"dealer":0', '"dealer":"x"'),
    "card.json": GAME.to_json().replace('"As"', '"Zs"'),
    "step.json": GAME.to_json().replace('"actions":[]', '"actions":[{"seat":0,"kind":"call"}]'),
    "rule.json": GAME.to_json().replace('"seen_factor":2,', ""),
    "cut.json": GAME.to_json()[:-9],
}


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("compare AsKhZd 黑桃456", "0 号手牌（从 0 数起）：'AsKhZd' 中的 'Zd' 不是一张牌"),
        ("compare AsKhQd AsKsQs", "As 同时出现在"),
        ("compare 大王黑桃45 AsKhQd", "没有大小王"),
        ("compare AsKhQd 2c3c4c --ranking short.toml", "只用 9 到 A"),
        ("compare '1 2 14' '3 4 5' --codec 网狐", "14 (0x0e) 在 wanghu 编号中不是一张牌"),
        ("compare '1 2 78' '3 4 5' --codec 网狐", "是王"),
        ("compare a b --codec pair.json", "对应一个整数"),
        ("compare a b --codec twice.json", "同时给了 As 和 Ks"),
        ("compare a b --codec syntax.json", "第 1 行第 2 列"),
        ("compare a b --rules 二木", "经典、一木"),
        ("compare a b --rules 一木 --ranking 一木", "不能与 --rules 同时使用"),
        ("compare a b --bogus", "无法识别的参数：--bogus"),
        ("compare", "缺少必需的参数"),
        ("odds AsKhQd --dead As", "同时又是死牌"),
        ("odds AsKhQd --known AsKsQs", "又在已知对手的"),
        ("odds AsKhQd --known 2c3c4c --known 5c6c7c --opponents 1", "2 手已知的牌"),
        ("odds 99z+", "不是范围的写法"),
        ("odds AsKhQd --against AsKhQd", "无法同时发出"),
        ("odds AsKhQd --against 99x:y", "'99x' 的权重"),
        ("odds AsKhQd --samples 0", "必须在 1 至"),
        ("odds AsKhQd --samples x", "不是整数"),
        ("odds AsKhQd --samples", "需要一个值"),
        ("play --players 9", "2 至 5"),
        ("play --rules type.toml", "ante 必须是整数"),
        ("play --rules word.toml", "筹码数或 'shortest' 或 None"),
        ("play --rules switch.toml", "true 或 false"),
        ("play --rules range.toml", "至少应为 2"),
        ("play --rules field.toml", "没有 'antee' 这条规则"),
        ("play --rules place.toml", "方括号标题"),
        ("play --rules ranking.toml", "a23 必须是文本"),
        ("play --rules missing.toml", "不存在"),
        ("replay game.json --seat 丙", "玩家是 '甲', '乙'"),
        ("replay dealer.json", "第 1 行：牌局存档：dealer：应当是 int，却是 'x'"),
        ("replay card.json", "0号位的手牌"),
        ("replay step.json", "第 1 步不可能发生：现在轮到1号位"),
        ("replay rule.json", '规则：缺少字段 "seen_factor"'),
        ("replay cut.json", "不是有效的 JSON"),
        ("replay game.json --max-size 50", "--max-size 提高上限"),
    ],
)
def test_an_error_is_wholly_in_chinese(run, tmp_path, monkeypatch, command, words):
    monkeypatch.chdir(tmp_path)
    for name in FILES.keys() & command.split():
        (tmp_path / name).write_text(FILES[name], "utf-8")
    name, *arguments = shlex.split(command)
    status, _, error = run(name, "--lang", "zh", *arguments)
    message = error.splitlines()[-1]
    assert status in (1, 2)
    assert words in message
    assert not ENGLISH.search(re.sub("（.*?）", "", message))


def test_presets_answer_to_their_chinese_names():
    assert (
        zjh.Rules.preset("一木")
        == zjh.Rules.from_dict({"preset": "一木"})
        == zjh.Rules.preset("yimu")
    )
    assert zjh.Rules.preset("经典", ranking="印度") == zjh.Rules(ranking="teen_patti")
    assert zjh.Evaluator("一木", codec="网狐") == zjh.Evaluator("yimu", codec="wanghu")


def on_a_terminal(arguments, encoding, typed=b""):
    """Run zjh in a Chinese locale, with its output and errors on a terminal of this encoding."""
    screen, terminal = os.openpty()
    env = {**os.environ, "PYTHONIOENCODING": encoding, "LANGUAGE": "zh_CN", "LC_ALL": "C.UTF-8"}
    command = [sys.executable, "-m", "zjh", *arguments]
    pipes = {"stdin": subprocess.PIPE, "stdout": terminal, "stderr": terminal}
    shown = b""
    with subprocess.Popen(command, env=env, **pipes) as process:
        os.close(terminal)
        process.stdin.write(typed)
        process.stdin.close()
        with suppress(OSError):  # how Linux says that the other side has closed
            while more := os.read(screen, 4096):
                shown += more
    os.close(screen)
    return shown.decode(encoding)


@pytest.mark.skipif(os.name == "nt", reason="needs a POSIX terminal")
@pytest.mark.parametrize(
    ("command", "encoding", "typed", "words"),
    [
        ("odds 黑桃456", "gbk", "", "黑桃6 黑桃5 黑桃4：顺金"),
        ("odds 黑桃45", "gbk", "", "'黑桃45' 有 2 张"),
        ("odds 黑桃456 --json", "gbk", "", '"category": "straight_flush"'),
        ("eval", "gbk", "名字,hand\n张三,黑桃456\n", "straight_flush,2724,,张三"),
        ("play --seed 1 --lang en", "gbk", "l\n", "Your hand"),
        ("odds --help", "ascii", "", "usage: "),
    ],
)
def test_a_terminal_gets_its_own_encoding(command, encoding, typed, words):
    shown = on_a_terminal(command.split(), encoding, typed.encode())
    assert words in shown
    assert encoding == "ascii" or "\\u" not in shown


def test_a_pipe_gets_utf8_whatever_the_terminals_encoding():
    command = [sys.executable, "-m", "zjh", "compare", "AsKhQd", "2c3c9d", "--lang", "zh"]
    shown = subprocess.check_output(command, env={**os.environ, "PYTHONIOENCODING": "gbk"})
    assert "获胜" in shown.decode("utf-8")


def test_a_codec_in_gbk_is_refused_with_advice(run, tmp_path):
    mapping = {zjh.format_card(card, "chinese"): card for card in range(52)}
    text, path = json.dumps(mapping, ensure_ascii=False), tmp_path / "ours.json"
    path.write_text(text, "gbk")
    assert "not UTF-8; save it" in run("compare", "1 2 3", "4 5 6", "--codec", path)[2]
    path.write_text(text, "utf-8-sig")
    assert run("compare", "1 2 3", "4 5 6", "--codec", path)[1].startswith("3h 3c 3d (leopard)")
