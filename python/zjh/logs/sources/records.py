"""JSON Lines and JSON, a batch of records at a time, so that a huge array is never held whole."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from typing import Any, NamedTuple

from zjh.errors import FileFormatError, quote
from zjh.logs.layout.fields import texts_of
from zjh.logs.layout.labels import fold
from zjh.logs.layout.seats import PLAYERS_NAME
from zjh.logs.options import Options
from zjh.logs.sources.source import Source, source_of
from zjh_fast.logs.batch import Batch
from zjh_fast.logs.json import JsonParser
from zjh_fast.logs.parser import MAX_LINE_BYTES
from zjh_fast.options import option

_SPACE = re.compile(r"(?:[\s\ufeff\x1a]+|(?:#|//)[^\r\n]*)*")
_SAVED = re.compile(rb'"format"\s*:\s*"zjh-(game|table)"')
_HEX = re.compile("[0-9a-f]{12,}")
_LISTS_OF_DEALS = {"data", "deals", "games", "items", "list", "log", "logs", "records", "results"}
_LISTS_OF_DEALS |= {"rounds", "rows"}
_LISTS_OF_PLAYERS_TOO = {"items", "list", "results"}
_ID_KEY = re.compile(r"(?<![a-z])(id|game|deal|round)$|局")
_DECODER = json.JSONDecoder(strict=False)
_NOT_JSON = (ValueError, RecursionError)


class _Array(NamedTuple):
    """Where an array of deals begins, alone or in a document such as {"deals": [...]}."""

    keys: list[str]
    start: int  # of its first item


def open_records(blocks: Iterator[bytes], options: Options) -> Source:
    head = b""
    for block in blocks:
        head += block
        if len(head) > MAX_LINE_BYTES or head.count(b"}\n{") > 1:
            break
    has_saves = _SAVED.search(head) is not None
    limit = options.max_save_bytes if has_saves else MAX_LINE_BYTES
    text = head.decode("utf-8", "surrogateescape")
    batches: Iterator[Batch]
    if array := _find_array(text, options):
        before = text[: array.start].encode("utf-8", "surrogateescape")
        parser = JsonParser(True, limit, line=len(before.splitlines()))
        blocks = chain([head[len(before) :]], blocks)
        batches = chain(_parsed(parser, blocks), _after(array, before, parser, blocks, options))
    else:
        batches = _parsed(JsonParser(False, limit), chain([head], blocks))
    if has_saves:
        from zjh.logs.sources.saved import open_saved_games

        return open_saved_games(batches, options)
    source = source_of("records", [""], batches, options)
    if not array and not options.hands and sum(map(len, source.sample)) == 1:
        _check_lone_record(source.sample[0], options)
    return source


def _parsed(parser: JsonParser, blocks: Iterator[bytes]) -> Iterator[Batch]:
    """The text near the damage is quoted without its long runs of digits, which may be a secret."""
    for batch in parser.batches(blocks):
        batch.complaints.update({at: _HEX.sub("…", text) for at, text in batch.complaints.items()})
        yield batch
    if parser.damage:
        raise FileFormatError(f"line {parser.line}: {_HEX.sub('…', parser.damage)}")


def _after(
    array: _Array, before: bytes, parser: JsonParser, blocks: Iterator[bytes], options: Options
) -> Iterator[Batch]:
    """Check the document around an array of deals, which must be whole and hold no other hand."""
    rest = parser.rest()
    while len(rest) <= MAX_LINE_BYTES and (block := next(blocks, b"")):
        rest += block
    place = f"line {parser.line}"
    if not parser.is_done:
        raise FileFormatError(f"{place}: the JSON is truncated: it ends with no ']'")
    text = (before + rest).decode("utf-8", "replace")
    where = quote(".".join(array.keys))
    try:
        document, end = _DECODER.raw_decode(text, _skip(text, 0))
    except _NOT_JSON:
        raise FileFormatError(
            f"{place}: after the deals under {where}, the JSON is damaged, truncated, or longer "
            f"than the limit of {MAX_LINE_BYTES >> 20} MiB"
        ) from None
    if _skip(text, end) < len(text):
        line = parser.line + text.count(
            "\n", len(before.decode("utf-8", "replace")), _skip(text, end)
        )
        raise FileFormatError(
            f"line {line}: {quote(text[end:].strip())} follows the end of the JSON"
        )
    if array.keys and _has_hand(list(_lists_in(document)) if options.hands else document, options):
        raise FileFormatError(
            f"there are hands beside the deals under {where}, which would not be read; "
            "put all the deals in one list"
        )
    if array.keys:
        options.note(f"read the deals under {where}, and nothing that is beside them")
    yield from ()


def _lists_in(value: Any) -> Iterator[list[Any]]:
    if isinstance(value, list):
        yield value
    for inner in value.values() if isinstance(value, dict) else ():
        yield from _lists_in(inner)


def _skip(text: str, at: int) -> int:
    return _SPACE.match(text, at).end()  # type: ignore[union-attr]


def _find_array(text: str, options: Options) -> _Array | None:
    at, keys = _skip(text, 0), list[str]()
    with suppress(*_NOT_JSON):  # which is reported when the same text is read as a record
        if text.startswith("[", at):
            first = _skip(text, at + 1)
            is_deals = text.startswith(("{", "]"), first) or _is_deal(_value(text, first), options)
            return _Array([], at + 1) if is_deals else None
        while text.startswith(("{", ","), at):
            key, at = _DECODER.raw_decode(text, _skip(text, at + 1))
            at = _skip(text, _skip(text, at) + 1)
            first = _skip(text, at + 1)
            is_list = text.startswith("[", at) and not text.startswith("]", first)
            if is_list and _holds_deals(str(key).lower(), _value(text, first), options):
                return _Array([*keys, key], at + 1)
            if text.startswith("{", at) and str(key).lower() in (*_LISTS_OF_DEALS, "result"):
                keys.append(key)  # an API's envelope: {"code": 0, "data": {"list": [...]}}
            elif not text.startswith(",", at := _skip(text, _DECODER.raw_decode(text, at)[1])):
                break
    return None


def _value(text: str, at: int) -> Any:
    return _DECODER.raw_decode(text, at)[0]


def _hands_in(value: Any, options: Options) -> int:
    return max(options.notation.count_cards(texts_of([value], options.notation)[0]), 0) // 3


def _has_hand(value: Any, options: Options) -> bool:
    return options.notation.has_hand(texts_of([value], options.notation)[0], False)


def _is_deal(value: Any, options: Options) -> bool:
    """Rather than one hand: a text of several, or a list with a list or a hand for an item."""
    if isinstance(value, list):
        return any(isinstance(item, list) or _hands_in(item, options) for item in value)
    return _hands_in(value, options) > 1


def _holds_deals(key: str, first: Any, options: Options) -> bool:
    """Say whether a list under `key` that opens with `first` is a list of deals."""
    if not isinstance(first, dict):
        is_deal = _hands_in(first, options) > (key == "hands") and _is_deal(first, options)
        return is_deal and key in (*_LISTS_OF_DEALS, "hands")
    may_be_players = key in _LISTS_OF_PLAYERS_TOO and "hand" in first
    return "hands" in first or (key in _LISTS_OF_DEALS and not may_be_players)


def _check_lone_record(batch: Batch, options: Options) -> None:
    """A file that is one object may be a whole table of deals, in a shape that is not read."""
    record = batch.values(0, [0])[0] or {}
    by_column = len(record) > 1 and all(isinstance(value, list) for value in record.values())
    has_ids = any(_ID_KEY.search(fold(key)) for key in record)
    for key, value in record.items():
        if not isinstance(value, (list, dict)) or not _has_hand(value, options):
            continue
        is_seats = fold(key) in ("hands", "cards") or PLAYERS_NAME.search(fold(key))
        if isinstance(value, dict):
            is_doubtful = key.isdecimal() or ("0" in value and not is_seats)
        elif _hands_in(value, options) == 1 or len(value) == 1:
            is_doubtful = False
        else:
            is_doubtful = (by_column and has_ids) or not is_seats
        if is_doubtful:
            raise FileFormatError(
                f"line {batch.line(0)}: the hands under {quote(key)} may be the seats of one deal "
                "or the rows of a table; write a record for each row, as pandas does with orient="
                f'"records", or if they are one deal, name them with {option("hands")}'
            )
