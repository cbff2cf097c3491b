"""The arguments of `odds`, from a server's card numbers to hands and card ids."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from zjh.equity.question import located
from zjh.equity.ranges import Range
from zjh_fast.codec import Codec, codec_for
from zjh_fast.hand import Hand
from zjh_fast.ranking import Ranking

_NO_NUMBERS = (str, Hand, Range, type(None))


def decoded(
    codec: Codec | str, ranking: Ranking, hand: Any, dead: Any, known: Any, against: Any
) -> tuple[Any, Any, Any, Any]:
    """Return the last four arguments. What is no list of cards is left for `pose` to refuse."""
    numbers, jokers = codec_for(codec), ranking.jokers > 0

    def one_hand(cards: Any) -> Any:
        return cards if isinstance(cards, _NO_NUMBERS) else numbers._hand(cards, jokers)

    def one_range(hands: Any) -> Any:
        if _is_list(hands):
            return list(map(one_hand, hands))
        if hasattr(hands, "items") and not isinstance(hands, Range) and not _is_frame(hands):
            return {one_hand(cards): weight for cards, weight in hands.items()}
        return hands

    with located("dead"):
        dead = dead if isinstance(dead, str) else numbers._cards(dead, jokers)
    return (
        one_hand(hand),
        dead,
        _each("known", known, one_hand),
        _each("against", against, one_range),
    )


def _each(name: str, items: Any, convert: Callable[[Any], Any]) -> Any:
    def converted() -> Iterator[Any]:  # lazily, since `pose` stops at as many as a deck can deal
        for position, item in enumerate(items):
            with located(f"{name}[{position}]"):
                item = convert(item)
            yield item

    is_series = getattr(items, "ndim", None) == 1
    return converted() if _is_list(items) or is_series else items


def _is_list(value: object) -> bool:
    if isinstance(value, (*_NO_NUMBERS, bytes)) or not isinstance(value, Iterable):
        return False
    return not hasattr(value, "items") and not _is_frame(value)


def _is_frame(value: object) -> bool:
    return hasattr(type(value), "columns")
