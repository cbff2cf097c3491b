"""The types of a room's rules, by which a type checker catches a misspelt field or word."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypedDict

from zjh_fast.ranking import Ranking

AllInWins = Literal["matched", "pot"]
Direction = Literal["clockwise", "counterclockwise"]
BlindTargets = Literal["always", "last_two", "blind_only", "blind_or_last_two"]
NextDealer = Literal["winner", "rotate"]
ShowAtEnd = Literal["compared", "in", "all"]
RakeOn = Literal["pot", "winnings"]
BonusUnit = Literal["antes", "chips"]
BonusTo = Literal["winner", "holders"]


class RuleChanges(TypedDict, total=False):
    """The fields of `Rules`, in the forms that `Rules.preset` takes."""

    ranking: Ranking | str
    max_players: int
    ante: int | None
    ante_percent: int
    min_stack: int
    max_stake_antes: int | None
    cap: int | Literal["shortest"] | None
    max_bets: int | None
    compare_from_round: int
    compare_factor: int
    final_compare_factor: int
    blind_target_factor: int
    all_in_wins: AllInWins
    loser_sees_own_hand: bool
    reveal_compared: bool
    direction: Direction
    blind_rounds: int
    max_rounds: int | None
    look_out_of_turn: bool
    rake_percent: float
    rake_cap: int | None
    bonus: Mapping[Any, int]  # by Category or by name; a Mapping's keys can't be a union
    stakes: Sequence[int] | None
    seen_factor: int
    limit_prices: bool
    blind_targets: BlindTargets
    last_two_compare_early: bool
    shove_from_round: int | None
    fold_out_of_turn: bool
    credit: bool
    games: int | None
    next_dealer: NextDealer
    show_at_end: ShowAtEnd
    allow_show: bool
    rake_on: RakeOn
    bonus_unit: BonusUnit
    bonus_to: BonusTo
    bonus_matched: bool
