# cython: boundscheck=False, wraparound=False
"""Scans UTF-8 text with one deal to a line, a block at a time, in constant memory."""

from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memchr, memmove

from zjh_fast.scan.buffer cimport append, reserve
from zjh_fast.scan.handrows cimport HandRow, HandRows
from zjh_fast.lookup cimport MAX_SEATS
from zjh_fast.scan.notation cimport Held, Notation, Seating
from zjh_fast.text.cards cimport read_usual_hand
from zjh_fast.text.spans cimport (
    Span, is_utf8, line_end, next_line, opens_comment, size_of, span_of, text_of, trimmed
)

from zjh_fast.errors import quote
from zjh_fast.scan.footers import is_row_count
from zjh_fast.hand import card_name
from zjh_fast.options import option

MAX_LINE_BYTES = LINE_LIMIT

cdef enum:
    TIDY_REACH = 10  # a hand, and the two bytes that say what follows it


cdef class Scanner:
    """Takes text with `push`, and gives batches with `pull`. One thread at a time may use it."""

    def __init__(
        self,
        Notation notation not None,
        *,
        bint skip_bad=False,
        int64_t first_line=1,
        int64_t deals_before=0,
    ):
        self.notation = notation
        self.skip_bad = skip_bad
        self.first_line = first_line
        self.line = 1
        self.deal = deals_before

    def __dealloc__(self):
        free(self.pending.data)

    def push(self, bytes block not None):
        """Add text, which may end anywhere. An empty block ends the input."""
        if self.position:
            self.pending.size -= self.position
            memmove(self.pending.data, self.pending.data + self.position, self.pending.size)
            self.position = 0
        append(&self.pending, span_of(block).start, len(block))
        self.ended = not block

    def pull(self):
        """The next batch of whole deals, or None if that needs more text."""
        if self.notation is None or self.stopped or self.position == self.pending.size:
            return None
        cdef Span text = Span(
            self.pending.data + self.position, self.pending.data + self.pending.size
        )
        cdef const uint8_t* reached
        cdef HandRows rows = HandRows(self.width)
        self.rows, self.fault_count = rows, 0
        with nogil:
            reserve(&rows.hands, BATCH_BYTES + 2 * MAX_SEATS * sizeof(HandRow))
            reached = self.scan(Span(self.discard(text), text.end))
        self.rows = None
        self.position = reached - self.pending.data
        return rows if reached > text.start or rows.faults else None

    def notes(self):
        """What was read on a guess. Ask once the input has ended."""
        notes = []
        if self.has_high_ranks and self.doubtful_line:
            notes.append(
                f"line {self.doubtful_line}: 11 to 14 were read as two ranks each, as in S13 for "
                "A-3, though other lines have them as one; if they are, put commas between hands"
            )
        if self.unended_line > 1:
            notes.append(
                f"line {self.unended_line}: the last line alone has no ending, and may be cut short"
            )
        return notes

    cdef const uint8_t* scan(self, Span text) except NULL nogil:
        """Scan whole deals into `rows`, and return where they end."""
        cdef const uint8_t* end
        cdef const uint8_t* following
        while not (self.stopped or self.discarding or is_full(self)):
            if self.line >= self.first_line and not self.notation.numbered:
                text.start = scan_tidy_lines(self, text)
            if text.start == text.end or is_full(self):
                break
            end = line_end(text.start, text.end)
            following = next_line(end, text.end, self.ended)
            if end - text.start > LINE_LIMIT:
                self.deal += 1
                with gil:
                    self.refuse(self.line, describe_long_line(), Span(end, end))
                self.discarding = True
                following = self.discard(Span(end, text.end))
            elif following == NULL:
                break
            else:
                if self.line >= self.first_line:
                    scan_line(self, Span(text.start, end), end == text.end)
                self.line += 1
            text.start = following
        return text.start

    cdef const uint8_t* discard(self, Span text) noexcept nogil:
        """Step over what has come of a line that is too long."""
        if not self.discarding:
            return text.start
        cdef const uint8_t* end = line_end(text.start, text.end)
        cdef const uint8_t* following = next_line(end, text.end, self.ended)
        if following == NULL:
            return end
        self.discarding = False
        self.line += 1
        return following

    cdef int refuse(self, int64_t line, str message, Span text) except -1:
        """Report the current deal. If `text` did not decode, that is the true cause."""
        if not is_utf8(text):
            message = describe_undecodable(text_of(text))
        self.rows.faults.append((self.deal, line, message))
        self.fault_count += 1
        self.stopped = not self.skip_bad
        return 0

    cdef int refuse_repeat(self, const Held* hands, Py_ssize_t count) except -1:
        # Apart from its callers, where a Python variable would cost the GIL on every deal.
        return self.refuse(self.line, describe_repeat(hands, count, sizeof(Held)), Span(NULL, NULL))


