"""Deals from JSON Lines and JSON, a run at a time, so that a huge array is never held whole.

msgspec parses the runs. The standard parser reads single values: it can start anywhere, says what
is wrong with a bad one, and takes the NaN that Python's own logs hold.
"""

from __future__ import annotations

import codecs
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, pairwise
from operator import attrgetter
from typing import Any

import msgspec

from zjh.errors import FileFormatError, quote
from zjh.files.options import MAX_JSON_DEPTH, Options
from zjh.files.plan import AnyPlan
from zjh.files.sources.records import Run, fields_of, plan_records, text_of
from zjh.frames.layout.cells import Classifier, Kind, fold
from zjh_fast.columns.jsontext import has_keys, measure_run
from zjh_fast.columns.values import Number
from zjh_fast.options import option
from zjh_fast.scan.lines import MAX_LINE_BYTES
from zjh_fast.scan.typed import TOO_LONG

_SPACE = re.compile(r"(?:[\s\ufeff\x1a]+|(?:#|//)[^\n]*\n)*")
_STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]|\\.)*"?|[\[\]{}]')
_LISTS_OF_DEALS = {"data", "deals", "games", "items", "list", "log", "logs", "records", "results"}
_LISTS_OF_DEALS |= {"rounds", "rows"}
_LISTS_OF_PLAYERS_TOO = {"items", "list", "results"}
_TOO_DEEP = f"the JSON is nested deeper than the limit of {MAX_JSON_DEPTH}"
_DECODER = msgspec.json.Decoder(float_hook=Number)


class _Unreadable(Exception):
    """The next value is not JSON, or is past a limit."""


