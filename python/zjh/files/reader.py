"""The one reader of deals, which serves `zjh eval`, `zjh audit` and `read_deals`."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from zjh.errors import FileFormatError, ZjhError, quote
from zjh.files.decoding import check_encoding
from zjh.files.formats import plan_for
from zjh.files.options import Options
from zjh.files.streams import Source, name_of, open_stream
from zjh_fast.scan.handrows import HandRows
from zjh_fast.scan.notation import Notation

if TYPE_CHECKING:
    from zjh.codecs import Codec


class BadDeal(NamedTuple):
    """A deal that could not be read. `message` names the file, the line and the cause."""

    deal: int
    line: int
    message: str


class DealReader:
    """One input, with its format and columns worked out. Close it, or use it in `with`."""

    def __init__(self, source: Source, options: Options) -> None:
        self.name = name = name_of(source)
        self._options = replace(options, notify=lambda text: options.notify(f"{name}: {text}"))
        with ExitStack() as stack, self._naming_errors():
            self._stream = open_stream(source, stack)
            self._plan = plan_for(self._stream, self._options, stack)
            self._stack = stack.pop_all()
        layout = self._plan.layout
        self.column_numbers = {layout.names[c]: c + 1 for c in layout.carried} if layout else {}
        self.columns = tuple(self.column_numbers)
        self.hand_columns = layout.hand_columns if layout else ()
        self.last_deal = 0

    @property
    def bytes_read(self) -> int:
        return self._stream.bytes_read

    def batches(self, deals_before: int = 0) -> Iterator[tuple[HandRows, list[BadDeal]]]:
        """Whole deals, and the bad ones among them. Without `skip_bad`, the first is raised."""
        scanner = self._plan.scanner(self._options, deals_before)
        for block in chain(self._blocks(), [b""]):
            scanner.push(block)
            while (rows := scanner.pull()) is not None:
                bad = [
                    BadDeal(deal, line, f"{self.name}: {self._plan.place} {line}: {cause}")
                    for deal, line, cause in rows.faults
                ]
                if bad and not self._options.skip_bad:
                    yield rows, []
                    raise FileFormatError(bad[0].message)
                yield rows, bad
        self.last_deal = scanner.deal
        if count := getattr(scanner, "rows_without_hands", 0):
            self._options.notify(f"rows with no hand were taken for empty seats: {count:,}")
        if count := getattr(scanner, "short_rows", 0):
            self._options.notify(f"rows that stop short were taken to have empty seats: {count:,}")
        if line := getattr(scanner, "first_commented_line", 0):
            self._options.notify(
                f"line {line}: skipped as a comment, like any line that opens with '# ', though it "
                "holds cards; if it is a row, put its first cell in quotes. "
                f"Such lines: {getattr(scanner, 'commented_rows', 0):,}"
            )

    def close(self) -> None:
        self._stack.close()

    def __enter__(self) -> DealReader:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _blocks(self) -> Iterator[bytes]:
        with self._naming_errors():
            yield from self._plan.blocks

    @contextmanager
    def _naming_errors(self) -> Iterator[None]:
        try:
            yield
        except FileFormatError as error:
            raise FileFormatError(f"{self.name}: {error}") from None
        except UnicodeError as error:  # from a text file that the caller opened, or an odd codec
            raise FileFormatError(f"{self.name}: the text cannot be decoded: {error}") from None


def make_options(
    *,
    encoding: str | None = None,
    hands: str | int | Iterable[str | int] | None = None,
    deal_column: str | int | None = None,
    codec: Codec | str | os.PathLike[str] | None = None,
    hexadecimal: bool = False,
    delimiter: str | None = None,
    quotes: bool | None = None,
    header: int | None = None,
    sheet: str | int | None = None,
    skip_bad: bool = False,
    notify: Callable[[str], None] | None = None,
) -> Options:
    """Check the keyword arguments of `read_deals`."""
    if header is not None and not isinstance(header, int):
        raise TypeError(f"header must be a line number or False, not {quote(header)}")
    if header is not None and header < 0:
        raise ZjhError(f"the header's line must be 1 or more, not {header}")
    if not isinstance(quotes, bool | None):
        raise TypeError(f"quotes must be True, False or None, not {quote(quotes)}")
    return Options(
        notation=_notation(codec, hexadecimal),
        notify=notify or _log,
        encoding=None if encoding is None else check_encoding(encoding),
        delimiter=None if delimiter is None else _delimiter(delimiter),
        quotes=quotes,
        header=None if header is None else int(header),
        hands=_hand_columns(hands),
        deal_column=None if deal_column is None else _name("deal_column", deal_column),
        sheet=None if sheet is None else _name("sheet", sheet),
        skip_bad=skip_bad,
    )


def _notation(codec: Codec | str | os.PathLike[str] | None, hexadecimal: bool) -> Notation:
    if codec is None:
        if hexadecimal:
            raise ZjhError("hexadecimal numbers need a codec")
        return Notation()
    from zjh.codecs import load_codec

    loaded = load_codec(codec)
    return Notation(loaded.numbers, loaded.name, hexadecimal)


def _delimiter(delimiter: str) -> str:
    if not isinstance(delimiter, str):
        raise TypeError(f"delimiter must be a str, not {quote(delimiter)}")
    delimiter = "\t" if delimiter in ("tab", "\\t") else delimiter
    is_visible_or_control = delimiter.isprintable() or delimiter.isascii()
    if len(delimiter) != 1 or delimiter in '"\r\n\0' or not is_visible_or_control:
        raise ZjhError(f"the delimiter must be one character or 'tab', not {quote(delimiter)}")
    return delimiter


def _hand_columns(hands: str | int | Iterable[str | int] | None) -> tuple[str, ...]:
    if isinstance(hands, str):
        hands = [name.strip() for name in hands.replace("，", ",").split(",")]
    elif isinstance(hands, int):
        hands = [hands]
    return tuple(_name("hands", name) for name in (() if hands is None else hands))


def _name(argument: str, value: str | int) -> str:
    if not isinstance(value, (str, int)):
        raise TypeError(f"{argument} takes a name or a number from 1, not {quote(value)}")
    return str(value)


def _log(text: str) -> None:
    import logging

    logging.getLogger("zjh").warning(text)
