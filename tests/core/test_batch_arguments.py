import numpy as np
import pytest

import zjh

classic = zjh.Evaluator()
DEALS = np.random.default_rng(5).permuted(np.tile(np.arange(52), (300, 1)), axis=1)
DEALS = DEALS[:, :12].reshape(300, 4, 3).copy()
HANDS = DEALS[:, 0].copy()


def misaligned(array):
    copy = np.zeros(array.nbytes + 1, np.uint8)[1:].view(array.dtype).reshape(array.shape)
    copy[...] = array
    return copy


LAYOUTS = {
    "fortran": np.asfortranarray,
    "rows reversed": lambda array: array[::-1],
    "cards reversed": lambda array: array[..., ::-1],
    "every other row": lambda array: array[::2],
    "broadcast": lambda array: np.broadcast_to(array[:1], array.shape),
    "misaligned": misaligned,
    "list": np.ndarray.tolist,
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("dtype", ["u1", "i1", "u2", ">i2", "i4", "u8", "i8"])
def test_any_integer_type_and_any_strides(dtype, layout):
    deals = LAYOUTS[layout](DEALS.astype(dtype))
    rows = np.asarray(deals).tolist()
    assert classic.strength_batch(deals).tolist() == [list(map(classic.strength, r)) for r in rows]
    assert classic.showdown_batch(deals).tolist() == [1 << classic.showdown(r)[0] for r in rows]


def test_shapes_and_types_of_results():
    results = [
        classic.strength_batch(DEALS),
        classic.category_batch(HANDS[0]),
        classic.compare_batch(DEALS[:, 0], DEALS[:, 1].astype("u1")),
        classic.showdown_batch(DEALS.reshape(3, 100, 4, 3)),
        classic.strength_batch(np.empty((0, 3))),
    ]
    assert [(result.shape, result.dtype.name) for result in results] == [
        ((300, 4), "uint16"),
        ((), "uint8"),
        ((300,), "int8"),
        ((3, 100), "uint32"),
        ((0,), "uint16"),
    ]


def with_value(array, place, value):
    array = array.copy()
    array[place] = value
    return array


@pytest.mark.parametrize(
    ("call", "inputs", "error", "message"),
    [
        ("strength", [with_value(HANDS, (217, 1), 52)], zjh.CardError, "row 217: card id 52 "),
        ("category", [with_value(HANDS, (9, 0), -3)], zjh.CardError, "row 9: card id -3 "),
        ("strength", [with_value(HANDS, (0, 2), 2**32)], zjh.CardError, "row 0: .* 4294967296"),
        ("strength", [with_value(DEALS, (7, 2, 0), 99)], zjh.CardError, r"row \(7, 2\): .* 99"),
        ("strength", [with_value(HANDS, slice(40, 99), 51)], zjh.DuplicateCardError, "row 40: As"),
        ("strength", [[[1, 2, 3], [1, 2, 2**70]]], zjh.CardError, r"11805916\d+ at \[1, 2\]"),
        ("strength", [[[1, 2, None]]], TypeError, r"None at \[0, 2\]"),
        ("strength", [[[1, 2, 3], [1, 2]]], zjh.CardError, "not all of one length"),
        ("strength", [HANDS * 1.0], TypeError, "not float64 such as"),
        ("strength", [HANDS > 9], TypeError, "not bool"),
        ("strength", [["As Kh Qd"]], TypeError, "'As Kh Qd' at .*zjh.parse_hands"),
        ("strength", [HANDS[:, :2]], zjh.CardError, r"not \(300, 2\)"),
        ("strength", [7], zjh.CardError, r"not \(\)"),
        (
            "strength",
            [np.ma.masked_equal(HANDS, HANDS[0, 0])],
            zjh.CardError,
            r"\[0, 0\] is masked",
        ),
        ("strength", [[[1, 2, 3], [4, 5, np.nan]]], TypeError, r"nan at \[1, 2\]"),
        ("strength", [[[0, 1, 2], [True, 2, 3]]], TypeError, r"True at \[1, 0\]"),
        ("compare", [HANDS, HANDS[:9]], zjh.CardError, r"\(300, 3\) and \(9, 3\)"),
        ("compare", [[[1, 2, 3]], [[4, 5, 60]]], zjh.CardError, "row 0, hand b: card id 60"),
        ("compare", [[[1, 2, 3]], [[4, 3, 5]]], zjh.DuplicateCardError, "2s .* hand a and hand b"),
        ("showdown", [with_value(DEALS, (88, 3, 1), 77)], zjh.CardError, "row 88, hand 3: .* 77"),
        (
            "showdown",
            [with_value(DEALS, (150, 3, 1), DEALS[150, 1, 0])],
            zjh.DuplicateCardError,
            "row 150: .* both hand 1 and hand 3",
        ),
        ("showdown", [HANDS[0]], zjh.CardError, r"\(N, players, 3\)"),
        ("showdown", [DEALS[:, :0]], zjh.CardError, "1 to 32 hands"),
        ("showdown", [HANDS], zjh.CardError, "has 300"),
    ],
)
def test_bad_input_names_the_value_and_the_row(call, inputs, error, message):
    with pytest.raises(error, match=message):
        getattr(classic, f"{call}_batch")(*inputs)


@pytest.mark.parametrize("make_out", [np.copy, lambda out: np.repeat(out, 2)[::2], misaligned])
def test_out_is_filled_or_left_as_it_was(make_out):
    out = make_out(np.full(300, 9, np.uint16))
    with pytest.raises(zjh.CardError, match="row 299"):
        classic.strength_batch(with_value(HANDS, (299, 0), 52), out=out)
    assert (out == 9).all()
    assert classic.strength_batch(HANDS, out=out) is out
    assert out.tolist() == list(map(classic.strength, HANDS))


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"out": np.zeros(299, np.uint16)}, zjh.ZjhError, r"\(300,\), not \(299,\)"),
        ({"out": np.zeros(300, np.int64)}, TypeError, "uint16, not one of int64"),
        ({"out": [0] * 300}, TypeError, "NumPy array"),
        ({"out": np.broadcast_to(np.uint16(0), 300)}, zjh.ZjhError, "read-only"),
        ({"out": HANDS.view(np.uint16).ravel()[100:400]}, zjh.ZjhError, "overlaps"),
        ({"errors": "ignore"}, zjh.ZjhError, "'ignore'"),
        ({"threads": 0}, zjh.ZjhError, "at least 1, not 0"),
        ({"threads": 1.5}, TypeError, "1.5"),
    ],
)
def test_bad_options(options, error, message):
    with pytest.raises(error, match=message):
        classic.strength_batch(HANDS, **options)