class _Cursor:
    """A place in JSON text, with enough read ahead for one value."""

    def __init__(self, blocks: Iterator[bytes]) -> None:
        self._blocks = blocks
        self._decoder = codecs.getincrementaldecoder("utf-8")("surrogateescape")
        self._parse = json.JSONDecoder(
            object_pairs_hook=self._object,
            parse_int=lambda text: Number(text) if text == "-0" or text[18:] else int(text),
            parse_float=Number,
            parse_constant=Number,
            strict=False,
        ).raw_decode
        self._text = ""
        self._at = 0
        self._after_cr = False
        self._doubtful = 0  # records that are to be read one by one
        self._shaped: list[msgspec.json.Decoder[Any]] = []
        self._getters: list[attrgetter[Any]] = []
        self.line = 1
        self.repeated_key: str | None = None

    def peek(self, ahead: int = 0) -> tuple[str, int]:
        """The first character past any space `ahead` of here, if any, and how far it is."""
        while True:
            space = _SPACE.match(self._text, self._at + ahead)
            end = space.end() if space else 0
            character = self._text[end : end + 1]
            distance = end - self._at
            if character not in ("", "#", "/") or distance > MAX_LINE_BYTES or not self._fill():
                return character, distance

    def next_character(self) -> str:
        """Move to the next character that is not space."""
        while True:
            character, distance = self.peek()
            self.skip(distance)
            if character or not distance:
                return character

    def look(self, ahead: int = 0) -> tuple[Any, int]:
        """The value `ahead` of here, and how far off it ends."""
        while True:
            start = self._at + ahead
            self.repeated_key = None
            try:
                value, end = self._parse(self._text, start)
            except RecursionError:
                raise _Unreadable(_TOO_DEEP) from None
            except json.JSONDecodeError as error:
                cut_short = "\n" not in self._text[error.pos :] or error.msg.startswith("Unterm")
                if cut_short and len(self._text) - start > MAX_LINE_BYTES:
                    raise _Unreadable(TOO_LONG) from None
                if not (cut_short and self._fill()):
                    raise _Unreadable(self._describe(error, start)) from None
            else:
                _check_limits(self._text[start:end])
                if end < len(self._text) or isinstance(value, (dict, list)) or not self._fill():
                    return value, ahead + end - start

    def expect(self, keys: tuple[str, ...]) -> None:
        """Records with just these keys, and no object in them, can be parsed without dicts."""
        fields = [(f"f{at}", Any, msgspec.field(name=key)) for at, key in enumerate(keys)]
        with suppress(ValueError):  # of a key with a quote in it
            one: Any = msgspec.defstruct("Record", fields, forbid_unknown_fields=True, gc=False)
            self._shaped = [msgspec.json.Decoder(t, float_hook=Number) for t in (one, list[one])]
            self._getters = [attrgetter(name) for name, _, _ in fields]

    def take_run(self, in_array: bool) -> Run | None:
        """The whole records from here on, unless one of them needs a closer look."""
        if self._doubtful:
            self._doubtful -= 1
            return None
        if self._text.find("\n", self._at) < 0 and len(self._text) - self._at < 1000:
            self._fill()
        limits = MAX_LINE_BYTES, MAX_JSON_DEPTH
        end, last_line, keys, lines = measure_run(self._text, self._at, self.line, *limits)
        text = self._text[self._at : end]
        is_shaped = keys == len(lines) * len(self._getters) > 0
        if is_shaped and len(values := _parsed(text, self._shaped[in_array], in_array)) == len(
            lines
        ):
            run = Run(lines, [], {}, len(text), [list(map(get, values)) for get in self._getters])
        elif len(values := _parsed(text, _DECODER, in_array)) == len(lines) > 0 and has_keys(
            values, keys
        ):
            run = Run(lines, values, {}, len(text))
        else:
            self._doubtful = len(lines)
            return None
        self._at, self.line = end, last_line
        return run

    def skip(self, size: int) -> None:
        self.line += self._text.count("\n", self._at, self._at + size)
        self._at += size

    def skip_line(self) -> None:
        while (end := self._text.find("\n", self._at)) < 0:
            self._at = len(self._text)
            if not self._fill():
                return
        self.skip(end + 1 - self._at)

    def rest_of_line(self) -> str:
        return self._text[self._at : self._at + 200].partition("\n")[0].strip()

    def _fill(self) -> bool:
        block = next(self._blocks, b"")
        more = self._decoder.decode(block, final=not block)
        if self._after_cr:
            more = more.removeprefix("\n")
        self._after_cr = block.endswith(b"\r")
        if "\r" in more:
            more = more.replace("\r\n", "\n").replace("\r", "\n")
        self._text, self._at = self._text[self._at :] + more, 0
        return bool(block or more)

    def _object(self, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        fields = dict(pairs)
        if len(fields) < len(pairs):
            keys = sorted(key for key, _ in pairs)
            self.repeated_key = next(a for a, b in pairwise(keys) if a == b)
        return fields

    def _describe(self, error: json.JSONDecodeError, start: int) -> str:
        if self.rest_of_line() in ("{", "["):  # a value of many lines: show the one at fault
            start = error.doc.rfind("\n", start, error.pos) + 1 or start
        text = error.doc[start : error.pos + 20].partition("\n")[0].strip()[-60:]
        return f"not valid JSON ({error.msg.removesuffix(' at').lower()}) near {quote(text)}"


def _parsed(text: str, decoder: msgspec.json.Decoder[Any], in_array: bool) -> list[Any]:
    try:
        return decoder.decode(f"[{text}]") if in_array else decoder.decode_lines(text)
    except (msgspec.DecodeError, UnicodeError):
        return []


def _check_limits(text: str) -> None:
    if len(text) > MAX_LINE_BYTES:
        raise _Unreadable(TOO_LONG)
    if text.count("[") + text.count("{") <= MAX_JSON_DEPTH:
        return
    depth = 0
    for token in _STRING_OR_BRACKET.findall(text):
        depth += (token in "[{") - (token in "]}")
        if depth > MAX_JSON_DEPTH:
            raise _Unreadable(_TOO_DEEP)


def plan_json(blocks: Iterator[bytes], options: Options) -> AnyPlan:
    cursor = _Cursor(blocks)
    return plan_records(_records(cursor, options), options, cursor.expect)


def _records(cursor: _Cursor, options: Options) -> Iterator[Run]:
    cursor.next_character()
    try:
        if _opens_list_of_deals(cursor, options):
            yield from _elements(cursor)
        elif wrapper := _find_wrapped_list(cursor, options):
            yield from _wrapped_elements(cursor, *wrapper, options)
        else:
            runs = _values(cursor)
            for first in islice(runs, 1):
                is_sound = len(first.lines) == 1 and not first.complaints
                if is_sound and not options.hands and not cursor.next_character():
                    _check_lone_record(first.lines[0], first.values[0], options)
                yield first
            yield from runs
        if cursor.next_character():
            raise _Unreadable(f"{quote(cursor.rest_of_line())} follows the end of the JSON")
    except _Unreadable as error:
        raise FileFormatError(f"line {cursor.line}: {error}") from None


def _take(cursor: _Cursor) -> Run:
    line = cursor.line
    value, size = cursor.look()
    cursor.skip(size)
    if cursor.repeated_key is not None:
        return Run([line], [{}], {0: f"the key {quote(cursor.repeated_key)} is there twice"}, size)
    return Run([line], [value], {}, size)


def _values(cursor: _Cursor) -> Iterator[Run]:
    """Deals one after another. A bad one can be stepped over if it has a line to itself."""
    has_line_each = False
    while character := cursor.next_character():
        if character == ",":
            cursor.skip(1)
            continue
        try:
            run = cursor.take_run(in_array=False) or _take(cursor)
            has_line_each = run.lines[-1] == cursor.line
        except _Unreadable as error:
            is_cut = has_line_each or (character == "{" and cursor.peek(1)[0] in ("{", ""))
            is_lone_bracket = cursor.rest_of_line() in ("{", "[")
            if is_lone_bracket and not is_cut:
                raise
            cause = f"not valid JSON: only {quote(character)} is left" if is_lone_bracket else error
            yield Run([cursor.line], [{}], {0: str(cause)}, 0)
            cursor.skip_line()
        else:
            yield run


def _check_lone_record(line: int, value: Any, options: Options) -> None:
    """A file that is one object with hands nested in it may be many deals, in a shape unknown."""
    classify, fields = Classifier(options.notation), fields_of(value)
    nested = [n for n in fields if "." in n and classify(text_of(fields[n], options)) is Kind.HAND]
    if any(part.isdecimal() for name in nested for part in name.split(".")):
        raise FileFormatError(
            f"line {line}: {quote(nested[0])} and its like may be the seats of one deal or the "
            f"rows of a table; name the seats with {option('hands')}, or write a deal to a "
            'record, as pandas does with orient="records"'
        )
    lists = [
        name for name in fields if fold(name) != "hands" and _hands_in(fields[name], options) > 1
    ]
    if found := nested + lists:
        options.notify(f"the whole file was read as one deal, with hands in {quote(found[0])}")


def _elements(cursor: _Cursor) -> Iterator[Run]:
    cursor.skip(1)
    while cursor.next_character() != "]":
        yield cursor.take_run(in_array=True) or _take(cursor)
        _step_over_comma(cursor, "]")
    cursor.skip(1)


def _step_over_comma(cursor: _Cursor, closing: str) -> None:
    character = cursor.next_character()
    if character == ",":
        cursor.skip(1)
    elif not character:
        raise _Unreadable(f"the JSON is truncated: it ends with no {closing!r}")
    elif character != closing:
        raise _Unreadable(f"not valid JSON near {quote(cursor.rest_of_line())}: expecting ','")


def _opens_list_of_deals(cursor: _Cursor, options: Options) -> bool:
    """Rather than one deal: a list of hands, each a text or a list of cards."""
    character, distance = cursor.peek(1)
    if cursor.peek()[0] != "[" or character not in ("[", "{", "]", '"'):
        return False
    if character in ("{", "]"):
        return True
    try:
        first, _ = cursor.look(distance)
    except _Unreadable:
        return False
    has_lists = isinstance(first, list) and any(isinstance(item, list) for item in first)
    return has_lists or _is_bare_deal(first, options)


def _is_bare_deal(value: Any, options: Options) -> bool:
    """Rather than one hand: a text of several, or a list with a whole hand for an item."""
    if isinstance(value, list):
        return any(_hands_in(item, options) for item in value)
    return _hands_in(value, options) > 1


def _hands_in(value: Any, options: Options) -> int:
    return max(Classifier(options.notation).count_cards(text_of(value, options)), 0) // 3


def _find_wrapped_list(cursor: _Cursor, options: Options) -> tuple[list[str], int] | None:
    """The keys to, and the distance of, the list in a document such as {"deals": [{...}, ...]}."""
    character, at = cursor.peek()
    path: list[str] = []
    try:
        while character in ("{", ",") and at < MAX_LINE_BYTES:
            key, at = cursor.look(cursor.peek(at + 1)[1])
            colon, at = cursor.peek(at)
            character, at = cursor.peek(at + 1)
            if colon != ":" or not isinstance(key, str):
                break
            opening, first_at = cursor.peek(at + 1)
            is_list = character == "[" and opening in ("{", "[", '"')
            if is_list and _holds_deals(key, cursor.look(first_at)[0], options):
                return [*path, key], at
            if character == "{" and key.lower() in (*_LISTS_OF_DEALS, "result") and len(path) < 3:
                path.append(key)  # an API's envelope: {"code": 0, "data": {"list": [...]}}
                continue
            character, at = cursor.peek(cursor.look(at)[1])
            if character != ",":
                break
    except _Unreadable:
        pass  # it is reported when the same text is read as a deal
    return None


def _holds_deals(key: str, first: Any, options: Options) -> bool:
    """Whether a list under `key` that opens with `first` is one of deals."""
    if not isinstance(first, dict):
        if key.lower() == "hands":
            return _hands_in(first, options) > 1
        return key.lower() in _LISTS_OF_DEALS and _is_bare_deal(first, options)
    if "hands" in first:
        return True
    may_be_players = key.lower() in _LISTS_OF_PLAYERS_TOO and "hand" in first
    return key.lower() in _LISTS_OF_DEALS and not may_be_players


def _wrapped_elements(
    cursor: _Cursor, path: list[str], distance: int, options: Options
) -> Iterator[Run]:
    options.notify(f"read the deals under {quote('.'.join(path))}, and nothing that is beside them")
    cursor.skip(distance)
    yield from _elements(cursor)
    for _ in path:
        _skip_rest_of_object(cursor)


def _skip_rest_of_object(cursor: _Cursor) -> None:
    _step_over_comma(cursor, "}")
    while cursor.next_character() != "}":
        cursor.skip(cursor.look()[1])
        if cursor.next_character() != ":":
            raise _Unreadable(f"not valid JSON near {quote(cursor.rest_of_line())}: expecting ':'")
        cursor.skip(cursor.peek(1)[1])
        cursor.skip(cursor.look()[1])
        _step_over_comma(cursor, "}")
    cursor.skip(1)
