import io
import random

import pytest
from files_helpers import CHINESE, Trickle, assert_clean, assert_refused, evaluate, lines
from hypothesis import given
from hypothesis import strategies as st

import zjh


@pytest.mark.parametrize("bom", ["", "\ufeff"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "gb18030"])
@pytest.mark.parametrize("text", [CHINESE, "东家,西家\r\n" + CHINESE, lines("{a}\t{b}")])
def test_encodings_that_need_no_option(bom, encoding, text):
    assert_clean(evaluate((bom + text).encode(encoding)))


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        *(("José", "utf-8"), ("Łukasz", "utf-8"), ("Иван", "utf-8"), ("😀", "utf-8")),
        *(("张三", "gbk"), ("联通", "gbk"), ("張飛", "gbk"), ("王五😀", "gb18030")),
    ],
)
@pytest.mark.parametrize("rows_before", [0, 30_000])
def test_one_short_name_is_enough_to_tell(name, encoding, rows_before):
    content = "who,hand\n" + "ann,As Kh Qd\n" * rows_before + f"{name},As Kh Qd\n"
    assert evaluate(content.encode(encoding)).out.endswith(f",{name}\n")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "gb18030"])
@pytest.mark.parametrize("style", ["ascii", "symbols", "chinese"])
def test_symbols_and_nicknames_are_not_taken_for_noise(encoding, style):
    rng = random.Random(3)
    for count in (1, 2, 3, 50) * 5:
        names = rng.choices(["★VIP★", "赌神😀", "浅笑", "龍行天下", "张三", "bob"], k=count)
        rows = [f"{zjh.Hand(rng.sample(range(52), 3)).format(style)},{name}" for name in names]
        content = "\n".join(["hand,who", *rows]).encode(encoding)
        assert evaluate(content).column("who") == names


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("Müller", "cp1252"), ("陳大文", "big5"), ("やまだ", "shift_jis"), ("小谢", "gbk")],
)
def test_text_that_is_valid_in_two_encodings_is_read_as_named(name, encoding):
    content = f"who,hand\nann,As Kh Qd\n{name},As Kh Qd\n".encode(encoding)
    assert evaluate(content, "--encoding", encoding).column("who") == ["ann", name]


@pytest.mark.parametrize("text", ["黑桃456\n", "id,hand\n1,紅心456\n", "編號,hand\n1,4s 5s 6s\n"])
def test_big5_hands_and_headings(text):
    run = evaluate(text.encode("big5"), "--encoding", "big5")
    assert run.column("category") == ["straight_flush"]


@pytest.mark.parametrize(
    ("encoding", "damage"), [("utf-8", b"\xe4"), ("gbk", b"\xba"), ("utf-16-le", b"\x00\xd8")]
)
def test_a_damaged_character_costs_one_row(encoding, damage):
    before, after = "who,hand\n张三,黑桃456\n李", ",黑桃456\n王五,黑桃456\n"
    content = before.encode(encoding) + damage + after.encode(encoding)
    run = evaluate(content, "--skip-bad", "--encoding", encoding)
    assert_refused(run, "line 3: ", "could not be decoded")
    assert run.column("who") == ["张三", "王五"]
    # After some sound rows, it needs no option.
    longer = ("who,hand\n" + "张三,黑桃456\n" * 20).encode(encoding) + content
    assert evaluate(longer, "--skip-bad").column("who") == ["张三"] * 21 + ["王五"]


@pytest.mark.parametrize("name", ["klingon", "base64", "rot13"])
def test_an_unknown_encoding_is_bad_usage(name):
    assert_refused(evaluate("", "--encoding", name), f"unknown encoding '{name}'", status=2)


def test_utf16_named_without_a_mark():
    assert_clean(evaluate(CHINESE.encode("utf-16-be"), "--encoding", "utf-16"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "gb18030"])
@pytest.mark.parametrize("size", [1, 2, 3, 5, 7])
def test_a_pipe_may_pause_inside_a_character(encoding, size):
    content = "who,hand\né€喆😀,黑桃456\n".encode(encoding)
    (chunk,) = zjh.read_deals(Trickle(content, size))
    assert chunk.columns["who"] == ["é€喆😀"]


def test_the_euro_sign_of_chinese_windows():
    assert evaluate(b"bet,hand\n5\x80,As Kh Qd", "--encoding", "gbk").column("bet") == ["5€"]


@given(st.lists(st.sampled_from(b"a\x80\x8f\x90\x9f\xa0\xbf\xc0\xc2\xe0\xe4\xed\xf0\xf4\xf5")))
def test_carried_bytes_pass_exactly_when_they_are_utf8(values):
    name = b"x" + bytes(values)
    source = io.BytesIO(b"who,hand\n" + name + b",As Kh Qd\n")
    (chunk,) = zjh.read_deals(source, encoding="utf-8", skip_bad=True)
    is_utf8 = name.decode("utf-8", "ignore").encode() == name
    assert chunk.columns["who"] == ([name.decode()] if is_utf8 else [])


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("Müller", "cp1252"), ("José", "cp1252"), ("陳大文", "big5"), ("★张三★", "gb18030")],
)
def test_a_run_says_which_encoding_it_chose(name, encoding):
    run = evaluate(f"who,hand\nann,As Kh Qd\n{name},As Kh Qd\n".encode(encoding))
    assert (run.column("who"), f"read as {encoding};" in run.err) == (["ann", name], True)
    assert evaluate(f"who,hand\n{name},As Kh Qd\n").err == ""


@pytest.mark.parametrize("name", ["张三", "José", "Иван"])
@pytest.mark.parametrize("damage", [b"\xe4", b"\xff", "李".encode()[:2], b"\xe9e"])
@pytest.mark.parametrize("rows_between", [0, 30_000])
@pytest.mark.parametrize("is_first", [True, False])
def test_one_damaged_byte_never_garbles_the_other_names(name, damage, rows_between, is_first):
    rows = [
        damage + b",As Kh Qd\n",
        b"ann,As Kh Qd\n" * rows_between,
        f"{name},As Kh Qd\n".encode(),
    ]
    run = evaluate(b"".join([b"who,hand\n", *rows[:: 1 if is_first else -1]]), "--skip-bad")
    assert run.status == 1
    assert name in run.column("who") or "damaged character early on" in run.err


@pytest.mark.parametrize("heading", ["状态", "系统", "平台", "模式"])
def test_a_gbk_heading_that_is_also_valid_utf8(heading):
    assert evaluate(f"{heading},hand\n1,As Kh Qd\n".encode("gbk")).column(heading) == ["1"]


@pytest.mark.parametrize("name", ["Ștefan", "Phương", "Νίκος", "דוד", "علي", "ɐuuɐ", "( ͡° ͜ʖ ͡°)"])
def test_utf8_of_two_bytes_is_not_taken_for_gbk(name):
    assert evaluate(f"who,hand\n{name},As Kh Qd\n").column("who") == [name]


@pytest.mark.parametrize("mark", "，；｜")
@pytest.mark.parametrize("remark", ["", "  # 好牌"])
def test_gbk_marks_between_ascii_cards(mark, remark):
    assert_clean(evaluate(lines(f"{{a}}{mark}{{b}}{remark}").encode("gbk")))
