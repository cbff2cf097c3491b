"""The odds of many hands, as arrays. NumPy is loaded by the first call."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from zjh.equity.question import Cards, check_dead_beside, pose
from zjh.equity.ranges import Hands
from zjh.errors import check_errors_option
from zjh_fast.lookup import lookup_for
from zjh_fast.ranking import Ranking

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


@dataclass(frozen=True, slots=True, eq=False)
class OddsBatch:
    """These are the fields of `Odds` for many hands. Each array has one element for each hand."""

    hands: NDArray[np.uint8]
    """The hands' card ids, highest first, along the last axis."""
    win: NDArray[np.float64]
    """Each hand's chance of winning alone."""
    tie: NDArray[np.float64]
    """Each hand's chance of sharing the win."""
    lose: NDArray[np.float64]
    """Each hand's chance of winning nothing."""
    share: NDArray[np.float64]
    """Each hand's expected part of the pot."""
    stderr: NDArray[np.float64]
    """The standard error of each `share`. It is 0 where the odds are exact."""
    exact: bool
    """Whether every deal was counted for every hand."""
    samples: int
    """How many random deals were made for each hand; 0 when exact."""


def odds_batch(
    hands: Iterable[Cards] | None = None,
    opponents: int | None = None,
    dead: Cards = (),
    ranking: Ranking | str = "classic",
    *,
    against: Iterable[Hands | None] | None = None,
    known: Iterable[Cards] = (),
    samples: int | None = None,
    seed: int | None = None,
    threads: int | None = None,
    errors: Literal["raise", "mark"] = "raise",
) -> OddsBatch:
    """Return the odds of many hands, each taken alone. The other arguments are those of `odds`.

    A hand gets NaN for its figures if it can't be dealt together with the ranges of `against`, or
    if its odds against them can be neither counted nor estimated.

    Args:
        hands: A `(..., 3)` array of card ids, or a list of anything that `Hand()` takes. The
            default is every hand that the dead and known cards leave in the deck.
        errors: With "raise", a bad hand raises an error that names its row. With "mark", it gets
            NaN for its figures and 255 for its cards.
    """
    from zjh.equity import arrays

    check_errors_option(errors)
    question = pose(opponents, dead, known, lookup_for(ranking), samples, seed, threads, against)
    if question.ranking.jokers:
        check_dead_beside(None, dead)  # many hands have no one style
    if hands is None:
        cards = arrays.every_hand(question)
    else:
        cards = arrays.read_hands(hands, question, mark=errors == "mark")
    win, tie, lose, share, stderr = arrays.figures_by_hand(cards, question)
    return OddsBatch(cards, win, tie, lose, share, stderr, not question.samples, question.samples)
