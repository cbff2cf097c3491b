"""Frames, masks, empty lists and NumPy's integers are read rightly, or are refused."""

import collections
import io
import json
from collections import deque

import numpy as np
import pytest

import zjh

classic = zjh.Evaluator()
ids = zjh.Codec.preset("id")
RULES = zjh.Rules()
ROWS = [[51, 50, 49], [0, 5, 22], [8, 13, 30]]
STRENGTHS = [classic.strength(row) for row in ROWS]
COLUMNS = dict(zip(("c2", "c3", "c4"), map(list, zip(*ROWS, strict=True)), strict=True))


class DictLike:
    def __init__(self, columns):
        self.items, self._columns = columns.items, columns

    def __iter__(self):
        return iter(self._columns.values())


FRAMES = {
    "polars": lambda: pytest.importorskip("polars").DataFrame(COLUMNS),
    "pandas": lambda: pytest.importorskip("pandas").DataFrame(ROWS),
    "pandas Int64": lambda: pytest.importorskip("pandas").DataFrame(ROWS, dtype="Int64"),
    "Arrow table": lambda: pytest.importorskip("pyarrow").table(COLUMNS),
    "Arrow batch": lambda: pytest.importorskip("pyarrow").record_batch(COLUMNS),
}
TABLES = FRAMES | {"dict": lambda: COLUMNS, "dict-like": lambda: DictLike(COLUMNS)}
TAKING_ROWS = {
    "showdown": classic.showdown,
    "hands": lambda rows: zjh.Game(RULES, [100] * 3, hands=rows),
    "stacks": lambda rows: zjh.Game(RULES, rows),
    "players": lambda rows: zjh.Game(RULES, [100] * 3, players=rows),
    "Range": zjh.Range,
    "known": lambda rows: zjh.odds("Kh Kd 9c", known=rows),
    "against": lambda rows: zjh.odds("Kh Kd 9c", against=rows),
    "one of against": lambda rows: zjh.odds("Kh Kd 9c", against=[rows]),
    "parse_hands": lambda rows: zjh.parse_hands(rows, errors="mark"),
}


@pytest.mark.parametrize("table", TABLES.values(), ids=TABLES)
def test_a_table_is_never_read_by_columns(table):
    for call in TAKING_ROWS.values():
        with pytest.raises((TypeError, zjh.CardError)):
            call(table())


@pytest.mark.parametrize("frame", FRAMES.values(), ids=FRAMES)
def test_a_frame_is_refused_with_advice_or_read_by_rows(frame):
    for name in ("showdown", "hands", "Range", "known"):
        with pytest.raises(TypeError, match=r"not a table of columns|must list one value for each"):
            TAKING_ROWS[name](frame())
    assert classic.showdown(np.asarray(frame())) == (0,)
    assert classic.strength_batch(frame()).tolist() == STRENGTHS
    assert ids.decode_batch(frame()).tolist() == ids.encode_batch(frame()).tolist() == ROWS
    assert zjh.odds_batch(frame()).win.tolist() == [zjh.odds(row).win for row in ROWS]


def test_odds_batch_takes_a_range_but_no_dict_of_columns():
    assert zjh.odds_batch(zjh.Range("AAA")).hands.shape == (4, 3)
    with pytest.raises(TypeError, match="not a table of columns or a mapping"):
        zjh.odds_batch(COLUMNS, errors="mark")


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_one_column_is_a_list_of_hands(library):
    column = pytest.importorskip(library).Series(["2c 3d 7h", "As Ah Ad"])
    assert classic.showdown(column) == (1,)
    assert zjh.Game(RULES, [100, 100], hands=column).all_hands()[1] == zjh.Hand("As Ah Ad")
    assert zjh.odds("Kh Kd 9c", known=column).win == 0


MASKED = np.ma.masked_equal(ROWS, 5)
HIDING_A_MASK = {
    "array": MASKED,
    "list": list(MASKED),
    "tuple": tuple(MASKED),
    "deque": deque(MASKED),
    "one row": [ROWS[0], MASKED[1], ROWS[2]],
    "constant": [list(row) for row in MASKED],
    "no dimensions": [ROWS[0], [0, np.ma.array(5, mask=True), 22], ROWS[2]],
    "unsigned": list(MASKED.astype(np.uint8)),
}