@pytest.mark.parametrize("dtype", ["u2", ">u2"])
@pytest.mark.parametrize("wrap", [np.asarray, lambda cards: np.ma.masked_equal(cards, 51, False)])
def test_an_overlap_is_refused_even_where_the_input_is_converted(wrap, dtype):
    cards = np.array([[51, 46, 40]] * 2, dtype)
    with pytest.raises(zjh.ZjhError, match="overlaps"):
        classic.strength_batch(wrap(cards), out=cards.view("u2").ravel()[:2], errors="mark")


def test_a_masked_card_marks_its_row():
    cards = np.ma.masked_equal([[51, 46, 40], [0, 1, 2]], 2)
    assert classic.strength_batch(cards, errors="mark").tolist() == [1612, 0]


@pytest.mark.parametrize("threads", [None, 2, 3])
def test_threads_give_the_same_results_and_the_first_bad_row(threads):
    hands = np.tile(HANDS.astype(np.uint8), (11_001, 1))
    expected = np.tile(classic.strength_batch(HANDS), 11_001)
    assert np.array_equal(classic.strength_batch(hands, threads=threads), expected)
    hands[[2_500_000, -1]] = 0
    with pytest.raises(zjh.DuplicateCardError, match="row 2500000:"):
        classic.strength_batch(hands, threads=threads)
