"""The words and numbers with which logs say who won."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache

from zjh.fairness.names import column_called, stems
from zjh.logs.layout.labels import fold
from zjh_fast.text.nulls import is_null


class Flag(IntEnum):
    BLANK = 0
    WON = 1
    LOST = 2
    FOLDED = 3
    UNKNOWN = 4


_DRAW = re.compile(
    r"(?:a )?(?:tied?|drawn?|split|chop(?:ped)?|shared?|push|even|both)"
    r"(?:[ _-]?(?:the )?(?:pot|game))?"
    r"|打?平(?:局|手|分(?:底池|奖池|獎池)?)?|打?和(?:局|牌)?|分池"
)
_YES, _NO = "1 true t yes y 是 √ ✓", "0 -1 -1.0 false f no n 否 ×"
_WORDS = {
    Flag.WON: f"{_YES} w win wins won winner 赢 贏 赢家 贏家 胜 勝 胜利 勝利",
    Flag.LOST: f"{_NO} l lose loses lost loss loser 输 輸 输家 輸家 负 負 败 敗 失败 失敗",
    Flag.FOLDED: "fold folds folded pack packed forfeit left timeout "
    "弃 弃牌 棄 棄牌 离开 離開 超时 超時",
}
_FLAGS = {word: flag for flag, words in _WORDS.items() for word in words.split()}
_STAYED = re.compile(
    r"(?:stay|call|compare?|show|play)(?:e?d|down|n|ing)?|active|in|all[ _-]?in"
    r"|比牌|跟注|开牌|開牌|全押|未[弃棄]牌?"
)
_SEAT_NUMBER = re.compile(r"(?:seat|座位)?[ _#]?0*([0-9]+)(?:[号號]位?)?")
_AMOUNT = re.compile(r"([-+−(]?) ?[$¥€£₹]?([-+]?)([0-9]+(?:[.,][0-9]+)?(?:e[-+]?[0-9]+)?)\)?")
_THOUSANDS = re.compile(r",(?=[0-9]{3}\b)")


def is_draw(text: str) -> bool:
    return _DRAW.fullmatch(fold(text)) is not None


def flag_of(text: str) -> Flag:
    if is_null(text):
        return Flag.BLANK
    return Flag.WON if is_draw(text) else _FLAGS.get(fold(name_key(text)), Flag.UNKNOWN)


def fold_of(text: str) -> Flag:
    """What a column of folds says of one hand. There, a plain "yes" means that it folded."""
    if fold(name_key(text)) in _YES.split():
        return Flag.FOLDED
    return Flag.BLANK if _STAYED.fullmatch(fold(text)) else flag_of(text)


def is_outcome_word(text: str) -> bool:
    """Whether the text says how a hand ended, as "won" does and "true" does not."""
    is_flag = flag_of(text) in (Flag.WON, Flag.LOST, Flag.FOLDED)
    return is_flag and len(text.encode()) > 1 and fold(text) not in f"{_YES} {_NO}".split()


@lru_cache(maxsize=1 << 16)
def amount_of(text: str) -> float:
    """A gain or loss such as +20, -¥1,200.50 or (20): 0 for a blank, and NaN for anything else."""
    if (found := _AMOUNT.fullmatch(_THOUSANDS.sub("", fold(text)))) is None:
        return 0 if is_null(text) else math.nan
    if math.isinf(size := float(found[3].replace(",", "."))):
        return math.nan
    return size if found[1] + found[2] in ("", "+") else -size


def name_key(text: str) -> str:
    """A column of whole numbers with an empty cell comes out of pandas as 1.0, 2.0."""
    return text.removesuffix(".0") if text[-2:] == ".0" and text[:-2].isdigit() else text


def seat_key(text: str) -> str:
    name = fold(name_key(text))
    number = _SEAT_NUMBER.fullmatch(name)
    return number[1] if number else name


def column_key(columns: Sequence[str], text: str) -> str:
    """A hand column's own key, if the text names it in full or by its stem."""
    key = seat_key(text)
    if key in map(seat_key, columns) or is_draw(text) or is_null(text):
        return key
    if key.isdigit() and _numbered_in_order(columns):
        return key  # a seat, which the readings of seats count from 0 or from 1
    return seat_key(column_called(name_key(text), columns) or text)


def _numbered_in_order(columns: Sequence[str]) -> bool:
    found = stems(columns)
    return any(found == [{str(first + at)} for at in range(len(columns))] for first in (0, 1))
