"""Looks texts up in the one catalogue of translations, `chinese.py`."""

from __future__ import annotations

from zjh_fast.category import Category
from zjh_fast.errors import ZjhError, quote


class Language:
    """Call it with an English text and the values of its placeholders.

    Name the instance `say`: the test of the catalogue finds the texts by that name.
    """

    def __init__(self, lang: str) -> None:
        if lang not in ("en", "zh"):
            raise ZjhError(f"lang must be 'en' or 'zh', not {quote(lang)}")
        self.is_chinese = lang == "zh"
        self.lang, self.card_style = lang, "chinese" if self.is_chinese else "ascii"
        self._texts: dict[str, str] = {}
        if self.is_chinese:
            from zjh_fast.chinese import TEXTS

            self._texts = TEXTS

    def __call__(self, text: str, /, *values: object, **named: object) -> str:
        text = self._texts.get(text, text)
        return text.format(*values, **named) if values or named else text

    def category(self, category: Category) -> str:
        return category.chinese if self.is_chinese else category.english


def phrase(text: str) -> str:
    """Mark a text that is kept in a table and said later, so that the test finds it too."""
    return text
