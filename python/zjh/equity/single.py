"""The odds of one hand."""

from collections.abc import Iterable
from dataclasses import dataclass

from zjh.equity.question import Cards, check_dead_beside, pose, read_hand
from zjh.equity.ranges import Hands, Range, weights_under
from zjh.equity.tasks import estimate
from zjh_fast.equity import counter
from zjh_fast.hand import Hand
from zjh_fast.lookup import lookup_for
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
    hand: Cards | Range,
    opponents: int | None = None,
    dead: Cards = (),
    ranking: Ranking | str = "classic",
    *,
    against: Iterable[Hands | None] | None = None,
    known: Iterable[Cards] = (),
    samples: int | None = None,
    seed: int | None = None,
    threads: int | None = None,
) -> Odds:
    """The chances of `hand` in one showdown.

    They are exact against up to five random hands, or three with wild cards or ranges. Those of a
    range are exact against one.

    Args:
        hand: anything that `Hand()` takes, or a `Range`.
        opponents: how many, those of `against` and `known` included. By default those, or else one.
        dead: cards that nobody holds.
        ranking: a Ranking or a preset's name.
        against: a `Range`, or its text, for each of some opponents. None is any hand.
        known: the hands of those opponents whose cards are known. The others' are random.
        samples: estimate from so many random deals, even where the odds could be exact.
            By default a million, or 100,000 with ranges, and only where they can't be.
        seed: makes an estimate repeatable, on any number of threads.
        threads: the most that an estimate uses. By default one for each CPU.
    """
    lookup = lookup_for(ranking)
    ranking = lookup.ranking
    held = weights_under(hand, ranking) if isinstance(hand, Range) else read_hand(hand, ranking)
    is_range = not isinstance(held, Hand)
    question = pose(opponents, dead, known, lookup, samples, seed, threads, against, is_range)
    if ranking.jokers:
        check_dead_beside(hand, dead)
    own = question.cards_of(held) if isinstance(held, Hand) else held
    samples = question.samples
    if question.ranges or not isinstance(own, int):
        from zjh.equity.matchup import Matchup

        figures, samples = Matchup(question).figures(own, question.threads)
    elif samples:
        [figures] = estimate(question, [own])
    else:
        figures = counter.figures_of(question.opposition.count(own), exact=True)
    win, tie, lose, share, stderr = figures
    return Odds(win, tie, lose, share, stderr, not samples, samples)


def percentile(hand: Cards, ranking: Ranking | str = "classic") -> float:
    """How many in a hundred of the deck's hands have a lower strength."""
    lookup = lookup_for(ranking)
    return counter.percentile(lookup, read_hand(hand, lookup.ranking))
