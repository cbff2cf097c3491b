"""The batch call gives what the single call does, for hands in any form."""

import numpy as np
import pytest
from odds_oracles import all_but, every_ranking, figures

import zjh

HANDS = ["As Kh Qd", "2c 3d 5h", "9c 9d 5h", "7d 7c 7h", "Qd As Kh", "Ah Ks Qc"]
IDS = np.array([zjh.parse_cards(hand) for hand in HANDS])


def rows(batch):
    return list(zip(*figures(batch), strict=True))


@pytest.mark.parametrize("ranking", ["classic", "yimu"])
@pytest.mark.parametrize("opponents", [1, 2, 3, 4])
def test_rows_equal_single_calls(ranking, opponents):
    batch = zjh.odds_batch(HANDS, opponents, ranking=ranking)
    assert rows(batch) == [figures(zjh.odds(hand, opponents, ranking=ranking)) for hand in HANDS]
    assert batch.hands.tolist() == [list(zjh.Hand(hand)) for hand in HANDS]
    assert (batch.exact, batch.samples, batch.stderr.tolist()) == (True, 0, [0] * len(HANDS))


@every_ranking
@pytest.mark.parametrize(
    ("dead", "known"), [("", []), ("As", []), ("As Ah", []), ("2d", ["5s 3h 2c"])]
)
def test_suit_symmetry_respects_the_ranking_and_the_cards_that_are_gone(ranking, dead, known):
    dead = [*all_but(range(8), range(12, 16), range(48, 52)), *zjh.parse_cards(dead)]
    batch = zjh.odds_batch(None, 2, dead, ranking, known=known)
    singles = [zjh.odds(hand, 2, dead, ranking, known=known) for hand in batch.hands]
    assert rows(batch) == [figures(odds) for odds in singles]


def test_equal_suits_leave_1755_hands_to_work_out(monkeypatch):
    from zjh.equity import arrays

    counts = []

    def count_hands(hands, _):
        counts.append(len(hands))
        return np.zeros((len(hands), 5))

    monkeypatch.setattr(arrays, "_work_out", count_hands)
    zjh.odds_batch(ranking="yimu")
    zjh.odds_batch(ranking="classic")
    assert counts == [1755, 22_100]


def test_all_hands_come_in_ascending_order():
    hands = zjh.odds_batch(ranking="yimu").hands
    assert (hands.shape, hands.dtype) == ((22_100, 3), np.uint8)
    assert hands.tolist() == [[a, b, c] for a in range(52) for b in range(a) for c in range(b)]


@pytest.mark.parametrize(
    "hands",
    [
        *(IDS.astype(dtype) for dtype in ("i1", "u1", ">i2", "u4", "u8", object)),
        np.asfortranarray(IDS),
        np.repeat(IDS, 2, axis=1)[:, ::-2],
        IDS.tolist(),
        np.array(HANDS),
        [zjh.Hand(hand) for hand in HANDS],
    ],
)
def test_hands_in_any_form(hands):
    assert rows(zjh.odds_batch(hands)) == rows(zjh.odds_batch(iter(HANDS)))


@pytest.mark.parametrize("shape", [(), (0,), (6,), (2, 3), (2, 0, 1)])
@pytest.mark.parametrize("samples", [None, 100])
def test_figures_have_the_shape_of_the_hands(shape, samples):
    hands = np.resize(IDS, (*shape, 3))
    batch = zjh.odds_batch(hands, samples=samples, seed=1)
    assert batch.hands.shape == hands.shape
    assert batch.share.shape == batch.stderr.shape == shape
    flat = zjh.odds_batch(hands.reshape(-1, 3).tolist(), samples=samples, seed=1)
    assert batch.share.ravel().tolist() == flat.share.tolist()


@pytest.mark.parametrize("threads", [1, 4])
def test_estimates_equal_single_calls_with_the_same_seed(threads):
    batch = zjh.odds_batch(HANDS, 7, samples=100_000, seed=3, threads=threads)
    singles = [zjh.odds(hand, 7, samples=100_000, seed=3) for hand in HANDS]
    assert rows(batch) == [figures(odds) for odds in singles]
    assert batch.stderr.tolist() == [odds.stderr for odds in singles]
    assert (batch.exact, batch.samples) == (False, 100_000)


@pytest.mark.parametrize("form", [list, np.array])
@pytest.mark.parametrize(
    ("bad", "error", "message"),
    [
        ([0, 1, 52], zjh.CardError, "row 1: card id 52"),
        ([0, 1, 258], zjh.CardError, "row 1: card id 258"),
        ([0, -1, 2], zjh.CardError, "row 1: card id -1"),
        ([4, 1, 4], zjh.DuplicateCardError, "row 1: 3d is held twice"),
        ([0, 1, 51], zjh.DuplicateCardError, "row 1: As is in the hand As 2c 2d, and also dead"),
    ],
)
def test_a_bad_row_is_named_or_marked(form, bad, error, message):
    hands = form([[20, 30, 40], bad])
    with pytest.raises(error, match=message):
        zjh.odds_batch(hands, dead="As")
    batch = zjh.odds_batch(hands, dead="As", errors="mark")
    assert rows(batch)[0] == figures(zjh.odds([20, 30, 40], dead="As"))
    assert np.isnan(rows(batch)[1]).all()
    assert batch.hands[1].tolist() == [255] * 3


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"hands": "As Kh Qd"}, TypeError, "a list of hands"),
        ({"hands": 5}, TypeError, "a list of hands"),
        ({"hands": IDS / 1}, TypeError, "integers, not float64"),
        ({"hands": IDS[:, :2]}, zjh.CardError, r"not \(6, 2\)"),
        ({"hands": np.zeros((2, 2, 3), int)}, zjh.DuplicateCardError, "row 0, 0: 2d"),
        ({"hands": ["As Kh Qd", None]}, TypeError, "row 1"),
        ({"errors": "ignore"}, zjh.ZjhError, "not 'ignore'"),
    ],
)
def test_bad_arguments(arguments, error, message):
    with pytest.raises(error, match=message):
        zjh.odds_batch(**arguments)


@pytest.mark.parametrize("hands", [[[51, 46, 40], [1, 2, 3]], ["As Kh Qd", "2c 2h 2s"]])
def test_what_lies_under_a_mask_is_no_hand(hands):
    masked = np.ma.array(hands)
    masked[1] = np.ma.masked
    with pytest.raises((zjh.CardError, TypeError), match=r"\[1, 0\] is masked|row 1"):
        zjh.odds_batch(masked)
    assert np.isnan(zjh.odds_batch(masked, errors="mark").win).tolist() == [False, True]
