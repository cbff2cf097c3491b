"""Whatever a client sends is either played or refused with a code."""

import functools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from table_helpers import HANDS, assert_refused, everything, new_game

import zjh

DEEP = functools.reduce(lambda inner, _: [inner], range(5000), [])
REFUSED = [
    *(("bad_message", value) for value in (None, 1, True, "call", ["call"], b"{}", {}, DEEP)),
    *(("bad_message", {"kind": kind}) for kind in (None, 1, ["call"], {}, DEEP)),
    *(("unknown_action", {"kind": k}) for k in ("forfeit", "to_json", "Call", "", "x" * 10**6)),
    ("bad_message", {"kind": "raise_to"}),
    ("bad_message", {"kind": "compare"}),
    ("bad_message", {"kind": "call", "stake": 50}),
    ("bad_message", {"kind": "all_in", "target": 1}),
    *(
        ("bad_message", {"kind": kind, name: value})
        for kind, name in [("raise_to", "stake"), ("compare", "target"), ("call", "turn")]
        for value in (True, False, 1.5, 20.0, float("nan"), "1", None, [1], DEEP)
    ),
    *(("stale_turn", {"kind": "call", "turn": turn}) for turn in (-1, 1, 10**5000)),
    *(("bad_target", {"kind": "compare", "target": seat}) for seat in (0, -1, 3, 10**5000)),
    ("unknown_action", {"kind": "\ud800\n\x1b[2J"}),
]


@pytest.mark.parametrize(("code", "message"), REFUSED, ids=range(len(REFUSED)))
def test_a_bad_message_gets_a_code_and_one_short_printable_line(code, message):
    game = new_game()
    text = assert_refused(game, code, game.apply, 0, message)
    assert text.isprintable()
    assert len(text) < 160


def test_an_error_names_the_field_and_the_value():
    game = new_game()
    text = assert_refused(game, "bad_message", game.apply, 0, {"kind": "raise_to", "stake": 1.5})
    assert text == '"stake" must be a whole number, not 1.5'


def test_acting_out_of_turn_is_refused_whatever_seat_the_message_claims():
    game = new_game()
    assert_refused(game, "not_your_turn", game.apply, 1, {"kind": "fold", "seat": 0})


def test_a_repeated_message_is_stale_when_the_turn_comes_round_again():
    game = new_game(stacks=[99, 99])
    message = {"kind": "call", "turn": 0}
    game.apply(0, message)
    game.call(1)
    assert_refused(game, "stale_turn", game.apply, 0, message)


def test_a_message_after_the_end_is_told_so():
    game = new_game(stacks=[99, 99])
    game.fold(0)
    assert_refused(game, "game_over", game.apply, 0, {"kind": "fold", "turn": 0})


def test_fields_of_the_servers_own_are_ignored():
    game = new_game()
    game.apply(0, {"kind": "call", "id": "abc", "game": 7})
    assert game.actor == 1


def test_a_listed_action_can_be_sent_back():
    game = new_game()
    game.apply(0, game.view(0).to_dict()["legal_actions"][-2])
    assert game.events(None)[-1].loser == 2


json_values = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 30) | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=2), inner),
    max_leaves=3,
)
action_kinds = st.sampled_from(
    ["look", "call", "raise_to", "compare", "all_in", "shove", "fold", "show"]
)
near_misses = st.fixed_dictionaries(
    {"kind": action_kinds}, optional=dict.fromkeys(["stake", "target", "turn"], json_values)
)


@given(json_values | near_misses)
def test_any_json_is_played_in_full_or_not_at_all(message):
    game = new_game()
    before = everything(game)
    try:
        game.apply(0, message)
    except zjh.IllegalActionError:
        assert everything(game) == before
    else:
        assert game.events(None)[-1].kind == message["kind"]
        assert everything(zjh.Game.from_json(game.to_json())) == everything(game)


@pytest.mark.parametrize("wrong", [True, 1.0, "1", None])
def test_a_wrong_type_from_the_servers_own_code_is_a_type_error(wrong):
    game = new_game()
    for call in (
        lambda: game.call(wrong),
        lambda: game.forfeit(wrong),
        lambda: game.raise_to(0, wrong),
        lambda: game.compare(0, wrong),
        lambda: game.apply(wrong, {"kind": "call"}),
        lambda: zjh.Game(game.rules, [100, wrong]),
        lambda: zjh.Game(game.rules, [100, 100], wrong),
    ):
        with pytest.raises(TypeError, match="must be a whole number"):
            call()


def test_numpy_integers_are_taken_and_saved_as_plain_ones():
    game = zjh.Game(zjh.Rules(ante=np.int8(10)), np.array([500, 500]), np.int64(1), hands=HANDS[:2])
    game.raise_to(np.int64(0), np.uint8(100))
    game.compare(np.int64(1), np.int64(0))
    assert zjh.Game.from_json(game.to_json()).payoffs == (410, -410)


@pytest.mark.parametrize(
    ("arguments", "error", "text"),
    [
        ({"rules": "classic"}, TypeError, "rules must be a Rules"),
        ({"stacks": {0: 50, 1: 50}}, TypeError, "stacks must list"),
        ({"stacks": [50, 0]}, zjh.RulesError, "seat 1 has 0 chips"),
        ({"dealer": 2}, zjh.RulesError, "from 0 to 1, not 2"),
        ({"hands": HANDS[:3]}, zjh.RulesError, "2 players need 2 hands, not 3"),
        ({"hands": "As Ah Ad"}, TypeError, "hands must list"),
        ({"hands": ["As Ah Ad", "Ks Kh"]}, zjh.CardError, "the hand of seat 1"),
        ({"hands": ["As Ah Ad", "As Kh Kd"]}, zjh.DuplicateCardError, "0 and 1 both hold As"),
        ({"rng": 7.5}, TypeError, "rng must be a random.Random"),
    ],
)
def test_a_game_that_cannot_start_says_why(arguments, error, text):
    with pytest.raises(error, match=text):
        zjh.Game(**{"rules": zjh.Rules(), "stacks": [50, 50], **arguments})
