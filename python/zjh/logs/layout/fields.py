"""The flat fields of nested records, as the first records show them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Any

from zjh.logs.layout.cells import Classifier, Kind
from zjh.logs.layout.kinds import check_width
from zjh.logs.layout.labels import fold
from zjh.logs.layout.seats import names_a_seat
from zjh.logs.options import SAMPLE_ROWS, Options
from zjh_fast.columns.cardobjects import is_card_object
from zjh_fast.columns.values import ObjectColumn
from zjh_fast.logs.batch import Batch
from zjh_fast.logs.fields import Flattener
from zjh_fast.logs.notation import Notation
from zjh_fast.logs.shown import cell_texts

PLAYER = "player"  # the column for the keys of an object of hands
_ENTRIES_TO_CLASSIFY = 60


@dataclass
class Field:
    """A column of the source, or a key somewhere inside one."""

    name: str
    root: int  # the source's column that holds it
    path: tuple[str, ...] | None = ()  # the keys that lead there; None below players' names
    listed_in: str | None = None  # the list of objects that gives it an item for each of them
    key: str = ""
    is_keyed: bool = False  # it is an object by player, whose children are the names and the rest
    children: list[Field] = field(default_factory=list)

    @property
    def is_player(self) -> bool:
        """Whether it holds the keys of an object of hands."""
        return self.path is None and self.name == PLAYER

    def child(self, key: str, listed_in: str | None) -> Field:
        name = f"{self.name}.{key}" if self.name else key
        path = None if self.path is None else (*self.path, key)
        return Field(name, self.root, path, listed_in, key)

    def leaves(self) -> Iterator[Field]:
        if not self.children:
            yield self
        for child in self.children:
            yield from child.leaves()


def find_fields(
    names: Sequence[str], sample: Sequence[Batch], models: Sequence[Any], options: Options
) -> list[Field]:
    """Return a tree for each column. `models` has a value of each one's type, if that is known."""
    roots = [Field(name, at) for at, name in enumerate(names)]
    for root in roots:
        values = list(models[root.root : root.root + 1])
        if any(batch.is_nested(root.root) for batch in sample):
            rows = (batch.values(root.root, range(len(batch))) for batch in sample)
            values += islice(chain.from_iterable(rows), SAMPLE_ROWS)
        _grow(root, values, options)
    check_width(sum(1 for root in roots for _ in root.leaves()))
    return roots


def flattener(roots: Sequence[Field], notation: Notation, watches: bool) -> Flattener | None:
    """Return what gives each leaf a column, or None if the columns are flat already."""
    if not any(root.children for root in roots):
        return None
    leaves = (leaf for root in roots for leaf in root.leaves())
    columns = {id(leaf): column for column, leaf in enumerate(leaves)}
    fields, nodes = list(roots), []
    for node in fields:  # which grows, so that each node's children lie together
        column = columns.get(id(node), -1)
        nodes.append((node.name, node.key, column, len(fields), len(node.children), node.is_keyed))
        fields += node.children
    return Flattener(nodes, len(roots), notation, watches)


def texts_of(values: list[Any], notation: Notation) -> list[str]:
    """Return Python's values as the cells of a grid would hold them."""
    rows = range(len(values))
    return cell_texts(Batch.load([ObjectColumn(values)], 0, rows), 0, rows, notation)


