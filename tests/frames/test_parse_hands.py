import contextlib
import itertools
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

import zjh
from zjh.hand_columns import parse_hands


class LatePolars:
    """polars has no wheel for free-threaded Python, where only the tests that use it skip."""

    def __getattr__(self, name):
        if name.startswith("_"):  # pytest's probes while it collects
            raise AttributeError(name)
        return getattr(pytest.importorskip("polars"), name)


pl = LatePolars()
MARKED = [255, 255, 255]
HANDS = {
    "As Kh Qd": [51, 46, 40],
    "2c3d5h": [1, 4, 14],
    "黑桃A 红桃K 方块Q": [51, 46, 40],
    "方块456": [8, 12, 16],
    "10♥ J♥ 2♠": [34, 38, 3],
    "SA HK DQ": [51, 46, 40],
    "As\u00a0Kh\u00a0Qd": [51, 46, 40],
    "  2d, 3d, 4d": [0, 4, 8],  # the longest text that an Arrow view holds in itself
    "  2d, 3d, 4d ": [0, 4, 8],
    "\u3000" * 200 + "Ａ♠ Ｋ♠ Ｑ♠": [51, 47, 43],
}
NOT_HANDS = ["", " ", "As Kh", "As Kh Qd Jc", "As Kh Qx", "As Kh As", "AsKhKh", "As Kh 🃏", "1 2 3"]


def chunked(texts):
    return pa.chunked_array([texts[:1], [], texts[1:4], texts[4:]], pa.string())


def sliced(kind):
    return lambda texts: pa.array([None, "x", "2c 2d 2h", *texts, "y"], kind).slice(3, len(texts))


def dictionary(index_type, value_type=pa.string()):  # noqa: B008
    def build(texts):
        entries = pa.array(["unused", "not a hand", *dict.fromkeys(texts)], value_type).slice(1)
        indices = [0, *map(entries.to_pylist().index, texts)]
        return pa.DictionaryArray.from_arrays(pa.array(indices, index_type), entries).slice(1)

    return build


def encoded(texts):
    return [text if text is None else text.encode() for text in texts]


def string_dtype(texts):
    if not hasattr(np, "strings"):
        pytest.skip("StringDType came with NumPy 2")
    return np.array(texts, np.dtypes.StringDType(na_object=None))


WITH_NULLS = {
    "list": list,
    "tuple": tuple,
    "iterator": iter,
    "list of bytes": encoded,
    "numpy object": lambda texts: np.array(texts, object),
    "numpy StringDType": string_dtype,
    "numpy masked": lambda texts: np.ma.array(
        np.array(["As Kh Qd" if text is None else text for text in texts], str),
        mask=[text is None for text in texts],
    ),
    "pandas default": pd.Series,
    "pandas object": lambda texts: pd.Series(texts, dtype=object, index=range(len(texts), 0, -1)),
    "pandas python string": lambda texts: pd.Series(texts, dtype="string[python]"),
    "pandas arrow string": lambda texts: pd.Series(texts, dtype="string[pyarrow]"),
    "pandas ArrowDtype": lambda texts: pd.Series(texts, dtype=pd.ArrowDtype(pa.string())),
    "pandas category": lambda texts: pd.Series(texts, dtype="category"),
    "pandas Categorical": pd.Categorical,
    "pandas Index": pd.Index,
    "polars": lambda texts: pl.Series(texts),
    "polars sliced": lambda texts: pl.Series([None, "x", "y", *texts])[3:],
    "polars chunked": lambda texts: pl.Series(texts[:3], dtype=pl.String).append(
        pl.Series(texts[3:], dtype=pl.String)
    ),
    "polars binary": lambda texts: pl.Series(encoded(texts)),
    "polars categorical": lambda texts: pl.Series(texts, dtype=pl.Categorical),
    "polars enum": lambda texts: pl.Series(texts, dtype=pl.Enum(sorted(set(texts) - {None}))),
    "arrow": pa.array,
    "arrow chunked": chunked,
    "arrow encoded chunks": lambda texts: chunked(texts).dictionary_encode(),
    "arrow dictionary of views": dictionary(pa.int32(), pa.string_view()),
    **{
        f"arrow {kind}": sliced(getattr(pa, kind)())
        for kind in ["string", "large_string", "string_view", "large_binary", "binary_view"]
    },
    **{
        f"arrow dictionary {sign}{bits}": dictionary(getattr(pa, f"{sign}{bits}")())
        for sign in ("int", "uint")
        for bits in (8, 16, 32, 64)
    },
}
COLUMNS = {
    **WITH_NULLS,
    "numpy U": lambda texts: np.array(texts, str),
    "numpy U big-endian": lambda texts: np.array(texts, ">U300"),
    "numpy U strided": lambda texts: np.array(texts[::-1], str).repeat(2)[::-2],
    "numpy S": lambda texts: np.array(encoded(texts), bytes),
}
every_column = pytest.mark.parametrize("build", COLUMNS.values(), ids=COLUMNS)
nullable_column = pytest.mark.parametrize("build", WITH_NULLS.values(), ids=WITH_NULLS)


