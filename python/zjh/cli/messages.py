"""Puts a finished English message into Chinese, by finding its form in the catalogue.

The library raises its errors in English, whoever calls it, and so do argparse and the system. No
code that raises one has to know the user's language.
"""

import re
from functools import cache

from zjh.table.refusals import WORDS
from zjh_fast.chinese import FOREIGN_MESSAGES, MESSAGES, TEXTS

# These placeholders hold a message of their own. Any other holds a value, which is kept as it is.
_NESTED = ("cause", "more", "subject")
# A value that opens a message never reaches past a place such as "line 3: ", unless it is quoted.
_OPENING_VALUE = r"""['"].*?|(?:(?!: ).)+?"""
_QUOTED_VALUE = r"""'.*?'|".*?["]"""
_LONGEST = 2000  # A longer message holds a huge argument, and matching it could take long.


def in_chinese(message: str) -> str:
    """Return the translation. A message or a part of one that has none stays in English."""
    for form, chinese in _forms() if len(message) <= _LONGEST else ():
        if found := form.fullmatch(message):
            values = found.groupdict()
            nested = {name: in_chinese(values[name]) for name in _NESTED if name in values}
            return chinese.format_map(values | nested)
    return message


@cache
def _forms() -> list[tuple[re.Pattern[str], str]]:
    """The form with the most words of its own comes first, since it is the most particular."""
    refusals = {english: TEXTS[english] for _, english in WORDS.values()}  # of a save's steps
    forms = MESSAGES | FOREIGN_MESSAGES | refusals
    ordered = sorted(forms, key=lambda english: -len(re.sub(r"{\w+}", "", english)))
    return [(_pattern_of(english), forms[english]) for english in ordered]


def _pattern_of(english: str) -> re.Pattern[str]:
    def value(found: re.Match[str]) -> str:
        if found[0] in found.string[: found.start()]:
            return f"(?P={found[1]})"
        if found[1] == "quoted":
            return f"(?P<quoted>{_QUOTED_VALUE})"
        anything = "[^`]+" if found.string.startswith("`", found.end()) else ".+?"
        return f"(?P<{found[1]}>{anything if found.start() else _OPENING_VALUE})"

    return re.compile(re.sub(r"\\{(\w+)\\}", value, re.escape(english)), re.DOTALL)
