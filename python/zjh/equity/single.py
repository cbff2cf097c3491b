"""The odds of one hand."""

from collections.abc import Iterable
from dataclasses import dataclass

from zjh.equity.numbered import decoded
from zjh.equity.question import Cards, check_dead_beside, pose, read_hand
from zjh.equity.ranges import Hands, Range, weights_under
from zjh.equity.tasks import estimate
from zjh_fast.codec import Codec
from zjh_fast.equity import counter
from zjh_fast.hand import Hand
from zjh_fast.lookup import lookup_for
from zjh_fast.ranking import Ranking


@dataclass(frozen=True, slots=True)
class Odds:
    """These are a hand's chances in one showdown. `win`, `tie` and `lose` add up to 1."""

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
    codec: Codec | str | None = None,
) -> Odds:
    """Return the chances of a hand in one showdown.

    The odds are exact against up to five random hands, or up to three with wild cards or ranges.
    The odds of a range are exact against one opponent. Other odds are estimated from random deals.

    Args:
        hand: The player's hand, as anything that `Hand()` takes, or a `Range`.
        opponents: The number of opponents, including those of `against` and `known`. The default
            is the number of those, or else one.
        dead: The cards that nobody holds.
        ranking: A `Ranking`, or the name of a preset.
        against: A `Range`, or its text, for each of some opponents. None stands for any hand.
        known: The hands of the opponents whose cards are known.
        samples: The number of random deals for an estimate. The default is a million, or 100,000
            with ranges. Giving it asks for an estimate even where the odds could be exact, but
            ranges whose likely deals are too rare to draw are still counted exactly.
        seed: A number that makes an estimate repeatable, on any number of threads.
        threads: The most threads that an estimate uses. The default is one for each CPU.
        codec: A `Codec` or a preset's name. Every integer card in the arguments is then the
            server's own number. A `Range` keeps the hands that it was made with.

    Raises:
        CardError: A card is bad, or is in two places.
        RulesError: The deck is too small, the ranges can't be dealt together, or their odds can
            be neither counted nor estimated.
    """
    lookup = lookup_for(ranking)
    ranking = lookup.ranking
    if codec is not None:
        hand, dead, known, against = decoded(codec, ranking, hand, dead, known, against)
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
    """Return the percentage of the deck's hands that have a lower strength than this hand."""
    lookup = lookup_for(ranking)
    return counter.percentile(lookup, read_hand(hand, lookup.ranking))
