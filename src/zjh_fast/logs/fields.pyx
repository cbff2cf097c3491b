# cython: boundscheck=False, wraparound=False, cdivision=True
"""Turns nested records into flat columns, whether they came from JSON, Arrow or Python."""

cimport cython
from libc.stdint cimport uint32_t
from libc.stdlib cimport free

from zjh_fast.columns.values cimport LIST, NOTHING, OBJECT, TEXT, Value, set_items, span_in
from zjh_fast.logs.batch cimport MOST_COLUMNS, Batch
from zjh_fast.logs.buffer cimport Buffer, append, reserve
from zjh_fast.logs.notation cimport Notation
from zjh_fast.logs.shown cimport show
from zjh_fast.logs.strays cimport FOR_CARDS, Inspector, describe_save
from zjh_fast.logs.textset cimport TextSet, free_texts, number_of
from zjh_fast.text.spans cimport Span, same, span_of, text_of

from zjh_fast.errors import ZjhError, quote
from zjh_fast.options import option


cdef enum:
    BATCH_LIMIT = 1 << 29  # bytes: a short list of objects may stand for very many columns

cdef struct Node:
    Span key
    int column  # of a leaf, or -1
    int first_child, children
    bint is_keyed  # its children are the keys and the values of an object


@cython.final
cdef class Flattener:
    """Gives each leaf of a tree of fields a column. A list of objects gives a list for each key.

    `nodes` has (name, key, column, first child, number of children, is keyed) for each field,
    with the source's own columns first. A value that the tree has no place for is left out, and
    its name joins `left_out`. If `watches`, a hand there is a complaint.
    """

    cdef Buffer nodes
    cdef list names, keys
    cdef Py_ssize_t roots, width
    cdef bint watches
    cdef Inspector inspector
    cdef TextSet keys_met
    cdef Buffer shown_key
    cdef readonly list left_out  # of (line, name)
    cdef Batch batch
    cdef Py_ssize_t row
    cdef int loose_cards  # among the values that were left out of this row

    def __cinit__(self, nodes, Py_ssize_t roots, Notation notation not None, bint watches):
        cdef Node node
        self.names, self.keys, self.left_out = [], [], []
        self.roots, self.watches, self.inspector = roots, watches, Inspector(notation)
        reserve(&self.shown_key, 0)
        nodes = list(nodes)
        for name, key, node.column, node.first_child, node.children, node.is_keyed in nodes:
            is_in_order = len(self.keys) < node.first_child <= len(nodes) - node.children
            if node.children < 0 or (node.children and not is_in_order):
                raise ValueError(f"the field {quote(name)} has children that are not in the tree")
            if node.is_keyed and node.children != 2:
                raise ValueError(f"the keyed field {quote(name)} must have two children")
            self.names.append(name)
            self.keys.append(key := key.encode("utf-8", "surrogateescape"))
            node.key, self.width = span_of(key), max(self.width, node.column + 1)
            append(&self.nodes, &node, sizeof(node))
        if not 0 <= roots <= len(nodes):
            raise ValueError(f"the tree has fewer than {roots} fields")

    def __dealloc__(self):
        free(self.nodes.data)
        free(self.shown_key.data)
        free_texts(&self.keys_met)

    def flatten(self, Batch nested not None):
        """Return the same rows, with the tree's leaves as their columns."""
        cdef Batch batch = Batch()
        cdef Py_ssize_t root
        batch.length, batch.first_line, batch.lines = nested.length, nested.first_line, nested.lines
        batch.owners, batch.native = (nested.store, nested.owners), nested.native
        batch.complaints.update(nested.complaints)
        self.batch = batch
        with nogil:
            batch.resize(self.width)
            for root in range(min(self.roots, nested.width)):
                if nested.columns[root] != NULL:
                    self.descend(<const Node*>self.nodes.data + root, nested.columns[root])
        self.batch = None
        return batch

    cdef int descend(self, const Node* node, Value* values) except -1 nogil:
        cdef Py_ssize_t row, child, length = self.batch.length
        if node.children == 0:
            if node.column >= 0:
                self.batch.columns[node.column] = values
            return 0
        cdef Value* columns = self.take(node.children * length)
        for row in range(length):
            self.row, self.loose_cards = row, 0
            self.spread(node, values + row, columns + row, length)
        for child in range(node.children):
            self.descend(self.child(node, child), columns + child * length)
        return 0

    cdef int spread(
        self, const Node* node, const Value* value, Value* out, size_t step
    ) except -1 nogil:
        """Put the value's part for child number n at `out[n * step]`."""
        cdef const Value* items = value.content.items
        cdef Value* parts
        cdef Span key
        cdef Py_ssize_t at, child = -1
        if value.kind == OBJECT and node.is_keyed:
            return self.spread_keyed(value, out, out + step)
        if value.kind == OBJECT:
            for at in range(0, <Py_ssize_t>value.size, 2):
                if items[at].kind == TEXT:
                    key = span_in(items + at)
                else:
                    self.show_key(items + at, &key)
                child = self.find(node, key, child + 1)
                if child < 0:
                    self.leave_out(node, &key, items + at + 1)
                elif out[child * step].kind == NOTHING:
                    out[child * step] = items[at + 1]
                else:
                    with gil:
                        self.complain(f"the key {quote(self.name(node, &key))} is repeated")
        elif value.kind == LIST and not node.is_keyed:
            parts = self.take(node.children * <Py_ssize_t>value.size)
            for child in range(node.children):
                set_items(out + child * step, LIST, parts + child * value.size, value.size)
            for at in range(value.size):
                self.spread(node, items + at, parts + at, value.size)
        else:
            self.leave_out(node, NULL, value)
        return 0

    cdef int spread_keyed(self, const Value* entries, Value* keys, Value* values) except -1 nogil:
        """A null is left out, since a struct has one for every player who is not in the deal."""
        cdef uint32_t at, count = 0, room = entries.size // 2
        cdef Value* parts = self.take(entries.size)
        for at in range(room):
            if entries.content.items[2 * at + 1].kind != NOTHING:
                parts[count] = entries.content.items[2 * at]
                parts[room + count] = entries.content.items[2 * at + 1]
                count += 1
        set_items(keys, LIST, parts, count)
        set_items(values, LIST, parts + room, count)
        return 0

    cdef int show_key(self, const Value* key, Span* text) except -1 nogil:
        """The key of an Arrow map may have any type, as a seat's number has."""
        self.shown_key.size = 0
        show(&self.shown_key, key)
        text[0] = Span(self.shown_key.data, self.shown_key.data + self.shown_key.size)
        return 0

    cdef inline Py_ssize_t find(self, const Node* node, Span key, Py_ssize_t likely) noexcept nogil:
        """Keys nearly always come in the same order, so the search begins at the likely child."""
        cdef Py_ssize_t _
        for _ in range(node.children):
            likely *= likely < node.children
            if same(self.child(node, likely).key, key):
                return likely
            likely += 1
        return -1

    cdef inline const Node* child(self, const Node* node, Py_ssize_t number) noexcept nogil:
        return <const Node*>self.nodes.data + node.first_child + number

    cdef inline Value* take(self, Py_ssize_t count) except NULL nogil:
        if self.batch.store.size + count * <Py_ssize_t>sizeof(Value) > BATCH_LIMIT:
            with gil:
                raise ZjhError("the lists of objects are too long for so many different keys")
        return <Value*>self.batch.store.take_zeros(count * sizeof(Value))

    cdef int leave_out(self, const Node* node, const Span* key, const Value* value) except -1 nogil:
        """With no `key`, the value is the node's own, and is not the object that was expected."""
        if value.kind == NOTHING:
            return 0
        cdef uint32_t known = self.keys_met.count
        cdef Span name = node.key if key == NULL else key[0]
        self.loose_cards += self.inspector.cards_in(value, FOR_CARDS)
        if self.inspector.met_saved_game:
            with gil:
                raise ZjhError(f"line {self.batch.line(self.row)}: {describe_save()}")
        if self.loose_cards >= 3 and self.watches:
            with gil:
                self.complain(
                    f"{quote(self.name(node, key))} holds a hand, but the first records have none "
                    f"there; name the hands to seat with {option('hands')}"
                )
        elif known < MOST_COLUMNS and number_of(&self.keys_met, name) == known:
            with gil:
                self.left_out.append((self.batch.line(self.row), self.name(node, key)))
        return 0

    cdef str name(self, const Node* node, const Span* key):
        parent = self.names[node - <const Node*>self.nodes.data]
        if key == NULL:
            return parent
        return f"{parent}.{text_of(key[0])}" if parent else text_of(key[0])

    cdef int complain(self, str complaint) except -1:
        self.batch.complaints.setdefault(self.row, complaint)
        return 0
