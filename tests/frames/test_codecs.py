import json
import pickle
import subprocess
import sys

import numpy as np
import pytest

import zjh
from zjh.codecs import Codec, load_codec

CARDS = [rank + suit for rank in "23456789TJQKA" for suit in "dchs"]
ACE_LOW = "A23456789TJQK"
ACE_HIGH = "23456789TJQKA"
PUBLISHED = {
    "id": lambda rank, suit: 4 * ACE_HIGH.index(rank) + "dchs".index(suit),
    "wanghu": lambda rank, suit: "dchs".index(suit) << 4 | ACE_LOW.index(rank) + 1,
    "hex14": lambda rank, suit: "dchs".index(suit) << 4 | ACE_HIGH.index(rank) + 2,
    "hundreds": lambda rank, suit: 101 + 100 * "shcd".index(suit) + ACE_LOW.index(rank),
    "phevaluator": lambda rank, suit: 4 * ACE_HIGH.index(rank) + "cdhs".index(suit),
}
MAPPING = {card: 1000 - 7 * position for position, card in enumerate(CARDS)}
SPARSE = Codec({card: 2**32 - 1 - 70_001 * position for position, card in enumerate(CARDS)})
CODECS = [*map(Codec.preset, PUBLISHED), Codec(MAPPING), SPARSE]
INTEGER_TYPES = ["u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", ">i4"]


@pytest.mark.parametrize("name", PUBLISHED)
def test_presets_number_every_card_as_their_servers_do(name):
    codec = Codec.preset(name)
    assert codec.name == name
    assert codec.numbers == tuple(PUBLISHED[name](*card) for card in CARDS)


@pytest.mark.parametrize(
    ("name", "card", "number"),
    [
        ("wanghu", "Ad", 0x01),
        ("wanghu", "Ks", 0x3D),
        ("hex14", "As", 0x3E),
        ("hundreds", "黑桃A", 101),
        ("hundreds", "Kd", 413),
        ("phevaluator", "2c", 0),
    ],
)
def test_known_numbers(name, card, number):
    assert Codec.preset(name).encode(card) == number
    assert Codec.preset(name).decode(number) == zjh.parse_card(card)


@pytest.mark.parametrize("codec", CODECS, ids=lambda codec: codec.name)
def test_single_cards_and_arrays_go_both_ways(codec):
    assert [codec.decode(codec.encode(card)) for card in range(52)] == list(range(52))
    ids = np.arange(52).reshape(2, 13, 2).T
    numbers = codec.encode_batch(ids)
    assert numbers.tolist() == np.array(codec.numbers)[ids].tolist()
    assert codec.decode_batch(numbers).dtype == np.uint8
    assert codec.decode_batch(numbers).tolist() == ids.tolist()
    assert codec.decode_batch(codec.encode_batch(7)) == 7
    assert codec.decode_batch([]).shape == codec.encode_batch([]).shape == (0,)


@pytest.mark.parametrize("codec", CODECS, ids=lambda codec: codec.name)
@pytest.mark.parametrize("dtype", INTEGER_TYPES)
def test_only_the_52_numbers_decode(codec, dtype):
    limits = np.iinfo(dtype)
    near = [n + step for n in codec.numbers for step in (-256, -1, 0, 1, 256, 2**16, 2**32)]
    values = [n for n in [limits.min, limits.max, *near] if limits.min <= n <= limits.max]
    expected = [codec.numbers.index(n) if n in codec.numbers else 255 for n in values]
    assert codec.decode_batch(np.array(values, dtype), errors="mark").tolist() == expected


def test_a_packet_of_bytes_decodes():
    assert Codec.preset("wanghu").decode_batch(b"\x31\x2d\x0c").tolist() == [51, 46, 40]


def test_errors_name_the_value_and_its_place():
    wanghu = Codec.preset("wanghu")
    with pytest.raises(zjh.CardError, match=r"^78 \(0x4e\) is not a card in the wanghu codec"):
        wanghu.decode(0x4E)
    with pytest.raises(zjh.CardError, match=r"at \[1, 2\]: 14 "):
        wanghu.decode_batch([[1, 2, 3], [4, 5, 14]])
    for card in (-1, 52):
        with pytest.raises(zjh.CardError, match=f"^{card} is not a card id"):
            wanghu.encode(card)
        with pytest.raises(zjh.CardError, match=rf"at \[1\]: {card} is not a card id"):
            wanghu.encode_batch([0, card])
    with pytest.raises(zjh.ZjhError, match="'skip'"):
        wanghu.decode_batch([1], errors="skip")
    with pytest.raises(zjh.ZjhError, match=r"'wangu'.*wanghu"):
        Codec.preset("wangu")


