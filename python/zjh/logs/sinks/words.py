"""The names and words of the results, which are the same in every format."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from zjh_fast.category import Category
from zjh_fast.hand import format_card
from zjh_fast.language import Language

RESULT_COLUMNS = ("deal", "seat", "hand", "category", "strength", "result")


class Words(NamedTuple):
    cards: tuple[str, ...]  # by id
    categories: tuple[str, ...]
    results: tuple[str, ...]  # a win, a tie and a loss


def words_in(lang: str) -> Words:
    say = Language(lang)
    return Words(
        tuple(format_card(card, say.card_style, jokers=True) for card in range(54)),
        tuple(kind.chinese if say.is_chinese else kind.name.lower() for kind in Category),
        (say("win"), say("tie"), say("lose")),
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
