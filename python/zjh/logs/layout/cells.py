"""What a cell holds, as far as that tells what its row and its column are."""

from __future__ import annotations

import enum
import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from zjh_fast.logs.notation import Notation


class Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


class Kind(enum.IntEnum):
    BLANK = enum.auto()  # nothing, or a mark for nothing such as "-" or "NULL"
    HAND = enum.auto()  # one hand or several
    VAGUE = enum.auto()  # perhaps a hand, perhaps an id or a list: "H123", "10 20 30"
    CARD = enum.auto()
    DAMAGED = enum.auto()  # meant as a hand: "6s 5s 4z", "Kd 9c", "AAA"
    LABELLED = enum.auto()  # a hand among other text: "Player 1: Kh Kc 3s"
    TEXT = enum.auto()


HAND_KINDS = (Kind.HAND, Kind.CARD)

_RANK = "(?:10|[1-9AJQKT])"
_WIDE_SUIT = "(?:[♠-♧]\ufe0f?|[黑红紅梅草方][桃心花块塊片]?)"
_TOKEN_BREAK = re.compile(r"""[\s,;|、"'\[\]()]+|\bvs\b""")
_SERIAL = re.compile(r"[A-Za-z]\d+")
_CARD_OR_ID = re.compile(r"\s*[shdc][_-]?(0|1[1-4])\s*$", re.I)
_HEX_ID = re.compile(r"[0-9a-f]+|[0-9A-F]+")
_WORD = re.compile(r"([A-Za-z][a-z]{2,}|[A-Z]{3,})[_-]?(\d*|[A-Za-z])")
_ASCII_CARD = re.compile(f"{_RANK}[shdc]|[shdc]{_RANK}", re.I)
_JOKER = re.compile(r"[大小][王鬼]|joker|[🃏🂿🃟]", re.I)
_RANKS_ONLY = re.compile(f"(?=.*[AJQKT]){_RANK}{{3}}")
# Saving in an encoding that lacks ♠ and ♥ leaves "?" for each.
_SUITS_LOST = re.compile(rf"(\?+{_RANK}[ ,]*){{3,}}|({_RANK}\?+[ ,]*){{3,}}|\?+{_RANK}{{3}}", re.I)
_SHORT = re.compile(r"0x\w\w|\d{3}|10.|.10|[!-~]{1,2}")
_RANK_AND_MORE = re.compile(f"{_RANK}[A-Za-z]?|[A-Z]{_RANK}")
_AMOUNT = re.compile(r"-?(\d{1,3}(,\d{3})+|\d{1,2}( \d{3})+|\d+,\d+)")
SHEET_ERROR = re.compile(r"#(N/A|[^a-z\s]{2,12}[!?])")
_PACKED = re.compile(r"(?<!\w)(?:[0-9a-fA-F]{6}){2,}")
_PACKED_HAND = re.compile(r"(?<![0-9A-Za-z])[0-9a-fA-F]{6}(?![0-9A-Za-z])")
COLOUR = re.compile(r"\x1b\[[\d;]*m")  # a logger's, whose "m" would hide the card after it
_ROW_COUNT = re.compile(
    r"\(\d+ (rows?( affected)?|row\(s\) affected|行(记录|受影响)?)\)"  # PostgreSQL, SQL Server
    r"|\d+ rows? in set(, \d+ warnings?)? \([\w. ]+\)"  # MySQL
    r"|\d+ rows? selected\.|已选择 ?\d+ ?行。"  # Oracle
)
DATE = re.compile(r"\d{1,4}([-/.])\d\d?\1\d{1,4}.*")


def holds_a_save(text: str) -> bool:
    """Say whether the JSON of a saved game or table is anywhere in `text`, however it is quoted."""
    return "zjh-" in text and re.search(r"format\W{1,12}zjh-(game|table)[\\\"']", text) is not None


def is_remark(cells: Sequence[str], classify: Classifier) -> bool:
    """Say whether a row is a ruled line, a database's row count or a comment.

    A `#` may also open an id or head a column, so a row with cards or headings after it is none.
    """
    if not "".join(cells).strip("-=+:| \t\x1a") or _ROW_COUNT.fullmatch(_joined(cells)):
        return True
    first = cells[0].strip()
    if not first.startswith(("#", "＃")) or SHEET_ERROR.match(first):
        return False
    if classify(first[1:]) is Kind.HAND:  # a deal that has been commented out
        return True
    is_id = re.fullmatch(r"[#＃][\w-]*", first) and any(map(str.strip, cells[1:]))
    return not (is_id or any(classify(cell) not in (Kind.BLANK, Kind.TEXT) for cell in cells))


def packed_seats(line: str, notation: Notation) -> list[tuple[int, int]]:
    """Return where the seats are in a run of hexadecimal digits, at six digits to a seat."""
    for run in _PACKED.finditer(line) if notation.hexadecimal else ():
        seats = [(at, at + 6) for at in range(*run.span(), 6)]
        if {notation.count_cards(line[start:end]) for start, end in seats} in ({3}, {0, 3}):
            return seats
    return []


