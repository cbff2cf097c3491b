import dataclasses
import json
import pickle

import pytest

import zjh

FIELDS = {  # classic, yimu
    "ranking": (zjh.Ranking.preset("classic"), zjh.Ranking.preset("yimu")),
    "max_players": (5, 6),
    "ante": (None, 10),
    "ante_percent": (4, 4),
    "min_stack": (25, 1),
    "max_stake_antes": (10, 10),
    "cap": ("shortest", None),
    "max_bets": (None, 10),
    "compare_from_round": (1, 2),
    "compare_factor": (1, 2),
    "final_compare_factor": (2, 2),
    "blind_target_factor": (2, 1),
    "all_in_wins": ("matched", "matched"),
    "loser_sees_own_hand": (True, False),
    "reveal_compared": (False, True),
    "direction": ("clockwise", "clockwise"),
    "blind_rounds": (0, 0),
    "max_rounds": (None, None),
    "look_out_of_turn": (False, False),
    "rake_percent": (0, 0),
    "rake_cap": (None, None),
    "bonus": ({}, {}),
}


def test_the_presets():
    classic, yimu = zjh.Rules.preset("classic"), zjh.Rules.preset("yimu")
    names = [field.name for field in dataclasses.fields(zjh.Rules)]
    assert {name: (getattr(classic, name), getattr(yimu, name)) for name in names} == FIELDS
    assert zjh.Rules() == classic


def test_rules_are_frozen_hashable_and_picklable_bonus_included():
    bonus = {"leopard": 5, zjh.Category.FLUSH: 1}
    rules = zjh.Rules.preset("yimu", bonus=bonus, ranking="teen_patti")
    bonus["leopard"] = 500
    assert rules.bonus == {zjh.Category.LEOPARD: 5, zjh.Category.FLUSH: 1}
    assert rules.ranking == zjh.Ranking.preset("teen_patti")
    copies = [
        pickle.loads(pickle.dumps(rules)),
        dataclasses.replace(rules),
        zjh.Rules.from_dict(json.loads(json.dumps(rules.to_dict()))),
    ]
    assert {rules, *copies} == {rules}
    with pytest.raises(dataclasses.FrozenInstanceError):
        rules.ante = 1
    with pytest.raises(TypeError):
        rules.bonus[zjh.Category.PAIR] = 1


@pytest.mark.parametrize("name", FIELDS)
@pytest.mark.parametrize("value", [1.5, [1]])
def test_every_field_refuses_a_wrong_type(name, value):
    with pytest.raises(TypeError, match=name):
        zjh.Rules(**{name: value})


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *((name, 0) for name in FIELDS if name.endswith(("_factor", "ante", "cap", "_stack"))),
        *((name, 0) for name in FIELDS if name.startswith("max_")),
        ("ante_percent", 0),
        ("ante_percent", 101),
        ("compare_from_round", 0),
        ("max_players", 1),
        ("max_players", 18),
        ("blind_rounds", -1),
        ("rake_percent", -1),
        ("rake_percent", 101),
        ("cap", "longest"),
        ("all_in_wins", "all"),
        ("direction", "left"),
        ("ranking", "poker"),
        ("bonus", {"leopard": 0}),
        ("bonus", {"full_house": 1}),
        ("bonus", {"leopard": 1, zjh.Category.LEOPARD: 2}),
    ],
)
def test_a_value_out_of_range_is_named(name, value):
    with pytest.raises(zjh.RulesError, match=name):
        zjh.Rules(**{name: value})


def test_true_is_no_number_and_one_is_no_switch():
    for changes in ({"ante": True}, {"cap": True}, {"reveal_compared": 1}):
        with pytest.raises(TypeError):
            zjh.Rules(**changes)


def test_a_fixed_ante_above_a_fixed_cap_is_refused():
    with pytest.raises(zjh.RulesError, match="ante of 10 is above the cap of 9"):
        zjh.Rules.preset("yimu", cap=9)


def test_unknown_names_are_refused():
    with pytest.raises(zjh.RulesError, match="'classic' or 'yimu', not 'texas'"):
        zjh.Rules.preset("texas")
    with pytest.raises(TypeError, match="antee"):
        zjh.Rules.preset("yimu", antee=5)
    with pytest.raises(zjh.RulesError, match="no rule 'antee'"):
        zjh.Rules.from_dict({"antee": 5})
    with pytest.raises(zjh.RulesError, match="no ranking field 'suits'"):
        zjh.Rules.from_dict({"ranking": {"suits": None}})
