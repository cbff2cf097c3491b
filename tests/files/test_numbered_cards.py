import json

import pytest
from files_helpers import DEALS, assert_clean, assert_refused, evaluate

import zjh


def numbered(template, codec="wanghu", form="{}", header=""):
    encode = zjh.Codec.preset(codec).encode if isinstance(codec, str) else codec
    deals = ([form.format(encode(card)) for card in " ".join(deal).split()] for deal in DEALS)
    return header + "".join(template.format(*deal, n=n) + "\n" for n, deal in enumerate(deals, 1))


@pytest.mark.parametrize("codec", ["id", "wanghu", "hex14", "hundreds", "phevaluator"])
@pytest.mark.parametrize("form", ["{}", "{:03}", "{}.0", "{:#x}", "0X{:02X}"])
def test_every_codec_in_decimal_and_hex(codec, form):
    assert_clean(evaluate(numbered("{} {} {}, {} {} {}", codec, form), "--codec", codec))


@pytest.mark.parametrize(
    ("header", "template"),
    [
        ("", "{},{},{},{},{},{}"),
        ("", "{} {} {} {} {} {}"),
        ("", "{n},{n},{n},{} {} {},{} {} {}"),
        ("id,North,South\n", '{n},"{},{},{}","[{}, {}, {}]"'),
        ("id,table,bet,card1,card2,card3,card4,card5,card6\n", "{n},1,2,{},{},{},{},{},{}"),
        ("", '{{"id": {n}, "hands": [[{}, {}, {}], [{}, {}, {}]]}}'),
        ("", "[[{}, {}, {}], [{}, {}, {}]]"),
    ],
)
def test_numbers_in_every_layout(header, template):
    assert_clean(evaluate(numbered(template, header=header), "--codec", "wanghu"))


def test_columns_of_lone_numbers_are_not_guessed():
    content = numbered("{n},1,2,{},{},{},{},{},{}", header="id,x,y,a,b,c,d,e,f\n")
    assert_refused(evaluate(content, "--codec", "wanghu"), "may or may not be cards", "--hands")
    assert_clean(evaluate(content, "--codec", "wanghu", "--hands", "a+b+c,d+e+f"))


def test_hex_without_a_prefix_needs_saying():
    content = numbered("{} {} {}, {} {} {}", form="{:02X}")
    assert_refused(evaluate(content, "--codec", "wanghu"), "line 2: '2C'", "--hex")
    assert_clean(evaluate(content, "--codec", "wanghu", "--hex"))
    assert_refused(evaluate(content, "--hex"), "need a codec", status=2)


@pytest.mark.parametrize(
    "word", ["0x4E", "0", "-1", "1.5", "0x", "As", str(2**64 + 1), str(2**32 + 1)]
)
def test_what_is_no_cards_number(word):
    run = evaluate(f"2 3 4\n2 3 {word}\n", "--codec", "wanghu")
    assert_refused(run, f"line 2: '{word}' in '2 3 {word}' is not a card's number in the wanghu")


@pytest.mark.parametrize(("word", "flags"), [("78", []), ("0x4F", []), ("4E", ["--hex"])])
def test_a_jokers_number_is_called_one(word, flags):
    run = evaluate(f"2 3 4\n2 3 {word}\n", "--codec", "wanghu", *flags)
    assert_refused(run, "but a joker's, and this ranking has none")


def test_a_codec_of_ones_own(tmp_path):
    mapping = {zjh.format_card(card): 4_000_000_000 + 7 * card for card in range(52)}
    path = tmp_path / "ours.json"
    path.write_text(json.dumps(mapping))
    assert_clean(evaluate(numbered("{} {} {}|{} {} {}", mapping.get), "--codec", path))
    assert_refused(evaluate("", "--codec", "theirs"), "theirs", status=2)
