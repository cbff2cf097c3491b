"""Suggests a pattern for lines whose hands stand among other text.

The pattern is made of what the lines have in common around their hands. It is offered only if it
finds exactly the hands of every line that was tried.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from zjh.logs.layout.cells import COLOUR, Classifier, Kind, holds_a_save, packed_seats
from zjh.logs.sources.pattern import as_searched
from zjh_fast.options import option

_LINES_TO_TRY = 200
_MOST_HANDS = 12  # a line with more cards than that lists the deck
_LONGEST_LINE = 1000
# A card begins and ends at one of these: a word of ASCII, or any other character but a mark.
_PIECE = re.compile(r"[A-Za-z0-9]+|[^\0-\x7f\s，；｜、：（）【】“”‘’]")
_PIECES_TO_A_CARD = 5  # as in {"suit": "spades", "rank": "A"}
# Text that differs from line to line is taken for numbers at first, and then for any words.
_TOKENS = {r"\d+": r"\d+|\s+|[A-Za-z]+|.", r"\w+": r"\w+|\s+|."}
_CARD_CHARACTERS = r"[\w♠-♧\ufe0f]+"

Stretch = tuple[int, int]


class _Line(NamedTuple):
    text: str
    stretches: list[Stretch]  # where its hands are

    @property
    def hands(self) -> list[str]:
        return [self.text[start:end] for start, end in self.stretches]

    @property
    def gaps(self) -> list[str]:
        """The text before each hand, and then the text after the last."""
        edges = [0, *(edge for stretch in self.stretches for edge in stretch), len(self.text)]
        return [self.text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]


def suggestion(texts: Sequence[str], classify: Classifier) -> str:
    """Return a sentence with a pattern that reads these lines, or an empty one."""
    texts = [as_searched(text) for text in texts if len(text) <= _LONGEST_LINE]
    dealt = [t for t in texts if classify.has_hand(t, False) or packed_seats(t, classify.notation)]
    if any(map(holds_a_save, dealt)):  # its hands alone don't tell who won
        return ""
    others = set(texts).difference(dealt)
    lines = [_Line(text, _hands_in(text, classify)) for text in dealt[:_LINES_TO_TRY]]
    lines = [line for line in lines if line.stretches and not _is_doubtful(line, classify)]
    if not any("".join(line.gaps).strip() for line in lines):
        return ""
    if any(len(line.stretches) > 1 for line in lines):  # then each hand needs a group of its own
        lines = [_Line(line.text, _one_by_one(line, classify)) for line in lines]
    if max(sum(map(classify.count_cards, line.hands)) for line in lines) > 3 * _MOST_HANDS:
        return ""
    patterns = (pattern for variable in _TOKENS for pattern in _patterns(lines, variable))
    for pattern in map(re.compile, patterns):
        if _reads(pattern, lines) and not any(map(pattern.search, others)):
            break
    else:
        return ""
    advice = f". To read the hands in lines like this, give {option('pattern', pattern.pattern)}"
    if any(classify.count_cards("".join(line.hands)) != 3 for line in lines):
        return advice
    return (
        f". If a deal takes several lines, it needs {option('deal_column')} and a group for its "
        f"id, such as (?P<game>\\d+){advice}"
    )


def _reads(pattern: re.Pattern[str], lines: list[_Line]) -> bool:
    for line in lines:
        found = pattern.search(line.text)
        if not found or [span for span in found.regs[1:] if span[0] >= 0] != line.stretches:
            return False
    return True


def _hands_in(text: str, classify: Classifier) -> list[Stretch]:
    """Return the stretches that are whole hands: the longest, and then those that fit beside it."""
    if packed := packed_seats(text, classify.notation):
        return packed
    text = COLOUR.sub(lambda code: "\0" * len(code[0]), text)
    pieces = [piece.span() for piece in _PIECE.finditer(text)]
    found = []
    for at, (start, _) in enumerate(pieces):
        last_whole = at
        for step, (_, end) in enumerate(pieces[at:], at):
            if text.startswith((":", "：", "="), end):
                break  # this is a label, even if it is a name that spells a card
            count = classify.count_cards(text[start:end])
            if count > 0 and count % 3 == 0 and classify.has_hand(text[start:end], False):
                found.append((count, start - end, start, end))
                last_whole = step
            elif step - last_whole > 3 * _PIECES_TO_A_CARD:
                break
    taken: dict[Stretch, int] = {}
    for count, _, start, end in sorted(found, reverse=True):
        rivals = [cards for (first, last), cards in taken.items() if start < last and first < end]
        if not rivals:
            taken[start, end] = count
        elif classify.numbered and rivals == [count]:
            return []  # in "1 52 59 49", either end may be the number that is no card
    return sorted(taken)


def _one_by_one(line: _Line, classify: Classifier) -> list[Stretch]:
    hands = []
    for start, end in line.stretches:
        cards = classify.count_cards(line.text[start:end])
        for piece in _PIECE.finditer(line.text, start + 1, end):
            if cards > 3 and classify.count_cards(line.text[piece.start() : end]) == cards - 3:
                *_, last = _PIECE.finditer(line.text, start, piece.start())
                if classify.count_cards(line.text[start : last.end()]) == 3:
                    hands.append((start, last.end()))
                    start, cards = piece.start(), cards - 3
        hands.append((start, end))
    return hands


def _is_doubtful(line: _Line, classify: Classifier) -> bool:
    """Nothing is learnt from a line with loose cards, or a pattern could leave out a typo."""
    unlabelled = (re.sub(r"\w+\W?[:：=]", ",", gap) for gap in line.gaps)
    cells = (cell for gap in unlabelled for cell in re.split("[,;|，；]", gap))
    loose = {Kind.DAMAGED} if classify.numbered else {Kind.DAMAGED, Kind.CARD}
    return not loose.isdisjoint(map(classify, cells))


def _patterns(lines: list[_Line], variable: str) -> Iterator[str]:
    """Yield patterns to try, the plainest first. Seats that some lines lack are optional."""
    counts = [len(line.stretches) for line in lines]
    _, lead = _shared([line.gaps[0] for line in lines], variable)
    tail, _ = _shared([line.gaps[-1] for line in lines], variable)
    gaps = [""]
    for seat in range(1, max(counts)):
        before = [line.gaps[seat] for line in lines if seat < len(line.stretches)]
        start, end = _shared(before, variable)
        gaps.append("".join(start[:-1] if start[-1:] == ["$"] else [*start[:3], ".*?", *end[-3:]]))
    for hand in _hand_patterns(lines):
        groups = ""
        for seat, gap in enumerate(gaps):
            group = f"{gap}(?P<hand{seat + 1 if len(gaps) > 1 else 's'}>{hand})"
            groups += group if seat < min(counts) else f"(?:{group})?"
        for context in (4, 6, 12, _LONGEST_LINE):
            yield "".join([*lead[-context:], groups, *tail[:context]])


def _hand_patterns(lines: list[_Line]) -> Iterator[str]:
    """Each is loose enough to take in a hand with a typo, which is then reported."""
    hands = "".join(hand for line in lines for hand in line.hands)
    beside = {gap.strip()[end:][:1] for line in lines for gap in line.gaps for end in (0, -1)}
    marks = sorted(
        mark for mark in beside if re.fullmatch(r"[^\w\0- ]", mark) and mark not in hands
    )
    if any("" in line.gaps[1:-1] for line in lines):
        yield ".{6}"  # packed hexadecimal
        return
    yield ".+?"
    if marks:
        yield f"[^{re.escape(''.join(marks))}]+?"
    word = _CARD_CHARACTERS if re.search("[♠-♧]", hands) else r"\w+"
    yield word.join(map(_escaped, re.split(_CARD_CHARACTERS, lines[0].hands[0])))


def _shared(gaps: list[str], variable: str) -> tuple[list[str], list[str]]:
    """Return the tokens that all gaps start with, and those they end with.

    If the gaps are wholly alike, the first list ends with `$`, and the second starts with `^`.
    """
    tokens = [[_general(t, variable) for t in re.findall(_TOKENS[variable], gap)] for gap in gaps]

    def common(rows: list[list[str]]) -> list[str]:
        alike = takewhile(lambda column: len(set(column)) == 1, zip(*rows, strict=False))
        return [column[0] for column in alike]

    start = common([[*row, "$"] for row in tokens])
    return start, common([[*row[::-1], "^"] for row in tokens])[::-1]


def _general(token: str, variable: str) -> str:
    if re.fullmatch(variable, token):
        return variable
    return r"\s+" if token.isspace() else _escaped(token)


def _escaped(text: str) -> str:
    text = re.sub(r"([.^$*+?{}\[\]\\|()])", r"\\\1", text)
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
