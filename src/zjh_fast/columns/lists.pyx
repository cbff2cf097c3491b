# cython: boundscheck=False, wraparound=False
"""Nested lists of card numbers, and columns whose rows are such lists."""

from cpython.buffer cimport PyObject_CheckBuffer
from cpython.exc cimport PyErr_CheckSignals
from cpython.object cimport PyObject_TypeCheck, PyTypeObject
from cpython.sequence cimport PySequence_Check, PySequence_SetItem
from cpython.tuple cimport PyTuple_GetSlice
from libc.stdint cimport int64_t

from zjh_fast.columns.values cimport BYTES, INTEGER, LIST, NOTHING, REAL, Column, Store, Value

import numpy as np

from zjh_fast.columns.arrow import ArrowColumn
from zjh_fast.columns.values import ObjectColumn
from zjh_fast import ids as marks
from zjh_fast.errors import CardError


cdef enum:
    ROWS_AT_ONCE = 1024
    ITEMS_AT_ONCE = 1 << 16
    DEEPEST = 32  # as many axes as every NumPy allows

cdef int64_t MISSING = -0x7FFFFFFFFFFFFFFF
cdef tuple LISTS = (list, tuple, bytes, np.ndarray)
cdef tuple ARROW_LISTS = ("+l", "+L", "+w", "z", "Z", "vz", "w:")
cdef object NumPyInteger = np.integer
cdef object MadeIds = marks.MadeIds, CardIds = marks.CardIds


def map_nested(value, convert, list place not None, on_ids=None):
    """Apply `convert(item, its place)` to whatever in nested lists is not an integer.

    `place` is that of `value` itself. A list in which nothing changes is not copied. `on_ids()`
    is called for each tuple or array of card ids that zjh made.
    """
    return map_within(value, convert, place[:], on_ids)


cdef bint is_nested(value) except -1:
    """Whether NumPy would read this item by item, and so drop the mask of an item."""
    if not PySequence_Check(value) or PyObject_CheckBuffer(value):
        return False
    return not (isinstance(value, (str, range)) or hasattr(value, "__array__"))


cdef object map_within(value, convert, list place, on_ids):
    cdef list changed = None
    cdef Py_ssize_t at = -1
    if type(value) is not list:
        if PyObject_TypeCheck(value, <PyTypeObject*>MadeIds):
            if on_ids is not None:
                on_ids()
            return value if type(value) is CardIds else convert(np.asarray(value), place[:])
        if not is_nested(value):
            return convert(value, place[:])
    if len(place) == DEEPEST:
        raise CardError(f"the lists of cards are nested more than {DEEPEST} deep")
    for item in value:
        at += 1
        if at % ROWS_AT_ONCE == ROWS_AT_ONCE - 1:
            PyErr_CheckSignals()
        if type(item) is int or (type(item) is not list and isinstance(item, NumPyInteger)):
            continue
        if type(item) is CardIds and on_ids is None:  # NumPy reads a plain tuple faster
            changed = changed or list(value)
            PySequence_SetItem(changed, at, PyTuple_GetSlice(item, 0, len(item)))
            continue
        place.append(at)
        converted = map_within(item, convert, place, on_ids)
        place.pop()
        if converted is not item:
            changed = changed or list(value)
            changed[at:at + 1] = [converted]  # a slice is safe even if the list has shrunk
    return changed or value


def array_of(values):
    """As `np.asarray`, but a long list is read in pieces, so that Ctrl-C can get between them."""
    if not isinstance(values, (list, tuple)) or len(values) <= ITEMS_AT_ONCE:
        return np.asarray(values)
    pieces = []
    for start in range(0, len(values), ITEMS_AT_ONCE):
        PyErr_CheckSignals()
        pieces.append(np.asarray(values[start:start + ITEMS_AT_ONCE]))
    return np.concatenate(pieces)


def numbers_in(source):
    """A masked int64 array for a column of hands, (N, 3), or of lists of hands, (N, seats, 3).

    A hand is a list of three numbers, or three bytes; anything else in its place is masked, as is
    the padding of a shorter deal. None if `source` is no such column, or is a regular array.
    """
    cdef Column column = column_of_lists(source)
    if column is None:
        return None
    cdef Store store = Store()
    cdef const Value* values
    cdef Py_ssize_t start, count, row, seat, seats = most_seats(column, store)
    numbers = np.full((column.length, max(seats, 1), 3), MISSING, dtype=np.int64)
    cdef int64_t[:, :, ::1] out = numbers
    for start in range(0, column.length, ROWS_AT_ONCE):
        PyErr_CheckSignals()
        count = min(column.length - start, <Py_ssize_t>ROWS_AT_ONCE)
        store.clear()
        values = column.load(start, count, store)
        for row in range(count):
            if seats == 0:
                copy_hand(values + row, &out[start + row, 0, 0])
            elif values[row].kind == LIST:
                for seat in range(min(<Py_ssize_t>values[row].size, seats)):
                    copy_hand(values[row].content.items + seat, &out[start + row, seat, 0])
    return np.ma.masked_equal(numbers if seats else numbers[:, 0], MISSING, copy=False)


cdef Column column_of_lists(source):
    if hasattr(source, "iloc"):  # pandas, which exports Arrow only if pyarrow is installed
        if source.ndim != 1:
            return None
        source = source.array
    if hasattr(source, "__arrow_array__") and hasattr(source.dtype, "pyarrow_dtype"):
        source = source.__arrow_array__()
    if hasattr(source, "__arrow_c_stream__") or hasattr(source, "__arrow_c_array__"):
        column = ArrowColumn(source)
        return column if column.formats[0].startswith(ARROW_LISTS) else None
    if isinstance(source, (list, tuple)):
        if is_regular(source):
            return None
    elif getattr(source, "ndim", 0) != 1 or source.dtype.kind != "O":
        return None
    cdef list items = list(source)
    for item in items:
        if isinstance(item, LISTS):
            return ObjectColumn(items)
    return None


cdef bint is_regular(items) except -1:
    try:
        array = array_of(items)
    except ValueError:
        return False
    return array.dtype.kind != "S" and not (array.dtype.kind == "O" and None in array)


cdef Py_ssize_t most_seats(Column column, Store store) except -1:
    """The length of the longest list of hands, or 0 if each row is one hand."""
    cdef Py_ssize_t start, count, row, at, longest = 0
    cdef const Value* values
    cdef bint is_nested = False
    for start in range(0, column.length, ROWS_AT_ONCE):
        PyErr_CheckSignals()
        count = min(column.length - start, <Py_ssize_t>ROWS_AT_ONCE)
        store.clear()
        values = column.load(start, count, store)
        for row in range(count):
            for at in range(values[row].size if values[row].kind == LIST else 0):
                if values[row].content.items[at].kind != NOTHING:
                    is_nested |= values[row].content.items[at].kind in (LIST, BYTES)
                    longest = max(longest, <Py_ssize_t>values[row].size)
                    break
    return longest if is_nested else 0


cdef inline void copy_hand(const Value* hand, int64_t* out) noexcept nogil:
    cdef const Value* card
    cdef int at
    for at in range(3 if hand.size == 3 and hand.kind in (LIST, BYTES) else 0):
        if hand.kind == BYTES:
            out[at] = hand.content.text[at]
            continue
        card = hand.content.items + at
        if card.kind == INTEGER:
            out[at] = card.content.integer
        elif card.kind == REAL and 0 <= card.content.real < 1e18:  # pandas, beside a null
            if card.content.real == <int64_t>card.content.real:
                out[at] = <int64_t>card.content.real