@every_column
@pytest.mark.parametrize("repeats", [0, 1, 3])
def test_every_kind_of_column_gives_the_cards_as_written(build, repeats):
    cards = parse_hands(build(list(HANDS) * repeats))
    assert (cards.dtype, cards.shape) == (np.uint8, (len(HANDS) * repeats, 3))
    assert cards.tolist() == list(HANDS.values()) * repeats
    assert cards.flags.writeable


@every_column
def test_bad_rows_are_marked(build):
    texts = [*NOT_HANDS, *HANDS, *NOT_HANDS]
    expected = [HANDS.get(text, MARKED) for text in texts]
    assert parse_hands(build(texts), errors="mark").tolist() == expected


@every_column
@pytest.mark.parametrize(
    ("text", "error", "message"),
    [
        ("As Kh Qx", zjh.CardError, "'Qx' in 'As Kh Qx'"),
        ("黑桃A 红桃K 黑桃A", zjh.DuplicateCardError, "As is held twice in '黑桃A"),
        ("", zjh.CardError, "a hand has 3 cards, but '' has 0"),
    ],
)
def test_the_first_bad_row_is_named(build, text, error, message):
    with pytest.raises(error, match=f"^row 20: {message}"):
        parse_hands(build([*HANDS, *HANDS, text, "later"]))


@nullable_column
def test_nulls_are_errors_or_marked(build):
    texts = [*HANDS, None, *HANDS, None]
    assert parse_hands(build(texts), errors="mark").tolist() == [*HANDS.values(), MARKED] * 2
    with pytest.raises(zjh.CardError, match=r"^row 10: the hand is missing"):
        parse_hands(build(texts))
    assert parse_hands(build([None] * 5), errors="mark").tolist() == [MARKED] * 5


def test_empty_cells_read_as_numbers_are_nulls():
    for column in (pd.Series([np.nan] * 2), pa.nulls(2, pa.int64())):
        assert parse_hands(column, errors="mark").tolist() == [MARKED] * 2


def test_every_plain_hand_in_every_order():
    ids = list(itertools.permutations(range(52), 3))
    names = [rank + suit for rank in "23456789TJQKA" for suit in "dchs"]
    for gap, case in [(" ", str), ("", str.upper), (" ", str.lower)]:
        texts = [case(gap.join((names[a], names[b], names[c]))) for a, b, c in ids]
        assert np.array_equal(parse_hands(texts), ids)


def test_every_chinese_hand():
    ids = list(itertools.combinations(range(52), 3))
    ranks = [*"23456789", "10", *"JQKA"]
    names = [suit + rank for rank in ranks for suit in ("方块", "梅花", "红桃", "黑桃")]
    for gap in (" ", ""):
        assert np.array_equal(parse_hands([gap.join(names[c] for c in hand) for hand in ids]), ids)


@pytest.mark.parametrize("text", ["As Kh Qd", "AsKhQd", "黑桃A 红桃10 方块10", "黑桃2梅花3方块A"])
def test_near_misses_of_the_usual_forms_agree_with_hand(text):
    texts = [
        text[:cut] + change + text[cut + dropped :]
        for cut in range(len(text) + 1)
        for dropped in (0, 1, len(text))
        for change in ["", *" ,01KtSx桃片黑♠\0", "黑桃5"]
    ]
    assert parse_hands(texts, errors="mark").tolist() == list(map(as_hand_reads_it, texts))


def test_wide_dictionary_indices_are_unsigned():
    entries = pa.array([*["x"] * 40_000, "As Kh Qd"])
    column = pa.DictionaryArray.from_arrays(pa.array([40_000], pa.uint16()), entries)
    assert parse_hands(column).tolist() == [[51, 46, 40]]


