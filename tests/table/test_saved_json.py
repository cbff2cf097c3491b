"""Saved games and tables: the stored format, and damage of every kind."""

import json
import random

import pytest
from table_helpers import HERE, everything, new_game

import zjh

GAME_V1 = (HERE / "saved" / "game-v1.json").read_text("utf-8")
TABLE_V1 = (HERE / "saved" / "table-v1.json").read_text("utf-8")
GAME_V2 = (HERE / "saved" / "game-v2.json").read_text("utf-8")
TABLE_V2 = (HERE / "saved" / "table-v2.json").read_text("utf-8")
GAME_V3 = (HERE / "saved" / "game-v3.json").read_text("utf-8")
TABLE_V3 = (HERE / "saved" / "table-v3.json").read_text("utf-8")
BOTH = pytest.mark.parametrize(
    ("kind", "text"),
    [
        (zjh.Game, GAME_V1),
        (zjh.Table, TABLE_V1),
        (zjh.Game, GAME_V2),
        (zjh.Table, TABLE_V2),
        (zjh.Table, TABLE_V3),
    ],
    ids=["game 1", "table 1", "game 2", "table 2", "table 3"],
)
MISSING = object()


def changed(text, path, value):
    document = node = json.loads(text)
    for key in path[:-1]:
        node = node[key]
    if value is MISSING:
        del node[path[-1]]
    else:
        node[path[-1]] = value
    return json.dumps(document)


def paths(node, path=()):
    children = enumerate(node) if isinstance(node, list) else ()
    for key, child in node.items() if isinstance(node, dict) else children:
        yield (*path, key)
        yield from paths(child, (*path, key))


def test_a_version_1_game_loads():
    game = zjh.Game.from_json(GAME_V1)
    assert (game.reason, game.winners, game.rake) == ("all_in", (0,), 9)
    assert game.payoffs == (231, -65, -30, -30, -65, -50)


def test_a_version_1_table_loads_and_plays_on():
    table = zjh.Table.from_json(TABLE_V1)
    assert table.chairs == ("ann", "张三", 7, None, "di")
    assert (table.games_dealt, table.sitting_out) == (2, (7,))
    table.game.compare(table.seat_of("张三"), table.seat_of("ann"))
    assert table.stacks == {"ann": 1364, "张三": 656, 7: 480, "di": 300}


def test_a_version_1_table_scores_from_its_latest_game_on():
    table = zjh.Table.from_json(TABLE_V1)
    assert table.game.players == ("ann", "张三")
    table.leave("张三", now=True)
    scores = zjh.Table.from_json(table.to_json()).scoreboard()
    assert (scores["ann"].wins, scores["张三"].games) == (1, 1)


def test_a_version_2_game_and_table_load():
    game = zjh.Game.from_json(GAME_V2)
    assert (game.reason, game.players, game.meta) == ("shove", ("ann", "张三", 7), {"room": 8})
    assert (game.payoffs, game.rake) == ((-200, -10, 205), 5)
    table = zjh.Table.from_json(TABLE_V2)
    assert (table.game.reason, table.scoreboard()["张三"].net) == ("void", -10)
    game = table.deal(seeds={"ann": bytes(32)})
    assert (game.seal.serial, table.games_dealt) == (2, 3)


@pytest.mark.parametrize(("kind", "text"), [(zjh.Game, GAME_V3), (zjh.Table, TABLE_V3)], ids="gt")
def test_the_current_version_is_written_as_it_was_stored(kind, text):
    assert json.loads(kind.from_json(text).to_json()) == json.loads(text)


@BOTH
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_any_unicode_encoding_and_line_ending_loads(kind, text, encoding):
    clean = kind.from_json(text).to_json()
    assert kind.from_json(text.replace("\n", "\r\n").encode(encoding)).to_json() == clean
    assert kind.from_json("\ufeff" + text).to_json() == clean


def test_a_game_that_the_antes_ended_loads():
    game = new_game(cap=10)
    assert everything(zjh.Game.from_json(game.to_json())) == everything(game)


@pytest.mark.parametrize("kind", [zjh.Game, zjh.Table])
@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" \n", "empty"),
        (GAME_V1[:200], "not valid JSON: .* line"),
        (b"\x89PNG\r\n", "not valid JSON"),
        ("[" * 200_000, "nested too deeply"),
        ('{"version": 1, "version": 2}', "'version' is given twice"),
        ("[]", "expected a JSON object"),
        ('{"format": "other"}', "not 'other'"),
        (" " * (16 * 2**20 + 1), "larger than the limit"),
    ],
    ids=lambda value: repr(value[:12]),
)
def test_what_is_no_saved_document_is_refused(kind, text, cause):
    with pytest.raises(zjh.FileFormatError, match=cause):
        kind.from_json(text)


@BOTH
def test_the_size_limit_can_be_changed(kind, text):
    kind.from_json(text, max_size=len(text))
    with pytest.raises(zjh.FileFormatError, match="larger than the limit"):
        kind.from_json(text, max_size=len(text) - 1)
    with pytest.raises(TypeError, match="max_size must be a whole number, not None"):
        kind.from_json(text, max_size=None)


@BOTH
def test_a_newer_version_is_named_before_any_field_that_it_adds(kind, text):
    with pytest.raises(zjh.FileFormatError, match="version 4 is from a newer zjh"):
        kind.from_json(changed(changed(text, ["version"], 4), ["jokers"], 2))


