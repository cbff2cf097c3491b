"""No codec reads zjh's own ids as its numbers, and a client's JSON raises nothing but ZjhError."""

import json
import pickle
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import zjh

TEXTS = ["2s 3h 4d", "2h 2c 7d"]  # the ids of both are wanghu's numbers for other hands
plain, wanghu = zjh.Evaluator(), zjh.Evaluator(codec="wanghu")
ARRAYS = [
    zjh.parse_hands(TEXTS),
    wanghu.codec.decode_batch(wanghu.codec.encode_batch(zjh.parse_hands(TEXTS))),
]


@pytest.mark.parametrize("made", [zjh.parse_cards, lambda text: zjh.Hand(text).cards])
def test_a_tuple_of_ids_is_read_rightly_by_a_single_call(made):
    a, b = hands = [pickle.loads(pickle.dumps(made(text))) for text in TEXTS]
    assert wanghu.strength(tuple(a)) != wanghu.strength(a) == plain.strength(TEXTS[0])
    assert wanghu.category(a) == plain.category(a) == zjh.Category.STRAIGHT
    assert (wanghu.compare(a, b), wanghu.showdown(hands)) == (1, (0,))
    assert wanghu.arrange(a) == wanghu.arrange(TEXTS[0])
    assert zjh.odds(a, dead=b, codec="wanghu") == zjh.odds(TEXTS[0], dead=TEXTS[1])
    assert plain.strength_batch(hands).tolist() == [plain.strength(text) for text in TEXTS]
    assert (json.dumps(a), repr(a)) == (json.dumps(tuple(a)), repr(tuple(a)))
    for call in (wanghu.strength_batch, wanghu.codec.decode_batch):
        with pytest.raises(zjh.CardError, match="zjh's card ids"):
            call(hands)


@pytest.mark.parametrize("ids", ARRAYS)
@pytest.mark.parametrize(
    "call",
    [
        wanghu.strength_batch,
        wanghu.showdown,
        wanghu.codec.decode_batch,
        lambda ids: wanghu.category_batch(np.tile(ids, (50_000, 1)), errors="mark"),
        lambda ids: wanghu.strength_batch(list(ids)),
        lambda ids: wanghu.compare_batch(np.asarray(ids[:1]), ids[1:]),
        lambda ids: wanghu.showdown_batch(ids.reshape(1, 2, 3).astype(int)),
        lambda ids: wanghu.strength(ids[0]),
        lambda ids: zjh.Game(zjh.Rules(), [99, 99], hands=ids, codec="wanghu"),
        lambda ids: zjh.odds("As Ah Ad", known=ids, codec="wanghu"),
        lambda ids: zjh.odds("As Ah Ad", dead=ids[0], codec="wanghu"),
    ],
)
def test_an_array_of_ids_is_refused(ids, call):
    with pytest.raises(zjh.CardError, match="zjh's card ids, not numbers of the wanghu codec"):
        call(ids)


@pytest.mark.parametrize("ids", ARRAYS)
def test_an_array_of_ids_is_an_ordinary_array_otherwise(ids):
    strengths = [plain.strength(text) for text in TEXTS]
    assert plain.strength_batch(ids).tolist() == strengths
    assert zjh.Evaluator(codec="id").strength_batch(ids).tolist() == strengths
    assert wanghu.strength_batch(wanghu.codec.encode_batch(ids)).tolist() == strengths
    assert (
        zjh.Evaluator(codec="hex14").strength_batch(ids % 4 * 16 + ids // 4 + 2).tolist()
        == strengths
    )
    assert (type(ids.max()), repr(ids)[:7]) == (np.uint8, "array([")


def test_odds_takes_a_servers_numbers_in_every_argument():
    def numbers(text):
        return tuple(map(wanghu.codec.encode, text.split()))

    def arguments(cards):
        against = [[cards("Ks Kh 4c"), "QQx"], {cards("8s 8h 8d"): 0.5, cards("6s 7s 9d"): 1}]
        return {
            "hand": cards("Js Jh 5c"),
            "dead": cards("Ah Td"),
            "known": [cards(TEXTS[0])],
            "against": against,
        }

    assert zjh.odds(**arguments(numbers), codec="wanghu") == zjh.odds(**arguments(str))
    with pytest.raises(zjh.CardError, match=r"known\[0\]: 14 \(0x0e\) is not a card"):
        zjh.odds("As Ah Ad", known=[[1, 2, 14]], codec="wanghu")


def test_codecs_that_differ_in_their_jokers_are_not_equal():
    suited = {zjh.format_card(card): number for card, number in enumerate(wanghu.codec.numbers)}
    codecs = [wanghu.codec, zjh.Codec(suited), zjh.Codec({**suited, "BJ": 0x41, "RJ": 0x42})]
    assert len(set(codecs)) == 3
    assert pickle.loads(pickle.dumps(codecs)) == codecs


atoms = (
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.sampled_from(["As", "A", "s", "\ud800"])
)
values = st.recursive(
    atoms,
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["rank", "suit"]), inner)
    ),
    max_leaves=5,
)


@given(
    values, st.sampled_from([plain, wanghu, zjh.Evaluator(zjh.Ranking(jokers=2), codec="wanghu")])
)
def test_whatever_json_a_client_sent_a_showdown_raises_only_zjh_errors(value, evaluator):
    with pytest.raises(zjh.ZjhError):
        evaluator.showdown(["Ks Kh Kd", [value, "Qs", "Qs"]])
    for hands in (value, [value], [[value, 1, 2]]):
        with suppress(zjh.ZjhError):
            assert evaluator.showdown(hands)
