"""Options that several commands share."""

import argparse
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import fields
from typing import Any, TypeVar

from zjh.errors import FileFormatError, RulesError, ZjhError, whole_number
from zjh_fast.ranking import PRESETS, Ranking, preset_name

_Value = TypeVar("_Value")


class UsageError(Exception):
    """The command line itself is wrong: exit status 2."""


@contextmanager
def as_usage() -> Iterator[None]:
    """A bad value is a mistake in the command line, unless the fault is inside a file."""
    try:
        yield
    except FileFormatError:
        raise
    except ZjhError as error:
        raise UsageError(str(error)) from None


def require_stdin() -> None:
    if sys.stdin is None:
        raise UsageError("standard input is closed")


def add_ranking(parser: argparse._ActionsContainer) -> None:
    parser.add_argument(
        "--ranking",
        type=preset_or_file(parser, Ranking.preset, _ranking_from),
        default="classic",
        metavar="NAME|FILE",
        help=f"how hands are ordered: {', '.join(PRESETS)}, or a TOML or JSON file of a ranking "
        "or a room (default: classic)",
    )


def add_codec(parser: argparse._ActionsContainer) -> None:
    parser.add_argument(
        "--codec",
        metavar="NAME",
        help="cards are a server's numbers: id, wanghu, hex14, hundreds, phevaluator, or a "
        "JSON file that maps all 52",
    )


def add_hex(parser: argparse._ActionsContainer) -> None:
    parser.add_argument(
        "--hex", action="store_true", help="those numbers are hexadecimal, even without 0x"
    )


def add_lang(parser: argparse.ArgumentParser) -> None:
    """`main` then sets `args.lang` for the output and `args.notes_lang` for notes."""
    parser.add_argument(
        "--lang",
        choices=("en", "zh"),
        help="English or Chinese (default: the locale's on a terminal, and English in data)",
    )


def number(least: int, most: int | None = None) -> Callable[[str], int]:
    """Return the type of an option that takes a whole number in this range."""

    def integer(text: str) -> int:
        return whole_number("the number", int(text), least, most, argparse.ArgumentTypeError)

    return integer


def preset_or_file(
    parser: argparse._ActionsContainer,
    preset: Callable[[str], _Value],
    from_dict: Callable[[dict[str, Any]], _Value],
) -> Callable[[str], _Value]:
    """Return the type of such an option. It lists its file in `args.config_files`, as an input."""
    files = parser.get_default("config_files")
    if files is None:
        parser.set_defaults(config_files=(files := []))

    def read(text: str) -> _Value:
        is_file = os.path.exists(text) or text.endswith((".toml", ".json"))
        try:
            if preset_name(text) in PRESETS or not is_file:
                return preset(text)
            files.append(text)
            return _from_file(text, from_dict)
        except ZjhError as error:
            raise argparse.ArgumentTypeError(str(error)) from None
        except OSError as error:
            raise argparse.ArgumentTypeError(f"{text}: {error.strerror}") from None

    return read


def _from_file(path: str, from_dict: Callable[[dict[str, Any]], _Value]) -> _Value:
    from zjh.documents import read_settings

    settings = read_settings(path)
    try:
        return from_dict(settings)
    except (RulesError, TypeError) as error:
        raise RulesError(f"{path}: {error}") from None


def _ranking_from(settings: dict[str, Any]) -> Ranking:
    """The settings are a ranking's fields, or else a room's rules, which hold a ranking."""
    from zjh.table.rules import Rules

    is_room = any(field.name in settings for field in fields(Rules))
    return Rules.from_dict(settings).ranking if is_room else Ranking.from_dict(settings)
