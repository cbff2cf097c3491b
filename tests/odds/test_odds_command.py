"""`zjh odds`."""

import dataclasses
import json

import pytest
from rich.cells import cell_len

import reference
import zjh
from zjh.cli import main


@pytest.fixture
def run(capsys):
    def run(*arguments):
        assert main(["odds", *arguments]) == 0
        printed = capsys.readouterr()
        assert printed.err == ""
        return printed.out

    return run


def test_the_table(run):
    assert run("Kd", "Kc", "Kh", "--ranking", "teen_patti").splitlines() == [
        "Kh Kc Kd: leopard, stronger than 99.96% of all hands",
        "",
        "Opponents     Win    Tie   Lose  Pot share",
        "        1  99.98%  0.00%  0.02%     99.98%  ████████████████████████",
        "        2  99.96%  0.00%  0.04%     99.96%  ████████████████████████",
        "        3  99.93%  0.00%  0.07%     99.93%  ████████████████████████",
        "        4  99.91%  0.00%  0.09%     99.91%  ████████████████████████",
        "        5  99.89%  0.00%  0.11%     99.89%  ████████████████████████",
    ]


def test_the_bar_is_the_pot_share(run):
    row = run("Ks 9h 6c", "--known", "Kh 9c 6d", "--opponents", "1", "--ranking", "yimu")
    assert row.splitlines()[-3].split()[-2:] == ["50.00%", "█" * 12 + "░" * 12]


def test_chinese(run):
    lines = run("黑桃456", "--lang", "zh", "--dead", "As", "--known", "2c 2d 9h").splitlines()
    assert lines[0].startswith("黑桃6 黑桃5 黑桃4：顺金")
    assert lines[1:3] == ["死牌：黑桃A", "已知对手：红桃9 梅花2 方块2"]
    assert cell_len(lines[4]) == len(lines[5].rstrip("█░ "))


def test_json(run):
    report = json.loads(run("9c 9d 5h", "--json", "--dead", "As", "2d 3c", "--dead", "Kh"))
    strengths = reference.strengths(zjh.Ranking.preset("classic"))
    own = zjh.Evaluator().strength("9c 9d 5h")
    assert report == {
        "hand": "9c 9d 5h",
        "category": "pair",
        "percentile": 100 * sum(strength < own for strength in strengths) / 22_100,
        "dead": ["As", "2d", "3c", "Kh"],
        "known": [],
        "odds": [
            {"opponents": n, **dataclasses.asdict(zjh.odds("9c 9d 5h", n, "As 2d 3c Kh"))}
            for n in range(1, 6)
        ],
    }


def test_an_estimate_says_so(run):
    odds = zjh.odds("9c 9d 5h", 8, samples=5000, seed=4)
    printed = run("9c 9d 5h", "--opponents", "8", "--samples", "5000", "--seed", "4")
    assert f"{odds.share:.2%} ± {odds.stderr:.2%}" in printed
    assert "5,000 random deals" in printed


def test_a_small_chance_is_not_shown_as_none(run):
    assert "<0.01%" in run("7d 4c 2h", "--opponents", "3")


@pytest.mark.parametrize(
    ("arguments", "tables"),
    [
        (["--known", "2c 2d 9h", "--known", "3c 3d 8h"], [2, 3, 4, 5]),
        (["--dead", *map(zjh.format_card, range(40))], [1, 2, 3]),
    ],
)
def test_only_possible_tables_are_shown(run, arguments, tables):
    report = json.loads(run("As Ks Qs", "--json", *arguments))
    assert [row["opponents"] for row in report["odds"]] == tables


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["As Kh"], "a hand has 3 cards"),
        (["As Kh Qd", "--dead", "Kh"], "Kh is in the hand As Kh Qd, and also dead"),
        (["As Kh Qd", "--dead", "Xx"], "--dead: "),
        (["As Kh Qd", "--known", "2c"], "--known: "),
        (["As Kh Qd", "--opponents", "16", "--dead", "2c 2d"], "too many opponents"),
    ],
)
def test_bad_cards(capsys, arguments, message):
    assert main(["odds", *arguments]) == 1
    printed = capsys.readouterr()
    assert printed.out == ""
    assert message in printed.err


@pytest.mark.parametrize("option", ["--opponents=17", "--opponents=x", "--samples=0", "--seed=-1"])
def test_bad_usage(capsys, option):
    with pytest.raises(SystemExit) as stop:
        main(["odds", "As Kh Qd", option])
    assert stop.value.code == 2
    assert option.split("=")[0] in capsys.readouterr().err.splitlines()[-1]


def test_the_chart_says_what_the_shares_are_against(tmp_path):
    pytest.importorskip("matplotlib")
    chart = tmp_path / "shares.svg"
    ranges = ["--against", "top 1%", "--against", "顺金"]
    others = ["--known", "2c 4d 7h", "--dead", "3s", "--plot", str(chart)]
    assert main(["odds", "9c 9d 5h", *ranges, *others]) == 0
    conditions = "Against: top 1% | a range of 48 hands   Known: 7h 4d 2c   Dead: 3s"
    assert conditions in chart.read_text(encoding="utf-8")
