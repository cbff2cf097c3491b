"""Reading and writing the JSON that games and tables are saved as."""

import contextlib
import dataclasses
import json
from collections.abc import Iterable, Iterator
from typing import Any

from zjh.errors import FileFormatError, ZjhError, quote
from zjh.table.checks import whole_number
from zjh.table.rules import Rules
from zjh_fast.ranking import Ranking

GAME_FORMAT = "zjh-game"
TABLE_FORMAT = "zjh-table"
FORMAT_VERSION = 1
MAX_SIZE = 16 * 2**20

Record = dict[str, Any]


def header(format_name: str) -> Record:
    return {"format": format_name, "version": FORMAT_VERSION}


def encode(record: Record) -> str:
    return json.dumps(record, separators=(",", ":"))


def decode(text: str | bytes, max_size: int = MAX_SIZE) -> Any:
    """Decode JSON as editors and shells save it: UTF-8, -16 or -32, with or without a BOM."""
    if not isinstance(text, (str, bytes, bytearray)):
        raise TypeError(f"saved JSON must be str or bytes, not {type(text).__name__}")
    if len(text) > whole_number("max_size", max_size):
        raise FileFormatError(f"the input is larger than the limit of {max_size:,} bytes")
    if not text.strip():
        raise FileFormatError("the input is empty")
    if isinstance(text, str):
        text = text.removeprefix("\ufeff")
    try:
        return json.loads(text, object_pairs_hook=_object_without_repeats)
    except RecursionError:
        raise FileFormatError("not valid JSON: it is nested too deeply") from None
    except ValueError as error:
        raise FileFormatError(f"not valid JSON: {error}") from None


def _object_without_repeats(pairs: list[tuple[str, Any]]) -> Record:
    record: Record = {}
    for name, value in pairs:
        if name in record:
            raise ValueError(f"the field {quote(name)} is given twice")
        record[name] = value
    return record


@contextlib.contextmanager
def reading(place: str) -> Iterator[None]:
    """Report whatever the checks of the live objects refuse as damage at `place`."""
    try:
        yield
    except (ZjhError, TypeError) as error:
        raise FileFormatError(f"{place}: {error}") from error
    except RecursionError:
        raise FileFormatError(f"{place}: a value is nested too deeply") from None


def checked_document(value: object, format_name: str, fields: Iterable[str]) -> Record:
    """A saved game or table of a version that can be read, with exactly these other fields."""
    found = value.get("format") if isinstance(value, dict) else None
    if not isinstance(value, dict) or found != format_name:
        instead = "" if found is None else f", not {quote(found)}"
        raise FileFormatError(f'expected a JSON object whose "format" is {format_name!r}{instead}')
    version = value.get("version")
    if type(version) is not int or version < 1:
        raise FileFormatError(f'"version" must be a whole number from 1, not {quote(version)}')
    if version > FORMAT_VERSION:
        raise FileFormatError(
            f"format version {quote(version)} is from a newer zjh; "
            f"this one reads up to version {FORMAT_VERSION}"
        )
    return checked_object(value, ("format", "version", *fields))


def checked_object(value: object, fields: Iterable[str]) -> Record:
    """A JSON object with exactly these fields."""
    if not isinstance(value, dict):
        raise FileFormatError(f"expected a JSON object, not {quote(value)}")
    expected = list(fields)
    for name in expected:
        if name not in value:
            raise FileFormatError(f'the field "{name}" is missing')
    for name in value:
        if name not in expected:
            raise FileFormatError(f"the field {quote(name)} is unknown")
    return value


def checked_list(record: Record, name: str) -> list[Any]:
    value = record[name]
    if not isinstance(value, list):
        raise FileFormatError(f'"{name}" must be a list, not {quote(value)}')
    return value


def read_rules(value: object) -> Rules:
    """Rules in full: a default in place of a lost field would change the game without a word."""
    with reading("rules"):
        record = checked_object(value, (rule.name for rule in dataclasses.fields(Rules)))
        with reading("ranking"):
            checked_object(record["ranking"], (rule.name for rule in dataclasses.fields(Ranking)))
        return Rules.from_dict(record)
