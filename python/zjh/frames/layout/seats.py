"""Finds the columns of each seat, where the user has named none."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import groupby, pairwise

from zjh.errors import FileFormatError
from zjh.frames.layout.cells import HAND_KINDS, Kind, fold, listed
from zjh_fast.options import option

Seat = tuple[int, ...]  # a column for the hand, for each card, or for each rank and each suit

_HAND_WORD = re.compile(r"hand|card|seat|player|牌|座|玩家")
_CARD_WORD = re.compile(r"card|hand|牌|张|張|(?<![a-z])c_?\d")
_CARD_NUMBER = re.compile(r"(?:card|(?<![a-z])c|牌|第)[ _]?([0-3一二三])")
_COMPASS = re.compile(r"north|east|south|west|[nesw]|[东東南西北][家位]?")
_RANK_WORD = re.compile(r"rank|value|点数|點數")
_SUIT_WORD = re.compile(r"suit|花色")
_SUITS_ALONE = re.compile(r"((?<![a-z])(card)?(suit|colou?r)s?|花色)[\W\d_]*$")
_CARD_COUNT = re.compile(r"\d+(?=\D*$)")


def found_seats(
    labels: list[str], kinds: list[Kind], numbered: bool, notify: Callable[[str], None]
) -> list[Seat]:
    if numbered:
        kinds = _without_other_numbers(labels, kinds)
    kinds = _with_unfilled_seats(labels, kinds)
    seats: list[Seat] = []
    for kind, group in groupby(range(len(kinds)), kinds.__getitem__):
        run = list(group)
        if kind is Kind.HAND:
            seats += [(column,) for column in run]
        elif kind is Kind.CARD and len(run) % 3 == 0:
            if Kind.HAND in kinds and not _CARD_WORD.search(fold(labels[run[0]])):
                raise _doubt(labels, run, "may or may not be a hand's cards")
            _check_not_interleaved(labels, run)
            seats += in_threes(run)
        elif (
            kind is Kind.CARD
            and len(run) == 1
            and _family(labels[run[0]]) not in _families(labels, kinds, but=run[0])
        ):
            notify(f"column {listed(labels, run)} has single cards: carried, not a hand")
        elif kind is Kind.CARD:
            raise _doubt(labels, run, "hold single cards that don't come in threes")
    return seats or seats_by_rank_and_suit(labels)


def seats_by_rank_and_suit(labels: Sequence[str]) -> list[Seat]:
    """The seats under a header such as rank1, suit1, rank2, suit2, rank3, suit3."""
    names = [fold(label) for label in labels]
    suits = {_SUIT_WORD.sub("#", n): c for c, n in enumerate(names) if _SUIT_WORD.search(n)}
    ranks = {_RANK_WORD.sub("#", n): c for c, n in enumerate(names) if _RANK_WORD.search(n)}
    cards = [name for name in ranks if name in suits]
    if len(cards) % 3 or len(cards) < sum(bool(_SUIT_WORD.search(name)) for name in names):
        return []
    # Each hand's three names differ only in their last number.
    for first in range(0, len(cards), 3) if len(cards) > 3 else ():
        if len({_CARD_COUNT.sub("", name) for name in cards[first : first + 3]}) > 1:
            example = option("hands", "r1+s1+r2+s2+r3+s3")
            raise FileFormatError(
                f"columns {listed(labels, list(ranks.values()))} may not keep each hand's cards "
                f"together; name their ranks and suits, as in {example}"
            )
    columns = [column for name in cards for column in (ranks[name], suits[name])]
    return [tuple(columns[start : start + 6]) for start in range(0, len(columns), 6)]


def _check_not_interleaved(labels: list[str], run: list[int]) -> None:
    """Columns in dealing order, everyone's first card and then their second, are not hands."""
    owners = [_CARD_NUMBER.sub("#", fold(labels[column])) for column in run]
    three_each = set(Counter(owners).values()) == {3}
    if three_each and any(len(set(owners[at : at + 3])) > 1 for at in range(0, len(run), 3)):
        raise _doubt(labels, run, "don't seem to keep each hand's cards together")


