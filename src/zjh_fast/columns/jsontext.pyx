# cython: boundscheck=False, wraparound=False
"""Measures JSON records before a parser reads them: where they lie, their size, depth and keys."""

from cpython.unicode cimport PyUnicode_DATA, PyUnicode_GET_LENGTH, PyUnicode_KIND
from libc.stdint cimport uint8_t, uint16_t, uint32_t

ctypedef fused Character:
    uint8_t
    uint16_t
    uint32_t

cdef struct Run:
    Py_ssize_t end  # of the last record taken
    Py_ssize_t last_line
    Py_ssize_t keys
    Py_ssize_t count

cdef enum:
    MOST_RECORDS = 1024  # whose objects fit in the processor's cache


def measure_run(
    str text not None, Py_ssize_t start, Py_ssize_t line, Py_ssize_t longest, int deepest
):
    """The whole objects and arrays that follow one another from `start`, which is on `line`.

    Gives where and on which line they end, how many keys they hold, and the line on which each
    begins. The run stops at a record that is cut short or past a limit, and at any other text.
    """
    cdef Py_ssize_t lines[MOST_RECORDS]
    cdef Py_ssize_t size = PyUnicode_GET_LENGTH(text), width = PyUnicode_KIND(text)
    cdef const void* data = PyUnicode_DATA(text)
    cdef Run run
    start = max(start, 0)
    with nogil:
        if width == 1:
            run = measure(<const uint8_t*>data, start, size, longest, deepest, lines)
        elif width == 2:
            run = measure(<const uint16_t*>data, start, size, longest, deepest, lines)
        else:
            run = measure(<const uint32_t*>data, start, size, longest, deepest, lines)
    beginnings = [line + lines[index] for index in range(run.count)]
    return run.end, line + run.last_line, run.keys, beginnings


def has_keys(list records not None, Py_ssize_t count):
    """Whether they hold `count` keys. A parser keeps only one of two that are the same."""
    cdef Py_ssize_t outermost = 0
    for record in records:
        if type(record) is dict:
            outermost += len(<dict>record)
    return outermost == count or keys_in(records) == count


cdef Py_ssize_t keys_in(value) except -1:
    cdef Py_ssize_t count = 0
    if type(value) is dict:
        count = len(<dict>value)
        for item in (<dict>value).values():
            if type(item) is dict or type(item) is list:
                count += keys_in(item)
    elif type(value) is list:
        for item in <list>value:
            if type(item) is dict or type(item) is list:
                count += keys_in(item)
    return count


cdef Run measure(
    const Character* text,
    Py_ssize_t at,
    Py_ssize_t size,
    Py_ssize_t longest,
    int deepest,
    Py_ssize_t* lines,
) noexcept nogil:
    cdef Run run = Run(at, 0, 0, 0)
    cdef Py_ssize_t opening = at, keys = 0, line = 0
    cdef int depth = 0
    cdef Character mark
    while at < size:
        mark = text[at]
        at += 1
        if mark == c'"' and depth:
            while at < size and text[at] != c'"' and text[at] != c"\n":
                at += 2 if text[at] == c"\\" else 1
            if at >= size or text[at] == c"\n":
                break
            at += 1
        elif mark in b" ,\t":
            pass
        elif mark in b"[{":
            if depth == 0:
                opening, lines[run.count] = at - 1, line
            depth += 1
            if depth > deepest:
                break
        elif mark == c"\n":
            line += 1
            if depth and at < size and text[at] == c"{" and text[opening + 1] != c"\n":
                break  # a line was cut short, and this is the next record
        elif depth == 0:
            break
        elif mark in b"]}":
            depth -= 1
            if depth == 0:
                if (at - opening) * (4 if sizeof(Character) > 1 else 2) > longest:
                    break  # in UTF-8, it may be
                run = Run(at, line, keys, run.count + 1)
                if run.count == MOST_RECORDS:
                    break
        elif mark == c":":
            keys += 1
        elif mark == c"-" and at + 1 < size and text[at] == c"0" and text[at + 1] != c".":
            break  # an integer has no -0
    return run
