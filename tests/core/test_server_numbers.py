"""An evaluator with a codec takes the server's numbers in every call."""

import array
import pickle
from collections import UserList

import numpy as np
import pytest

import zjh
from zjh_fast.batch import arrays
from zjh_fast.batch.runner import usable_kernels

plain = zjh.Evaluator()
wanghu = zjh.Evaluator(codec="wanghu")


def numbered(number_of, name):
    return zjh.Codec({zjh.format_card(card): number_of(card) for card in range(52)}, name)


CODECS = [
    *map(zjh.Codec.preset, ["id", "wanghu", "hex14", "hundreds", "phevaluator"]),
    numbered(lambda card: 13 * (card % 4) + card // 4, "by suit"),
    numbered(lambda card: 0xFF - 16 * (card // 4) - card % 4, "high bytes"),
    numbered(lambda card: 2**32 - 1 - 65537 * card, "words"),
]
codecs = pytest.mark.parametrize("codec", CODECS, ids=lambda codec: codec.name)
DEALS = np.random.default_rng(2).permuted(np.tile(np.arange(52), (4500, 1)), axis=1)[:, :15]
DEALS = DEALS.reshape(-1, 5, 3)


@pytest.fixture(params=usable_kernels())
def kernel(request, monkeypatch):
    monkeypatch.setattr(arrays, "kernel", lambda: request.param)


def types_that_fit(codec):
    kinds = [np.dtype(f"{sign}{size}") for sign in "iu" for size in (1, 2, 4, 8)]
    return [kind for kind in kinds if np.iinfo(kind).max >= max(codec.numbers)]


@codecs
def test_single_calls_agree_with_ids(codec):
    evaluator = zjh.Evaluator(codec=codec)
    for ids, deal in zip(DEALS[:200].tolist(), codec.encode_batch(DEALS).tolist(), strict=False):
        assert evaluator.showdown(deal) == plain.showdown(ids)
        assert evaluator.strength(deal[0]) == evaluator.strength(*deal[0]) == plain.strength(ids[0])
        assert evaluator.category(deal[0]) is zjh.Hand(ids[0]).category
        assert evaluator.explain(*deal[:2]) == plain.explain(*ids[:2])
        assert evaluator.arrange(deal[0]) == tuple(map(codec.encode, plain.arrange(ids[0])))


@codecs
@pytest.mark.parametrize("rows", [16, 4500])
def test_batch_calls_agree_with_ids_in_every_integer_type(codec, rows, kernel):
    evaluator, ids = zjh.Evaluator(codec=codec), DEALS[:rows]
    for kind in types_that_fit(codec):
        deals = codec.encode_batch(ids).astype(kind)
        a, b = deals[:, 0].copy(), deals[:, 1]
        assert np.array_equal(evaluator.showdown_batch(deals), plain.showdown_batch(ids))
        assert np.array_equal(evaluator.strength_batch(a), plain.strength_batch(ids[:, 0]))
        assert np.array_equal(evaluator.category_batch(deals), plain.category_batch(ids))
        expected = plain.compare_batch(ids[:, 0], ids[:, 1])
        assert np.array_equal(evaluator.compare_batch(a, b), expected)


@codecs
def test_no_other_number_passes_for_a_card(codec, kernel):
    evaluator = zjh.Evaluator(codec=codec)
    for kind in map(np.dtype, ["i1", "u1", "i2", "u4", "i4", "i8"]):
        limits = np.iinfo(kind)
        near = [number + shift for number in codec.numbers for shift in (-(2**32), -256, 0, 2**32)]
        tried = [n for n in [*range(-130, 600), *near] if limits.min <= n <= limits.max]
        fitting = [number for number in codec.numbers if number <= limits.max][:2]
        if len(fitting) == 2:
            hands = np.array([[*fitting, number] for number in tried], kind).repeat(64, axis=0)
            sound = evaluator.strength_batch(hands, errors="mark")[::64] > 0
            assert set(np.array(tried)[sound]) == set(codec.numbers) & set(tried) - set(fitting)


def test_every_form_of_a_hand():
    numbers = [0x31, 0x2D, 0x0C]
    forms = [tuple, bytes, bytearray, np.array, UserList, iter, lambda n: array.array("i", n)]
    assert {wanghu.strength(form(numbers)) for form in forms} == {1612}
    others = ["As Kh Qd", zjh.Hand([51, 46, 40]), [0x31, "Kh", np.int16(0x0C)]]
    assert set(map(wanghu.strength, others)) == {1612}
    assert wanghu.showdown([numbers, b"\x02\x03\x15"]) == (0,)


def test_batches_of_bytes():
    straight, low = b"\x31\x2d\x0c", b"\x02\x03\x15"
    expected = [1612, wanghu.strength(low)]
    for hands in (
        straight + low,
        bytearray(straight + low),
        [straight, low],
        [UserList(straight), low],
    ):
        assert wanghu.strength_batch(hands).tolist() == expected
    assert wanghu.showdown_batch([[straight, low], [low, straight]]).tolist() == [1, 2]
    assert zjh.Evaluator(codec="id").strength_batch([b"\x02\x01\x00"]).tolist() == [2757]
    with pytest.raises(zjh.CardError, match="has 4"):
        wanghu.strength_batch(straight + b"\x02")


@pytest.mark.parametrize(
    ("hand", "error", "message"),
    [
        ([0x31, 0x2D, 0x0E], zjh.CardError, r"14 \(0x0e\) is not a card in the wanghu codec"),
        ([0x31, 0x2D, -1], zjh.CardError, "-1 is not a card in the wanghu codec"),
        ([0x31, 0x2D, 2**70], zjh.CardError, f"{2**70} .*in the wanghu codec"),
        ([0x31, 0x2D, 0x4F], zjh.CardError, "79 .* wanghu codec, but a joker"),
        ([0x31, 0x2D, 0x31], zjh.DuplicateCardError, r"As \(49, or 0x31, in the wanghu codec\)"),
        ([0x31, 0x2D, True], TypeError, "True"),
    ],
)
def test_a_bad_number_is_quoted_with_its_codec(hand, error, message):
    for call in (wanghu.strength, wanghu.category, wanghu.arrange):
        with pytest.raises(error, match=message):
            call(hand)
    with pytest.raises(error, match=message):
        wanghu.strength_batch([[1, 2, 3], hand])


def test_a_card_in_two_hands_is_quoted_with_its_codec():
    deal = [[0x31, 0x2D, 0x0C], [0x02, 0x2D, 0x15]]
    for call in (wanghu.showdown, lambda deal: wanghu.showdown_batch(np.array([deal]))):
        with pytest.raises(zjh.DuplicateCardError, match=r"45, or 0x2d, in the wanghu .* hand 1"):
            call(deal)


@pytest.mark.parametrize(
    ("changes", "hand", "held"),
    [
        ({}, "Kd 9c 9s", "9s 9c Kd"),
        ({}, "2c As 3d", "3d 2c As"),
        ({"a23": "second"}, "2c As 3d", "As 3d 2c"),
        ({}, "4c As Td", "As Td 4c"),
        ({"suit_order": "dchs"}, "7s 7d 7h", "7d 7h 7s"),
        ({"jokers": 1}, "BJ 9s Js", "Js BJ 9s"),
        ({"jokers": 1}, "BJ 4d Js", "Js BJ 4d"),
    ],
)
def test_arrange(changes, hand, held):
    evaluator = zjh.Evaluator(zjh.Ranking(**changes), codec="wanghu")
    expected = tuple(evaluator.codec.encode(card, jokers=True) for card in held.split())
    assert evaluator.arrange(hand) == expected


def test_jokers_have_numbers_only_under_a_ranking_with_them(kernel):
    wild = zjh.Evaluator(zjh.Ranking(jokers=2), codec="wanghu")
    hands = np.array([[0x4E, 0x4F, 0x02]] * 5000, np.uint8)
    assert wild.category(hands[0]) is zjh.Category.LEOPARD
    assert set(wild.category_batch(hands)) == {zjh.Category.LEOPARD}
    assert set(wanghu.category_batch(hands, errors="mark")) == {255}
    assert wild.codec.decode(0x4F, jokers=True) == 53
    assert wild.codec.decode_batch(hands[0], jokers=True).tolist() == [52, 53, 0]
    with pytest.raises(zjh.RulesError, match="jokers=2, but the hundreds codec numbers 0"):
        zjh.Evaluator(wild.ranking, codec="hundreds")


def test_the_codec_is_part_of_the_evaluator():
    assert (plain.codec, wanghu.codec) == (None, zjh.Codec.preset("wanghu"))
    assert plain != wanghu == pickle.loads(pickle.dumps(wanghu))
    assert pickle.loads(pickle.dumps(wanghu)).codec.jokers == (0x4E, 0x4F)
    assert repr(wanghu).endswith("codec=Codec.preset('wanghu'))")
    with pytest.raises(zjh.ZjhError, match="unknown codec 'wangu'"):
        zjh.Evaluator(codec="wangu")


def test_a_codec_takes_a_rank_and_a_suit_apart():
    pairs = [(rank, suit) for rank in range(2, 15) for suit in "dchs"]
    objects = {card: {"rank": rank, "suit": suit} for card, (rank, suit) in enumerate(pairs)}
    assert zjh.Codec({pair: card for card, pair in enumerate(pairs)}) == zjh.Codec(objects)
    assert zjh.Codec(objects).numbers == tuple(range(52))
    assert wanghu.codec.encode(("A", "spades")) == wanghu.codec.encode(objects[51]) == 0x31
    assert wanghu.codec.encode(("joker", "red"), jokers=True) == 0x4F
    with pytest.raises(zjh.CardError, match=r"codec entry 0: \(2, 0\).*suits go by name"):
        zjh.Codec({**objects, 0: (2, 0)})
    with pytest.raises(zjh.CardError, match="codec entry 0: None must pair"):
        zjh.Codec({**objects, 0: None})


def test_a_codec_with_jokers_of_its_own_is_not_shown_as_the_preset():
    suited = {zjh.format_card(card): number for card, number in enumerate(wanghu.codec.numbers)}
    ours = zjh.Codec({**suited, "BJ": 0x41, "RJ": 0x42}, "wanghu")
    assert eval(repr(ours), {"Codec": zjh.Codec}).jokers == (0x41, 0x42)
