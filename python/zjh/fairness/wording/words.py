"""Names and numbers as a report's sentences, tables and chart all write them."""

from __future__ import annotations

import re
from collections.abc import Iterable
from decimal import ROUND_UP, Context
from typing import TYPE_CHECKING

from zjh.escaping import printable
from zjh.fairness.results import Group, Rate, Test
from zjh.fairness.wording.phrases import PHRASES
from zjh_fast.category import Category
from zjh_fast.language import Language, phrase

if TYPE_CHECKING:
    from zjh.fairness.report import Report

_SMALLEST_P_SHOWN = 1e-15
_LONGEST_NAME = 40
_SEAT_AND_COLUMN = re.compile(r"(\d+) \((.*)\)")


class Words(Language):
    """A report's language, with the names of what it counts."""

    def __init__(self, report: Report) -> None:
        super().__init__(report.lang)
        self._group_column = report.group_column or ""

    def listed(self, items: Iterable[str]) -> str:
        """Chinese has a comma of its own for lists."""
        return self(phrase("{earlier}, {later}"), earlier="", later="").join(items)

    def count(self, count: int, noun: str) -> str:
        return self(PHRASES[noun], f"{count:,}") + ("" if count == 1 or self.is_chinese else "s")

    def option(self, name: str) -> str:
        """A report is forwarded and stored, so it names an option for both kinds of user."""
        return self(phrase("--{} (in Python, {}=)"), name.replace("_", "-"), name)

    def who(self, of: Group | Rate) -> str:
        if of.scope == "seat" and (seat := _SEAT_AND_COLUMN.fullmatch(of.name)):
            return self(phrase("Seat {} “{}”"), seat[1], shortened(seat[2]))
        if of.scope == "group" and "," not in self._group_column:
            return self(PHRASES["who group"], shortened(f"{self._group_column} = {of.name}"))
        return self(PHRASES[f"who {of.scope}"], shortened(of.name))

    def named_category(self, name: str) -> str:
        return self.category(Category[name.upper()])

    def subject(self, test: Test) -> str:
        """What a test of frequencies counted."""
        if test.check == "category":
            return self.named_category(test.subject)
        return self(PHRASES[test.check], test.subject)

    def event(self, check: str, rate: Rate) -> str:
        """What a rate counted."""
        if check == "meetings":
            strong = self(phrase("a {} or better"), self.named_category(rate.subject))
            return self(phrase("{} meets another"), strong)
        if check == "peeking":
            return self(phrase("{} while ahead"), self(PHRASES[rate.subject]))
        return self(PHRASES[check])


def format_p(p: float) -> str:
    """Rounded up, so that a p just over the threshold never looks as if it met it."""
    if p < _SMALLEST_P_SHOWN:
        return f"<{_SMALLEST_P_SHOWN:g}"
    return f"{float(Context(prec=2, rounding=ROUND_UP).create_decimal(repr(p))):g}"


def percent(share: float) -> str:
    if 0 < share < 0.01:
        return f"{float(f'{100 * share:.2g}'):g}%"
    return f"{100 * share:,.1f}".removesuffix(".0") + "%"


def fair_count(expected: float) -> str:
    decimals = 0 if expected >= 100 else 1 if expected >= 1 else 3
    return f"{expected:,.{decimals}f}"


def shortened(name: str, longest: int = _LONGEST_NAME) -> str:
    shown = printable(name)
    return shown if len(shown) <= longest else f"{shown[: longest - 5]}…{shown[-4:]}"
