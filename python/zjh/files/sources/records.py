"""Nested records, from JSON or Parquet, as rows of a table."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any, NamedTuple

from zjh.errors import FileFormatError, quote
from zjh.files.converted import Complaint, csv_blocks, lay_out_named
from zjh.files.layout.cells import Classifier, Kind, Row
from zjh.files.layout.columns import check_decoded, check_width
from zjh.files.options import SAMPLE_ROWS, Options
from zjh.files.plan import Plan
from zjh_fast.scan.cells import MAX_COLUMNS

_SAMPLE_CHARACTERS = 8 << 20
_HANDS = (Kind.HAND, Kind.DAMAGED)
_quoted = json.JSONEncoder(ensure_ascii=False).encode


class Number(str):
    """A number as the file wrote it: a long id or "1.10" would not survive a float."""

    __slots__ = ()


class Record(NamedTuple):
    line: int
    fields: dict[str, str]


def record_of(line: int, value: Any) -> Record | Complaint:
    """A deal as a record. One that is not an object is taken for its own hands."""
    if not isinstance(value, dict):
        value = {"hands": value}
    try:
        fields = {name: cell_of(field) for name, field in _flatten(value).items()}
    except FileFormatError as error:
        return Complaint(line, str(error))
    if not any(fields.values()):
        return Complaint(line, f"the record {quote(_as_json(value))} has no hand")
    return Record(line, fields)


def plan_records(records: Iterator[Record | Complaint], options: Options, place: str) -> Plan:
    """The columns are the keys of the first records, in the order in which they are met."""
    sample, records = _take_sample(records, options.skip_bad)
    sound = [record for record in sample if isinstance(record, Record)]
    if not sound:
        for first in islice(records, 1):
            assert isinstance(first, Complaint)
            raise FileFormatError(f"{place} {first.line}: {first.message}")
        return Plan(iter(()))
    names = list(dict.fromkeys(name for record in sound for name in record.fields))
    check_width(len(names))
    check_decoded(names, "the keys")
    rows = [Row(line, [fields.get(name, "") for name in names]) for line, fields in sound]
    layout = lay_out_named(names, rows, options)
    converted = _rows(records, names, layout.by_content, options, place)
    return Plan(csv_blocks(converted), layout, converted=True, place=place)


def _take_sample(
    records: Iterator[Record | Complaint], skip_bad: bool
) -> tuple[list[Record | Complaint], Iterator[Record | Complaint]]:
    sample: list[Record | Complaint] = []
    size = 0
    for record in records:
        sample.append(record)
        if isinstance(record, Record):
            size += sum(len(name) + len(text) for name, text in record.fields.items())
        elif not skip_bad:
            break
        if len(sample) == SAMPLE_ROWS or size > _SAMPLE_CHARACTERS:
            break
    return sample, chain(sample, records)


def _rows(
    records: Iterable[Record | Complaint],
    names: list[str],
    by_content: bool,
    options: Options,
    place: str,
) -> Iterator[Row | Complaint]:
    known = set(names)
    mentioned: set[str] = set()
    for record in records:
        if isinstance(record, Complaint):
            yield record
            continue
        line, fields = record
        late = [] if fields.keys() <= known else [name for name in fields if name not in known]
        hands = [
            n for n in late if by_content and Classifier(options.notation)(fields[n]) in _HANDS
        ]
        if hands:
            yield Complaint(line, f"{quote(hands[0])} holds a hand, but no earlier record has it")
            continue
        for name in late:
            if name not in mentioned and len(mentioned) < MAX_COLUMNS:
                mentioned.add(name)
                options.notify(
                    f"{place} {line}: {quote(name)} is not carried: the first records lack it"
                )
        yield Row(line, [fields.get(name, "") for name in names])


def _flatten(value: dict[str, Any]) -> dict[str, Any]:
    """Name nested fields with dots. A list of objects gives a list for each of their keys."""
    flat: dict[str, Any] = {}
    for key, field in value.items():
        if isinstance(field, list) and _holds_objects(field):
            items = [_flatten(item or {}) for item in field]
            keys = dict.fromkeys(name for item in items for name in item)
            check_width(len(keys))
            inner = {f"{key}.{name}": [item.get(name) for item in items] for name in keys}
        elif isinstance(field, dict) and field:
            inner = {f"{key}.{name}": item for name, item in _flatten(field).items()}
        else:
            inner = {key: field}
        if not flat.keys().isdisjoint(inner):
            raise FileFormatError(f"two fields are named {quote(min(flat.keys() & inner.keys()))}")
        flat.update(inner)
    return flat


def _holds_objects(items: list[Any]) -> bool:
    return all(item is None or isinstance(item, dict) for item in items) and any(items)


def cell_of(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, (list, tuple, dict, bool)):
        return _as_json(value)  # the scanner reads a list of cards as it is printed
    if isinstance(value, bytes):
        return value.decode("utf-8", "backslashreplace")
    return "" if value is None else str(value)


def _as_json(value: Any) -> str:
    if isinstance(value, Number):
        return value
    if isinstance(value, (list, tuple)):
        return f"[{', '.join(map(_as_json, value))}]"
    if isinstance(value, dict):
        return f"{{{', '.join(f'{_quoted(k)}: {_as_json(v)}' for k, v in value.items())}}}"
    is_json = value is None or isinstance(value, (str, int, float))
    return _quoted(value if is_json else cell_of(value))
