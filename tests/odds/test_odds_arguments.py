"""What `odds` takes, and what it says about the rest."""

import itertools
import pickle
import subprocess
import sys

import numpy as np
import pytest

import zjh

HAND = "As Kh Qd"


def test_defaults():
    assert zjh.odds(HAND) == zjh.odds(HAND, opponents=1, dead=(), ranking="classic")
    known = ["2c 3c 9d", "Jd Jc 4h"]
    assert zjh.odds(HAND, known=known) == zjh.odds(HAND, 2, known=iter(known))


def test_cards_and_numbers_in_any_form():
    expected = zjh.odds(HAND, 2, "2d 3c")
    assert zjh.odds("黑桃A 红桃K 方块Q", np.int8(2), ["2d", "3c"]) == expected
    assert zjh.odds([51, 46, 40], 2, {0, 5}, zjh.Ranking.preset("classic")) == expected
    assert zjh.odds(zjh.Hand(HAND), 2, np.array([5, 0])) == expected


def test_odds_are_frozen_and_picklable():
    odds = zjh.odds(HAND)
    assert pickle.loads(pickle.dumps(odds)) == odds
    with pytest.raises(AttributeError):
        odds.win = 1


def test_known_hands_do_not_count_towards_the_exact_limit():
    assert zjh.odds("Qs Js Ts", 6, known=["2c 3c 9d"]).exact
    assert zjh.odds("Qs Js Ts", known=["2c 3c 9d"], samples=10).exact


def test_the_last_card_can_be_dealt():
    assert zjh.odds(HAND, 16, "2d", samples=10).samples == 10


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"dead": "2d Kh"}, zjh.DuplicateCardError, "Kh is in the hand As Kh Qd, and also dead"),
        ({"dead": "2d 2d"}, zjh.DuplicateCardError, "dead: 2d is held twice"),
        ({"dead": "2x"}, zjh.CardError, "dead: .*2x"),
        ({"dead": 5}, TypeError, "dead: .* not 5"),
        ({"known": ["As 3c 2d"]}, zjh.DuplicateCardError, "also in the known hand As 3c 2d"),
        ({"known": ["4s 3c 2d"], "dead": "3c"}, zjh.DuplicateCardError, "3c .* also dead"),
        ({"known": ["4s 3c 2d", "9s 8c 2d"]}, zjh.DuplicateCardError, "2d is in the known"),
        ({"known": ["4s 3c 2d", "9s 8c"]}, zjh.CardError, r"known\[1\]: a hand has 3 cards"),
        ({"known": "4s 3c 2d"}, TypeError, "a list of hands"),
        ({"known": itertools.repeat("4s 3c 2d")}, zjh.RulesError, "more than 16 hands"),
        ({"known": ["4s 3c 2d", "9s 8c 7d"], "opponents": 1}, zjh.RulesError, "the 2 known"),
        ({"opponents": 0}, zjh.RulesError, "opponents must be from 1 to 16, not 0"),
        ({"opponents": 17}, zjh.RulesError, "not 17"),
        ({"opponents": 16, "dead": "2d 2c"}, zjh.RulesError, "need 51 cards, .* leave 50"),
        ({"opponents": 2.0}, TypeError, "opponents must be a whole number, not 2.0"),
        ({"opponents": True}, TypeError, "not True"),
        ({"ranking": "poker"}, zjh.RulesError, "poker"),
        ({"samples": 0}, zjh.ZjhError, "samples must be from 1"),
        ({"samples": 1e6}, TypeError, "samples must be a whole number"),
        ({"seed": -1}, zjh.ZjhError, "seed must be from 0"),
        ({"seed": 2**64}, zjh.ZjhError, "seed must be from 0"),
        ({"threads": 0}, zjh.ZjhError, "threads must be from 1"),
    ],
)
def test_bad_arguments(arguments, error, message):
    with pytest.raises(error, match=message):
        zjh.odds(HAND, **arguments)


def test_only_the_batch_call_loads_numpy():
    program = (
        "import sys, zjh; zjh.odds('As Kh Qd', 2); zjh.odds('As Kh Qd', 7); zjh.OddsBatch;"
        "assert 'numpy' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