@pytest.mark.parametrize("rows", HIDING_A_MASK.values(), ids=HIDING_A_MASK)
def test_a_masked_card_is_no_card_at_any_depth(rows):
    coded = zjh.Evaluator(codec=ids)
    for call in (classic.strength_batch, coded.category_batch, ids.decode_batch, ids.encode_batch):
        with pytest.raises(zjh.CardError, match=r"at \[1, 1\].* is masked"):
            call(rows)
    with pytest.raises(zjh.CardError, match=r"at \[0, 1, 1\] is masked"):
        classic.showdown_batch([rows])
    with pytest.raises(zjh.CardError, match="is masked"):
        classic.compare_batch(ROWS, rows, shared_cards=True)
    for call in (classic.showdown, coded.showdown, zjh.odds_batch, zjh.Range, TAKING_ROWS["hands"]):
        with pytest.raises(zjh.CardError, match="is masked"):
            call(rows)

    assert classic.strength_batch(rows, errors="mark").tolist() == [STRENGTHS[0], 0, STRENGTHS[2]]
    assert ids.decode_batch(rows, errors="mark").tolist() == [ROWS[0], [0, 255, 22], ROWS[2]]
    assert np.isnan(zjh.odds_batch(rows, errors="mark").win).tolist() == [False, True, False]


@pytest.mark.parametrize("card", [np.ma.masked, np.ma.array(5, mask=True)])
def test_a_masked_card_alone(card):
    for call in (zjh.parse_card, ids.decode, ids.encode, lambda card: classic.strength(0, 1, card)):
        with pytest.raises(zjh.CardError, match="is masked"):
            call(card)
    with pytest.raises(TypeError, match="whole number"):
        zjh.Game(RULES, [100, 100], rng=1).raise_to(1, card)


def test_a_mask_that_hides_nothing():
    rows = list(np.ma.masked_equal(ROWS, 1))
    assert classic.strength_batch(rows).tolist() == STRENGTHS
    assert classic.showdown(rows) == (0,)


def test_a_list_that_holds_itself():
    rows = []
    rows += [rows, rows]
    with pytest.raises(zjh.CardError, match="nested more than 32 deep"):
        classic.strength_batch(rows)


def test_true_is_no_number_of_a_card():
    with pytest.raises(TypeError, match=r"True at \[1\]"):
        ids.decode_batch([2, True])


@pytest.mark.parametrize("dtype", ["Int64", "UInt8", "int32[pyarrow]"])
def test_a_missing_value_in_a_nullable_frame(dtype):
    pandas = pytest.importorskip("pandas")
    pytest.importorskip("pyarrow")
    frame = pandas.DataFrame(ROWS, dtype=dtype)
    frame.iloc[1, 2] = pandas.NA
    for rows in (frame, frame.to_numpy(object), [row for _, row in frame.iterrows()]):
        with pytest.raises(zjh.CardError, match=r"at \[1, 2\] is masked or NA"):
            classic.strength_batch(rows)
        marked = classic.strength_batch(rows, errors="mark")
        assert marked.tolist() == [STRENGTHS[0], 0, STRENGTHS[2]]
        assert ids.decode_batch(rows, errors="mark")[1].tolist() == [0, 5, 255]
        assert np.isnan(zjh.odds_batch(rows, errors="mark").win).tolist() == [False, True, False]


@pytest.mark.parametrize("nothing", [[], (), np.array([]), np.empty((0, 3))])
def test_no_hands_give_no_results(nothing):
    results = [
        classic.strength_batch(nothing),
        classic.category_batch(nothing),
        classic.compare_batch(nothing, np.empty((0, 3), int)),
        classic.showdown_batch(nothing if np.ndim(nothing) == 1 else []),
        zjh.odds_batch(nothing).share,
    ]
    assert [result.shape for result in results] == [(0,)] * 5
    assert [result.dtype for result in results] == ["u2", "u1", "i1", "u4", "f8"]


def test_large_arrays_that_are_converted_in_pieces():
    deals = np.tile(np.array([ROWS, ROWS[::-1]]), (150_000, 1, 1))
    expected = classic.strength_batch(deals)
    assert expected[-2:].tolist() == [STRENGTHS, STRENGTHS[::-1]]
    assert np.array_equal(classic.strength_batch(deals.astype(">i2")), expected)
    assert np.array_equal(classic.strength_batch(deals[:70_000].tolist()), expected[:70_000])
    assert np.array_equal(classic.strength_batch(deals[:, :2]), expected[:, :2])
    marked = classic.strength_batch(np.ma.masked_equal(deals, 5), errors="mark")
    assert np.array_equal(marked, expected * [1, 0, 1])
    for codec in map(zjh.Codec.preset, ("wanghu", "hundreds")):
        numbers = codec.encode_batch(deals.T)
        assert np.array_equal(numbers, np.array(codec.numbers)[deals.T])
        assert np.array_equal(codec.decode_batch(numbers), deals.T)
    wins = [zjh.odds(row).win for row in ROWS]
    assert np.array_equal(zjh.odds_batch(deals).win, np.tile([wins, wins[::-1]], (150_000, 1)))
    deals[299_999, 1, 2] = 77
    for call in (classic.strength_batch, zjh.odds_batch, ids.encode_batch, ids.decode_batch):
        with pytest.raises(zjh.CardError, match=r"299999, 1\b.* 77"):
            call(deals)


