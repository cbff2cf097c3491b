"""`zjh compare` and `zjh odds` with a room's rules and a server's numbers."""

import json

import pytest

import zjh

TIE = "In a comparison, the challenger loses a tie."


@pytest.mark.parametrize(
    "pasted",
    [
        ["0x31 0x2d 0x0C"],
        ["[49,45,12]"],
        ["４９，４５，１２"],
        ['["49", "45", "12"]'],
        ["As Kh Qd"],
    ],
)
def test_numbers_are_pasted_as_a_log_has_them(run, pasted):
    expected = run("compare", "As Kh Qd", "4s 5s 6s", "--ranking", "yimu")
    assert (
        run("compare", *pasted, "0x34 0x35 0x36", "--rules", "一木", "--codec", "wanghu")
        == expected
    )


def test_bare_hexadecimal_is_never_taken_for_card_text(run):
    hands = ("compare", "2d 3c 3d", "01 02 03", "--codec", "wanghu")
    assert "add --hex" in run(*hands)[2]
    assert "Ks Kh Qs" in run(*hands, "--hex")[1]


def test_numbers_without_a_codec_are_refused_with_advice(run):
    assert "--codec" in run("compare", "49 45 12", "1 2 3")[2]
    assert "--codec" in run("odds", "2", "3", "4")[2]
    assert run("compare", "a", "b", "--hex")[0] == 2


def test_a_tie_says_that_the_challenger_loses(run):
    text = run("compare", "Kc9c4c", "Kd9d4d", "--rules", "yimu")[1]
    assert text.startswith("Kc 9c 4c (flush) and Kd 9d 4d (flush) tie.")
    assert TIE in text
    assert TIE in run("odds", "Kc9c4c", "--rules", "yimu")[1]
    assert TIE not in run("compare", "Kc9c4c", "Kd9d4d")[1] + run("odds", "Kc9c4c")[1]


@pytest.mark.parametrize(
    ("ranking", "hands", "reason"),
    [
        ({"special_235_beats": "AAA"}, "2c3d5h AsAhAd KsKhKd", "knocks out three aces"),
        ({"cycle": "void"}, "2c3d5h AsAhAd KsKh9d", "beats Ks Kh 9d"),
        ({"cycle": "void"}, "2c3d5h AsAhAd KsKh9d", "5h 3d 2c (high card) is out: the 2-3-5 exc"),
        (
            {"preset": "yimu", "special_235": "rainbow"},
            "2c3d5h AsAhAd 2s3s5d",
            "5d 3s 2s (high card) is out: a special 2-3-5 that meets a leopard wins outright",
        ),
    ],
)
def test_each_cycle_has_its_reason(run, tmp_path, ranking, hands, reason):
    (path := tmp_path / "ranking.json").write_text(json.dumps(ranking))
    assert reason in run("compare", *hands.split(), "--ranking", path)[1]


def test_every_card_of_odds_may_be_a_number(run):
    numbers = ["49", "45", "12", "--dead", "1", "2", "--known", "3 4 9", "--against", "6 7 24"]
    cards = ["AsKhQd", "--dead", "Ad", "2d", "--known", "3d4d9d", "--against", "6d 7d 8c"]
    assert run("odds", *numbers, "--codec", "wanghu", "--json") == run("odds", *cards, "--json")


@pytest.mark.parametrize("text", ["99x+, AKx:0.5", "对9以上", "999", "top 20%"])
def test_the_player_may_have_a_range(run, text):
    options = ("--against", "555", "--rules", "yimu", "--codec", "wanghu")
    found = json.loads(run("odds", text, *options, "--json")[1])
    held = zjh.Range(text, "yimu")
    assert (found["range"], found["hands"]) == (text, len(held))
    assert found["odds"][0]["share"] == zjh.odds(held, against=["555"], ranking="yimu").share
    assert run("odds", text, *options)[1].startswith(f"{text}: a range of {len(held):,} hands")


def test_a_range_is_drawn(run, tmp_path):
    assert run("odds", "99x+", "--opponents", 1, "--plot", tmp_path / "odds.svg")[0] == 0
    assert "the range has" in (tmp_path / "odds.svg").read_text("utf-8")
