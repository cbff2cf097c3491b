"""The options of an audit that are not about reading a file."""

from __future__ import annotations

from dataclasses import dataclass

from zjh.errors import ZjhError, quote
from zjh_fast.options import option

# How a log may record its winners; in order of preference, where several fit equally well.
READINGS = {
    "flag": "a win or a loss for each hand",
    "player": "players' names",
    "column": "the names of hand columns",
    "seat": "seats",
    "seat-from-1": "seats counted from 1",
    "amount": "what each hand won or lost",
}


@dataclass(frozen=True)
class Settings:
    alpha: float = 0.01
    limit: int = 20
    player_column: str | None = None  # or one for each seat, with commas between
    seat_column: str | None = None
    group_column: str | None = None
    winner_column: str | None = None
    winner_as: str | None = None
    payoff_column: str | None = None
    folded_column: str | None = None
    shown_only: bool = False
    lang: str = "en"

    def __post_init__(self) -> None:
        if not 0 < self.alpha < 1:
            raise ZjhError(
                f"{option('alpha')} must be between 0 and 1, such as 0.01, not {self.alpha:g}"
            )
        if self.limit < 1:
            raise ZjhError(f"{option('limit')} must be at least 1, not {self.limit}")
        if self.winner_as is not None and self.winner_column is None:
            raise ZjhError(f"{option('winner_as')} needs {option('winner_column')}")
        if self.winner_as not in (None, *READINGS):
            raise ZjhError(
                f"{option('winner_as')} must be one of {', '.join(READINGS)}, "
                f"not {quote(self.winner_as)}"
            )
        if self.lang not in ("en", "zh"):
            raise ZjhError(f"{option('lang')} must be 'en' or 'zh', not {quote(self.lang)}")

    @property
    def columns(self) -> dict[str, str]:
        """The columns named, by argument."""
        given = vars(self).items()
        return {
            name: value for name, value in given if name.endswith("_column") and value is not None
        }

    @property
    def result_columns(self) -> tuple[str | None, ...]:
        return self.winner_column, self.payoff_column, self.folded_column
