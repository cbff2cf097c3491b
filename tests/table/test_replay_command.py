import io

import pytest
from table_helpers import CASES, HERE, new_game, play_case

import zjh
from zjh.cli import main

GAME = HERE / "saved" / "game-v1.json"
TABLE = HERE / "saved" / "table-v1.json"


@pytest.fixture
def replay(tmp_path, capsys):
    def run(game, *options):
        path = tmp_path / "game.json"
        path.write_text(game.to_json())
        assert main(["replay", str(path), *options]) == 0
        return capsys.readouterr().out

    return run


def test_a_whole_game(replay):
    assert replay(play_case(CASES[5])).splitlines()[4:] == [
        "Chips: 25 for seat 0, 400 for seat 1, 400 for seat 2.",
        "Seat 0 held As Ks Qs (straight flush).",
        "Seat 1 held 9s 9h 4d (pair).",
        "Seat 2 held Jc 6d 2h (high card).",
        "Seat 0 dealt, and everyone paid an ante of 10.",
        "Round 1",
        "   1. Seat 1 raised the stake to 50, paying 50.",
        "   2. Seat 2 called, paying 50.",
        "   3. Seat 0 went all in with 15 against seat 1: seat 1 lost.",
        "      Why: As Ks Qs beats 9s 9h 4d: a straight flush beats a pair.",
        "      Seat 0 then challenged seat 2: seat 2 lost.",
        "      Why: As Ks Qs beats Jc 6d 2h: a straight flush beats a high card.",
        "Seat 0 held As Ks Qs (straight flush).",
        "Seat 2 held Jc 6d 2h (high card).",
        "Seat 1 took back 35 that the winner had not matched.",
        "Seat 2 took back 35 that the winner had not matched.",
        "Seat 0 won 75.",
        "Result: +50 for seat 0, -25 for seat 1, -25 for seat 2.",
    ]


@pytest.mark.parametrize(("lang", "style"), [("en", "ascii"), ("zh", "chinese")])
@pytest.mark.parametrize("case", CASES, ids=range(len(CASES)))
def test_a_viewer_is_told_exactly_the_hands_that_they_saw(replay, case, lang, style):
    game = play_case(case)
    seats = range(len(game.stacks))
    sights = [(["--seat", str(seat)], case["steps"][-1]["sees_after"][seat]) for seat in seats]
    for options, seen in [*sights, (["--spectator"], case["spectator_sees"]), ([], list(seats))]:
        text = replay(game, "--lang", lang, *options)
        assert [seat for seat in seats if game.all_hands()[seat].format(style) in text] == seen
        assert f" {len(case['steps'])}. " in text


def test_a_seat_sees_its_hand_at_the_step_where_it_looked(replay):
    game = new_game()
    game.call(0)
    game.look(1)
    assert replay(game, "--seat", "1").splitlines()[-4:] == [
        "   1. Seat 0 called, paying 10.",
        "   2. Seat 1 looked.",
        "      Seat 1 held Ks Qs Js (straight flush).",
        "The game is not over. Pot: 40. Next to act: seat 1.",
    ]


def test_forfeits_rake_and_bonus_in_chinese_from_standard_input(monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(GAME.read_bytes())))
    assert main(["replay", "-", "--lang", "zh"]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert {"   4. 3号位弃权。", "抽水 9。", "5号位付给0号位喜钱 20。"} <= set(lines)


def test_a_saved_table_tells_its_latest_game(capsys):
    assert main(["replay", str(TABLE)]) == 0
    assert "3. Seat 0 called, paying 62." in capsys.readouterr().out


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (GAME.read_text().replace('"stake": 20', '"stake": 5'), "step 2 is impossible"),
        ("As Kh Qd\n", "not a saved game"),
        (GAME.read_text().replace(",", "," + " " * 17 * 2**20, 1), "longer than the limit"),
        (zjh.Table(zjh.Rules()).to_json(), "has not dealt a game"),
    ],
    ids=["impossible", "not json", "oversized", "no game"],
)
def test_a_bad_file_gets_one_line_that_names_it(tmp_path, capsys, text, cause):
    path = tmp_path / "bad.json"
    path.write_text(text)
    assert main(["replay", str(path)]) == 1
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert "bad.json" in err
    assert cause in err


@pytest.mark.parametrize("seat", ["6", "-1"])
def test_a_seat_that_is_not_in_the_game_is_bad_usage(capsys, seat):
    with pytest.raises(SystemExit, match="2"):
        main(["replay", str(GAME), "--seat", seat])
    assert "seats 0 to 5" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("lang", "expected"),
    [
        (
            "en",
            [
                "Players: ann in seat 0, 张三 in seat 1, player 7 in seat 2.",
                "   1. ann shoved, paying 190.",
                "   2. 张三 left the table.",
                "      张三 forfeited.",
                "Everyone still in had shoved, which forced a showdown.",
                "   5. ann chose to show.",
            ],
        ),
        (
            "zh",
            [
                "   1. ann全压，付 190。",
                "   2. 张三离桌。",
                "在局的玩家都已全压，强制开牌。",
                "   5. ann亮牌。",
            ],
        ),
    ],
)
def test_a_shove_a_leaver_and_a_show(capsys, lang, expected):
    assert main(["replay", str(HERE / "saved" / "game-v2.json"), "--lang", lang]) == 0
    assert [line for line in capsys.readouterr().out.splitlines() if line in expected] == expected


def test_a_void_game_with_a_wild_hand(replay):
    table = zjh.Table(zjh.Rules.preset("yimu", ranking=zjh.Ranking(wild_ranks="2")))
    for player in ("ann", "bo\x1b[2J", "cy"):
        table.join(player, 99)
    game = table.deal(dealer=0, hands=["9s 9h 2c", "Ks 8d 3c", "Qs 8h 3d"])
    table.leave("cy", now=True)
    game.void()
    assert replay(game, "--seat", "0").splitlines()[-6:-1] == [
        "   2. The game was called off.",
        "ann held 9s 9h 2c (leopard).",
        "bo\\x1b[2J took back 10.",
        "ann took back 10.",
        "The house kept 10 from those who had left.",
    ]
    assert "   2. 本局解散。" in replay(game, "--lang", "zh")
    assert "\x1b" not in replay(game)


@pytest.mark.parametrize("saved", [GAME, TABLE], ids=["game", "table"])
def test_the_size_limit_can_be_raised(tmp_path, capsys, saved):
    path = tmp_path / "long.json"
    path.write_bytes(saved.read_bytes().replace(b",", b"," + b" " * 16 * 2**20, 1))
    assert main(["replay", str(path)]) == 1
    assert "--max-size" in capsys.readouterr().err
    assert main(["replay", str(path), "--max-size", str(10**30)]) == 0
