"""The rules of a room."""

import dataclasses
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, Any, Literal, get_args

from msgspec import Meta

from zjh.errors import RulesError, quote
from zjh.table.checks import MOST_CHIPS
from zjh.table.rule_types import (
    Amount,
    Bonus,
    BonusField,
    Count,
    Percentage,
    RankingField,
    StakesField,
    by_name,
    checker,
    takes_fields_of,
)
from zjh_fast.evaluator import Evaluator
from zjh_fast.ranking import Ranking, preset_name

_Bonus = Bonus  # Stored pickles look for it under this name.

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
_check_preset = checker("the preset", Literal[PRESET_NAMES])


@dataclass(frozen=True, kw_only=True)
class Rules:
    """Everything that a room decides. The defaults are the `classic` preset.

    `docs/betting.md` has the full rules. Where a limit may be None, None means no limit.
    """

    # A new field goes last: saves of older versions are read by this order.
    ranking: RankingField = field(default_factory=Ranking)  # type: ignore[arg-type]
    """The deck and the order of hands. It may be given as a preset's name."""
    max_players: Annotated[int, Meta(ge=2)] = 5
    """The most players in a game, and the chairs at a `Table`: up to 17, or 18 with two jokers."""
    ante: Amount | None = None
    """The chips that each player pays to be dealt in, or None to use `ante_percent`."""
    ante_percent: Annotated[int, Meta(ge=1, le=100)] = 4
    """The ante as a percentage of the shortest stack, if `ante` is None.

    It is rounded down, is at least 1, and is cut to the cap.
    """
    min_stack: Amount = 25
    """The fewest chips with which a `Table` deals a player in."""
    max_stake_antes: Amount | None = 10
    """The highest stake, in antes. With None, the cap is the limit if there is one."""
    cap: Amount | Literal["shortest"] | None = "shortest"
    """The most chips that one player pays in a game, or "shortest" for the shortest stack."""
    max_bets: Amount | None = None
    """How many calls and raises each player may make in a game."""
    compare_from_round: Amount = 1
    """The first round in which players may compare hands."""
    compare_factor: Amount = 1
    """The price of a comparison, in calls, while three or more players are in."""
    final_compare_factor: Amount = 2
    """The price of a comparison, in calls, when two players are in."""
    blind_target_factor: Amount = 2
    """Multiplies the price of a comparison whose target has not looked."""
    all_in_wins: Literal["matched", "pot"] = "matched"
    """Whether an all-in wins the whole "pot", or only the chips that it "matched"."""
    loser_sees_own_hand: bool = True
    """Whether the loser of a comparison sees their own hand at once."""
    reveal_compared: bool = False
    """Whether a player sees, at the end, each hand that was compared with theirs."""
    direction: Literal["clockwise", "counterclockwise"] = "clockwise"
    """The direction of dealing and of play."""
    blind_rounds: Count = 0
    """How many rounds at the start must be played without looking."""
    max_rounds: Amount | None = None
    """The number of rounds after which a showdown is forced."""
    look_out_of_turn: bool = False
    """Whether a player may look during another's turn, once that turn is past `blind_rounds`."""
    rake_percent: Percentage = 0
    """The house's percentage, with up to two decimals."""
    rake_cap: Amount | None = None
    """The most chips that the house takes from one pot."""
    bonus: BonusField = field(default_factory=dict)  # type: ignore[arg-type]
    """What each other player pays for a hand of a category, such as `{"leopard": 10}`."""
    stakes: StakesField = None  # type: ignore[assignment]
    """The only stakes that a player may raise to, in antes and ascending; None allows any."""
    seen_factor: Amount = 2
    """The price of a call after looking, in stakes."""
    limit_prices: bool = False
    """Whether the limit on the stake also limits a call, before any factor of a comparison."""
    blind_targets: Literal["always", "last_two", "blind_only", "blind_or_last_two"] = "always"
    """When a player who has not looked may be challenged.

    "last_two" allows it only with two players in, "blind_only" only to another blind player, and
    "blind_or_last_two" (防勾手) in either case.
    """
    last_two_compare_early: bool = True
    """Whether the last two players may compare in any round."""
    shove_from_round: Amount | None = None
    """The first round in which a player may shove; None forbids shoves."""
    fold_out_of_turn: bool = False
    """Whether a player may fold during another player's turn."""
    credit: bool = False
    """Whether stacks are scores, which may fall to 0 and below.

    Every price and bonus is then paid in full, and `min_stack` and `bonus_matched` do nothing.
    """
    games: Amount | None = None
    """How many games a `Table` plays before it is finished. Void games do not count."""
    next_dealer: Literal["winner", "rotate"] = "winner"
    """Whether the "winner" deals next, or the deal goes round the table ("rotate")."""
    show_at_end: Literal["compared", "in", "all"] = "compared"
    """Which hands everyone sees at the end."""
    allow_show: bool = False
    """Whether a player may show their hand after the end."""
    rake_on: Literal["winnings", "pot"] = "winnings"
    """Whether rake is taken from the whole "pot", or only from the "winnings"."""
    bonus_unit: Literal["antes", "chips"] = "antes"
    """Whether the amounts in `bonus` are "antes" or "chips"."""
    bonus_to: Literal["winner", "holders"] = "winner"
    """Whether only a sole "winner" collects a bonus, or all "holders" of such a hand."""
    bonus_matched: Literal["start"] | bool = "start"
    """A collector takes no more from a player than their own stack at the "start" of the game.

    With True, the limit is their stack before the payout. With False, there is no limit, so a
    player with one ante collects bonuses that they could never pay.
    """
    raise_by: Literal["any", "one_rung"] = "any"
    """Whether a raise may go to "any" of the `stakes`, or only up "one_rung"."""
    blind_may_compare: bool = True
    """Whether a player who has not looked may challenge another."""
    shove_with: Literal["any", "last_two"] = "any"
    """Whether "any" number of players may start to shove, or only the "last_two"."""
    max_buy_in: Amount | None = None
    """The most chips that a player may have after `join` or `top_up`. Winnings may pass it."""

    def __post_init__(self) -> None:
        values = vars(self)
        for name, check in _CHECKS.items():
            values[name] = check(values[name])
        for conflict in _conflicts(self):
            raise RulesError(conflict)

    def __getstate__(self) -> dict[str, Any]:
        """A pickle holds the fields, and nothing that was worked out from them."""
        return {name: getattr(self, name) for name in FIELDS}

    @takes_fields_of(lambda: Rules)
    def preset(cls: Any, name: str, **changes: Any) -> Any:
        """The rules called "classic" (or "经典") or "yimu" (or "一木"), with any fields changed."""
        return cls(**{**_preset(name), **checked_changes(changes)})

    def to_dict(self) -> dict[str, Any]:
        """Every field, as plain JSON values."""
        values = {name: getattr(self, name) for name in FIELDS}
        values["ranking"] = {name: getattr(self.ranking, name) for name in RANKING_FIELDS}
        values["bonus"] = by_name(self.bonus)
        values["stakes"] = self.stakes and list(self.stakes)
        return values

    @classmethod
    def from_dict(cls, values: Mapping[str, Any]) -> "Rules":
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

    @property
    def _least_stack(self) -> int:
        """The fewest chips with which a table deals a player in, unless it plays on credit."""
        return max(self.min_stack, self.ante or 1)

    @cached_property
    def _saved(self) -> dict[str, Any]:
        """`to_dict()`, kept because a server saves after every action. Never change it."""
        return self.to_dict()

    # Every deal needs these two, and they would be a fifth of its cost.

    @cached_property
    def _deck(self) -> tuple[int, ...]:
        return self.ranking.deck

    @cached_property
    def _evaluator(self) -> Evaluator:
        return Evaluator(self.ranking)


