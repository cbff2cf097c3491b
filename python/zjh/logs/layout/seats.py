"""Finds the columns of each seat, where the user has named none."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby, pairwise

from zjh.errors import FileFormatError
from zjh.logs.layout.cells import HAND_KINDS, Kind
from zjh.logs.layout.labels import fold, listed
from zjh_fast.options import option

Seat = tuple[int, ...]  # a column for the hand, for each card, or for each rank and each suit

_HAND_WORD = re.compile(r"hand|card|seat|player|牌|座|玩家")
PLAYERS_NAME = re.compile(r"player|seat|user|玩家|座")
_CARD_WORD = re.compile(r"card|hand|牌|张|張|(?<![a-z])c_?\d")
_ABOUT_CARDS = re.compile(r"type|rank|value|score|point|count|order|(?<![a-z])ids?\b|型|数")
_HAND_NAME = re.compile(r"(?<![a-z])(hand|cards)[\W\d_]*$|[手底的家]牌\d*$")
CARD_NUMBER = re.compile(r"(?:card|(?<![a-z])c|牌|第)[ _]?[0-3一二三]|first|second|third")
_ONE_CARD = re.compile(
    r"(card|c|牌)[ _]?[0-3一二三]|第[1-3一二三][张張]牌?|(first|second|third)([ _]?card)?"
)
_LAST_NUMBER = re.compile(r"\d+(?=\D*$)")
_NAME_WORD = re.compile(r"[a-z]+\d*|\d+[a-z]*|[^\W_]")
_CARD_PLACE = re.compile(
    r"(?!(p|seat|player)\d)[a-z]*\d+[a-z]*|[a-cx-z一二三左中右]|first|second|third|left|mid\w*|right"
)
_COMPASS = re.compile(r"north|east|south|west|[nesw]|[东東南西北][家位]?")
_SEAT_NAME = re.compile(
    rf"{_COMPASS.pattern}|banker|dealer|player|[庄莊闲閒]家?"
    r"|(seat|player|p|玩家|座位?|[闲閒]家?)?[ _]?1?\d(号位?)?"
)
_AMOUNT_NAME = re.compile(
    r"(?<![a-z])((bet|chip|stake|stack|score|coin|amount|payoff|balance|[up]id|(user|player)_?id)s?"
    r"|pot|gold|date|time)$|^seat$|下注|押注|筹码|金币|积分|得分|分数|输赢|金额|日期|时间"
)
_RANK_WORD = re.compile(r"rank|value|点数|點數")
_SUIT_WORD = re.compile(r"suit|花色")
_SUITS_ALONE = re.compile(r"((?<![a-z])(card)?(suit|colou?r)s?|花色)[\W\d_]*$")


def names_a_seat(key: str) -> bool:
    """Say whether a key names a place at the table or a hand, rather than a player."""
    key = fold(key)
    return bool(_SEAT_NAME.fullmatch(key) or _CARD_WORD.search(key) or _ONE_CARD.fullmatch(key))


def names_an_amount(label: str) -> bool:
    """Say whether a column's name shows that its numbers are chips, ids or times, and no cards."""
    key = fold(label).rpartition(".")[2]
    return bool(_AMOUNT_NAME.search(key)) and not _CARD_WORD.search(fold(label))


def found_seats(labels: list[str], kinds: list[Kind], numbered: bool) -> list[Seat]:
    if numbered:
        kinds = _without_other_numbers(labels, kinds)
    kinds = _with_unfilled_seats(labels, kinds)
    hands: list[Seat] = [(column,) for column, kind in enumerate(kinds) if kind is Kind.HAND]
    _check_not_by_card(labels, [column for (column,) in hands])
    cards = [column for column, kind in enumerate(kinds) if kind is Kind.CARD]
    by_card = _seats_by_owner(labels, cards) or _seats_by_place(labels, kinds)
    if len(by_card) > 1 and by_card == in_threes(cards) and _may_go_round(labels, cards):
        raise _doubt(labels, cards, "may be in the order of dealing, a card to each seat in turn")
    return sorted(hands + by_card + (seats_by_rank_and_suit(labels) if not by_card else []))


