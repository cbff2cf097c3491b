"""Suggests a pattern for lines whose hands stand among other text."""

from __future__ import annotations

import re
from collections.abc import Sequence

from zjh.logs.layout.cells import Classifier, Kind, packed_seats
from zjh_fast.logs.notation import Notation
from zjh_fast.options import option

_LINES_TO_TRY = 8
_LONGEST_LINE = 600
# A card begins and ends at one of these: a word of ASCII, or any other character but a mark.
_PIECE = re.compile(r"[A-Za-z0-9]+|[^\0-\x7f\s，；｜、：（）【】“”‘’]")

Stretch = tuple[int, int]


def suggestion(lines: Sequence[str], notation: Notation) -> str:
    """Return a sentence with the pattern that reads most of these lines, or an empty one."""
    lines = [line for line in lines if 0 < len(line) <= _LONGEST_LINE]
    lines = [
        line for line in lines if notation.has_hand(line, False) or packed_seats(line, notation)
    ]
    found = {line: _hands_in(line, notation) for line in lines[:_LINES_TO_TRY]}
    patterns = [
        _pattern_for(line, stretches, word)
        for line, stretches in found.items()
        if stretches and not _is_damaged(line, stretches, notation)
        for word in (r"\d+", r"[A-Za-z0-9]+", r"\w+", r"[^\s]+")
    ]

    def lines_read(pattern: str) -> int:
        matches = {line: re.search(pattern, line) for line in found}
        return sum(bool(m) and list(m.regs[1:]) == found[line] for line, m in matches.items() if m)

    best = max(patterns, key=lines_read, default=None)
    if best is None or not lines_read(best):
        return ""
    return f". To read the hands in lines like this, give {option('pattern', best)}"


def _hands_in(line: str, notation: Notation, start: int = 0, end: int = -1) -> list[Stretch]:
    """The stretches of a line that are whole hands: the longest, and then those on each side."""
    if end < 0 and (packed := packed_seats(line, notation)):
        return packed
    end = len(line) if end < 0 else end
    pieces = [piece.span() for piece in _PIECE.finditer(line, start, end)]
    stretches = (
        (notation.count_cards(line[first:last]), first - last, first, last)
        for at, (first, _) in enumerate(pieces)
        for _, last in pieces[at:]
    )
    whole = [s for s in stretches if s[0] > 0 and s[0] % 3 == 0]
    whole = [s for s in whole if notation.has_hand(line[s[2] : s[3]], False)]
    if not whole:
        return []
    *_, first, last = max(whole)
    before, after = _hands_in(line, notation, start, first), _hands_in(line, notation, last, end)
    return [*before, (first, last), *after]


def _between(line: str, stretches: list[Stretch]) -> list[str]:
    edges = [0, *(edge for stretch in stretches for edge in stretch), len(line)]
    return [line[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]


def _is_damaged(line: str, stretches: list[Stretch], notation: Notation) -> bool:
    """A pattern must never be offered as a way to leave out a hand that has a typo."""
    classify = Classifier(notation)
    rest = [cell for text in _between(line, stretches) for cell in re.split("[,;|，；]", text)]
    kinds = set(map(classify, rest))
    return Kind.DAMAGED in kinds or kinds == {Kind.BLANK}


def _pattern_for(line: str, stretches: list[Stretch], word: str) -> str:
    """The line's own text around the hands, with `word` in place of whatever that matches."""
    around = [
        word.join(re.sub(r"([.^$*+?{}\[\]\\|()])", r"\\\1", part) for part in re.split(word, text))
        for text in _between(line, stretches)
    ]
    is_packed = len(stretches) > 1 and stretches[0][1] == stretches[1][0]
    names = [f"hand{n + 1}" for n in range(len(stretches))] if len(stretches) > 1 else ["hands"]
    groups = [f"(?P<{name}>{'.{6}' if is_packed else '.+?'})" for name in names]
    return f"^{''.join(map(str.__add__, around, [*groups, '']))}$"
