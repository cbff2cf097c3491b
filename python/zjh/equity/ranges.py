"""What a player may hold: hands, each with a weight. NumPy is loaded by the first range."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import TYPE_CHECKING, Any, TypeAlias

from zjh.equity.terms import (
    Selector,
    Span,
    Term,
    checked_weight,
    read_one_hand,
    read_selector,
    read_terms,
    top_share,
)
from zjh.errors import CardError, ZjhError, quote, refuse_columns
from zjh_fast.hand import Hand
from zjh_fast.lookup import lookup_for
from zjh_fast.ranking import Ranking

if TYPE_CHECKING:
    from zjh.equity.weights import Weights

Hands: TypeAlias = str | Hand | Mapping[Any, float] | Iterable[Any]


class Range(Mapping[Hand, float]):
    """A range is the hands that a player may hold, each with a weight.

    Write `Range("99x+, AKx:0.5")`, `Range({hand: weight})`, `Range([hands])` or `Range.top(0.2)`.

    Which hands a term such as `99x+` names depends on the ranking. With no `ranking` of its own, a
    range follows that of the call that it is given to, and read as a mapping it follows `classic`.
    """

    def __init__(self, hands: Hands, ranking: Ranking | str | None = None) -> None:
        self._terms: list[Term] = _terms_of(hands)
        self._text = hands if isinstance(hands, str) else None
        self._ranking = None if ranking is None else lookup_for(ranking).ranking
        self._by_ranking: dict[Ranking, Weights] = {}
        self._own = self._resolve(self._ranking or Ranking(jokers=_jokers_named(self._terms)))

    @classmethod
    def top(cls, share: float, ranking: Ranking | str | None = None) -> Range:
        """Return the range of the strongest hands that make up this share of all hands.

        The share is above 0 and at most 1. Hands that tie with the weakest are included.
        """
        return cls(f"top {top_share(share).share * 100:.15g}%", ranking)

    def __getitem__(self, hand: Any) -> float:
        from zjh.equity.weights import index_of

        own_ranking = next(iter(self._by_ranking))  # the first that was resolved
        try:
            weight = float(self._own.given[index_of(Hand(hand, jokers=own_ranking.jokers > 0))])
        except (CardError, TypeError):
            weight = 0
        if not weight:
            raise KeyError(hand)
        return weight

    def __iter__(self) -> Iterator[Hand]:
        from zjh.equity.weights import hands_by_index

        return (Hand(ids, jokers=True) for ids in hands_by_index()[self._own.given > 0].tolist())

    def __len__(self) -> int:
        return int((self._own.given > 0).sum())

    def __repr__(self) -> str:
        if self._text is None or self._ranking is not None:
            return f"<Range of {len(self):,} hands>"
        return f"Range({self._text!r})"

    def _resolve(self, ranking: Ranking) -> Weights:
        from zjh.equity.weights import resolve

        if ranking not in self._by_ranking:
            terms = self._terms if self._ranking in (None, ranking) else self.items()
            weights = resolve(terms, ranking)
            if not weights.total:
                raise ZjhError("the range is empty: no hand has a weight above 0")
            self._by_ranking[ranking] = weights
        return self._by_ranking[ranking]


def weights_under(hands: Hands, ranking: Ranking) -> Weights:
    """The weights of a Range, or of anything that makes one."""
    if not isinstance(hands, Range):
        hands = _range_of_text(hands, ranking) if isinstance(hands, str) else Range(hands, ranking)
    return hands._resolve(ranking)


_range_of_text = lru_cache(maxsize=32)(Range)


def _terms_of(hands: Hands) -> list[Term]:
    if isinstance(hands, str):
        return read_terms(hands)
    if isinstance(hands, Hand):
        return [(hands, 1.0)]
    if isinstance(hands, Range):
        return hands._terms if hands._ranking is None else list(hands.items())
    if hasattr(hands, "items") and not hasattr(type(hands), "columns"):  # a pandas Series too
        return [(_selector_of(key), _weight_of(key, weight)) for key, weight in hands.items()]
    refuse_columns("the hands of a range", hands)
    if isinstance(hands, bytes) or not isinstance(hands, Iterable):
        raise TypeError(f"a range is text, a mapping or a list of hands, not {quote(hands)}")
    return [(_selector_of(hand), 1.0) for hand in hands]


def _selector_of(key: Any) -> Selector:
    return read_selector(key) if isinstance(key, str) else read_one_hand(key)


def _weight_of(key: object, weight: object) -> float:
    if type(weight) is float and 0 <= weight <= 1:  # spares a large mapping the making of names
        return weight
    return checked_weight(f"the weight of {quote(key)}", weight)


def _jokers_named(terms: list[Term]) -> int:
    ends = (end for term, _ in terms for end in (term.ends if isinstance(term, Span) else [term]))
    highest = max((end.cards[0] for end in ends if isinstance(end, Hand)), default=0)
    return max(0, highest - Ranking().deck[-1])
