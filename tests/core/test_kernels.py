"""Every kernel that this CPU can run gives the table's answers."""

import os
import subprocess
import sys
from itertools import permutations, product

import numpy as np
import pytest

import reference
import zjh
from zjh_fast.batch import arrays, runner
from zjh_fast.batch.runner import usable_kernels

ORDERS = np.array(list(permutations(range(52), 3)), np.uint8)
HANDS = [zjh.Hand(hand) for hand in reference.ALL_HANDS]
# Which of HANDS each of ORDERS is.
HAND_OF_ORDER = np.unique(np.sort(ORDERS), axis=0, return_inverse=True)[1].ravel()
classic = zjh.Evaluator()


@pytest.fixture(params=usable_kernels(), autouse=True)
def kernel(request, monkeypatch):
    monkeypatch.setattr(arrays, "kernel", lambda: request.param)
    monkeypatch.setattr(runner, "FEW_HANDS", -1)
    return request.param


def deal(rows, seats, deck=range(52)):
    decks = np.random.default_rng(seats).permuted(np.tile(np.uint8(deck), (rows, 1)), axis=1)
    return np.ascontiguousarray(decks[:, : 3 * seats].reshape(rows, seats, 3))


def winner_bits(evaluator, deals, **options):
    return [sum(1 << seat for seat in evaluator.showdown(row, **options)) for row in deals.tolist()]


@pytest.mark.parametrize("suit_order", [None, *map("".join, permutations("shcd"))])
def test_all_card_orders_under_every_order_of_hands(suit_order):
    for a23, swapped in product(["lowest", "second", "highest"], [False, True]):
        ranking = zjh.Ranking(suit_order=suit_order, a23=a23, straight_beats_flush=swapped)
        evaluator = zjh.Evaluator(ranking)
        expected = np.array(list(map(evaluator.strength, HANDS)))[HAND_OF_ORDER]
        assert np.array_equal(evaluator.strength_batch(ORDERS), expected), ranking


@pytest.mark.parametrize("name", ["classic", "yimu", "teen_patti"])
def test_categories_of_all_card_orders(name):
    expected = np.array([hand.category for hand in HANDS])[HAND_OF_ORDER]
    assert np.array_equal(zjh.Evaluator(name).category_batch(ORDERS), expected)


@pytest.mark.parametrize("dtype", [np.uint8, np.int16, np.int32, np.int64])
def test_every_tail_length(dtype):
    deals = deal(260, 3).astype(dtype)
    a, b = deals[:, 0].copy(), deals[:, 1].copy()
    calls = [
        (classic.strength_batch, [a], [classic.strength(hand) for hand in a]),
        (classic.category_batch, [a], [zjh.Hand(hand).category for hand in a]),
        (classic.compare_batch, [a, b], list(map(classic.compare, a, b))),
        (classic.showdown_batch, [deals], winner_bits(classic, deals)),
    ]
    for (call, inputs, expected), rows in product(calls, range(261)):
        room = np.full(rows + 1, 77, call(*inputs).dtype)
        call(*(array[:rows].copy() for array in inputs), out=room[:rows])
        assert room.tolist() == [*expected[:rows], 77]


def test_each_byte_value_is_checked_in_each_place():
    for place, value in product(range(3), range(256)):
        cards = np.tile(np.uint8([7, 20, 51]), (128, 1))
        cards[value % 128, place] = value
        bad = value > 51 or len(set(cards[value % 128])) < 3
        marked = [value % 128] if bad else []
        evaluator = zjh.Evaluator(zjh.Ranking(suit_order="dchs"))
        assert (
            np.flatnonzero(evaluator.strength_batch(cards, errors="mark") == 0).tolist() == marked
        )
        assert (
            np.flatnonzero(classic.category_batch(cards, errors="mark") == 255).tolist() == marked
        )


@pytest.mark.parametrize("dtype", ["i1", "i2", "u2", "i4", "u4", "i8", "u8", ">i4"])
def test_no_high_bit_is_lost_in_narrowing(dtype):
    unsigned = dtype.replace("i", "u")
    for bit, row in product(range(6, 8 * np.dtype(dtype).itemsize), [0, 37, 127, 129]):
        cards = deal(130, 1)[:, 0].astype(unsigned)
        cards[row, bit % 3] |= cards.dtype.type(1 << bit)
        strengths = classic.strength_batch(cards.view(dtype), errors="mark")
        assert np.flatnonzero(strengths == 0).tolist() == [row]


@pytest.mark.parametrize("seats", range(1, 18))
@pytest.mark.parametrize("name", ["classic", "yimu"])
def test_showdowns_of_every_size(name, seats):
    evaluator, deals = zjh.Evaluator(name), deal(1500, seats)
    assert evaluator.showdown_batch(deals).tolist() == winner_bits(evaluator, deals)


@pytest.mark.parametrize("special", ["offsuit", "rainbow", None])
@pytest.mark.parametrize("cycle", ["knockout", "promote", "void"])
@pytest.mark.parametrize("suit_order", [None, "hdcs"])
def test_a_deck_in_which_leopards_specials_and_ties_are_common(suit_order, cycle, special):
    evaluator = zjh.Evaluator(zjh.Ranking(suit_order=suit_order, special_235=special, cycle=cycle))
    deals = deal(4000, 3, deck=[*range(8), *range(12, 16), *range(48, 52)])
    assert evaluator.showdown_batch(deals).tolist() == winner_bits(evaluator, deals)
    a, b = deals[:, 0], deals[:, 1]
    assert evaluator.compare_batch(a, b).tolist() == list(map(evaluator.compare, a, b))


def test_a_card_in_two_hands_is_found_in_any_two_places():
    for first, second in permutations(range(18), 2):
        cards = deal(64, 6).reshape(64, 18)
        row = (first * 18 + second) % 64
        cards[row, second] = cards[row, first]
        deals = cards.reshape(64, 6, 3)
        assert np.flatnonzero(classic.showdown_batch(deals, errors="mark") == 0).tolist() == [row]
        if max(first, second) < 6:
            outcomes = classic.compare_batch(deals[:, 0], deals[:, 1], errors="mark")
            assert np.flatnonzero(outcomes == -128).tolist() == [row]


@pytest.mark.parametrize("seats", [2, 18, 32])
def test_shared_cards(seats):
    deals = ORDERS[np.random.default_rng(0).integers(len(ORDERS), size=(700, seats))]
    winners = classic.showdown_batch(deals, shared_cards=True)
    assert winners.tolist() == winner_bits(classic, deals, shared_cards=True)
    assert not classic.compare_batch(deals[:, 0], deals[:, 0], shared_cards=True).any()


def test_the_environment_chooses_the_kernel(kernel):
    def chosen(name):
        command = [sys.executable, "-c", "import zjh; print(zjh.kernel())"]
        environment = os.environ | {"ZJH_KERNEL": name}
        return subprocess.run(command, env=environment, capture_output=True, text=True)

    assert chosen(kernel).stdout.strip() == kernel
    assert chosen("").stdout.strip() == usable_kernels()[0]
    assert "ZJH_KERNEL is 'sse9', but this CPU runs" in chosen("sse9").stderr
