"""The NumPy side of `odds_batch`: hands in, figures out."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from zjh.equity.matchup import Matchup, NoDealError
from zjh.equity.question import Cards, Question, located, read_hand
from zjh.equity.ranges import Range
from zjh.equity.tasks import estimate
from zjh.equity.weights import card_sets
from zjh.errors import CardError, quote, refuse_columns
from zjh_fast.batch.arrays import as_ids
from zjh_fast.hand import Hand
from zjh_fast.threads import run_tasks, thread_limit

_MARK = 255
_FIGURES = 5
_ROWS_AT_ONCE = 1 << 18
# By the number of random hands: enough to outweigh a call, and few enough for a prompt Ctrl-C.
_HANDS_PER_TASK = (256, 256, 128, 8, 1, 1)


def every_hand(question: Question) -> NDArray[np.uint8]:
    """The hands that can still be held, in ascending order of their ids."""
    live = question.live[::-1]
    return np.array(list(combinations(live, 3))[::-1], dtype=np.uint8)


def read_hands(hands: Iterable[Cards], question: Question, mark: bool) -> NDArray[np.uint8]:
    """The hands as checked ids, highest first."""
    is_array = hasattr(hands, "__array__") and not isinstance(hands, np.generic)
    if isinstance(hands, str | bytes | Hand) or not (is_array or isinstance(hands, Iterable)):
        raise TypeError(f"hands is an array or a list of hands, not {quote(hands)}")
    if is_array:
        array = np.asanyarray(hands)
        if array.dtype.kind not in "OUT":
            ids = as_ids(hands, mark)
            return _read_ids(ids.reshape(0, 3) if ids.shape == (0,) else ids, question, mark)
        hands = array
    elif not isinstance(hands, Range):
        refuse_columns("hands", hands)
    rows = bytearray()
    for row, hand in enumerate(hands):
        rows.extend(_read_row(hand, str(row), question, mark))
    return np.frombuffer(rows, np.uint8).reshape(-1, 3)


def _read_row(cards: Cards, row: str, question: Question, mark: bool) -> tuple[int, int, int]:
    try:
        with located(f"row {row}"):
            hand = read_hand(cards, question.ranking)
            question.cards_of(hand)
    except (CardError, TypeError):
        if not mark:
            raise
        return _MARK, _MARK, _MARK
    return hand.cards


def _read_ids(ids: NDArray[Any], question: Question, mark: bool) -> NDArray[np.uint8]:
    if ids.shape[-1:] != (3,):
        raise CardError(f"hands must have the shape (..., 3), not {ids.shape}")
    checked = np.empty(ids.shape, np.uint8)
    rows, given = checked.reshape(-1, 3), ids.reshape(-1, 3)
    for piece in _pieces(len(rows)):
        cards = np.sort(given[piece])[:, ::-1]
        bad = ~np.isin(cards, question.live).all(axis=1)
        bad |= (cards[:, 0] == cards[:, 1]) | (cards[:, 1] == cards[:, 2])
        if bad.any() and not mark:
            index = np.unravel_index(piece.start + bad.argmax(), ids.shape[:-1])
            # Reading it alone raises the error that names its fault.
            _read_row(ids[index].tolist(), ", ".join(map(str, index)) or "0", question, mark)
        rows[piece] = cards
        rows[piece][bad] = _MARK
    return checked


def _pieces(rows: int) -> list[slice]:
    """Ctrl-C can get between these, and not into one long call of NumPy."""
    return [slice(start, start + _ROWS_AT_ONCE) for start in range(0, rows, _ROWS_AT_ONCE)]


def figures_by_hand(cards: NDArray[np.uint8], question: Question) -> list[NDArray[np.float64]]:
    """An array for each figure. Hands that must have the same odds are worked out once."""
    rows = cards.reshape(-1, 3)
    pieces = _pieces(len(rows))

    def good_hands(piece: slice) -> tuple[NDArray[np.bool_], NDArray[np.uint64]]:
        good = rows[piece, 0] != _MARK
        hands = card_sets(rows[piece][good])
        if not question.ranges:
            question.opposition.standardize(hands)
        return good, hands

    hands_by_piece = [good_hands(piece) for piece in pieces]
    distinct = np.empty(0, np.uint64)
    for _, hands in hands_by_piece:
        distinct = np.union1d(distinct, hands)
    worked_out = _work_out(distinct, question)

    figures = np.empty((_FIGURES, len(rows)))
    for piece, (good, hands) in zip(pieces, hands_by_piece, strict=True):
        figures[:, piece] = np.nan
        figures[:, piece][:, good] = worked_out[distinct.searchsorted(hands)].T
    return [figure.reshape(cards.shape[:-1]) for figure in figures]


def _work_out(hands: NDArray[np.uint64], question: Question) -> NDArray[np.float64]:
    if question.ranges:
        return _against_ranges(hands.tolist(), question)
    if question.samples:
        return np.array(estimate(question, hands.tolist())).reshape(-1, _FIGURES)
    figures = np.empty((len(hands), _FIGURES))
    size = _HANDS_PER_TASK[question.random_hands]
    starts = range(0, len(hands), size)

    def count(task: int) -> None:
        rows = slice(starts[task], starts[task] + size)
        question.opposition.count_each(hands[rows], figures[rows])

    run_tasks(count, len(starts), thread_limit(question.threads))
    return figures


def _against_ranges(hands: list[int], question: Question) -> NDArray[np.float64]:
    matchup, figures = Matchup(question), np.full((len(hands), _FIGURES), np.nan)

    def work_out(row: int) -> None:
        with suppress(NoDealError):
            figures[row], _ = matchup.figures(hands[row], threads=1)

    run_tasks(work_out, len(hands), thread_limit(question.threads))
    if hands and np.isnan(figures).all():
        matchup.figures(hands[0], threads=1)  # raises, and names the cause
    return figures
