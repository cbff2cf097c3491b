"""Options that several commands share."""

import argparse
import os
import sys
from collections import Counter
from collections.abc import Callable
from dataclasses import fields
from typing import Any

from zjh.errors import RulesError, quote
from zjh_fast.ranking import PRESETS, Ranking

_LARGEST_CONFIG = 1 << 16
_QUOTE_HINT = '; Chinese names need plain quotes, as in "豹子" = 10'


class UsageError(Exception):
    """The command line itself is wrong: exit status 2."""


def require_stdin() -> None:
    if sys.stdin is None:
        raise UsageError("standard input is closed")


def add_ranking(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--ranking",
        type=noting_files(parser, _ranking),
        default="classic",
        metavar="NAME|FILE",
        help=f"how hands are ordered: {', '.join(PRESETS)}, or a TOML or JSON file of a ranking "
        "or a room (default: classic)",
    )


def add_lang(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--lang", choices=("en", "zh"), default="en", help="English or Chinese (default: en)"
    )


def names_a_file(text: str) -> bool:
    """Whether an option that takes a preset or a file was given the file."""
    return text not in PRESETS and (os.path.exists(text) or text.endswith((".toml", ".json")))


def noting_files(
    parser: argparse.ArgumentParser, read: Callable[[str], object]
) -> Callable[[str], object]:
    """Return `read` as an option's type. It lists its file in `args.config_files`, as an input."""
    files = parser.get_default("config_files")
    if files is None:
        parser.set_defaults(config_files=(files := []))

    def read_and_note(text: str) -> object:
        if names_a_file(text):
            files.append(text)
        return read(text)

    return read_and_note


def read_config(path: str | os.PathLike[str]) -> dict[str, Any]:
    """The settings in a TOML file, or a JSON one if its name says so. Raises RulesError."""
    import json

    if sys.version_info >= (3, 11):
        import tomllib
    else:
        import tomli as tomllib

    is_json = os.fspath(path).lower().endswith(".json")
    text = ""
    try:
        with open(path, encoding="utf-8-sig") as file:
            text = file.read(_LARGEST_CONFIG + 1)
        if len(text) > _LARGEST_CONFIG:
            raise RulesError(f"it is over {_LARGEST_CONFIG // 1024} KB")
        config = json.loads(text, object_pairs_hook=_once_each) if is_json else tomllib.loads(text)
    except OSError as error:
        raise RulesError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise RulesError(f"{path} is not UTF-8; save it in that encoding") from None
    except (ValueError, RecursionError) as error:
        kind, hint = ("JSON", "") if is_json else ("TOML", "" if text.isascii() else _QUOTE_HINT)
        raise RulesError(f"{path} can't be read as {kind}: {error}{hint}") from None
    if not isinstance(config, dict):
        raise RulesError(f"{path} must hold one object of settings, not {quote(config)}")
    return config


def _once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if repeated := [key for key, count in Counter(key for key, _ in pairs).items() if count > 1]:
        raise RulesError(f"{quote(repeated[0])} is set twice")
    return dict(pairs)


def _ranking(text: str) -> Ranking:
    try:
        return _ranking_in(text) if names_a_file(text) else Ranking.preset(text)
    except RulesError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _ranking_in(path: str) -> Ranking:
    """A file of a ranking's fields, or else a room's rules, which hold a ranking."""
    from zjh.table.rules import Rules

    config = read_config(path)
    is_room = any(field.name in config for field in fields(Rules))
    try:
        return Rules.from_dict(config).ranking if is_room else Ranking.from_dict(config)
    except (RulesError, TypeError) as error:
        raise RulesError(f"{path}: {error}") from None
