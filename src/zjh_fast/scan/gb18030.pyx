# cython: boundscheck=False, wraparound=False
"""GB18030 to UTF-8 in one step, by a table that Python's own codec fills in as it is needed."""

cimport cython
from libc.stdint cimport uint8_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from zjh_fast.scan.buffer cimport Buffer, reserve
from zjh_fast.text.spans cimport Span, size_of, span_of


cdef enum:
    UNDECODABLE = 0xFF  # never valid in UTF-8, so the scanner reports its line
    STRIDE = 8

cdef struct Character:
    uint8_t text[4]
    int size  # 0 until it is first met


@cython.final
cdef class Transcoder:
    """Converts a stream, block by block. One thread at a time may use it."""

    cdef Character pairs[128 * 256]
    cdef bytes unfinished
    cdef Buffer out

    def __cinit__(self):
        self.unfinished = b""

    def __dealloc__(self):
        free(self.out.data)

    def feed(self, bytes block not None):
        """The UTF-8 for `block`, which may end anywhere. An empty block ends the input."""
        cdef bytes data = self.unfinished + block
        cdef Span text = span_of(data)
        cdef bint final = not block
        with nogil:
            self.out.size = 0
            text.start = self.convert(text, final)
        self.unfinished = (<const char*>text.start)[:size_of(text)]
        return (<const char*>self.out.data)[:self.out.size]

    cdef const uint8_t* convert(self, Span text, bint final) except NULL nogil:
        cdef uint8_t* out = reserve(&self.out, 3 * size_of(text) + STRIDE)
        cdef const uint8_t* at = text.start
        cdef Character* known
        cdef Character rare
        cdef Py_ssize_t size
        while at < text.end:
            if at[0] < 0x80:
                size = copy_ascii(out, at, text.end)
                out, at = out + size, at + size
                continue
            size = sequence_size(at, text.end - at)
            if size > text.end - at:
                if not final:
                    break
                size = 1
            known = &self.pairs[(at[0] - 0x80) << 8 | at[1]] if size == 2 else &rare
            if size != 2 or known.size == 0:
                with gil:
                    known[0] = decode(at, size)
            memcpy(out, known.text, 4)
            out, at = out + known.size, at + size
        self.out.size = out - self.out.data
        return at


cdef inline Py_ssize_t copy_ascii(
    uint8_t* out, const uint8_t* at, const uint8_t* end
) noexcept nogil:
    cdef uint64_t word, high_bits = 0x8080808080808080
    if end - at >= STRIDE:
        memcpy(&word, at, STRIDE)
        if word & high_bits == 0:
            memcpy(out, &word, STRIDE)
            return STRIDE
    out[0] = at[0]
    return 1


cdef inline Py_ssize_t sequence_size(const uint8_t* at, Py_ssize_t left) noexcept nogil:
    """A damaged character counts as one byte, so that it never swallows a comma or line end."""
    if at[0] == 0x80 or at[0] == 0xFF:
        return 1
    if left < 2 or at[1] >= 0x40:
        return 2
    if not 0x30 <= at[1] <= 0x39:
        return 1
    return 4 if left < 4 or (at[2] > 0x80 and 0x30 <= at[3] <= 0x39) else 1


cdef Character decode(const uint8_t* at, Py_ssize_t size):
    cdef Character character
    cdef bytes sequence = (<const char*>at)[:size], text
    try:
        # Windows has the euro where GB18030 has nothing.
        text = ("€" if sequence == b"\x80" else sequence.decode("gb18030")).encode()
    except UnicodeError:
        text = bytes([UNDECODABLE])
    character.size = min(len(text), 4)
    memcpy(character.text, <const char*>text, character.size)
    return character