def test_an_index_outside_the_dictionary_is_marked():
    indices = pa.array([0, 1, -7, 2**30], pa.int32())
    column = pa.DictionaryArray.from_arrays(indices, pa.array(["As Kh Qd"]), safe=False)
    assert parse_hands(column, errors="mark").tolist() == [[51, 46, 40], *[MARKED] * 3]


def as_hand_reads_it(text):
    try:
        zjh.Hand(text)
    except zjh.CardError:
        return MARKED
    return list(zjh.parse_cards(text))


CARD = st.text("AKT12sShdx♠", min_size=2, max_size=2) | st.sampled_from(["As", "kh", "2D", "黑桃3"])
TEXT = st.text(st.characters(codec="utf-8", min_codepoint=1), max_size=9) | st.builds(
    str.join, st.sampled_from(["", " ", ",", "0", "é"]), st.lists(CARD, min_size=3, max_size=3)
)


@given(st.lists(TEXT, max_size=20))
def test_columns_agree_with_hand(texts):
    expected = [as_hand_reads_it(text) for text in texts]
    for name in ("list", "numpy U", "numpy S", "arrow string", "arrow string_view"):
        assert parse_hands(COLUMNS[name](texts), errors="mark").tolist() == expected


def test_a_column_of_objects_may_hold_anything():
    items = [zjh.Hand("Qd As Kh"), 235, "As Kh \ud800", "黑桃456".encode("gbk")]
    assert parse_hands(items, errors="mark").tolist() == [[51, 46, 40], *[MARKED] * 3]
    for item, message in zip(items[1:], ["235 is not a hand", "Unicode", "UTF-8"], strict=True):
        with pytest.raises(zjh.CardError, match=f"^row 0: .*{message}"):
            parse_hands([item])


@pytest.mark.parametrize(
    ("column", "message"),
    [
        ("As Kh Qd", "such as a list"),
        (None, "such as a list"),
        ({"hand": ["As Kh Qd"]}, "such as a list"),
        (np.array([["As", "Kh", "Qd"]]), r"shape \(1, 3\)"),
        (np.arange(3), "Codec"),
        (pd.Series([1.5]), "Codec"),
        (pa.array([1, 1]).dictionary_encode(), "Codec"),
        (pa.array([[51, 46, 40]]), "not text"),
        (pd.DataFrame({"hand": ["As Kh Qd"]}), "one column"),
        (pa.table({"hand": ["As Kh Qd"]}), "one column"),
    ],
)
def test_other_things_are_type_errors(column, message):
    with pytest.raises(TypeError, match=message):
        parse_hands(column, errors="mark")


def test_other_things_of_polars_are_type_errors():
    test_other_things_are_type_errors(pl.Series([1]), "Codec")
    test_other_things_are_type_errors(pl.DataFrame({"hand": ["As Kh Qd"]}), "one column")


def test_an_unknown_policy_is_refused():
    with pytest.raises(zjh.ZjhError, match="'coerce'"):
        parse_hands([], errors="coerce")


def test_arrow_memory_is_released():
    before = pa.total_allocated_bytes()
    for texts in (list(HANDS) * 100, [1, 2, 3]):
        for column in (pa.array(texts), pa.chunked_array([texts, texts])):
            with contextlib.suppress(TypeError):
                parse_hands(column)
    del column
    assert pa.total_allocated_bytes() <= before


def test_threads_may_share_a_column():
    column = pa.array(list(HANDS) * 1000)
    with ThreadPoolExecutor(4) as pool:
        for cards in pool.map(parse_hands, [column] * 8):
            assert cards.tolist() == list(HANDS.values()) * 1000


def test_polars_and_pandas_need_no_pyarrow():
    pytest.importorskip("polars")
    script = """
import sys
sys.modules["pyarrow"] = None
import pandas as pd, polars as pl, zjh
texts = ["As Kh Qd"]
for column in (pl.Series(texts), pl.Series(texts, dtype=pl.Categorical),
               pd.Series(texts), pd.Series(texts, dtype="category")):
    print(*zjh.parse_hands(column)[0])
"""
    output = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert output.splitlines() == ["51 46 40"] * 4


def test_the_batch_calls_mark_the_same_rows():
    cards = parse_hands(["As Kh Qd", None], errors="mark")
    assert zjh.Evaluator().strength_batch(cards, errors="mark").tolist() == [1612, 0]


def test_a_card_may_be_a_pair():
    column = [[("A", "spades"), ["h", 13], "2d"], [("A", 3), "Kh", "2d"]]
    assert zjh.parse_hands(column, errors="mark").tolist() == [[51, 46, 0], [255] * 3]
