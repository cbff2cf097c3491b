"""What a caller can say about a log, and the limits on what is read."""

from __future__ import annotations

import codecs
import os
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from zjh.errors import ZjhError, is_whole_number, quote
from zjh_fast.logs.notation import Notation
from zjh_fast.options import option
from zjh_fast.ranking import Ranking

if TYPE_CHECKING:
    from zjh.codecs import Codec

BLOCK_BYTES = 256 * 1024  # a block and its hands fit in the processor's cache
SAMPLE_ROWS = 1000
MAX_TITLE_ROWS = 50
MAX_GATHERED_BYTES = 2 << 30

_FOR_SINKS = {"is_audit", "in_use", "replay", "max_save_bytes"}  # no caller gives these options

Names = str | int | Iterable[str | int]


@dataclass(frozen=True)
class Options:
    """The arguments of `read_deals`, checked. Every way to read a log has these defaults."""

    notify: Callable[[str], None] | None = None
    encoding: str | None = None
    delimiter: str | None = None
    quotes: bool | None = None  # whether they enclose cells; None: unless that hides rows
    header: int | None = None  # its line; 0 if there is none; None to find out
    pattern: re.Pattern[str] | None = None
    sheet: str | None = None
    hands: tuple[str, ...] = ()
    deal_column: str | tuple[str, ...] | None = None
    seat_column: str | None = None
    keep: tuple[str, ...] = ()
    codec: Codec | None = None
    hexadecimal: bool = False
    ranking: Ranking | None = None
    skip_bad: bool = False
    gather: bool = True
    split_lists: bool | tuple[str, ...] = True
    keep_types: bool = True
    # The columns that a sink has a use for, as the audit has for names. They hold no hands.
    in_use: tuple[str, ...] = ()
    replay: bool = True  # False leaves saved games as records, for a sink that replays them itself
    max_save_bytes: int = 16 << 20
    # An audit takes deals whose cards were not all shown, of which nobody can name the winner.
    is_audit: bool = False

    @property
    def names_columns(self) -> bool:
        return bool(self.hands) or self.deal_column is not None or self.seat_column is not None

    @property
    def named(self) -> list[str]:
        """Every column that an option names, with compound names taken apart too."""
        keys, lists = self.deal_column or (), self.split_lists
        names = [*self.hands, *([keys] if isinstance(keys, str) else keys), self.seat_column or ""]
        names += [*self.keep, *self.in_use, *(() if isinstance(lists, bool) else lists)]
        return [part for name in names for part in {name, *name.split("+")} if part]

    @cached_property
    def notation(self) -> Notation:
        deck = self.ranking.deck if self.ranking else None
        if self.codec is None:
            return Notation(deck=deck, face_down=self.is_audit)
        numbers = self.codec.numbers + self.codec.jokers
        return Notation(numbers, self.codec.name, self.hexadecimal, deck, self.is_audit)

    def note(self, text: str, *, is_routine: bool = False) -> None:
        """Tell the caller what was done. A routine note is logged as information."""
        if self.notify is not None:
            self.notify(text)
            return
        import logging

        logging.getLogger("zjh").log(logging.INFO if is_routine else logging.WARNING, text)


def make_options(**given: Any) -> Options:
    """Check the keyword arguments of `read_deals`. None is each one's default."""
    if unknown := given.keys() - (Options.__dataclass_fields__.keys() - _FOR_SINKS):
        raise TypeError(f"there is no argument {quote(min(unknown))}")
    given = {name: value for name, value in given.items() if value is not None}
    options = Options(**{n: _CHECKS[n](v) if n in _CHECKS else v for n, v in given.items()})
    if options.hexadecimal and options.codec is None:
        raise ZjhError("hexadecimal numbers need a codec")
    return options


def _encoding(name: str) -> str:
    try:
        "".encode(name)
        codecs.getincrementaldecoder(name)("replace").decode(b"")
        return codecs.lookup(name).name
    except (LookupError, UnicodeError):
        raise ZjhError(f"unknown encoding {name!r}; try utf-8, gb18030, big5 or cp1252") from None


def _pattern(pattern: str | re.Pattern[str]) -> re.Pattern[str]:
    if not isinstance(getattr(pattern, "pattern", pattern), str):
        raise TypeError(f"pattern must be a regular expression as text, not {quote(pattern)}")
    try:
        compiled = re.compile(pattern)
    except re.error as error:
        raise ZjhError(f"{option('pattern')} is not a regular expression: {error}") from None
    if not compiled.groupindex:
        raise ZjhError(
            f"{option('pattern')} needs a named group for each column, as in (?P<hands>.*)"
        )
    return compiled


def _codec(codec: Codec | str | os.PathLike[str]) -> Codec:
    from zjh.codecs import load_codec

    return load_codec(codec)


def _header(line: int) -> int:
    if not (isinstance(line, bool) or is_whole_number(line)):
        raise TypeError(f"header must be a line number or False, not {quote(line)}")
    if line < 0:
        raise ZjhError(f"the header's line must be 1 or more, not {line}")
    return int(line)


def _quotes(quotes: bool) -> bool:
    if not isinstance(quotes, bool):
        raise TypeError(f"quotes must be True, False or None, not {quote(quotes)}")
    return quotes


def _delimiter(delimiter: str) -> str:
    if not isinstance(delimiter, str):
        raise TypeError(f"delimiter must be a str, not {quote(delimiter)}")
    delimiter = "\t" if delimiter in ("tab", "\\t") else delimiter
    is_visible_or_control = delimiter.isprintable() or delimiter.isascii()
    if len(delimiter) != 1 or delimiter in '"\r\n\0' or not is_visible_or_control:
        raise ZjhError(f"the delimiter must be one character or 'tab', not {quote(delimiter)}")
    return delimiter


def _names(argument: str, names: Names) -> tuple[str, ...]:
    if isinstance(names, str):
        names = [name.strip() for name in names.replace("，", ",").split(",")]
    return tuple(_name(argument, n) for n in (names if isinstance(names, Iterable) else [names]))


def _name(argument: str, value: str | int) -> str:
    if not (isinstance(value, (str, int)) or is_whole_number(value)):
        raise TypeError(f"{argument} takes a name or a number from 1, not {quote(value)}")
    return str(value)


_CHECKS: dict[str, Callable[[Any], Any]] = {
    "encoding": _encoding,
    "delimiter": _delimiter,
    "quotes": _quotes,
    "pattern": _pattern,
    "keep": lambda names: _names("keep", names),
    "header": _header,
    "hands": lambda names: _names("hands", names),
    "deal_column": lambda key: key if isinstance(key, str) else _names("deal_column", key) or None,
    "seat_column": lambda name: _name("seat_column", name),
    "sheet": lambda name: _name("sheet", name),
    "codec": _codec,
    "ranking": lambda given: given if isinstance(given, Ranking) else Ranking.preset(given),
    "split_lists": lambda wanted: (
        wanted if isinstance(wanted, bool) else _names("split_lists", wanted)
    ),
}
