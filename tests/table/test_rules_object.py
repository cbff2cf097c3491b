import dataclasses
import json
import pickle
import re

import pytest

import zjh
from type_checker import run_mypy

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
ROOM_OPTIONS = {
    "stakes": None,
    "seen_factor": 2,
    "limit_prices": False,
    "blind_targets": "always",
    "last_two_compare_early": True,
    "shove_from_round": None,
    "fold_out_of_turn": False,
    "credit": False,
    "games": None,
    "next_dealer": "winner",
    "show_at_end": "compared",
    "allow_show": False,
    "rake_on": "winnings",
    "bonus_unit": "antes",
    "bonus_to": "winner",
    "bonus_matched": "start",
    "raise_by": "any",
    "blind_may_compare": True,
    "shove_with": "any",
    "max_buy_in": None,
}
FIELDS |= {name: (default, default) for name, default in ROOM_OPTIONS.items()}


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
    if (name, value) in [("rake_percent", 1.5), ("stakes", [1])]:
        value = str(value)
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
        *(("rake_percent", value) for value in (2.505, 100.01, -0.5, float("nan"), float("inf"))),
        *(("stakes", value) for value in ((), (0, 1), (2, 1), (1, 1))),
        *((name, "x") for name, default in ROOM_OPTIONS.items() if isinstance(default, str)),
        ("games", 0),
        ("shove_from_round", 0),
        ("bonus", {"leopard": 1, "豹子": 2}),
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


@pytest.mark.parametrize(
    ("changes", "names"),
    [
        ({"stakes": (1, 11)}, ("stakes", "max_stake_antes")),
        ({"credit": True, "ante": None}, ("credit", "ante")),
        ({"credit": True, "max_stake_antes": None}, ("credit", "max_stake_antes")),
        ({"credit": True, "cap": "shortest"}, ("credit", "cap")),
        ({"credit": True, "shove_from_round": 1}, ("credit", "shove_from_round")),
        ({"max_players": 7, "ranking": zjh.Ranking(lowest_rank="T")}, ("max_players", "ranking")),
        ({"max_players": 18, "ranking": zjh.Ranking(jokers=1)}, ("max_players", "jokers")),
    ],
)
def test_rules_that_cannot_be_played_together_are_both_named(changes, names):
    with pytest.raises(zjh.RulesError, match=".*".join(names)):
        zjh.Rules.preset("yimu", **changes)


def test_a_config_file_starts_from_a_preset_and_so_does_its_ranking():
    config = {
        "preset": "yimu",
        "max_bets": "none",
        "stakes": [1, 2, 5],
        "rake_percent": 2.5,
        "bonus": {"豹子": 10, "同花顺": 5},
        "ranking": {"jokers": 2, "special_235": "none"},
    }
    before = json.dumps(config)
    rules = zjh.Rules.from_dict(config)
    assert rules == zjh.Rules.preset(
        "yimu",
        max_bets=None,
        stakes=(1, 2, 5),
        rake_percent=2.5,
        bonus={"leopard": 10, "straight_flush": 5},
        ranking=zjh.Ranking.preset("yimu", jokers=2, special_235=None),
    )
    assert {zjh.Rules.from_dict(json.loads(json.dumps(rules.to_dict())))} == {rules}
    assert json.dumps(config) == before
    with pytest.raises(TypeError, match="max_players must be a whole number, not 'none'"):
        zjh.Rules.from_dict({"max_players": "none"})


def test_a_misspelt_field_word_or_code_is_a_type_error(tmp_path):
    lines = [
        "import zjh",
        "rules = zjh.Rules.preset('yimu', ranking='yimu', stakes=[1, 2], bonus={'豹子': 1})",
        "zjh.Rules.preset('yimu', antee=5)",
        "zjh.Rules.preset('yimu', rake_on='wins')",
        "zjh.Game(rules, [9, 9]).reason == 'folded'",
        "zjh.Game(rules, [9, 9]).events(0)[0].kind == 'raise'",
        "def is_late(error: zjh.IllegalActionError) -> bool: return error.code == 'stale'",
    ]
    (tmp_path / "room.py").write_text("\n".join(lines), "utf-8")
    report = run_mypy(tmp_path / "room.py").stdout
    faulty = {int(line) for line in re.findall(r":(\d+): error:", report)}
    assert faulty == {3, 4, 5, 6, 7}, report


@pytest.mark.parametrize(
    ("config", "advice"),
    [
        ({"jokers": 2}, "jokers is a field of the ranking: put it under [ranking]"),
        ({"ranking": {"ante": 5}}, "ante is under [ranking]: put it above every heading"),
        ({"bonus": {"豹子": 9, "games": 8}}, "games is under [bonus]: put it above every heading"),
        ({"bonus": {"a23": "none"}}, "a23 is under [bonus]: put it under [ranking]"),
    ],
)
def test_a_line_under_the_wrong_heading_is_told_its_place(config, advice):
    with pytest.raises(zjh.RulesError) as caught:
        zjh.Rules.from_dict(config)
    assert str(caught.value) == advice


@pytest.mark.parametrize(
    "change", [zjh.Table(zjh.Rules()).with_rules, lambda **it: zjh.Rules.preset("yimu", **it)]
)
def test_a_keyword_that_is_no_rule_is_told_what_there_is(change):
    with pytest.raises(TypeError, match=r"there is no rule 'rake'; there are: .*rake_percent"):
        change(rake=5)
    with pytest.raises(TypeError, match=r"jokers is a field of the ranking: .* pass ranking="):
        change(jokers=2)