def played(number):
    """The saves, views and results of a session in which every integer is made by `number`."""
    ranking = zjh.Ranking.from_dict({"jokers": number(1), "lowest_rank": number(3)})
    stakes = np.array([1, 2, 5]) if number is not int else [1, 2, 5]
    rules = zjh.Rules(
        ranking=ranking, ante=number(10), stakes=stakes, bonus={"leopard": number(2)}, cap=None
    )
    table = zjh.Table(rules, rng=number(7))
    for player in map(number, range(3)):
        table.join(player, number(120), chair=player)
        table.top_up(player, number(120))
    game = table.deal(dealer=number(2), meta={"room": [number(9)]})
    table.apply(
        number(0), {"kind": "raise_to", "stake": number(20), "game": number(1), "turn": number(0)}
    )
    game.raise_to(number(1), number(50))
    game.apply(number(2), zjh.LegalAction("compare", number(100), target=number(0)))
    bot = zjh.Bot(rules, number(3)).seeded(number(4))
    while (seat := game.actor) is not None:
        game.apply(number(seat), bot(game.view(number(seat)), game.events(number(seat), number(0))))
    simulation = zjh.simulate(rules, [bot] * 2, [number(99)] * 2, games=number(2), seed=number(1))
    odds = zjh.odds("As Kh 9d", number(2), samples=number(99), seed=number(1), threads=number(2))
    return [
        table.to_json(),
        json.dumps([table.view(number(1)).to_dict(), table.player_at(number(1)), table.chairs]),
        json.dumps([event.to_dict() for event in table.events(number(1), number(1))]),
        repr((rules, simulation, odds, table.leave(number(1)))),
    ]


@pytest.mark.parametrize("number", [np.int64, np.uint8])
def test_numpy_integers_are_whole_numbers(number):
    assert played(number) == played(int)


def test_numpy_integers_name_lines_and_columns():
    def report(number):
        log = io.StringIO("title\ngame,who,hand\n1,ann,As Kh Qd\n1,bob,2c 3d 7h\n")
        columns = {"deal_column": number(1), "player_column": number(2), "hands": [number(3)]}
        return json.dumps(zjh.audit(log, header=number(2), limit=number(5), **columns).to_dict())

    assert report(np.int64) == report(int)


def test_a_mask_is_kept_inside_any_sequence():
    masked = np.ma.masked_equal(ROWS, 5)
    with pytest.raises(zjh.CardError, match=r"at \[1, 1\] is masked"):
        zjh.Evaluator().strength_batch(collections.UserList(masked))


@pytest.mark.parametrize(("library", "make"), [("polars", "DataFrame"), ("pyarrow", "table")])
def test_nulls_and_booleans_in_polars_and_arrow(library, make):
    frame_of, evaluator = getattr(pytest.importorskip(library), make), zjh.Evaluator()
    with_null = frame_of({"a": [51, 0], "b": [50, None], "c": [49, 22]})
    assert evaluator.strength_batch(with_null, errors="mark").tolist() == [2769, 0]
    assert np.isnan(zjh.odds_batch(with_null, errors="mark").win).tolist() == [False, True]
    with pytest.raises(zjh.CardError, match=r"at \[1, 1\] is masked or NA"):
        evaluator.strength_batch(with_null)
    with pytest.raises(TypeError, match="must be integers, but the columns are bool"):
        evaluator.strength_batch(frame_of({"a": [True], "b": [5], "c": [9]}))


@pytest.mark.parametrize(("library", "make"), [("polars", "Series"), ("pyarrow", "array")])
def test_a_column_of_lists_is_a_hand_in_each_row(library, make):
    column, evaluator = getattr(pytest.importorskip(library), make)(ROWS), zjh.Evaluator()
    assert evaluator.strength_batch(column).tolist() == list(map(evaluator.strength, ROWS))


def test_a_frame_of_mixed_integer_types():
    frame = pytest.importorskip("pandas").DataFrame(ROWS).astype({0: "uint64", 1: "int8"})
    assert zjh.Evaluator().strength_batch(frame).tolist()[0] == 2769