def test_masked_numbers_are_not_cards():
    codec, masked = Codec.preset("id"), np.ma.array([1, 2], mask=[False, True])
    assert codec.decode_batch(masked, errors="mark").tolist() == [1, 255]
    for convert in (codec.decode_batch, codec.encode_batch):
        with pytest.raises(zjh.CardError, match=r"at \[1\]: the card is masked"):
            convert(masked)


@pytest.mark.parametrize("value", [1.0, True, None])
@pytest.mark.parametrize("method", ["decode", "encode", "decode_batch", "encode_batch"])
def test_other_types_are_refused(method, value):
    with pytest.raises(TypeError):
        getattr(Codec.preset("id"), method)(value)


def test_a_mapping_may_be_written_any_way_round():
    codec = Codec(MAPPING, name="ours")
    assert codec.numbers == tuple(MAPPING.values())
    assert Codec({number: card for card, number in MAPPING.items()}) == codec
    assert Codec({card: hex(number) for card, number in MAPPING.items()}) == codec
    assert Codec({f"{number:05}": card for card, number in MAPPING.items()}) == codec
    assert codec != Codec.preset("id")


@pytest.mark.parametrize(
    ("mapping", "message"),
    [
        (dict(list(MAPPING.items())[:-2]), "lacks Ah As"),
        ({**MAPPING, "黑桃A": 1}, "As twice"),
        ({**MAPPING, "As": 1000}, "1000 to both 2d and As"),
        ({**MAPPING, "As": -1}, "'As': -1: numbers run from 0"),
        ({**MAPPING, "As": 2**32}, "numbers run from 0"),
        ({**MAPPING, "As": 1.5}, "'As': 1.5 must pair"),
        ({**MAPPING, "Zs": 5}, "'Zs': 5"),
        (dict(enumerate(range(52))), "must pair a card's text"),
    ],
)
def test_bad_mappings(mapping, message):
    with pytest.raises(zjh.CardError, match=message):
        Codec(mapping)


@pytest.mark.parametrize("codec", CODECS, ids=lambda codec: codec.name)
def test_a_codec_is_a_value(codec):
    for copy in (pickle.loads(pickle.dumps(codec)), eval(repr(codec))):
        assert (copy, copy.name, hash(copy)) == (codec, codec.name, hash(codec))
    with pytest.raises(AttributeError):
        codec.numbers = ()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_loads_in_any_usual_encoding(tmp_path, encoding):
    chinese = {zjh.format_card(zjh.parse_card(card), "chinese"): n for card, n in MAPPING.items()}
    path = tmp_path / "server.json"
    path.write_text(json.dumps(chinese, ensure_ascii=False), encoding=encoding)
    assert load_codec(path) == load_codec(str(path)) == Codec(MAPPING)
    assert load_codec(path).name == "server.json"


def test_load_takes_names_and_codecs():
    assert load_codec("hex14") == Codec.preset("hex14")
    assert load_codec(SPARSE) is SPARSE
    with pytest.raises(zjh.ZjhError, match=r"unknown codec 'hex15'.*hex14.*JSON file"):
        load_codec("hex15")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("[" * 60_000, "not valid JSON"),
        ("[1, 2]", "one JSON object"),
        ('{"As": 1, "As": 2}', "'As' is given twice"),
        ('{"As": {"n": 1}}', "must pair"),
        (" " * 100_000, "over 64 KB"),
    ],
    ids=["empty", "deep", "list", "repeated key", "nested", "huge"],
)
def test_bad_files_are_named(tmp_path, text, message):
    path = tmp_path / "server.json"
    path.write_text(text)
    with pytest.raises(zjh.FileFormatError, match=rf"server\.json: .*{message}"):
        load_codec(path)


def test_single_cards_need_no_numpy():
    script = "import sys, zjh; zjh.Codec.preset('wanghu').decode(1); print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"


@pytest.mark.parametrize("maker", ["pyarrow.array", "polars.Series", "pandas.Series"])
def test_a_column_of_lists_decodes(maker):
    library, name = maker.split(".")
    column_of = getattr(pytest.importorskip(library), name)
    codec, hands = Codec.preset("wanghu"), [[0x31, 0x2D, 0x0C], [2, 3, 0x15]]
    expected = codec.decode_batch(hands).tolist()
    assert codec.decode_batch(column_of(hands)).tolist() == expected
    assert codec.decode_batch(column_of([bytes(hand) for hand in hands])).tolist() == expected
    assert codec.decode_batch(column_of([hands, hands])).tolist() == [expected, expected]
    damaged = column_of([*hands, None, [2, 3]])
    assert codec.decode_batch(damaged, errors="mark").tolist() == [*expected, [255] * 3, [255] * 3]
    with pytest.raises(zjh.CardError, match=r"at \[2, 0\]: a hand is missing"):
        codec.decode_batch(damaged)
