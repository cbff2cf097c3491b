"""The names and words of the results, which are the same in every format."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from zjh.errors import ZjhError, quote
from zjh_fast.category import Category
from zjh_fast.hand import format_card

RESULT_COLUMNS = ("deal", "seat", "hand", "category", "strength", "result")


class Words(NamedTuple):
    cards: tuple[str, ...]  # by id
    categories: tuple[str, ...]
    results: tuple[str, ...]  # a win, a tie and a loss


def words_in(lang: str) -> Words:
    if lang not in ("en", "zh"):
        raise ZjhError(f"lang must be 'en' or 'zh', not {quote(lang)}")
    chinese = lang == "zh"
    return Words(
        tuple(format_card(c, "chinese" if chinese else "ascii", jokers=True) for c in range(54)),
        tuple(kind.chinese if chinese else kind.name.lower() for kind in Category),
        ("胜", "平", "负") if chinese else ("win", "tie", "lose"),
    )


def output_names(carried: Sequence[str], ours: Sequence[str] = RESULT_COLUMNS) -> list[str]:
    """What carried columns are called in the output. Spreadsheets and SQL ignore case."""
    taken = {*ours, *(name.lower() for name in carried)}
    names = []
    for name in carried:
        if name.lower() in ours:
            while name.lower() in taken:
                name = f"input_{name}"
            taken.add(name.lower())
        names.append(name)
    return names
