"""argparse in the user's language. A command gives its help in English, to be looked up here."""

from __future__ import annotations

import argparse
import locale
import os
import re
import sys
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, NoReturn

from zjh.cli.terminal import can_show, shown_message
from zjh_fast.language import Language

# A word in Latin letters or one Chinese character, with the marks that may not be parted from it.
_UNBREAKABLE = r"\s*[（“]?(?:[!-~]+|\S)[，。；：、）”]*"


def locale_language() -> str:
    """Return "zh" if the locale is Chinese and the terminal can show it, and otherwise "en"."""
    variables = map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))
    name = next(filter(None, variables), None) or locale.setlocale(locale.LC_CTYPE)
    if name not in ("C", "POSIX"):
        name = os.environ.get("LANGUAGE") or name
    is_chinese = name.lower().startswith(("zh", "chinese"))  # the second is Windows's name
    return "zh" if is_chinese and can_show("请选择语言") else "en"


def language_of(arguments: Sequence[str]) -> str:
    """Return the language of help and errors, even if the arguments can't be parsed."""
    chosen = re.findall(r"\0--lang[=\0](en|zh)(?=\0)", "\0".join(["", *arguments, ""]))
    return chosen[-1] if chosen else locale_language()


class Parser(argparse.ArgumentParser):
    """`arguments` are those that it will parse. They are searched for `--lang`."""

    def __init__(
        self, prog: str, description: str = "", arguments: Sequence[str] = (), **more: Any
    ) -> None:
        super().__init__(
            prog,
            description=description,
            # A flag that could be abbreviated today might not be once another joins it.
            allow_abbrev=False,
            # Asking for the terminal's width imports shutil, which only help has the time for.
            formatter_class=partial(argparse.HelpFormatter, width=80),
            **more,
        )
        self._arguments = arguments

    def texts(self) -> Iterator[tuple[object, str]]:
        """Yield each text of the help, as the object that holds it and the attribute's name."""
        holders: list[object] = [self, *self._action_groups, *self._actions]
        for action in self._actions:
            holders += getattr(action, "_choices_actions", ())
        for holder in holders:
            for name in ("title", "description", "epilog", "help"):
                if getattr(holder, name, None) not in (None, argparse.SUPPRESS):
                    yield holder, name

    def print_help(self, file: Any = None) -> None:
        say = self._choose_language()
        for holder, name in self.texts():
            setattr(holder, name, say(getattr(holder, name)))
        print(self.format_help(), end="", file=file)

    def error(self, message: str) -> NoReturn:
        say = self._choose_language()
        self.print_usage(sys.stderr)
        self.exit(2, say("{}: error: {}", self.prog, shown_message(message, say.lang)) + "\n")

    def _choose_language(self) -> Language:
        say = Language(language_of(self._arguments))
        self.formatter_class = _ChineseFormatter if say.is_chinese else argparse.HelpFormatter
        return say


class _ChineseFormatter(argparse.HelpFormatter):
    def add_usage(self, usage: Any, actions: Any, groups: Any, prefix: str | None = None) -> None:
        say = Language("zh")
        super().add_usage(usage, actions, groups, say("usage: ") if prefix is None else prefix)

    def _split_lines(self, text: str, width: int) -> list[str]:
        """Chinese has no spaces to break at, and each character fills two columns."""
        from rich.cells import cell_len

        lines = [""]
        for piece in re.findall(_UNBREAKABLE, text):
            if lines[-1] and cell_len(lines[-1] + piece) > width:
                lines.append(piece.lstrip())
            else:
                lines[-1] += piece
        return lines
