"""`zjh replay` as support staff use it: find a game in a log, and see why it was lost."""

import doctest
import gzip
import json
import random
import re
import shlex
from pathlib import Path

import pytest

import zjh

ROOT = Path(__file__).parents[2]
NAMES = ["张三", "李四", "ann"]
CYCLE = ["As Ah Ad", "2c 3d 5h", "Ks Kh 9d"]


def game_of(hands=CYCLE, preset="yimu", players=NAMES, meta=None, **changes):
    rules = zjh.Rules.preset(preset, ante=10, compare_from_round=1, **changes)
    return zjh.Game(rules, [1000] * 3, dealer=2, hands=hands, players=players, meta=meta)


def save(number):
    """Seat 0 loses its ante in every game. 张三 sits there in the odd ones."""
    players = ["张三" if number % 2 else 10086, "李四", "ann"]
    game = game_of(players=players, meta={"id": f"A{number}", "room": {"no": number % 3}})
    game.fold(0)
    game.fold(1)
    return game.to_json()


LINES = [save(number) for number in range(1, 7)]


@pytest.fixture
def replay(run, tmp_path):
    def replay(content, *options):
        if isinstance(content, zjh.Game):
            content = [content.to_json()]
        if isinstance(content, list):
            content = "".join(f"{line}\n" for line in content).encode()
        (tmp_path / "log").write_bytes(content)
        return run("replay", tmp_path / "log", *options)

    return replay


def unescaped(line):
    return json.dumps(json.loads(line), ensure_ascii=False)


@pytest.mark.parametrize(
    "content",
    [
        LINES,
        gzip.compress("\r\n\r\n".join(LINES).encode()),
        "\n".join(map(unescaped, LINES)).encode("gbk"),
        json.dumps(list(map(json.loads, LINES)), indent=1).encode("utf-16"),
        [f'{{"saved": {line}}}' for line in LINES],
    ],
    ids=["lines", "gzip", "gbk", "array", "nested"],
)
@pytest.mark.parametrize(
    "game", [["5"], ["id=A5"], ["room.no=2", "--player", "张三", "--spectator"]]
)
def test_a_game_is_found_in_any_log(replay, content, game):
    status, text, _ = replay(content, "--game", *game)
    assert (status, text.splitlines()[0]) == (0, "Game 5: id=A5 room.no=2")
    assert "1. 张三 folded." in text


def test_numbers_count_on_through_files_and_added_keys_are_found(run, tmp_path):
    for name, lines in {"1.jsonl": LINES[:3], "2.jsonl": LINES[3:]}.items():
        (tmp_path / name).write_text("".join(f'{{"day": {name[0]}, {it[1:]}\n' for it in lines))
    assert run("replay", tmp_path, "--game", "4")[1].startswith("Game 4: id=A4 room.no=1 day=2\n")
    files = sorted(tmp_path.iterdir())
    assert run("replay", *files, "--game", "day=2", "--game", "room.no=0")[1].startswith("Game 6")


@pytest.mark.parametrize("game", ["5", "id=A5"])
def test_only_the_wanted_game_is_replayed(replay, monkeypatch, game):
    replayed, from_dict = [], zjh.Game.from_dict
    monkeypatch.setattr(zjh.Game, "from_dict", lambda data: replayed.append(1) or from_dict(data))
    assert (replay(LINES, "--game", game)[0], len(replayed)) == (0, 1)


def test_a_players_games_are_listed_and_a_copy_counts_once(replay):
    running, void = game_of(preset="classic"), game_of()
    void.void()
    status, text, _ = replay(
        [*LINES, LINES[2], running.to_json(), void.to_json()], "--player", "张三"
    )
    assert [" ".join(line.split()) for line in text.splitlines()] == [
        "1 id=A1 room.no=1 -10",
        "3 id=A3 room.no=0 -10",
        "5 id=A5 room.no=2 -10",
        "7 id=A3 room.no=0 a copy of game 3",
        "8 not over",
        "9 0 (called off)",
        "Games: 5. Net for 张三: -30.",
    ]
    assert status == 0
    assert "Net for 10086: -30" in replay(LINES, "--player", "10086")[1]


