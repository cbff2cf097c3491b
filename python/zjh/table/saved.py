"""Reading and writing the JSON that games and tables are saved as."""

import contextlib
import json
from collections.abc import Iterable, Iterator
from typing import Any

from zjh.errors import FileFormatError, ZjhError, quote, whole_number
from zjh.table.actions import ARGUMENT_NAMES, STEP_KINDS, StepKind, read_message
from zjh.table.rules import FIELDS, RANKING_FIELDS, Rules

GAME_FORMAT = "zjh-game"
TABLE_FORMAT = "zjh-table"
FORMAT_VERSION = 2
MAX_SIZE = 16 * 2**20

Record = dict[str, Any]
Step = tuple[int | None, StepKind, int]  # the seat (None for "void"), and the stake or target

# By version, the fields besides "format" and "version".
_GAME_1 = ("rules", "stacks", "dealer", "hands", "actions")
_TABLE_1 = ("rules", "games_dealt", "players", "game")
_DOCUMENT_FIELDS = {
    GAME_FORMAT: {1: _GAME_1, 2: (*_GAME_1, "players", "meta", "seal")},
    TABLE_FORMAT: {
        1: _TABLE_1,
        2: (*_TABLE_1, "games_void", "dealer_chair", "scores", "seals_made", "seal"),
    },
}
# A rule that a version lacks takes its default, which is how that version played.
_RULE_FIELDS = {1: FIELDS[: FIELDS.index("bonus") + 1], 2: FIELDS}
_RANKING_FIELDS = {
    1: ("suit_order", "a23", "straight_beats_flush", "special_235", "cycle"),
    2: RANKING_FIELDS,
}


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


def checked_document(value: object, format_name: str) -> Record:
    """A saved game or table of a version that can be read, with exactly that version's fields."""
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
    return checked_object(value, ("format", "version", *_DOCUMENT_FIELDS[format_name][version]))


def checked_object(value: object, fields: Iterable[str]) -> Record:
    """A JSON object with exactly these fields."""
    if not isinstance(value, dict):
        raise FileFormatError(f"expected a JSON object, not {quote(value)}")
    expected = list(fields)
    if value.keys() == set(expected):
        return value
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


def checked_rule_fields(value: object, version: int = FORMAT_VERSION) -> Record:
    """Rules in full: a default in place of a lost field would change the game without a word."""
    record = checked_object(value, _RULE_FIELDS[version])
    with reading("ranking"):
        checked_object(record["ranking"], _RANKING_FIELDS[version])
    return record


def read_rules(value: object, version: int = FORMAT_VERSION) -> Rules:
    with reading("rules"):
        record = checked_rule_fields(value, version)
        if version == 1:
            whole_number("rake_percent", record["rake_percent"])
        return Rules.from_dict(record)


def write_step(seat: int | None, kind: StepKind, number: int) -> Record:
    if kind in ARGUMENT_NAMES:
        return {"seat": seat, "kind": kind, ARGUMENT_NAMES[kind]: number}
    return {"kind": kind} if seat is None else {"seat": seat, "kind": kind}


def read_step(value: object) -> Step:
    kind, number, _ = read_message(value, STEP_KINDS)
    if kind == "void":
        checked_object(value, ("kind",))
        return None, kind, number
    record = checked_object(value, write_step(0, kind, number))
    return whole_number("the seat", record["seat"]), kind, number
