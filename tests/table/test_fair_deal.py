import random
from itertools import permutations

import pytest
from scipy.stats import chisquare

import zjh
from zjh.table.shuffle import draw_cards


class Fixed(random.Random):
    """Gives one chosen number, and remembers the range that was asked for."""

    number = 0

    def randrange(self, stop):
        self.stop = stop
        return self.number


def test_each_random_number_gives_a_different_order_and_every_order_has_one():
    rng, orders = Fixed(), []
    for rng.number in range(52 * 51 * 50):
        orders.append(tuple(draw_cards(3, rng)))
    assert rng.stop == len(orders)
    assert set(orders) == set(permutations(range(52), 3))


def test_every_card_is_as_likely_in_every_place_of_a_full_table():
    rng = random.Random(1)
    counts = [[0] * 52 for _ in range(51)]
    for _ in range(5200):
        for place, card in enumerate(draw_cards(51, rng)):
            counts[place][card] += 1
    assert min(chisquare(row).pvalue for row in counts) > 0.001 / 51


@pytest.mark.parametrize(
    ("direction", "first_cards"), [("clockwise", [2, 0, 1]), ("counterclockwise", [1, 0, 2])]
)
def test_cards_go_out_one_at_a_time_from_the_dealer(direction, first_cards):
    game = zjh.Game(zjh.Rules(direction=direction), [99] * 3, dealer=1, rng=Fixed())
    assert game.all_hands() == tuple(zjh.Hand([card, card + 3, card + 6]) for card in first_cards)


def test_the_same_seed_gives_the_same_deal():
    hands = [zjh.Game(zjh.Rules(), [99] * 5, rng=random.Random(s)).all_hands() for s in (1, 1, 2)]
    assert hands[0] == hands[1] != hands[2]


def test_the_default_is_the_operating_systems_randomness(monkeypatch):
    state = random.getstate()
    assert len({zjh.Game(zjh.Rules(), [99] * 5).all_hands() for _ in range(20)}) == 20
    assert random.getstate() == state

    monkeypatch.setattr(random.SystemRandom, "getrandbits", lambda self, bits: 0)
    assert zjh.Game(zjh.Rules(), [99] * 2).all_hands()[0] == zjh.Hand([0, 2, 4])
