"""The JSON that games and tables are saved as: its shapes, its versions, and reading it.

A saved game has no state but its start and its actions. In a saved table, `chips_aside`, `scores`
and `games_void` leave out the latest game, and `seat` is null for a player who is not in it. `seal`
is the one that waits for seeds, and `departed` lists those who left, oldest first. A table of
version 1 gives its latest game None for any player who had left.
"""

import contextlib
import json
import marshal
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any, Literal, TypeVar

import msgspec

from zjh.documents import decode_json
from zjh.errors import FileFormatError, ZjhError, quote, whole_number
from zjh.table.checks import PlayerId, converted
from zjh.table.moves import StepKind
from zjh.table.rule_types import Amount, Count
from zjh.table.rules import FIELDS, RANKING_FIELDS, Rules

GAME_FORMAT = "zjh-game"
TABLE_FORMAT = "zjh-table"
FORMAT_VERSION = 3
MAX_SIZE = 16 * 2**20

Record = dict[str, Any]
Added = Mapping[int, Record]  # by version, its new fields, with their values in an older save

_ENCODER = msgspec.json.Encoder()


class Shape(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    """A JSON object with exactly these fields."""


class Step(Shape, kw_only=True, gc=False):
    """An action of a saved game. Only a void has no seat."""

    seat: Count | None = None
    kind: StepKind
    stake: int | None = None
    target: int | None = None


class SavedGame(Shape):
    """Game.to_json(). It holds every card."""

    format: Literal["zjh-game"]
    version: Literal[1, 2, 3]
    players: tuple[PlayerId | None, ...] | None
    meta: Record
    table_game: Amount | None
    rules: Record
    stacks: tuple[int, ...]
    dealer: Count
    hands: list[Any]
    actions: list[Step]
    seal: Record | None


class SavedPlayer(Shape):
    """A player at a table. Their chips in the latest game are not in chips_aside."""

    player: PlayerId
    chair: Count
    chips_aside: int
    seat: Count | None
    sitting_out: bool


class SavedScore(Shape):
    """A player's score before the latest game."""

    player: PlayerId
    games: Count
    wins: Count
    net: int
    best: int
    worst: int


class SavedTable(Shape):
    """Table.to_json(). It holds every card."""

    format: Literal["zjh-table"]
    version: Literal[1, 2, 3]
    rules: Record
    games_dealt: Count
    games_void: Count
    dealer_chair: Count | None
    players: list[SavedPlayer]
    scores: list[SavedScore]
    departed: list[PlayerId]
    always_scored: list[PlayerId]
    game: Any
    seals_made: Count
    seal: Record | None
    seal_voided: bool


def _defaults(names: Iterable[str], owner: object) -> Record:
    return {name: getattr(owner, name) for name in names}


_FIRST_OF_2, _FIRST_OF_3 = FIELDS.index("stakes"), FIELDS.index("raise_by")
ADDED_TO_RULES: Added = {
    # These two had other defaults when version 1 was played.
    2: _defaults(FIELDS[_FIRST_OF_2:_FIRST_OF_3], Rules(rake_on="pot", bonus_matched=False)),
    3: _defaults(FIELDS[_FIRST_OF_3:], Rules()),
}
ADDED_TO_RANKING: Added = {
    2: _defaults(RANKING_FIELDS[RANKING_FIELDS.index("lowest_rank") :], Rules().ranking)
}
ADDED: Mapping[type[Shape], Added] = {
    SavedGame: {2: {"players": None, "meta": {}, "seal": None}, 3: {"table_game": None}},
    SavedTable: {
        2: {"games_void": 0, "dealer_chair": None, "scores": [], "seals_made": 0, "seal": None},
        3: {"departed": [], "always_scored": [], "seal_voided": False},
    },
}

_Document = TypeVar("_Document", SavedGame, SavedTable)


def encode(document: Shape) -> str:
    """Return one line of ASCII, which any file or column keeps as it is."""
    with contextlib.suppress(UnicodeEncodeError):  # a lone surrogate in a name
        if (text := _ENCODER.encode(document)).isascii():
            return text.decode()
    return json.dumps(msgspec.to_builtins(document), separators=(",", ":"))


def decode(text: str | bytes, max_size: int = MAX_SIZE) -> Any:
    """Decode the JSON of a save."""
    return decode_json(text, max_size)


@contextlib.contextmanager
def reading(place: str) -> Iterator[None]:
    """Report whatever the checks of the live objects refuse as damage at `place`."""
    try:
        yield
    except (ZjhError, TypeError) as error:
        raise FileFormatError(f"{place}: {error}") from error
    except RecursionError:
        raise FileFormatError(f"{place}: a value is nested too deeply") from None


def read_document(value: object, shape: type[_Document]) -> _Document:
    """Check a saved game or table of any version, and return it with today's fields."""
    format_name = GAME_FORMAT if shape is SavedGame else TABLE_FORMAT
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
    return converted(_upgraded(value, version, ADDED[shape]), shape)


def game_fields(version: object) -> set[str]:
    """Return the keys of a saved game of this version. Any others on its line are a server's."""
    added = ADDED[SavedGame].items()
    later = [fields for since, fields in added if type(version) is int and version < since]
    return set(SavedGame.__struct_fields__).difference(*later)


def _upgraded(record: Any, version: int, added: Added) -> Any:
    for since, fields in added.items():
        if version < since and isinstance(record, dict):
            if early := fields.keys() & record.keys():
                raise FileFormatError(f"the field {min(early)!r} is unknown in version {version}")
            record = record | fields
    return record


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
    unknown = next(name for name in value if name not in expected)
    raise FileFormatError(f"the field {quote(unknown)} is unknown")


def checked_list(record: Record, name: str) -> list[Any]:
    value = record[name]
    if not isinstance(value, list):
        raise FileFormatError(f'"{name}" must be a list, not {quote(value)}')
    return value


def read_rules(value: Any, version: int) -> Rules:
    """Read rules in full: a default in place of a lost field would change the game silently."""
    try:
        exact = marshal.dumps(value, 2)  # unlike ==, it tells True from 1 and 1.0
    except ValueError:
        return _read_rules(value, version)
    return _remembered_rules(exact, version)


@lru_cache(maxsize=64)
def _remembered_rules(exact: bytes, version: int) -> Rules:
    """The games of a log share a few rooms, and reading rules costs more than replaying a game."""
    return _read_rules(marshal.loads(exact), version)


def _read_rules(value: object, version: int) -> Rules:
    with reading("rules"):
        record = checked_object(_upgraded(value, version, ADDED_TO_RULES), FIELDS)
        with reading("ranking"):
            ranking = _upgraded(record["ranking"], version, ADDED_TO_RANKING)
            checked_object(ranking, RANKING_FIELDS)
        if version == 1:
            whole_number("rake_percent", record["rake_percent"])
        return Rules.from_dict(record | {"ranking": ranking})


def write_step(seat: int, kind: StepKind, number: int) -> Step:
    stake, target = (
        (number if kind == "raise_to" else None),
        (number if kind == "compare" else None),
    )
    return Step(seat=None if kind == "void" else seat, kind=kind, stake=stake, target=target)


def read_step(step: Step) -> int:
    """Return the step's stake or target, or else 0."""
    kind, stake, target = step.kind, step.stake, step.target
    if (
        (step.seat is None) != (kind == "void")
        or (stake is None) == (kind == "raise_to")
        or (target is None) == (kind == "compare")
    ):
        raise FileFormatError(f'its "seat", "stake" and "target" are not those of a {kind}')
    return stake or target or 0