def _grow(node: Field, values: list[Any], options: Options) -> None:
    """Give the node a child for each of its keys, unless its values are better left whole."""
    lists = [value for value in values if type(value) is list]
    items = [value for value in chain(values, *lists) if type(value) is not list]
    is_listed = any(type(item) is dict for item in chain(*lists))
    objects = [item for item in items if type(item) is dict]
    prefix = fold(f"{node.name}.") if node.name else ""
    kept = [name[len(prefix) :].split(".")[0] for name in options.keep if _is_under(name, prefix)]
    keys = Counter(chain.from_iterable(objects))
    asked = {fold(name)[len(prefix) :] for name in options.named if _is_under(name, prefix)}
    is_asked_for = bool(asked) and (is_listed or not _are_in_records(asked, objects, options))
    if node.name and not is_asked_for:
        if not keys or fold(node.name) in map(fold, (*options.keep, *options.in_use)):
            return
        if (is_listed or node.name[-1].isdigit()) and any(map(_is_card, objects[:2])):
            return
        is_map = _keys_vary(objects) or any(map(str.isdecimal, keys))
        if not is_listed and _is_by_player(objects, is_map, options.notation):
            _grow_by_player(node, objects, options)
            return
        is_mixed = any(item is not None and type(item) is not dict for item in items[1:])
        if (is_map or is_mixed) and not _has_hands(objects, options.notation):
            return
    if node.name and not objects:
        kept = kept if all(item is None for item in items) and not lists else []
    check_width(len(keys))
    late = [key for key in dict.fromkeys(kept) if fold(key) not in map(fold, keys)]
    late = [key for key in late if not any(fold(known).startswith(f"{key}.") for known in keys)]
    for key in [*keys, *late]:
        child = node.child(key, node.listed_in or (node.name if is_listed else None))
        _grow(child, [found[key] for found in objects if key in found], options)
        node.children.append(child)


def _grow_by_player(node: Field, objects: list[dict[str, Any]], options: Options) -> None:
    listed_in = node.listed_in or node.name
    names, rest = (Field(name, node.root, None, listed_in) for name in (PLAYER, node.name))
    _grow(rest, [value for found in objects for value in found.values()], options)
    node.is_keyed, node.children = True, [names, rest]


def _are_in_records(keys: set[str], objects: list[dict[str, Any]], options: Options) -> bool:
    """Say whether the keys are those of a record by player, as `cards` is in `seats.cards`."""
    records = (value for found in objects for value in found.values() if type(value) is dict)
    inner, outer = (set(map(fold, chain(*dicts))) for dicts in (records, objects))
    return keys <= inner - outer and _is_by_player(objects, False, options.notation)


def _is_under(name: str, prefix: str) -> bool:
    return fold(name).startswith(prefix)


def _is_card(fields: dict[str, Any]) -> bool:
    """A suit that is a number could be in any order, so it makes no card."""
    return type(fields.get("suit", fields.get("Suit"))) is str and is_card_object(fields)


def _keys_vary(objects: list[dict[str, Any]]) -> bool:
    """Say whether no key is in more than half of the objects."""
    keys = Counter(chain.from_iterable(objects))
    return 2 * max(keys.values(), default=0) <= sum(map(bool, objects))


def _is_by_player(objects: list[dict[str, Any]], is_map: bool, notation: Notation) -> bool:
    """Say whether the keys are players' names, each with a hand or with a record that has one."""
    # A struct has every player's key in every row, with a null for whoever did not play.
    filled = [{key: value for key, value in o.items() if _is_filled(value)} for o in objects]
    entries = list(islice(chain.from_iterable(map(dict.items, filled)), _ENTRIES_TO_CLASSIFY))
    if not entries or (all(names_a_seat(key) for key, _ in entries) and not _keys_vary(filled)):
        return False
    classify = Classifier(notation)
    holds = []
    for _, value in entries:
        parts = list(value.values()) if type(value) is dict else [value]
        kinds = Counter(map(classify, texts_of(parts, notation)))
        holds.append(kinds[Kind.HAND] > 0 or (kinds[Kind.CARD] == 3 and not notation.numbered))
    return all(holds) or (is_map and 2 * sum(holds) > len(holds))


def _is_filled(value: Any) -> bool:
    if type(value) is dict:
        return any(map(_is_filled, value.values()))
    return any(map(_is_filled, value)) if type(value) is list else value not in (None, "")


def _has_hands(objects: list[dict[str, Any]], notation: Notation) -> bool:
    return any(notation.has_hand(text, False) for text in texts_of([*objects], notation))
