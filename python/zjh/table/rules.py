"""The rules of a room."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from zjh.errors import RulesError, quote
from zjh.table.checks import checked_switch, number_within
from zjh_fast.category import Category
from zjh_fast.ranking import Ranking

MOST_PLAYERS = 17  # 51 of the 52 cards

_PRESETS: Mapping[str, Mapping[str, Any]] = {
    "classic": {},
    "yimu": {
        "ranking": "yimu",
        "max_players": 6,
        "ante": 10,
        "min_stack": 1,
        "cap": None,
        "max_bets": 10,
        "compare_from_round": 2,
        "compare_factor": 2,
        "blind_target_factor": 1,
        "loser_sees_own_hand": False,
        "reveal_compared": True,
    },
}
PRESET_NAMES = tuple(_PRESETS)

_RANGES: Mapping[str, tuple[int, int | None]] = {
    "max_players": (2, MOST_PLAYERS),
    "ante_percent": (1, 100),
    "min_stack": (1, None),
    "compare_from_round": (1, None),
    "compare_factor": (1, None),
    "final_compare_factor": (1, None),
    "blind_target_factor": (1, None),
    "blind_rounds": (0, None),
    "rake_percent": (0, 100),
}
_OPTIONAL_AMOUNTS = ("ante", "max_stake_antes", "max_bets", "max_rounds", "rake_cap")
_SWITCHES = ("loser_sees_own_hand", "reveal_compared", "look_out_of_turn")
_WORDS = {"all_in_wins": ("matched", "pot"), "direction": ("clockwise", "counterclockwise")}


class _Bonus(Mapping[Category, int]):
    """Antes by category. Unlike a dict or a proxy of one, it can be hashed and pickled."""

    def __init__(self, antes: Mapping[Any, Any]) -> None:
        if not isinstance(antes, Mapping):
            raise TypeError(f"bonus must map categories to antes, not {quote(antes)}")
        checked = {
            _category(key): number_within(f"bonus[{quote(key)}]", count, 1)
            for key, count in antes.items()
        }
        if len(checked) < len(antes):
            raise RulesError(f"bonus names a category twice: {quote(dict(antes))}")
        self._antes = dict(sorted(checked.items()))

    def __getitem__(self, category: Category) -> int:
        return self._antes[category]

    def __iter__(self) -> Iterator[Category]:
        return iter(self._antes)

    def __len__(self) -> int:
        return len(self._antes)

    def __hash__(self) -> int:
        return hash(tuple(self._antes.items()))

    def __repr__(self) -> str:
        return repr(_by_name(self))


@dataclass(frozen=True, kw_only=True)
class Rules:
    """Everything that a room decides. The defaults are the `classic` preset.

    `docs/betting.md` explains each field. `ranking` may be given as a preset's name, and the keys
    of `bonus` as names such as "leopard".
    """

    ranking: Ranking = field(default_factory=Ranking)
    max_players: int = 5
    ante: int | None = None
    ante_percent: int = 4
    min_stack: int = 25
    max_stake_antes: int | None = 10
    cap: int | Literal["shortest"] | None = "shortest"
    max_bets: int | None = None
    compare_from_round: int = 1
    compare_factor: int = 1
    final_compare_factor: int = 2
    blind_target_factor: int = 2
    all_in_wins: Literal["matched", "pot"] = "matched"
    loser_sees_own_hand: bool = True
    reveal_compared: bool = False
    direction: Literal["clockwise", "counterclockwise"] = "clockwise"

    blind_rounds: int = 0
    max_rounds: int | None = None
    look_out_of_turn: bool = False
    rake_percent: int = 0
    rake_cap: int | None = None
    bonus: Mapping[Category, int] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for rule in dataclasses.fields(self):
            object.__setattr__(self, rule.name, _checked(rule.name, getattr(self, rule.name)))
        if self.ante is not None and isinstance(self.cap, int) and self.ante > self.cap:
            raise RulesError(f"the ante of {self.ante} is above the cap of {self.cap}")

    @classmethod
    def preset(cls, name: str, **changes: Any) -> Rules:
        """The rules called "classic" or "yimu", with any fields changed."""
        name = _word("the preset", name, PRESET_NAMES)
        return cls(**{**_PRESETS[name], **changes})

    def to_dict(self) -> dict[str, Any]:
        """Every field, as plain JSON values."""
        # Not dataclasses.asdict: its deep copies would be the largest cost of saving a game.
        return {**vars(self), "ranking": {**vars(self.ranking)}, "bonus": _by_name(self.bonus)}

    @classmethod
    def from_dict(cls, values: Mapping[str, Any]) -> Rules:
        """The inverse of `to_dict`. A field that is left out takes its `classic` value."""
        if not isinstance(values, Mapping):
            raise TypeError(f"rules must be a mapping, not {quote(values)}")
        _refuse_unknown(values, cls, "rule")
        ranking = values.get("ranking")
        if isinstance(ranking, Mapping):
            _refuse_unknown(ranking, Ranking, "ranking field")
            values = {**values, "ranking": Ranking(**ranking)}
        return cls(**values)


def checked_rules(rules: object) -> Rules:
    if not isinstance(rules, Rules):
        raise TypeError(
            f'rules must be a Rules, such as Rules.preset("classic"), not {quote(rules)}'
        )
    return rules


def _checked(name: str, value: Any) -> object:
    """The value of one field, in the form in which it is kept."""
    if name in _RANGES:
        return number_within(name, value, *_RANGES[name])
    if name in _OPTIONAL_AMOUNTS:
        return None if value is None else number_within(name, value, 1)
    if name in _WORDS:
        return _word(name, value, _WORDS[name])
    if name in _SWITCHES:
        return checked_switch(name, value)
    if name == "cap":
        return _cap(value)
    return _ranking(value) if name == "ranking" else _Bonus(value)


def _word(name: str, value: object, words: tuple[str, ...]) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{name} must be a string, not {quote(value)}")
    if value not in words:
        raise RulesError(f"{name} must be {' or '.join(map(repr, words))}, not {quote(value)}")
    return value


def _cap(value: object) -> int | str | None:
    if value is None:
        return None
    if not isinstance(value, str):
        return number_within("cap", value, 1)
    if value != "shortest":
        raise RulesError(f"cap must be a number of chips, 'shortest' or None, not {quote(value)}")
    return value


def _ranking(value: object) -> Ranking:
    if isinstance(value, str):
        return Ranking.preset(value)
    if not isinstance(value, Ranking):
        raise TypeError(f"ranking must be a Ranking or a preset's name, not {quote(value)}")
    return value


def _category(key: object) -> Category:
    if isinstance(key, Category):
        return key
    if not isinstance(key, str):
        raise TypeError(f"a key of bonus must be a Category or its name, not {quote(key)}")
    names = tuple(category.name.lower() for category in Category)
    return Category[_word("a key of bonus", key, names).upper()]


def _by_name(bonus: Mapping[Category, int]) -> dict[str, int]:
    return {category.name.lower(): antes for category, antes in bonus.items()}


def _refuse_unknown(values: Mapping[str, Any], owner: type[Any], what: str) -> None:
    known = [known_field.name for known_field in dataclasses.fields(owner)]
    for name in values:
        if name not in known:
            raise RulesError(f"there is no {what} {quote(name)}; there are: {', '.join(known)}")
