"""Options that several commands share."""

import argparse
import os
import sys
from typing import Any

from zjh.errors import RulesError, quote
from zjh_fast.ranking import PRESETS, Ranking

_LARGEST_CONFIG = 1 << 16


class UsageError(Exception):
    """The command line itself is wrong: exit status 2."""


def require_stdin() -> None:
    if sys.stdin is None:
        raise UsageError("standard input is closed")


def add_ranking(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--ranking",
        type=_ranking,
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


def read_config(path: str | os.PathLike[str]) -> dict[str, Any]:
    """The settings in a TOML file, or a JSON one if its name says so. Raises RulesError."""
    import json

    if sys.version_info >= (3, 11):
        import tomllib
    else:
        import tomli as tomllib

    is_json = os.fspath(path).lower().endswith(".json")
    try:
        with open(path, encoding="utf-8-sig") as file:
            text = file.read(_LARGEST_CONFIG + 1)
        if len(text) > _LARGEST_CONFIG:
            raise RulesError(f"it is over {_LARGEST_CONFIG // 1024} KB")
        config = json.loads(text) if is_json else tomllib.loads(text)
    except OSError as error:
        raise RulesError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise RulesError(f"{path} is not UTF-8; save it in that encoding") from None
    except (ValueError, RecursionError) as error:
        raise RulesError(
            f"{path} can't be read as {'JSON' if is_json else 'TOML'}: {error}"
        ) from None
    if not isinstance(config, dict):
        raise RulesError(f"{path} must hold one object of settings, not {quote(config)}")
    return config


def _ranking(text: str) -> Ranking:
    try:
        return _ranking_in(text) if names_a_file(text) else Ranking.preset(text)
    except RulesError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _ranking_in(path: str) -> Ranking:
    """A file of a ranking's fields, or else a room's rules, which hold a ranking."""
    config = read_config(path)
    try:
        if config.keys() & vars(Ranking()).keys() or config.keys() <= {"preset"}:
            return Ranking.from_dict(config)
        from zjh.table.rules import Rules

        return Rules.from_dict(config).ranking
    except (RulesError, TypeError) as error:
        raise RulesError(f"{path}: {error}") from None
