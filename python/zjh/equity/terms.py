"""Reads the text of a range. A term names hands in a way that any ranking can then resolve."""

from __future__ import annotations

import math
import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from numbers import Real
from typing import Any, TypeAlias

from zjh.errors import CardError, DuplicateCardError, ZjhError, quote
from zjh_fast.category import Category
from zjh_fast.hand import Hand
from zjh_fast.ranking import RANKS


@dataclass(frozen=True, slots=True)
class Pattern:
    """The hands that play as these ranks, highest first, and any cards that an `x` allows."""

    text: str
    ranks: tuple[int, ...] = ()
    categories: tuple[Category, ...] = tuple(Category)


@dataclass(frozen=True, slots=True)
class HandWithoutJokers:
    """A hand such as `SJ 9h 9d`, which has one reading only where the deck has no jokers."""

    hand: Hand
    refusal: str  # the message for a deck that has them


@dataclass(frozen=True, slots=True)
class Span:
    """The hands from the weakest that its ends name to the strongest. One end leaves it open."""

    ends: tuple[Hand | HandWithoutJokers | Pattern, ...]


@dataclass(frozen=True, slots=True)
class Top:
    share: float


Selector: TypeAlias = Hand | HandWithoutJokers | Pattern | Span | Top
Term: TypeAlias = tuple[Selector, float]

_SUITED = (Category.FLUSH, Category.STRAIGHT_FLUSH)
_BY_SUFFIX = {
    "": tuple(Category),
    "S": _SUITED,
    "O": tuple(category for category in Category if category not in _SUITED),
}
_NAMES: dict[str, tuple[Category, ...]] = {
    **{name: (c,) for c in Category for name in (c.name.replace("_", ""), c.chinese)},
    "散牌": (Category.HIGH_CARD,),
    "同花": (Category.FLUSH,),
    "同花顺": (Category.STRAIGHT_FLUSH,),
    "拖拉机": (Category.STRAIGHT,),
    "炸弹": (Category.LEOPARD,),
    **dict.fromkeys(("ANY", "任意"), tuple(Category)),
}
_SEPARATORS = re.compile("[,;、\n]")
_RANKS = re.compile(f"([{RANKS}X]{{2,3}})([SO]?)")
_CHINESE_RANKS = re.compile(f"(一?对子?|豹子)([{RANKS}])")
_TOP = re.compile(r"(?:top|前)?\s*([\d.]+(?:e-\d+)?%)", re.IGNORECASE)
_EXAMPLES = "such as 99x+, AKx, pair+, 对9, top 20% or As Kh Qd"


def read_terms(text: str) -> list[Term]:
    terms = []
    for part in _SEPARATORS.split(unicodedata.normalize("NFKC", text)):
        if part.strip():
            hands, colon, weight = part.partition(":")
            name = f"the weight of {quote(hands.strip())}"
            number = checked_weight(name, _read_number(name, weight)) if colon else 1.0
            terms.append((read_selector(hands), number))
    return terms


def read_selector(text: str) -> Selector:
    text = unicodedata.normalize("NFKC", text).strip()
    if top := _TOP.fullmatch(text):
        return top_share(_read_number("a top share", top[1]), top[1])
    for suffix in ("+", "及以上", "或以上", "以上"):
        if text.endswith(suffix):
            return Span((_read_end(text.removesuffix(suffix)),))
    ends = re.split("[-~–到至]", text)
    if len(ends) == 2 and _squeezed(text) not in _NAMES:
        return Span(tuple(map(_read_end, ends)))
    return _read_end(text)


def read_one_hand(cards: Any) -> Hand | HandWithoutJokers:
    try:
        return Hand(cards, jokers=True)
    except CardError as error:
        with suppress(CardError):
            return HandWithoutJokers(Hand(cards), str(error))
        raise


def top_share(share: object, typed: str = "") -> Top:
    number = _real("a top share", share)
    if not 0 < number <= 1:
        raise ZjhError(
            f"a top share must be above 0 and at most 1 (100%), not {quote(typed or share)}"
        )
    return Top(number)


def checked_weight(name: str, weight: object) -> float:
    number = _real(name, weight)
    if not 0 <= number < math.inf:
        raise ZjhError(f"{name} must be finite and not negative, but is {quote(weight)}")
    return number


def _real(name: str, value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, Real):
        raise TypeError(f"{name} must be a number, not {quote(value)}")
    try:
        return float(value)
    except OverflowError:
        return math.inf


def _read_number(name: str, text: str) -> float:
    text = text.strip()
    try:
        return float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        raise ZjhError(f"{name} must be a number, not {quote(text)}") from None


def _squeezed(text: str) -> str:
    return re.sub(r"[\s_-]", "", text).upper().replace("10", "T")


def _read_end(text: str) -> Hand | HandWithoutJokers | Pattern:
    text = text.strip()
    word = _squeezed(text)
    if word in _NAMES:
        return Pattern(text, categories=_NAMES[word])
    if chinese := _CHINESE_RANKS.fullmatch(word):
        word = chinese[2] * (3 if chinese[1] == "豹子" else 2)
    if pattern := _RANKS.fullmatch(word):
        ranks = sorted((RANKS.index(rank) for rank in pattern[1].replace("X", "")), reverse=True)
        return Pattern(text, tuple(ranks), _BY_SUFFIX[pattern[2]])
    try:
        return read_one_hand(text)
    except DuplicateCardError:
        raise
    except CardError as error:
        if _TOP.fullmatch(text):
            raise CardError(
                f"{quote(text)} can't take a + or end a span; write a band as top 20%, top 10%:0"
            ) from None
        if len(words := text.split()) > 1 and all(map(_is_term, words)):
            raise CardError(f"{quote(text)} needs commas between its terms") from None
        raise CardError(
            f"{quote(text)} is no term of a range, {_EXAMPLES}; as a hand: {error}"
        ) from None


def _is_term(text: str) -> bool:
    try:
        read_selector(text)
    except ZjhError:
        return False
    return True