def test_a_game_that_was_saved_again_counts_once_and_opens_at_its_latest(replay):
    game = game_of(meta={"id": "A1"}, allow_show=True)
    saves = [game.to_json()]
    for act, seat in ((game.fold, 0), (game.fold, 1), (game.show, 2)):
        act(seat)
        saves.append(game.to_json())
    lines = [f'{{"at": {second}, {it[1:]}' for second, it in enumerate([*saves, saves[2]])]
    assert "Games: 1. Net for 张三: -10." in replay(lines, "--player", "张三")[1]
    status, text, error = replay(lines, "--game", "id=A1")
    assert (status, text.splitlines()[0]) == (0, "Game 4: id=A1 at=3")
    assert "has this game 5 times" in error
    otherwise = game_of(meta={"id": "A1"}, allow_show=True)
    otherwise.call(0)
    assert "several games (4, 6)" in replay([*lines, otherwise.to_json()], "--game", "id=A1")[2]


def test_damage_elsewhere_hides_no_game_and_is_reported(replay):
    lines = [LINES[0], LINES[1][:200], LINES[2].replace('"fold"', '"show"'), *LINES[3:]]
    assert replay(lines, "--game", "5")[::2] == (0, "")
    assert "line 2: not valid JSON" in replay(lines, "--game", "2")[2]
    assert "line 2" in replay(lines, "--game", "id=A5")[2]
    status, text, error = replay(lines, "--player", "张三")
    assert (status, re.findall(r"line \d", error)) == (1, ["line 2", "line 3"])
    assert "Games: 2." in text


@pytest.mark.parametrize(
    ("options", "status", "words"),
    [
        ("", 2, "several games (1, 2, 3, 4, 5, 6); choose one with --game N"),
        ("--game room.no=1", 2, "several games (1, 4)"),
        ("--game 7", 1, "the last record of the log is number 6"),
        ("--game 0", 2, "from 1"),
        ("--game 1 --game 2", 2, "one number"),
        ("--game ID=A1", 1, "no game has the key 'ID'; the games have 'id', 'room.no'"),
        ("--game id=A9", 1, "no game in the log matches --game 'id=A9'"),
        ("--game 2 --player 张三", 1, "no game in the log matches --game 2 --player '张三'"),
        ("--game 2 --seat 张三", 2, "the players 10086, '李四', 'ann'"),
        ("--player 张三 --seat 张三", 2, "give --game and --seat"),
    ],
)
def test_a_search_that_fails_says_what_to_do(replay, options, status, words):
    found = replay(LINES, *options.split())
    assert found[:2] == (status, "")
    assert words in found[2]


def test_a_log_that_was_exported_twice_still_has_one_such_game(replay):
    status, text, error = replay(LINES * 2, "--game", "id=A2")
    assert (status, text[:7]) == (0, "Game 2:")
    assert "this game 2 times" in error


def test_a_seats_number_and_a_players_id_are_told_apart(replay):
    game = game_of(players=[1, 2, 3])
    _, text, error = replay(game, "--seat", "1")
    assert "Told as player 2 saw it" in text and "--seat player=1" in error
    assert "Told as player 1 saw it" in replay(game, "--seat", "player=1")[1]
    assert "Told as player 3 saw it" in replay(game, "--seat", "3")[1]


def test_the_story_opens_with_the_rooms_rules(replay):
    ranking = zjh.Ranking(jokers=1, wild_ranks="T", a23=None, special_235_beats="AAA")
    game = game_of(preset="classic", ranking=ranking, rake_percent=2.5, rake_cap=30)
    rules, hands, betting = replay(game)[1].splitlines()[1:4]
    assert rules.startswith("Rules: classic, with a23=null, jokers=1,")
    assert hands == (
        "Hands: the wild cards are BJ, 10; A-2-3 is no straight; a 2-3-5 that is not all of one "
        "suit beats three aces; suits break ties, spades > hearts > clubs > diamonds."
    )
    assert betting.endswith("the rake is 2.5% of the winnings; the rake is at most 30.")


@pytest.mark.parametrize(
    ("preset", "hands", "lang", "reason"),
    [
        ("yimu", CYCLE, "en", "Why: 5h 3d 2c beats As Ah Ad: the special 2-3-5 beats a leopard."),
        ("classic", ["Kc9c4c", "Kd9d4d", "2s3s7h"], "en", "equal, and clubs beat diamonds."),
        ("yimu", ["Kc9c4c", "Kd9d4d", "2s3s7h"], "en", "in a tie, the challenger loses."),
        ("yimu", ["Kc9c4c", "Kd9d4d", "2s3s7h"], "zh", "不比花色；打平时，发起比牌的一方输。"),
    ],
)
def test_a_comparison_has_its_reason(replay, preset, hands, lang, reason):
    game = game_of(hands, preset)
    game.compare(0, 1)
    assert reason in replay(game, "--lang", lang)[1]