def _without_other_numbers(labels: list[str], kinds: list[Kind]) -> list[Kind]:
    """An id or a bet can pass for a card's number, so a lone number needs a card's heading."""
    headed = [bool(_CARD_WORD.search(fold(label))) for label in labels]
    unsure = [c for c, kind in enumerate(kinds) if kind is Kind.CARD and not headed[c]]
    if unsure and Kind.HAND not in kinds and not any(headed):
        raise _doubt(labels, unsure, "hold numbers that may or may not be cards")
    kinds = [Kind.TEXT if column in unsure else kind for column, kind in enumerate(kinds)]
    _check_whole_cards(labels, kinds)
    _check_lists_of_numbers(labels, kinds)
    return kinds


def _check_whole_cards(labels: list[str], kinds: list[Kind]) -> None:
    """Three suits as numbers pass for a hand, and so do the three ranks beside them."""
    found = [column for column, kind in enumerate(kinds) if kind in HAND_KINDS]
    if suits := [column for column in found if _SUITS_ALONE.search(fold(labels[column]))]:
        raise FileFormatError(
            f"columns {listed(labels, suits)} seem to number suits, and a codec numbers whole "
            f"cards; write each suit as a letter or a word, or name the columns of whole cards "
            f"with {option('hands')}"
        )


def _check_lists_of_numbers(labels: list[str], kinds: list[Kind]) -> None:
    """Three bets or a date can pass for a hand, and are suspect beside columns named as hands."""
    lists = [column for column, kind in enumerate(kinds) if kind is Kind.HAND]
    names = {column: fold(labels[column]) for column in lists}
    unsure = [c for c in lists if not (_HAND_WORD.search(names[c]) or _COMPASS.fullmatch(names[c]))]
    headed = any(_CARD_WORD.search(fold(label)) for label in labels)
    if unsure and (headed or len(unsure) < len(lists)):
        raise FileFormatError(
            f"columns {listed(labels, unsure)} hold numbers that may or may not be hands; "
            f"name the hand columns with {option('hands')}"
        )


def _with_unfilled_seats(labels: list[str], kinds: list[Kind]) -> list[Kind]:
    """Count as seats the columns that show no hand in the sample but stand where one should."""
    found = [column for column, kind in enumerate(kinds) if kind in HAND_KINDS]
    families = {_family(labels[c]): kinds[c] for c in found if _family(labels[c])}
    result = list(kinds)
    for column, kind in enumerate(kinds):
        family = _family(labels[column])
        if kind in HAND_KINDS:
            continue
        if family in families and (kind is Kind.BLANK or _HAND_WORD.search(family)):
            result[column] = families[family]
    for left, right in pairwise(found):
        gap = range(left + 1, right)
        whole_seats = kinds[left] is kinds[right] and (
            kinds[left] is Kind.HAND or len(gap) % 3 == 0
        )
        # Under a header, an unnamed column is a spacer; without one it is an empty seat.
        unexplained = not families and all(bool(labels[c]) == any(labels) for c in gap)
        if whole_seats and unexplained and all(kinds[c] is Kind.BLANK for c in gap):
            result[left:right] = [kinds[left]] * (right - left)
    return result


def _family(label: str) -> str:
    """What the names of a series share: "hand#" for hand1 and hand2. Empty if none."""
    name = fold(label)
    if _COMPASS.fullmatch(name):
        return "seat by compass"
    family = re.sub(r"\d+|[一二三四五六七八九十甲乙丙丁]|(?<![a-z])[a-q]$", "#", name)
    return family if family != name else ""


def _families(labels: list[str], kinds: list[Kind], *, but: int) -> set[str]:
    others = (c for c, kind in enumerate(kinds) if kind in HAND_KINDS and c != but)
    return {_family(labels[column]) for column in others} - {""}


def in_threes(columns: list[int]) -> list[Seat]:
    return [tuple(columns[start : start + 3]) for start in range(0, len(columns), 3)]


def _doubt(labels: Sequence[str], columns: list[int], why: str) -> FileFormatError:
    return FileFormatError(
        f"columns {listed(labels, columns)} {why}; name the columns of each hand with "
        f"{option('hands')}, as in {option('hands', 'a+b+c,d+e+f')}"
    )
