"""Nested records, as JSON or a column of Python's objects holds them, turned into columns."""

from cpython.dict cimport PyDict_GetItemWithError
from cpython.object cimport PyObject

from zjh_fast.columns.cardobjects import is_card_object
from zjh_fast.errors import ZjhError, quote


cdef enum:
    MOST_FIELDS = 4096
    DEEPEST = 100  # a dict may hold itself


def flatten(dict record not None):
    """Name nested fields with dots. A list of objects gives a list for each of their keys."""
    return flattened(record, 0)


def to_columns(list records not None, tuple names not None):
    """A list of values for each of `names`, and by row, the records that have others or a fault.

    A record that is no dict is taken for its own `hands`.
    """
    cdef list columns = [[None] * len(records) for _ in names]
    cdef dict others = {}, flat
    cdef Py_ssize_t row, column, found
    cdef PyObject* value
    for row in range(len(records)):
        record = records[row]
        try:
            flat = flattened(record if type(record) is dict else {"hands": record}, 0)
        except ZjhError as error:
            others[row] = error
            continue
        found = 0
        for column in range(len(names)):
            value = PyDict_GetItemWithError(flat, names[column])
            (<list>columns[column])[row] = None if value == NULL else <object>value
            found += value != NULL
        if found < len(flat):
            others[row] = flat
    return columns, others


cdef inline bint is_nested(field) except -1:
    return type(field) is dict or (type(field) is list and holds_objects(field))


cdef dict flattened(dict record, int depth):
    cdef dict flat = {}, inner
    for field in record.values():
        if is_nested(field):
            break
    else:
        return record
    if depth > DEEPEST:
        return record
    for key, field in record.items():
        if type(field) is list and holds_objects(field):
            inner = by_key(field, depth)
        elif type(field) is dict and field and not (is_numbered(key) and is_card(field)):
            inner = flattened(field, depth + 1)
        else:
            put(flat, key, field)
            continue
        for name, value in inner.items():
            put(flat, f"{key}.{name}", value)
    return flat


cdef dict by_key(list items, int depth):
    cdef dict lists = {}
    cdef Py_ssize_t index = 0, count = len(items)
    for item in items:
        if type(item) is dict and index < count:
            for name, value in flattened(item, depth + 1).items():
                values = lists.get(name)
                if values is None:
                    if len(lists) == MOST_FIELDS:
                        raise ZjhError(f"there are over {<int>MOST_FIELDS:,} columns, the limit")
                    values = lists[name] = [None] * count
                (<list>values)[index] = value
        index += 1
    return lists


cdef inline int put(dict flat, name, value) except -1:
    cdef Py_ssize_t size = len(flat)
    flat[name] = value
    if len(flat) == size:
        raise ZjhError(f"two fields are named {quote(name)}")
    return 0


cdef bint holds_objects(list items) except -1:
    """Objects other than cards, with nothing between them but nulls."""
    first = None
    for item in items:
        if type(item) is dict:
            first = first or item
        elif item is not None:
            return False
    return bool(first) and not is_card(first)


cdef inline bint is_card(dict fields) except -1:
    """A suit that is a number could be in any order, so it makes no card."""
    suit = fields.get("suit") or fields.get("Suit")
    return type(suit) is str and is_card_object(fields)


cdef inline bint is_numbered(key) except -1:
    """A lone card is one of a hand's only under a name such as card1."""
    return str(key)[-1:].isdigit()