FIELDS = tuple(rule.name for rule in dataclasses.fields(Rules))
_CHECKS = {rule.name: checker(rule.name, rule.type) for rule in dataclasses.fields(Rules)}
_OPTIONAL = {rule.name for rule in dataclasses.fields(Rules) if type(None) in get_args(rule.type)}
RANKING_FIELDS = tuple(rule.name for rule in dataclasses.fields(Ranking))


def checked_rules(rules: object) -> Rules:
    if not isinstance(rules, Rules):
        raise TypeError(
            f'rules must be a Rules, such as Rules.preset("classic"), not {quote(rules)}'
        )
    return rules


def checked_changes(changes: dict[str, Any]) -> dict[str, Any]:
    """Refuse a keyword that is no rule. That is a `TypeError`, as it is in any call."""
    for name in changes:
        if name in RANKING_FIELDS:
            raise TypeError(
                f"{name} is a field of the ranking: change it in a Ranking, and pass ranking="
            )
    _refuse_unknown(changes, FIELDS, "rule", TypeError)
    return changes


def _preset(name: Any) -> Mapping[str, Any]:
    return _PRESETS[str(_check_preset(preset_name(name)))]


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


def _refuse_unknown(
    values: Mapping[str, Any],
    known: tuple[str, ...],
    what: str,
    error: type[Exception] = RulesError,
) -> None:
    for name in values:
        if name not in known:
            raise error(f"there is no {what} {quote(name)}; there are: {', '.join(known)}")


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
    if rules.raise_by == "one_rung" and rules.stakes is None:
        yield "raise_by='one_rung' needs stakes, such as [1, 2, 5]"
    if rules.shove_with == "last_two" and rules.shove_from_round is None:
        yield "shove_with='last_two' needs shove_from_round, such as 1"
    if rules.max_buy_in is not None and not rules.credit and rules.max_buy_in < rules._least_stack:
        yield (
            f"max_buy_in is {quote(rules.max_buy_in)}, but min_stack and the ante ask for "
            f"{quote(rules._least_stack)} chips, so nobody could be dealt in"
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
        yield "credit can't be used with shove_from_round; remove one of them"
    limit = rules.max_stake_antes or rules.cap or max(rules.stakes or (0,))
    if not limit:
        yield "credit needs a limit on the stake, but max_stake_antes, cap and stakes are None"
    factors = (rules.seen_factor, rules.compare_factor, rules.final_compare_factor)
    amounts = (rules.ante, limit, rules.blind_target_factor, *factors, *rules.bonus.values())
    if math.prod(amount for amount in amounts if isinstance(amount, int)) > MOST_CHIPS:
        yield "under credit, this ante and its factors would make scores too long to save"