def _joined(cells: Sequence[str]) -> str:
    return ", ".join(cell.strip() for cell in cells).rstrip(", ")


class Classifier:
    """Sorts cells into kinds, remembering each answer."""

    def __init__(self, notation: Notation) -> None:
        self.notation, self.numbered = notation, notation.numbered
        self.count_cards = notation.count_cards  # 0 of a blank, and -1 of anything but cards
        self._known: dict[str, Kind] = {}

    def __call__(self, cell: str) -> Kind:
        if cell not in self._known:
            self._known[cell] = self._classify(cell.strip())
        return self._known[cell]

    def has_hand(self, cell: str, ids_count: bool = True) -> bool:
        """Say whether a hand is anywhere in the cell. An id such as H123 is one if `ids_count`."""
        packed = _PACKED_HAND.findall(cell) if self.notation.hexadecimal else ()
        has_packed = 3 in map(self.count_cards, packed)
        return has_packed or self.notation.has_hand(COLOUR.sub("", cell), ids_count)

    def may_be_card(self, cell: str) -> bool:
        """Also of TEXT such as "C12" or "s0", which is more often an id or a heading."""
        return self(cell) is Kind.CARD or (not self.numbered and bool(_CARD_OR_ID.match(cell)))

    def _classify(self, cell: str) -> Kind:
        if (_CARD_OR_ID.match(cell) and not self.numbered) or cell in ("0", "0.0"):
            return Kind.CARD if self.count_cards(cell) == 1 and self.numbered else Kind.TEXT
        count = self.count_cards(cell)
        if count == 0:
            return Kind.BLANK
        if count == 1:
            return Kind.CARD
        if count == 3 and cell.replace(" ", "").isalpha() and not self.has_hand(cell):
            return Kind.DAMAGED  # a card repeats, so it may as well be chat: "ha ha ha"
        if count > 0 and count % 3 == 0:
            return Kind.VAGUE if _SERIAL.fullmatch(cell) else Kind.HAND
        if re.fullmatch("[1-9]{3}", cell) and not self.numbered:
            return Kind.VAGUE  # ranks with no suits, or just a number
        if cell.isdigit() or len(cell) > 1000:
            return Kind.LABELLED if self.has_hand(cell, False) else Kind.TEXT
        text = unicodedata.normalize("NFKC", cell)
        tokens = [token for token in _TOKEN_BREAK.split(text) if token]
        if count < 0 and self.has_hand(cell, False) and not self._ends_in_a_typo(tokens):
            return Kind.LABELLED
        if _AMOUNT.fullmatch(text) or DATE.fullmatch(text):
            return Kind.TEXT
        if self._is_damaged(text, tokens):
            return Kind.DAMAGED
        in_threes = tokens and len(tokens) % 3 == 0
        return Kind.VAGUE if in_threes and all(map(_SHORT.fullmatch, tokens)) else Kind.TEXT

    def _ends_in_a_typo(self, tokens: list[str]) -> bool:
        """Whether all that is not a card is as short as one, as in "As Kh Qd 2c 3d 5z"."""
        counts = list(map(self.count_cards, tokens))
        is_short = all(n > 0 or len(t) <= 2 for n, t in zip(counts, tokens, strict=True))
        return is_short and sum(max(count, 1) for count in counts) % 3 == 0

    def _is_damaged(self, text: str, tokens: list[str]) -> bool:
        if _SUITS_LOST.fullmatch(text):
            return True
        if len(tokens) == 1 and text.isascii():
            return _is_damaged_packed(tokens[0])
        if _is_damaged_wide(text):
            return True
        cards = [max(self.count_cards(token), 0) for token in tokens]
        if sum(cards) >= 2 and 2 * sum(map(bool, cards)) >= len(tokens):
            return True
        like_cards = all(_SHORT.fullmatch(token) or _JOKER.match(token) for token in tokens)
        if like_cards and any(cards):
            return len(tokens) > 1
        has_letter = any(map(str.isalpha, text))
        return len(tokens) == 3 and has_letter and all(map(_RANK_AND_MORE.fullmatch, tokens))


def _is_damaged_packed(token: str) -> bool:
    """Such as "4s5s6z" or "KK9", but not a word such as "Asad" or "hand1"."""
    if _RANKS_ONLY.fullmatch(token):
        return True
    rest, cards = _ASCII_CARD.subn("", token)
    is_word = _WORD.fullmatch(token)
    return cards >= 2 and len(rest) <= 2 and not is_word and not _HEX_ID.fullmatch(token)


def _is_damaged_wide(text: str) -> bool:
    """Such as "黑挑456" or "大王 ♠A ♥A", but not a name such as "红桃K俱乐部" or "方2"."""
    rest, jokers = _JOKER.subn("", text)
    rest, suits = re.subn(_WIDE_SUIT, "", rest)
    rest, ranks = re.subn(_RANK, "", rest, flags=re.I)
    rest = "".join(_TOKEN_BREAK.split(rest))
    return suits > 0 and ranks + jokers >= 2 and len(rest) <= max(2, ranks // 2)