cdef const uint8_t* scan_tidy_lines(Scanner scanner, Span text) noexcept nogil:
    """Take lines like "As Kh Qd, 2c 3d 5h" while they last. Any other is left for scan_line."""
    cdef HandRow* first = <HandRow*>scanner.rows.hands.data
    cdef HandRow* done = <HandRow*>(scanner.rows.hands.data + scanner.rows.hands.size)
    cdef HandRow* row = done
    cdef const uint8_t* at = text.start
    cdef int64_t deal = scanner.deal + 1, line = scanner.line
    cdef uint64_t absent = ~scanner.notation.deck  # as good as taken
    cdef uint64_t dealt = absent
    cdef uint8_t seat = 0
    cdef uint8_t cards[3]
    # No card repeats, so a deal has at most MAX_SEATS hands, for which `pull` left room.
    while text.end - at >= TIDY_REACH:
        if not (read_usual_hand(at, 8, cards) and take_cards(&dealt, cards)):
            break
        row.hand.cards[0], row.hand.cards[1], row.hand.cards[2] = cards[0], cards[1], cards[2]
        row.hand.seat, row.first_cell, row.deal, row.line = seat, 0, deal, line
        row += 1
        if at[8] == b"\n" or (at[8] == b"\r" and at[9] == b"\n"):
            at += 9 if at[8] == b"\n" else 10
            text.start, done = at, row
            deal, line, dealt, seat = deal + 1, line + 1, absent, 0
            if (done - first) * sizeof(HandRow) >= BATCH_BYTES:
                break
        elif at[8] in b",;|\t ":
            at += 10 if at[9] == b" " else 9
            seat += 1
        else:
            break
    scanner.rows.hands.size = (done - first) * sizeof(HandRow)
    scanner.deal, scanner.line = deal - 1, line
    return text.start


cdef int scan_line(Scanner scanner, Span line, bint unended) except -1 nogil:
    cdef Seating seating
    cdef HandRow row
    cdef uint64_t dealt = 0
    cdef int hand
    line = without_comment(line)
    cdef bint sound = scanner.notation.read_hands(line, &seating)
    if (sound and not seating.count) or size_of(trimmed(line)) == 0:
        return 0
    if not sound:
        with gil:
            if is_row_count(text_of(line)):
                return 0
            scanner.deal += 1
            return scanner.refuse(scanner.line, scanner.notation.describe(&seating), line)
    scanner.deal += 1
    remark(scanner, &seating, unended)
    for hand in range(seating.count):
        if not take_cards(&dealt, seating.hands[hand].cards):
            with gil:
                return scanner.refuse_repeat(seating.hands, hand + 1)
    row.first_cell, row.deal, row.line = 0, scanner.deal, scanner.line
    for hand in range(seating.count):
        row.hand = seating.hands[hand]
        append(&scanner.rows.hands, &row, sizeof(row))
    return 0


cdef inline Span without_comment(Span line) noexcept nogil:
    """A comment opens the line or follows a space."""
    cdef const uint8_t* at = line.start
    if not (memchr(at, b"#", size_of(line)) or memchr(at, 0xEF, size_of(line))):
        return line
    while at < line.end:
        if (at[0] == b"#" or at[0] == 0xEF) and opens_comment(Span(at, line.end)):
            if at == line.start or trimmed(Span(line.start, at)).end < at:
                return Span(line.start, at)
            if size_of(trimmed(Span(line.start, at))) == 0:
                return Span(line.start, at)
            break
        at += 1
    return line


def describe_undecodable(str text not None):
    shown = "".join(["\ufffd" if 0xD800 <= ord(c) <= 0xDFFF else c for c in text.strip()[:200]])
    return (
        f"{quote(shown)} has bytes that could not be decoded; "
        f"name the file's encoding with {option('encoding')} (such as gb18030, big5 or cp1252)"
    )


cdef str describe_long_line():
    return f"the line is longer than the limit of {LINE_LIMIT >> 20} MiB"


cdef str describe_repeat(const Held* hands, Py_ssize_t count, Py_ssize_t stride):
    """Name the card of the last hand that it, or one before it, already holds."""
    cdef dict holders = {}
    cdef const Held* hand
    cdef Py_ssize_t index
    for index in range(count):
        hand = <const Held*>(<const uint8_t*>hands + index * stride)
        cards = [card_name(hand.cards[at]) for at in range(3)]
        holder = f"{quote(' '.join(cards))} (seat {hand.seat})"
        for card in cards:
            if holders.get(card) == holder:
                return f"{card} is held twice in {quote(' '.join(cards))}"
            if card in holders:
                return f"{card} is held twice, in {holders[card]} and {holder}"
            holders[card] = holder
    raise AssertionError("no card repeats")