def is_named_like(label: str, seated: Sequence[str]) -> bool:
    """Say whether a column is named as one of these hands is, as `bo_hand` is like `ann_hand`."""
    found = _HAND_NAME.search(fold(label))
    others = [_HAND_NAME.search(fold(name)) for name in seated]
    return bool(found and found.start()) and any(
        other and found and other.start() and other[0] == found[0] for other in others
    )


def is_named_as_a_hand(label: str) -> bool:
    return bool(_HAND_NAME.search(fold(label)))


def _check_not_by_card(labels: list[str], hands: list[int]) -> None:
    """With three players, everyone's first card passes for a hand, and so do the other two."""
    if len(hands) == 3 and all(
        _ONE_CARD.fullmatch(fold(labels[column]).rpartition(".")[2]) for column in hands
    ):
        raise FileFormatError(
            f"columns {listed(labels, hands)} may each hold a hand, or one card of each of three "
            f"players; if they are hands, name them with {option('hands')}, and if not, write each "
            "player's cards together"
        )


def _seats_by_owner(labels: list[str], cards: list[int]) -> list[Seat]:
    """Group columns such as p1_card1 or 庄1 by their names without the card's number."""
    names = [fold(labels[column]) for column in cards]
    number = CARD_NUMBER if all(map(CARD_NUMBER.search, names)) else _LAST_NUMBER
    owners = defaultdict(list)
    for column, name in zip(cards, names, strict=True):
        owners[number.sub("#", name)].append(column)
    seats = list(map(tuple, owners.values()))
    if {len(seat) for seat in seats} != {3} or not all(map(number.search, names)):
        return []
    if number is _LAST_NUMBER and len(seats) == 3 and seats != in_threes(cards):
        raise _doubt(labels, cards, "don't show which cards make a hand")  # a1, b1, c1, a2, ...
    return seats


def _may_go_round(labels: list[str], cards: list[int]) -> bool:
    """Say whether the headings repeat seat by seat, as in north_a, south_a, north_b, south_b."""
    words = [set(_NAME_WORD.findall(fold(labels[column]))) for column in cards]
    everywhere, seats = set.intersection(*words), len(cards) // 3
    in_turn = [set.intersection(*words[seat::seats]) - everywhere for seat in range(seats)]
    # With three or six seats, the headings of the hands' first cards are as far apart.
    are_places = all(any(map(_CARD_PLACE.fullmatch, shared)) for shared in in_turn)
    return all(in_turn) and not (seats % 3 == 0 and are_places)


def _seats_by_place(labels: list[str], kinds: list[Kind]) -> list[Seat]:
    """Take adjacent columns of single cards in threes, unless their names are out of order."""
    seats: list[Seat] = []
    loose: list[int] = []
    for kind, group in groupby(range(len(kinds)), kinds.__getitem__):
        run = list(group)
        if kind is not Kind.CARD:
            continue
        if len(run) == 1 and _family(labels[run[0]]) not in _families(labels, kinds, but=run[0]):
            loose += run
        elif len(run) % 3:
            raise _doubt(labels, run, "hold single cards that don't come in threes")
        elif Kind.HAND in kinds and not _CARD_WORD.search(fold(labels[run[0]])):
            raise _doubt(labels, run, "may or may not be a hand's cards")
        else:
            seats += in_threes(run)
    if len(loose) >= 3:
        raise _doubt(labels, loose, "may or may not be a hand's cards")
    columns = [column for seat in seats for column in seat]
    order = [[int(n) for n in re.findall(r"\d{1,9}", labels[column])] for column in columns]
    if (
        len(seats) > 1
        and len({_family(labels[c]) for c in columns}) == 1
        and order != sorted(order)
    ):
        raise _doubt(labels, columns, "don't seem to keep each hand's cards together")
    return seats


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
        if len({_LAST_NUMBER.sub("", name) for name in cards[first : first + 3]}) > 1:
            example = option("hands", "r1+s1+r2+s2+r3+s3")
            raise FileFormatError(
                f"columns {listed(labels, list(ranks.values()))} may not keep each hand's cards "
                f"together; name their ranks and suits, as in {example}"
            )
    columns = [column for name in cards for column in (ranks[name], suits[name])]
    return [tuple(columns[start : start + 6]) for start in range(0, len(columns), 6)]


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
    keys = {column: fold(labels[column]).rpartition(".")[2] for column in lists}
    unsure = [c for c in lists if not names_a_seat(keys[c]) or _ABOUT_CARDS.search(keys[c])]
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
