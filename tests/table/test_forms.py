"""The compiled and the plain form of the betting rules agree, and each is used where it should be.

For a longer run than the suite's:
ZJH_AGREEMENT_GAMES=1000000 python -m pytest -n 2 -k random_rooms
"""

import copy
import os
import pickle
import random

import pytest
from table_helpers import everything, play_at_random

import zjh
from random_rooms import random_hands, random_rules, random_stacks
from zjh.table import betting, forms, results
from zjh.table.moves import CODES, STEP_KINDS

GAMES = int(os.environ.get("ZJH_AGREEMENT_GAMES", 2000))
GAMES_IN_A_ROOM = max(10, GAMES // 20_000)
YIMU = zjh.Rules.preset("yimu")
WEIGHTS = {"call": 8, "fold": 1, "look": 3, "raise_to": 2, "compare": 1, "all_in": 9, "shove": 3}


def play_in_step(rules, stacks, rng):
    """Compare the offers and one random price at each step, and the whole state at the end."""
    both = forms.compiled_form(rules, stacks), forms.plain_form(rules)
    seats, prices = len(stacks), set()
    dealer = rng.randrange(seats)
    hands = tuple(zjh.Hand(cards, jokers=True) for cards in random_hands(rules, seats, rng))
    games = [form.start(stacks, dealer) for form in both]

    def agreed(name, *arguments):
        compiled = getattr(both[0].betting, name)(games[0], *arguments)
        assert compiled == getattr(betting, name)(games[1], *arguments), (name, arguments)
        return compiled

    game = games[1]
    while True:
        seat = game.actor if game.actor >= 0 and rng.random() < 0.7 else rng.randrange(seats)
        kind = rng.choice(STEP_KINDS)
        number = rng.randint(-1, seats) if kind == "compare" else rng.randint(0, 7 * game.ante)
        price = agreed("price", seat, CODES[kind], number)
        prices.add(price)
        if game.actor < 0:
            break
        if price < 0 or rng.random() < (0.97 if kind == "void" else 0.8):
            seat, legal = game.actor, agreed("legal_actions", game.actor, zjh.LegalAction)
            [action] = rng.choices(legal, [WEIGHTS[action.kind] for action in legal])
            kind, price, number = action.kind, action.cost, action.min_stake or action.target or 0
        agreed("play", seat, CODES[kind], number, price)
        while game.target >= 0:
            agreed("decide", rules._evaluator.compare(hands[seat], hands[game.target]))
    compiled, plain = (results.settle(*it, hands) for it in zip(both, games, strict=True))
    assert compiled == plain and sum(plain.payoffs) + game.rake == 0
    assert forms.values_of(games[0]) == forms.values_of(games[1])
    return game.reason, prices


@pytest.mark.parametrize("half", [0, 1])
def test_the_forms_agree_on_random_rooms_and_games(half):
    reasons, prices = set(), set()
    for room in range(half, GAMES // GAMES_IN_A_ROOM, 2):
        rng = random.Random(room)
        rules = random_rules(rng)
        for _ in range(GAMES_IN_A_ROOM):
            reason, met = play_in_step(rules, random_stacks(rules, rng), rng)
            reasons.add(reason)
            prices |= met
    assert reasons == set(range(1, betting.BY_VOID + 1))
    assert len([price for price in prices if price < 0]) >= 23  # of the 26 refusals


def test_the_forms_agree_at_the_largest_amounts():
    most = forms.MOST_COMPILED
    factors = dict.fromkeys(("seen_factor", "final_compare_factor", "blind_target_factor"), 100)
    rooms = [
        {"ante": most // 10, "cap": most},
        {"ante": most // 10, "limit_prices": True, **factors},
        {"ante": most // 10, "bonus": {"high_card": 10}, "bonus_to": "holders"},
        {"ante": most // 10, "credit": True, "seen_factor": 90, "final_compare_factor": 100},
    ]
    rng = random.Random(0)
    for changes in rooms * 25:
        play_in_step(zjh.Rules.preset("yimu", rake_percent=99.99, **changes), [most] * 6, rng)


def test_one_is_the_source_and_the_other_is_a_binary():
    assert forms.plain_form(YIMU).betting.__file__.endswith("betting.py")
    assert not forms.compiled_form(YIMU, [100, 100]).betting.__file__.endswith(".py")


@pytest.mark.parametrize(
    ("changes", "stack", "is_compiled"),
    [
        ({}, 10**12, True),
        ({}, 10**12 + 1, False),
        ({"ante": None, "ante_percent": 100}, 10**11, True),
        ({"ante": None, "ante_percent": 100}, 10**11 + 1, False),
        ({"credit": True}, -(10**13), False),
        ({"credit": True, "max_bets": None}, 0, True),
        ({"credit": True, "max_bets": None, "ante": 10**6}, 0, False),
        ({"seen_factor": 10**19}, 100, False),
        ({"max_rounds": 10**19}, 100, False),
        ({"bonus": {"high_card": 10**18}}, 100, False),
        ({"max_stake_antes": None, "stakes": range(1, 129)}, 5000, True),
        ({"max_stake_antes": None, "stakes": range(1, 130)}, 5000, False),
    ],
)
def test_a_game_is_compiled_only_where_its_amounts_fit(changes, stack, is_compiled):
    game = zjh.Game(zjh.Rules.preset("yimu", **changes), [stack] * 3, rng=1)
    assert game._form.is_compiled == is_compiled
    game.look(1)
    twins = copy.copy(game), pickle.loads(pickle.dumps(game)), zjh.Game.from_json(game.to_json())
    for each in (game, *twins):
        play_at_random(each, random.Random(1))
        assert everything(each) == everything(game)
    assert sum(game.payoffs) == 0


def test_a_game_of_huge_chips_is_the_small_one_scaled():
    def payoffs(unit, seed):
        rules = zjh.Rules.preset("yimu", ante=60 * unit, stakes=(1, 2, 5), bonus={"pair": 2})
        game = zjh.Game(rules, [1800 * unit, 600 * unit, 3000 * unit], rng=seed)
        play_at_random(game, random.Random(seed))
        return game.payoffs

    for seed in range(30):
        assert payoffs(10**30, seed) == tuple(chips * 10**30 for chips in payoffs(1, seed))


@pytest.mark.parametrize("stake", [2**62, 2**63, 10**30])
def test_a_huge_stake_is_refused_at_its_true_cost(stake):
    game = zjh.Game(zjh.Rules.preset("yimu", max_stake_antes=None), [100, 100])
    game.look(1)
    with pytest.raises(zjh.IllegalActionError, match=f"that costs {2 * stake},"):
        game.raise_to(1, stake)


def test_equal_rules_in_saves_are_read_once_and_look_alikes_are_still_refused():
    text = zjh.Game(zjh.Rules.preset("yimu", blind_rounds=1), [100, 100]).to_json()
    assert zjh.Game.from_json(text).rules is zjh.Game.from_json(text).rules
    for value in ("true", "1.0"):
        with pytest.raises(zjh.FileFormatError, match="blind_rounds"):
            zjh.Game.from_json(text.replace('"blind_rounds":1', f'"blind_rounds":{value}'))
