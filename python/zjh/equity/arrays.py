"""The NumPy side of `odds_batch`: hands in, figures out."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from zjh.equity.matchup import Matchup, NoDealError
from zjh.equity.question import Cards, Question, located, read_hand
from zjh.equity.tasks import estimate
from zjh.equity.weights import card_sets
from zjh.errors import CardError, quote
from zjh_fast.batch.arrays import as_ids
from zjh_fast.hand import Hand
from zjh_fast.threads import run_tasks, thread_limit

_MARK = 255
_FIGURES = 5
# By the number of random hands: enough to outweigh a call, and few enough for a prompt Ctrl-C.
_HANDS_PER_TASK = (256, 256, 128, 8, 1, 1)


def every_hand(question: Question) -> NDArray[np.uint8]:
    """The hands that can still be held, in ascending order of their ids."""
    live = question.live[::-1]
    return np.array(list(combinations(live, 3))[::-1], dtype=np.uint8)


def read_hands(hands: Iterable[Cards], question: Question, mark: bool) -> NDArray[np.uint8]:
    """The hands as checked ids, highest first."""
    if isinstance(hands, str | bytes | Hand) or not isinstance(hands, Iterable):
        raise TypeError(f"hands is an array or a list of hands, not {quote(hands)}")
    if isinstance(hands, np.ma.MaskedArray):
        hands = as_ids(hands, mark) if hands.dtype.kind in "iu" else hands.tolist()
    if hasattr(hands, "__array__"):
        hands = array = np.asarray(hands)
        if array.dtype.kind in "iu":
            return _read_ids(array, question, mark)
        if array.dtype.kind not in "OUT":
            raise TypeError(f"card ids must be integers, not {array.dtype}")
    rows = [_read_row(hand, str(row), question, mark) for row, hand in enumerate(hands)]
    return np.array(rows, dtype=np.uint8).reshape(-1, 3)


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
    cards = np.sort(ids)[..., ::-1]
    bad = ~np.isin(cards, question.live).all(axis=-1)
    bad |= (cards[..., 0] == cards[..., 1]) | (cards[..., 1] == cards[..., 2])
    if bad.any() and not mark:
        index = np.unravel_index(bad.argmax(), bad.shape)
        # Reading it alone raises the error that names its fault.
        _read_row(ids[index].tolist(), ", ".join(map(str, index)) or "0", question, mark)
    checked = cards.astype(np.uint8, order="C")
    checked[bad] = _MARK
    return checked


def figures_by_hand(cards: NDArray[np.uint8], question: Question) -> list[NDArray[np.float64]]:
    """An array for each figure. Hands that must have the same odds are worked out once."""
    rows = cards.reshape(-1, 3)
    good = rows[:, 0] != _MARK
    hands = card_sets(rows[good])
    if not question.ranges:
        question.opposition.standardize(hands)
    distinct, positions = np.unique(hands, return_inverse=True)

    figures = np.full((_FIGURES, len(rows)), np.nan)
    figures[:, good] = _work_out(distinct, question)[positions].T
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