@pytest.mark.parametrize(
    ("preset", "hands", "reason"),
    [
        ("classic", CYCLE, "Why 张三 lost: As Ah Ad (leopard) is out: a special 2-3-5 knocks out"),
        ("yimu", CYCLE, "Why ann lost: Ks Kh 9d (pair) is out: a special 2-3-5 that meets a leo"),
        ("yimu", ["Kc9c4c", "Kd9d4d", "2s3s7h"], "Why 李四 shared the pot: Kc 9c 4c ties with"),
    ],
)
def test_a_showdown_has_its_reasons(replay, preset, hands, reason):
    game = game_of(hands, preset, max_rounds=1)
    for seat in range(3):
        game.call(seat)
    assert reason in replay(game, "--spectator")[1]


def test_a_folded_2_3_5_plays_no_part_in_the_reasons(replay):
    game = game_of(max_rounds=1)
    game.call(0)
    game.fold(1)
    game.call(2)
    assert re.findall("Why.*", replay(game)[1]) == [
        "Why ann lost: As Ah Ad beats Ks Kh 9d: a leopard beats a pair."
    ]


def test_a_timeout_is_told_from_a_fold(replay):
    table = zjh.Table(zjh.Rules())
    for name in NAMES:
        table.join(name, 500)
    game = table.deal(dealer=2)
    table.timeout("张三", game=1, turn=0)
    game.fold(1)
    assert "1. 张三超时弃权。\n   2. 李四弃牌。" in replay(game, "--lang", "zh")[1]


def test_a_viewer_gets_no_cards_from_meta(replay):
    game = game_of(meta={"id": "H123", "best": "As Ah Ad", "dealt": {"ann": [49, 33, 1]}})
    assert replay(game, "--seat", "李四")[1].startswith("Game 1: id=H123\n")
    assert "best=As Ah Ad" in replay(game)[1]


@pytest.mark.parametrize(
    "secret",
    [
        {"c1": "As", "c2": "红桃K", "c3": "2d"},
        {"ann": "49,45,12"},
        {"ann": "0x31 0x2d 0x0c"},
        {"hands": {"ann": "312d0c"}},
        {"card1": 49, "手牌": 3222796, "rng_seed": 7},
    ],
)
def test_a_viewer_gets_no_cards_from_meta_in_other_forms(replay, secret):
    game = game_of(meta={"hand_id": 812, "牌局号": "A17", "at": "2027-01-01 10:00:09"} | secret)
    heading = replay(game, "--spectator")[1].splitlines()[0]
    assert heading == "Game 1: hand_id=812 牌局号=A17 at=2027-01-01 10:00:09"


@pytest.mark.parametrize("seed", range(40))
def test_a_viewers_story_is_the_same_whatever_the_hands_that_they_never_saw(replay, seed):
    rng = random.Random(seed)
    rules = zjh.Rules.preset(rng.choice(["classic", "yimu"]), max_rounds=3)
    game, steps = zjh.Game(rules, [400] * 4, rng=rng), []
    while not game.is_over:
        steps.append(
            (game.actor, rng.choice([a for a in game.legal_actions() if a.kind != "fold"]))
        )
        game.apply(*steps[-1])
    viewer = rng.choice([None, 0, 1, 2, 3])
    options = ["--spectator"] if viewer is None else ["--seat", viewer]
    seen = game.view(viewer).hands
    unseen = sorted({*range(52)} - {card for hand in seen if hand for card in hand})
    for _ in range(300):
        cards = iter(rng.sample(unseen, len(unseen)))
        hands = [hand or [next(cards) for _ in range(3)] for hand in seen]
        other = zjh.Game(rules, [400] * 4, hands=hands)
        try:
            for step in steps:
                other.apply(*step)
        except zjh.IllegalActionError:
            continue
        if other.events(viewer) == game.events(viewer):
            break
    else:
        pytest.skip("no other deal gives this viewer the same events")
    assert replay(other, *options) == replay(game, *options)


def test_the_manual_shows_what_the_commands_print(run, monkeypatch):
    monkeypatch.chdir(ROOT / "examples")
    page = (ROOT / "docs" / "disputes.md").read_text("utf-8")
    shown = re.findall(r"^\$ zjh ([^\n]*)\n(.*?)^(?=```|\$)", page, re.M | re.S)
    assert len(shown) >= 3
    for command, text in shown:
        status, printed, errors = run(*shlex.split(command))
        assert (status, errors) == (0, "")
        assert doctest.OutputChecker().check_output(text, printed, doctest.ELLIPSIS), printed
