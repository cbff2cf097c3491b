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
# No formula ranks these, so the vector kernels look them up.
LOOKED_UP = {
    "jokers": zjh.Ranking(jokers=2),
    "one joker": zjh.Ranking(jokers=1, wild_ranks="7", special_235_beats="AAA", cycle="void"),
    "short deck": zjh.Ranking(lowest_rank="9"),
}
looked_up = pytest.mark.parametrize("ranking", LOOKED_UP.values(), ids=LOOKED_UP)
either_way = pytest.mark.parametrize(
    "evaluator", [classic, zjh.Evaluator(LOOKED_UP["jokers"])], ids=["computed", "looked up"]
)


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

        # Contests use an order of their own, which is right if it is right for all neighbours.
        ascending = expected.argsort()
        hands, steps = ORDERS[ascending], np.diff(expected[ascending])
        outcomes = evaluator.compare_batch(hands[1:], hands[:-1], shared_cards=True)
        assert np.array_equal(outcomes, steps), ranking


@pytest.mark.parametrize("name", ["classic", "yimu", "teen_patti"])
def test_categories_of_all_card_orders(name):
    expected = np.array([hand.category for hand in HANDS])[HAND_OF_ORDER]
    assert np.array_equal(zjh.Evaluator(name).category_batch(ORDERS), expected)


@looked_up
def test_looked_up_hands_in_every_order(ranking):
    evaluator, orders = zjh.Evaluator(ranking), list(permutations(ranking.deck, 3))
    cards = np.array(orders, np.uint8)
    assert evaluator.strength_batch(cards).tolist() == list(map(evaluator.strength, orders))
    assert evaluator.category_batch(cards).tolist() == list(map(evaluator.category, orders))


@looked_up
def test_each_byte_outside_the_deck_is_marked(ranking):
    """Each is alone in its vector, so that no other bad row can give it away."""
    evaluator, held = zjh.Evaluator(ranking), [30, 40, 51]
    for place in range(3):
        cards = np.tile(np.uint8(held), (256 * 129, 1))
        cards[::129, place] = range(256)
        free = {*ranking.deck} - {*held} | {held[place]}
        bad = [129 * value for value in range(256) if value not in free]
        assert np.flatnonzero(evaluator.strength_batch(cards, errors="mark") == 0).tolist() == bad
        winners = evaluator.showdown_batch(cards[:, None], errors="mark")
        assert np.flatnonzero(winners == 0).tolist() == bad


@looked_up
@pytest.mark.parametrize("seats", [2, 3, 4, 6, 7])
def test_looked_up_contests(ranking, seats):
    evaluator = zjh.Evaluator(ranking)
    eventful = [card for card in ranking.deck if card // 4 in (0, 1, 3, 7, 8, 9, 10, 11, 12, 13)]
    deals = deal(6000, seats, eventful)
    assert evaluator.showdown_batch(deals).tolist() == winner_bits(evaluator, deals)
    a, b = deals[:, 0], deals[:, 1]
    assert evaluator.compare_batch(a, b).tolist() == list(map(evaluator.compare, a, b))


@either_way
@pytest.mark.parametrize("dtype", [np.uint8, np.int16, np.int32, np.int64])
def test_every_tail_length(evaluator, dtype):
    deals = deal(260, 3).astype(dtype)
    a, b = deals[:, 0].copy(), deals[:, 1].copy()
    calls = [
        (evaluator.strength_batch, [a], [evaluator.strength(hand) for hand in a]),
        (evaluator.category_batch, [a], [zjh.Hand(hand).category for hand in a]),
        (evaluator.compare_batch, [a, b], list(map(evaluator.compare, a, b))),
        (evaluator.showdown_batch, [deals], winner_bits(evaluator, deals)),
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


@either_way
def test_a_card_in_two_hands_is_found_in_any_two_places(evaluator):
    for first, second in permutations(range(18), 2):
        cards = deal(64, 6).reshape(64, 18)
        row = (first * 18 + second) % 64
        cards[row, second] = cards[row, first]
        deals = cards.reshape(64, 6, 3)
        assert np.flatnonzero(evaluator.showdown_batch(deals, errors="mark") == 0).tolist() == [row]
        if max(first, second) < 6:
            outcomes = evaluator.compare_batch(deals[:, 0], deals[:, 1], errors="mark")
            assert np.flatnonzero(outcomes == -128).tolist() == [row]


@pytest.mark.parametrize("seats", [2, 6, 9])
def test_server_numbers_give_what_ids_give_in_sound_and_bad_rows(seats):
    wanghu = zjh.Evaluator(codec="wanghu")
    deals = deal(3001, seats, [*range(16), *range(40, 52)])
    numbers = wanghu.codec.encode_batch(deals)
    no_cards = sorted({*range(256)} - {*wanghu.codec.numbers[:52]})
    rows = 7 * np.arange(len(no_cards))
    deals[rows, 0, rows % 3], numbers[rows, 0, rows % 3] = 255, no_cards

    def results(evaluator, cards):
        a, b = cards[:, 0].copy(), cards[:, 1].copy()
        yield evaluator.strength_batch(a, errors="mark").tolist()
        yield evaluator.category_batch(a, errors="mark").tolist()
        yield evaluator.compare_batch(a, b, errors="mark").tolist()
        yield evaluator.compare_batch(b.astype(np.int16), a, errors="mark").tolist()
        yield evaluator.showdown_batch(cards, errors="mark").tolist()

    assert list(results(wanghu, numbers)) == list(results(classic, deals))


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
