"""The odds of many hands, as arrays. NumPy is loaded by the first call."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from zjh.equity.question import Cards, pose
from zjh.equity.ranges import Hands
from zjh.errors import check_errors_option
from zjh_fast.lookup import lookup_for
from zjh_fast.ranking import Ranking

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


@dataclass(frozen=True, slots=True, eq=False)
class OddsBatch:
    """The fields of `Odds` for many hands. Each array of figures has one element per hand."""

    hands: NDArray[np.uint8]
    """The hands' card ids, highest first, along the last axis."""
    win: NDArray[np.float64]
    tie: NDArray[np.float64]
    lose: NDArray[np.float64]
    share: NDArray[np.float64]
    stderr: NDArray[np.float64]
    exact: bool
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
    """The odds of each hand, taken alone. The other arguments are those of `odds`.

    Args:
        hands: a (..., 3) array of card ids, or a list of anything that `Hand()` takes. By default
            every hand that the dead and known cards leave of the deck.
        errors: "mark" gives a bad hand NaN for its figures and 255 for its cards.

    A hand that can't be dealt together with the ranges of `against` has NaN for its figures too.
    """
    from zjh.equity import arrays

    check_errors_option(errors)
    question = pose(opponents, dead, known, lookup_for(ranking), samples, seed, threads, against)
    if hands is None:
        cards = arrays.every_hand(question)
    else:
        cards = arrays.read_hands(hands, question, mark=errors == "mark")
    win, tie, lose, share, stderr = arrays.figures_by_hand(cards, question)
    return OddsBatch(cards, win, tie, lose, share, stderr, not question.samples, question.samples)
