"""The rules of a room."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, SupportsIndex, get_args

from zjh.errors import RulesError, quote
from zjh.table import rule_types as types
from zjh.table.checks import MOST_CHIPS, checked_switch, number_within
from zjh_fast.category import Category
from zjh_fast.evaluator import Evaluator
from zjh_fast.ranking import Ranking

if TYPE_CHECKING:
    from typing_extensions import Unpack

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
    "max_players": (2, None),
    "ante_percent": (1, 100),
    "min_stack": (1, None),
    "compare_from_round": (1, None),
    "compare_factor": (1, None),
    "final_compare_factor": (1, None),
    "blind_target_factor": (1, None),
    "blind_rounds": (0, None),
    "seen_factor": (1, None),
}
_OPTIONAL_AMOUNTS = (
    "ante",
    "max_stake_antes",
    "max_bets",
    "max_rounds",
    "rake_cap",
    "shove_from_round",
    "games",
)
_OPTIONAL = (*_OPTIONAL_AMOUNTS, "cap", "stakes")
_WORDS = {
    "all_in_wins": get_args(types.AllInWins),
    "direction": get_args(types.Direction),
    "blind_targets": get_args(types.BlindTargets),
    "next_dealer": get_args(types.NextDealer),
    "show_at_end": get_args(types.ShowAtEnd),
    "rake_on": get_args(types.RakeOn),
    "bonus_unit": get_args(types.BonusUnit),
    "bonus_to": get_args(types.BonusTo),
}
_CATEGORIES = {
    **{category.name.lower(): category for category in Category},
    **{category.chinese: category for category in Category},
    "炸弹": Category.LEOPARD,
    "同花顺": Category.STRAIGHT_FLUSH,
    "色托": Category.STRAIGHT_FLUSH,
    "同花": Category.FLUSH,
    "色皮": Category.FLUSH,
    "拖拉机": Category.STRAIGHT,
    "散牌": Category.HIGH_CARD,
}


class _Bonus(Mapping[Category, int]):
    """Antes or chips by category. Unlike a dict or a proxy of one, it can be hashed and pickled."""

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

    `docs/betting.md` has the full rules. Where a limit may be None, None means no limit.

    Attributes:
        ranking: The deck and the order of hands. It may be given as a preset's name.
        max_players: The most players in a game, and the number of chairs at a `Table`.
        ante: The chips that each player pays to be dealt in, or None to use `ante_percent`.
        ante_percent: The ante as a percentage of the shortest stack, if `ante` is None.
        min_stack: The fewest chips with which a `Table` deals a player in.
        max_stake_antes: The highest stake, in antes.
        cap: The most chips that one player pays in a game, or "shortest" for the shortest stack.
        max_bets: How many calls and raises each player may make in a game.
        compare_from_round: The first round in which players may compare hands.
        compare_factor: The price of a comparison, in calls, while three or more players are in.
        final_compare_factor: The price of a comparison, in calls, when two players are in.
        blind_target_factor: Multiplies the price of a comparison whose target has not looked.
        all_in_wins: Whether an all-in wins the whole "pot", or only the chips that it "matched".
        loser_sees_own_hand: Whether the loser of a comparison sees their own hand at once.
        reveal_compared: Whether a player sees, at the end, each hand that was compared with theirs.
        direction: The direction of dealing and of play.
        blind_rounds: How many rounds at the start must be played without looking.
        max_rounds: The number of rounds after which a showdown is forced.
        look_out_of_turn: Whether a player may look during another player's turn.
        rake_percent: The house's percentage, with up to two decimals.
        rake_cap: The most chips that the house takes from one pot.
        bonus: What each other player pays for a hand of a category. A key may be given as a name,
            such as "leopard" or "豹子".
        stakes: The only stakes that a player may raise to, in antes and ascending; None allows any.
        seen_factor: The price of a call after looking, in stakes.
        limit_prices: Whether the limit on the stake also limits the price of a call.
        blind_targets: When a player who has not looked may be challenged.
        last_two_compare_early: Whether the last two players may compare in any round.
        shove_from_round: The first round in which a player may shove; None forbids shoves.
        fold_out_of_turn: Whether a player may fold during another player's turn.
        credit: Whether stacks are scores, which may fall to 0 and below.
        games: How many games a `Table` plays before it is finished. Void games do not count.
        next_dealer: Whether the "winner" deals next, or the deal goes round the table ("rotate").
        show_at_end: Which hands everyone sees at the end.
        allow_show: Whether a player may show their hand after the end.
        rake_on: Whether rake is taken from the whole "pot", or only from the "winnings".
        bonus_unit: Whether the amounts in `bonus` are "antes" or "chips".
        bonus_to: Whether only a sole "winner" collects a bonus, or all "holders" of such a hand.
        bonus_matched: Whether a collector takes no more from a player than their own stack.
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
    all_in_wins: types.AllInWins = "matched"
    loser_sees_own_hand: bool = True
    reveal_compared: bool = False
    direction: types.Direction = "clockwise"

    blind_rounds: int = 0
    max_rounds: int | None = None
    look_out_of_turn: bool = False
    rake_percent: float = 0
    rake_cap: int | None = None
    bonus: Mapping[Category, int] = field(default_factory=dict)

    stakes: tuple[int, ...] | None = None
    seen_factor: int = 2
    limit_prices: bool = False
    blind_targets: types.BlindTargets = "always"
    last_two_compare_early: bool = True
    shove_from_round: int | None = None
    fold_out_of_turn: bool = False
    credit: bool = False
    games: int | None = None
    next_dealer: types.NextDealer = "winner"
    show_at_end: types.ShowAtEnd = "compared"
    allow_show: bool = False
    rake_on: types.RakeOn = "pot"
    bonus_unit: types.BonusUnit = "antes"
    bonus_to: types.BonusTo = "winner"
    bonus_matched: bool = False

    def __post_init__(self) -> None:
        for name in FIELDS:
            object.__setattr__(self, name, _checked(name, getattr(self, name)))
        for conflict in _conflicts(self):
            raise RulesError(conflict)

    @classmethod
    def preset(cls, name: str, **changes: Unpack[types.RuleChanges]) -> Rules:
        """The rules called "classic" or "yimu", with any fields changed."""
        return cls(**{**_preset(name), **changes})

    def to_dict(self) -> dict[str, Any]:
        """Every field, as plain JSON values."""
        # Not dataclasses.asdict: its deep copies would be the largest cost of saving a game.
        values = {name: getattr(self, name) for name in FIELDS}
        values["ranking"] = {name: getattr(self.ranking, name) for name in RANKING_FIELDS}
        values["bonus"] = _by_name(self.bonus)
        values["stakes"] = self.stakes and list(self.stakes)
        return values

    @classmethod
    def from_dict(cls, values: Mapping[str, Any]) -> Rules:
        """The inverse of `to_dict`, and the reader of a room's TOML or JSON file.

        A field that is left out takes its value from "preset", which is "classic" unless given.
        "none" stands for None, which TOML lacks.
        """
        if not isinstance(values, Mapping):
            raise TypeError(f"rules must be a mapping, not {quote(values)}")
        changes = dict(values)
        preset = _preset(changes.pop("preset", "classic"))
        _refuse_misplaced(changes)
        _refuse_unknown(changes, FIELDS, "rule")
        for name, value in changes.items():
            if name in _OPTIONAL and isinstance(value, str) and value.lower() == "none":
                changes[name] = None
        if isinstance(ranking := changes.get("ranking"), Mapping):
            _refuse_unknown(ranking, (*RANKING_FIELDS, "preset"), "ranking field")
            changes["ranking"] = Ranking.from_dict(ranking, preset=preset.get("ranking", "classic"))
        return cls(**{**preset, **changes})

    # Every deal needs these two, and they would be a fifth of its cost.

    @cached_property
    def _deck(self) -> tuple[int, ...]:
        return self.ranking.deck

    @cached_property
    def _evaluator(self) -> Evaluator:
        return Evaluator(self.ranking)


FIELDS = tuple(rule.name for rule in dataclasses.fields(Rules))
RANKING_FIELDS = tuple(rule.name for rule in dataclasses.fields(Ranking))


def checked_rules(rules: object) -> Rules:
    if not isinstance(rules, Rules):
        raise TypeError(
            f'rules must be a Rules, such as Rules.preset("classic"), not {quote(rules)}'
        )
    return rules


def _preset(name: object) -> Mapping[str, Any]:
    return _PRESETS[_word("the preset", name, PRESET_NAMES)]


def _refuse_misplaced(config: Mapping[str, Any]) -> None:
    """In TOML, a line added at the end of the file falls under the last heading."""
    for heading, section in config.items():
        if heading in RANKING_FIELDS:
            raise RulesError(f"{heading} is a field of the ranking: put it under [ranking]")
        if heading not in ("ranking", "bonus") or not isinstance(section, Mapping):
            continue
        for name in section:
            if name in FIELDS:
                raise RulesError(f"{name} is under [{heading}]: put it above every heading")
            if name in RANKING_FIELDS and heading == "bonus":
                raise RulesError(f"{name} is under [bonus]: put it under [ranking]")


def _refuse_unknown(values: Mapping[str, Any], known: tuple[str, ...], what: str) -> None:
    for name in values:
        if name not in known:
            raise RulesError(f"there is no {what} {quote(name)}; there are: {', '.join(known)}")


def _conflicts(rules: Rules) -> Iterator[str]:
    """What is wrong between fields that are each in range."""
    cards = len(rules.ranking.deck)
    if rules.max_players > cards // 3:
        yield (
            f"max_players is {quote(rules.max_players)}, but the deck of this ranking, with its "
            f"lowest_rank and jokers, has {cards} cards: enough for {cards // 3} players"
        )
    if rules.ante is not None and isinstance(rules.cap, int) and rules.ante > rules.cap:
        yield f"the ante of {quote(rules.ante)} is above the cap of {quote(rules.cap)}"
    if rules.stakes and rules.max_stake_antes and rules.stakes[-1] > rules.max_stake_antes:
        yield (
            f"stakes go up to {quote(rules.stakes[-1])} antes, "
            f"above the max_stake_antes of {quote(rules.max_stake_antes)}"
        )
    if rules.credit:
        yield from _credit_conflicts(rules)


def _credit_conflicts(rules: Rules) -> Iterator[str]:
    """Scores bound nothing, so no price may depend on a stack."""
    if rules.ante is None:
        yield "credit needs a fixed ante, but ante is None"
    if rules.cap == "shortest":
        yield "credit can't be played with a cap of 'shortest': give chips or None"
    if rules.shove_from_round is not None:
        yield "credit can't be played with shove_from_round: a score is no stack to shove"
    limit = rules.max_stake_antes or rules.cap or max(rules.stakes or (0,))
    if not limit:
        yield "credit needs a limit on the stake, but max_stake_antes, cap and stakes are None"
    factors = (rules.seen_factor, rules.compare_factor, rules.final_compare_factor)
    amounts = (rules.ante, limit, rules.blind_target_factor, *factors, *rules.bonus.values())
    if math.prod(amount for amount in amounts if isinstance(amount, int)) > MOST_CHIPS:
        yield "under credit, this ante and its factors would make scores too long to save"


def _checked(name: str, value: Any) -> object:
    """The value of one field, in the form in which it is kept."""
    if value is None and name in _OPTIONAL:
        return None
    if name in _OPTIONAL_AMOUNTS:
        return number_within(name, value, 1)
    if name in _RANGES:
        return number_within(name, value, *_RANGES[name])
    if name in _WORDS:
        return _word(name, value, _WORDS[name])
    return _OTHER_CHECKS[name](value) if name in _OTHER_CHECKS else checked_switch(name, value)


def _word(name: str, value: object, words: tuple[str, ...]) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{name} must be a string, not {quote(value)}")
    if value not in words:
        raise RulesError(f"{name} must be {' or '.join(map(repr, words))}, not {quote(value)}")
    return value


def _cap(value: object) -> int | str:
    if not isinstance(value, str):
        return number_within("cap", value, 1)
    if value != "shortest":
        raise RulesError(f"cap must be a number of chips, 'shortest' or None, not {quote(value)}")
    return value


def _rake_percent(value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, (float, SupportsIndex)):
        raise TypeError(f"rake_percent must be an int or a float, not {quote(value)}")
    if not isinstance(value, float):
        return number_within("rake_percent", value, 0, 100)
    if not 0 <= value <= 100 or round(value * 100) / 100 != value:
        raise RulesError(
            f"rake_percent must be from 0 to 100, with at most two decimals, not {quote(value)}"
        )
    return int(value) if value.is_integer() else float(value)


def _stakes(value: object) -> tuple[int, ...]:
    if getattr(value, "ndim", None) == 1:  # a NumPy array
        value = list(value)  # type: ignore[call-overload]
    if not isinstance(value, (list, tuple, range)):
        raise TypeError(f"stakes must be a list of antes, such as [1, 2, 5], not {quote(value)}")
    rungs = tuple(number_within("each of stakes", rung, 1) for rung in value)
    if not rungs or list(rungs) != sorted(set(rungs)):
        raise RulesError(f"stakes must be one or more rising numbers of antes, not {quote(value)}")
    return rungs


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
    if key not in _CATEGORIES:
        names = ", ".join(f"{category.name.lower()} ({category.chinese})" for category in Category)
        raise RulesError(f"a key of bonus must be one of {names}, not {quote(key)}")
    return _CATEGORIES[key]


def _by_name(bonus: Mapping[Category, int]) -> dict[str, int]:
    return {category.name.lower(): antes for category, antes in bonus.items()}


_OTHER_CHECKS: Mapping[str, Callable[[Any], object]] = {
    "ranking": _ranking,
    "cap": _cap,
    "rake_percent": _rake_percent,
    "stakes": _stakes,
    "bonus": _Bonus,
}