@BOTH
def test_a_decoded_document_is_a_type_error(kind, text):
    with pytest.raises(TypeError, match="str or bytes, not dict"):
        kind.from_json(json.loads(text))


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        (["actions", 0, "seat"], 3, "step 1 is impossible: it is the turn of seat 1"),
        (["actions", 1, "stake"], 101, "step 2 is impossible: .* the limit is 100"),
        (["actions", 0, "kind"], "peek", r"actions\[0\].kind: invalid enum value 'peek'"),
        (["stacks", 1], "九百", r"stacks\[1\]: expected `int`, not '九百'$"),
        (["dealer"], -1, "dealer: expected `int` >= 0, not -1$"),
        (["actions", 4], {"seat": 2, "kind": "forfeit"}, "step 5 is impossible: seat 2 is out"),
        (["actions", 0, "seat"], MISSING, 'step 1 .* "seat".* not those of a look'),
        (["rules", "cap"], 10, "step 1 is impossible: the game is over"),
        (["rules", "max_bets"], MISSING, 'rules: the field "max_bets" is missing'),
        (["rules", "ranking", "a23"], MISSING, 'ranking: the field "a23" is missing'),
        (["rules", "jokers"], 2, "'jokers' is unknown"),
        (["hands", 1, 0], "As", "seats 0 and 1 both hold As"),
        (["rules", "credit"], True, "'credit' is unknown"),
        (["version"], 2, "missing required field `players`"),
        (["hands"], None, "hands: expected `array`, not None"),
        (["stacks", 2], -5, "seat 2 has -5 chips"),
        (["version"], True, '"version" must be a whole number'),
    ],
)
def test_a_damaged_game_is_refused_with_the_place_named(path, value, cause):
    with pytest.raises(zjh.FileFormatError, match=cause):
        zjh.Game.from_json(changed(GAME_V1, path, value))


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        (["players", 1, "player"], "ann", "player 2: 'ann' is already at the table"),
        (["players", 1, "chair"], 0, "player 2: chair 0 is taken"),
        (["players", 1, "chips_aside"], -1, "player 2: chips_aside must be at least 0"),
        (["players", 3, "seat"], 1, "seats must rise with the chairs"),
        (["players", 2, "seat"], 2, "player 3: there is no seat 2"),
        (["players", 0], MISSING, r"has 2 seats, but only \[1\] have players"),
        (["rules", "ante"], 5, "the game's rules are not the table's"),
        (["game"], None, "games_dealt is 2, but there is no game"),
        (["game", "actions", 0, "seat"], 0, "saved game: step 1 is impossible"),
    ],
)
def test_a_damaged_table_is_refused_with_the_place_named(path, value, cause):
    with pytest.raises(zjh.FileFormatError, match=cause):
        zjh.Table.from_json(changed(TABLE_V1, path, value))


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        (["rules", "credit"], MISSING, 'the field "credit" is missing'),
        (["game", "players", 0], "bo", "the seal is for other players"),
        (["game", "actions", 0], {"kind": "void", "seat": 0}, "not those of a void"),
        (["scores", 1, "player"], "ann", "score 2: 'ann' has a score already"),
        (["games_void"], 2, "games_void must be from 0 to 1"),
        (["dealer_chair"], 6, "dealer_chair must be from 0 to 5"),
        (["seal", "seal", "rules", "ranking", "jokers"], MISSING, 'seal: .*"jokers" is missing'),
        (["seals_made"], 7, "the pending seal: it is not this table's latest"),
    ],
)
def test_damage_to_what_version_2_adds_is_refused(path, value, cause):
    with pytest.raises(zjh.FileFormatError, match=cause):
        zjh.Table.from_json(changed(TABLE_V2, path, value))


@BOTH
def test_any_one_change_is_refused_or_gives_a_document_that_saves_and_loads(kind, text):
    values = [MISSING, None, True, -1, 0, 1.5, float("nan"), 10**40, "x", [], [[]], {}]
    rng, is_first_version = random.Random(0), text in (GAME_V1, TABLE_V1)
    for path in paths(json.loads(text)):
        for value in values if is_first_version else [MISSING, rng.choice(values)]:
            try:
                saved = kind.from_json(changed(text, path, value)).to_json()
            except zjh.FileFormatError:
                continue
            assert kind.from_json(saved).to_json() == saved
            if "meta" not in path and "seal" not in path:  # those may hold anything, or less
                assert value is not MISSING or isinstance(path[-1], int) or "bonus" in path
                assert not isinstance(value, float) or (
                    not is_first_version and path[-1] == "rake_percent"
                )


@pytest.mark.parametrize("field", ["ante", "stakes"])
def test_a_huge_number_is_not_quoted_in_full(field):
    value = [10**4000] if field == "stakes" else 10**4000
    with pytest.raises(zjh.FileFormatError) as caught:
        zjh.Game.from_json(changed(GAME_V2, ["rules", field], value))
    assert len(str(caught.value)) < 200


def test_an_older_save_replays_under_the_defaults_that_it_was_played_with():
    game = zjh.Game.from_json((HERE / "saved" / "old-defaults-game-v2.json").read_bytes())
    assert (zjh.Game.from_json(game.to_json()).payoffs, game.rake) == ((-110, 216, -110), 4)
    first = zjh.Game.from_json(GAME_V1).rules
    assert (first.rake_on, first.bonus_matched) == ("pot", False)
