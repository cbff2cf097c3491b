import io
import json
import re

import pytest

import zjh
from zjh.cli import main

# Whatever the state of a game, one of these is legal, and between games any of them deals.
KEEP_GOING = "c\nv 1\nv 2\nv 3\na\n" * 400


@pytest.fixture
def play(monkeypatch, capsys, tmp_path):
    """Run `zjh play` on typed text. Returns its output and its latest game."""

    def run(typed, *options):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        path = tmp_path / "latest.json"
        assert main(["play", "--seed", "3", "--save", str(path), *options]) == 0
        return capsys.readouterr().out, zjh.Game.from_json(path.read_bytes())

    return run


def your_moves(game):
    actions = json.loads(game.to_json())["actions"]
    return [tuple(action.values())[1:] for action in actions if action["seat"] == 0]


@pytest.mark.parametrize("preset", ["classic", "yimu"])
@pytest.mark.parametrize(("lang", "heading"), [("en", "Game 2"), ("zh", "第 2 局")])
def test_whole_games(play, preset, lang, heading):
    text, game = play("f\n" + KEEP_GOING, "--rules", preset, "--lang", lang, "--games", "2")
    assert heading in text
    assert (game.is_over, game.rules) == (True, zjh.Rules.preset(preset))
    assert f" {game.stacks[0]} " in text.splitlines()[-1]


def test_a_seed_repeats_a_session(play):
    assert play(KEEP_GOING, "--games", "2")[0] == play(KEEP_GOING, "--games", "2")[0]


def test_only_your_own_hand_is_shown_and_only_after_a_look(play):
    for typed, seen in [("q\n", []), ("l\nq\n", [0])]:
        text, game = play(typed)
        assert [
            s for s, hand in enumerate(game.all_hands()) if hand.format("symbols") in text
        ] == seen


@pytest.mark.parametrize(
    ("typed", "move"),
    [
        *(
            (text, ("raise_to", 50))
            for text in ("r 50", "R50", " raise to 50 ", "加注到５０", "ｒ　50")
        ),
        *((text, ("call",)) for text in ("c", "Call\r", "\ufeff跟注")),
        *((text, ("compare", 1)) for text in ("v 1", "compare 1", "比牌1")),
    ],
)
def test_a_move_as_people_type_it(play, typed, move):
    assert your_moves(play(typed + "\n")[1]) == [move]


def test_the_last_opponent_need_not_be_named(play):
    games = [play("v\n", "--players", "2", "--seed", str(seed))[1] for seed in range(6)]
    moves = [your_moves(game) for game in games]  # the bot may end a game before your turn
    assert [("compare", 1)] in moves
    assert all(it in ([], [("compare", 1)]) for it in moves)


@pytest.mark.parametrize(
    ("typed", "answer"),
    [
        *(
            (text, "Type one of the moves")
            for text in ("", "xyz", "r 1.5", "r -50", "r " + "9" * 5000)
        ),
        *((text, "Type r with a stake") for text in ("r", "v", "c 50")),
        ("r 9999", "outside the range"),
        ("v 0", "another seat"),
        ("a", "All in is only"),
    ],
    ids=lambda text: text[:10],
)
def test_a_mistake_is_explained_and_costs_nothing(play, typed, answer):
    text, game = play(typed + "\nf\n")
    assert answer in text
    assert your_moves(game) == [("fold",)]


def test_bots_buy_in_again_and_the_session_ends_when_you_are_broke(play):
    room = ("--rules", "yimu", "--chips", "100")
    sessions = [play(KEEP_GOING, *room, "--seed", str(seed)) for seed in range(6)]
    assert any("bought 100 more chips" in text for text, _ in sessions)
    assert any("too few chips" in text for text, _ in sessions)
    assert all(("too few chips" in text) == (game.stacks[0] < 10) for text, game in sessions)


@pytest.mark.parametrize("options", ["--players 1", "--players 6", "--chips 24", "--games 0"])
def test_bad_options(capsys, options):
    with pytest.raises(SystemExit, match="2"):
        main(["play", *options.split()])
    flag, value = options.split()
    assert re.search(f"error: .*{flag}.* must be .*, not {value}$", capsys.readouterr().err)


def test_a_file_that_cannot_be_saved_is_refused_before_the_first_deal(tmp_path, capsys):
    assert main(["play", "--save", str(tmp_path / "missing" / "game.json")]) == 1
    assert capsys.readouterr().out == ""


def test_a_room_from_a_file_with_shoves_and_shows(play, tmp_path):
    room = tmp_path / "room.json"
    room.write_text('{"preset": "yimu", "shove_from_round": 1, "allow_show": true, "games": 1}')
    _, game = play("shove\n" * 3 + "y\n", "--rules", str(room))
    assert game.is_over
    assert ("shove",) in your_moves(game)


@pytest.mark.parametrize("command", [["play"], ["replay", "-"], ["eval"]])
def test_closed_input_is_a_usage_error(command, monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", None)
    with pytest.raises(SystemExit, match="2"):
        main(command)
    assert "standard input is closed" in capsys.readouterr().err


def test_more_chips_than_the_bots_can_reckon_are_refused(capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["play", "--chips", str(10**400)])
    assert "to 1,000,000,000,000,000" in capsys.readouterr().err


def test_scores_start_at_zero_and_a_long_rung_keeps_the_menu_straight(play, tmp_path):
    room = tmp_path / "room.toml"
    room.write_text('preset = "yimu"\ncredit = true\nante = 100\nstakes = [1, 10]\n')
    room.write_text(f"{room.read_text()}blind_rounds = 1\n")  # so that the bot can't fold first
    text, game = play("q\n", "--rules", str(room), "--players", "2")
    assert game.starting_stacks == (0, 0)
    assert "\n  f      fold\n" in text
    assert play("q\n", "--rules", str(room), "--chips", "7")[1].starting_stacks == (7,) * 4


def test_the_save_is_never_the_rules_file(tmp_path, capsys):
    room, link = tmp_path / "room.toml", tmp_path / "link.json"
    room.write_text("ante = 5\n")
    link.symlink_to(room)
    with pytest.raises(SystemExit):
        main(["play", "--rules", str(room), "--save", str(link)])
    assert "is also an input" in capsys.readouterr().err
    assert room.read_text() == "ante = 5\n"


def test_a_save_that_fails_leaves_the_earlier_one_whole(play, tmp_path, monkeypatch):
    play("q\n")
    path = tmp_path / "latest.json"
    earlier = path.read_bytes()

    def full_disk(file, data):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("zjh.saving.NamedFile.write", full_disk)
    monkeypatch.setattr("sys.stdin", io.StringIO("q\n"))
    assert main(["play", "--save", str(path)]) == 1
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], earlier)


def test_nobody_buys_in_for_more_than_the_room_allows(play, tmp_path):
    (room := tmp_path / "room.toml").write_text("max_buy_in = 30\nante = 5\n")
    _, game = play(KEEP_GOING, "--rules", str(room), "--games", "1")
    assert game.starting_stacks == (30,) * 4
