"""The odds of one hand."""

from collections.abc import Iterable
from dataclasses import dataclass

from zjh.equity.question import Cards, pose
from zjh.equity.tasks import estimate
from zjh_fast.equity.counter import figures_of
from zjh_fast.hand import Hand
from zjh_fast.ranking import Ranking


@dataclass(frozen=True, slots=True)
class Odds:
    """A hand's chances in one showdown. `win`, `tie` and `lose` add up to 1."""

    win: float
    """The chance of winning alone."""
    tie: float
    """The chance of sharing the win."""
    lose: float
    """The chance of winning nothing."""
    share: float
    """The expected part of the pot."""
    stderr: float
    """The standard error of `share`; 0 when exact."""
    exact: bool
    """Whether every deal was counted."""
    samples: int
    """How many random deals were made; 0 when exact."""


def odds(
    hand: Cards,
    opponents: int | None = None,
    dead: Cards = (),
    ranking: Ranking | str = "classic",
    *,
    known: Iterable[Cards] = (),
    samples: int | None = None,
    seed: int | None = None,
    threads: int | None = None,
) -> Odds:
    """The chances of `hand` in one showdown: exact against up to five random hands.

    Args:
        hand: anything that `Hand()` takes.
        opponents: 1 to 16, the known ones included. By default the known ones, or else one.
        dead: cards that nobody holds.
        ranking: a Ranking or a preset's name.
        known: the hands of those opponents whose cards are known. The others' are random.
        samples: estimate from so many random deals, even where the odds could be exact.
            By default a million, and only against more than five random hands.
        seed: makes an estimate repeatable, on any number of threads.
        threads: the most that an estimate uses. By default one for each CPU.
    """
    hand = Hand(hand)
    question = pose(opponents, dead, known, ranking, samples, seed, threads)
    cards = question.cards_of(hand)
    if question.samples:
        [figures] = estimate(question, [cards])
    else:
        figures = figures_of(question.opposition.count(cards), exact=True)
    win, tie, lose, share, stderr = figures
    return Odds(win, tie, lose, share, stderr, not question.samples, question.samples)
