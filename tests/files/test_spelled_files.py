"""Text files in other spellings, under other decks, and at their limits."""

import csv
import io
import tracemalloc

import pytest
from files_helpers import SAMPLES, assert_clean, assert_refused, evaluate, lines

import zjh
from zjh_fast.text.nulls import NULL_WORDS

SPELLINGS = SAMPLES / "spellings"
with (SPELLINGS / "expected.csv").open() as file:
    EXPECTED = list(csv.reader(file))[1:]
NEED_A_DELIMITER = {"labelled-lines.txt": ":", "space-table.txt": " "}


@pytest.mark.parametrize("name", sorted({row[0] for row in EXPECTED}))
def test_a_spelling_gives_its_rows(name):
    run = evaluate("", SPELLINGS / name)
    if delimiter := NEED_A_DELIMITER.get(name):
        assert_refused(run, "--pattern")
        run = evaluate("", SPELLINGS / name, "--delimiter", delimiter)
    assert run.status == 0, run.err
    expected = [",".join(row[1:]) for row in EXPECTED if row[0] == name]
    assert run.results.splitlines()[1:] == expected


@pytest.mark.parametrize(
    "text",
    [
        "S13 H12 D4, C14 C11 C2\n",
        "S13 H12 D4 C14 C11 C2\n",
        "S13,H12,D4,C14,C11,C2\n",
        "id,card1,card2,card3,card4,card5,card6\n7,S13,H12,D4,C14,C11,C2\n",
        "King of Spades, Queen of Hearts, 4 of Diamonds | CLUB_A CLUB_J CLUB_2\n",
        "a;b\n[('K', 'S'), ('Q', 'H'), (4, 'D')];[['c', 14], ['c', 11], ['c', 2]]\n",
        'a;b\n[{"rank": 13, "suit": "s"}, {"suit": "♥", "rank": "Q"}, 4d];Ac Jc 2c\n',
        "a_rank1,a_suit1,a_rank2,a_suit2,a_rank3,a_suit3,b_suit1,b_rank1,b_suit2,b_rank2,"
        "b_suit3,b_rank3\n13,spades,12,hearts,4,diamonds,c,A,c,J,c,2\n",
    ],
)
def test_one_deal_in_many_shapes(text):
    run = evaluate(text)
    assert (run.column("hand"), run.places) == (["Ks Qh 4d", "Ac Jc 2c"], [(1, 0), (1, 1)]), run.err


@pytest.mark.parametrize("header", ["c11,c12,c13", "c0,c1,c2", "h11,h12,h13"])
def test_headings_that_spell_cards_are_headings(header):
    assert evaluate(f"{header}\nSA,HK,DQ\n").column("hand") == ["As Kh Qd"]


def test_a_heading_or_three_high_cards_needs_the_user():
    assert_refused(evaluate("C11,C12,C13\nS13,H4,D5\n"), "--header 1", "--no-header")


def test_ids_that_spell_cards_are_carried():
    run = evaluate("C12,As,Kh,Qd\nC13,2c,3d,5h\n")
    assert run.column("column_1") == ["C12", "C13"]


def test_a_stray_hand_in_words_is_not_carried():
    text = "hand,note\n" + "As Kh Qd,fine\n" * 9 + "As Kh Qd,CLUB_2 CLUB_3 CLUB_9\n"
    assert_refused(evaluate(text), "line 11", "--hands")


def test_a_hand_column_needs_no_name_beside_named_numbers():
    assert evaluate("wins,\n99,As Kh Qd\n").column("wins") == ["99"]
    assert_refused(evaluate("ann,,x\nbo,As Kh Qd,y\n"), "line 1")


def test_ranks_and_suits_by_name():
    text = "a,b,c,d,e,f\nK,H,13.0,C,3,S\n"
    assert evaluate(text, "--hands", "a+b+c+d+e+f").column("hand") == ["Kh Kc 3s"]
    assert_refused(evaluate(text + "K,H,K,X,3,S\n", "--hands", "a+b+c+d+e+f"), "line 3", "'K X'")


def test_ranks_and_suits_in_dealing_order_are_refused():
    header = ",".join(f"p{p}_rank{c},p{p}_suit{c}" for c in "123" for p in "12")
    assert_refused(evaluate(f"{header}\n2,s,3,s,4,s,5,s,6,s,7,s\n"), "--hands r1+s1")


def test_python_is_told_of_keywords_and_not_of_flags():
    with pytest.raises(zjh.FileFormatError, match=r"name their codec with codec=$"):
        list(zjh.read_deals(io.BytesIO(b"As Kh Qd\n1 2 3\n")))


def test_a_lone_line_needs_no_ending():
    assert evaluate("As Kh Qd").err == ""


def wide(columns):
    others = range(columns - 1)
    return "".join(f"n{n}," for n in others) + "hand\n" + "x," * len(others) + "As Kh Qd\n"


def test_the_limit_on_columns_is_exact():
    assert evaluate(wide(4096)).column("hand") == ["As Kh Qd"]
    assert_refused(evaluate(wide(4097)), "4,096")


@pytest.mark.parametrize(
    ("title", "titles"),
    [("Report of the day\n", 51), ("Report\n", 2500), ("server;east\n", 51), ("a;b\n", 300)],
)
def test_too_many_titles_name_the_limit_and_the_way_past_it(title, titles):
    text = lines("{n};{a};{b}", title * titles + "id;north;south\n")
    assert_refused(evaluate(text), "50 title rows", "--header")
    assert_clean(evaluate(text, "--header", titles + 1))


def test_as_many_titles_as_the_limit():
    assert_clean(evaluate(lines("{n},{a},{b}", "Report of the day\n" * 50 + "id,north,south\n")))


@pytest.mark.parametrize("text", [lines("{a},{b}"), lines("{n},{a},{b}", "id,north,south\n")])
def test_leading_blank_lines_take_little_memory(text):
    data = ("\n" * (2 << 20) + text).encode()
    tracemalloc.start()
    try:
        run = evaluate(data)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert_clean(run)
    assert peak < 30 << 20


@pytest.fixture
def ranked(tmp_path):
    """Runs `zjh eval` under a ranking given as a line of TOML."""

    def run(ranking, text, *arguments):
        (tmp_path / "ranking.toml").write_text(ranking)
        return evaluate(text, "--ranking", tmp_path / "ranking.toml", *arguments)

    return run


SHAPES = {
    "lines": lambda hands: ", ".join(hands) + "\n",
    "columns": lambda hands: "7," + ",".join(hands) + "\n",
    "cards": lambda hands: "x," + ",".join(hands).replace(" ", ",") + "\n",
    "one cell": lambda hands: f'x,"{", ".join(hands)}"\n',
}


@pytest.mark.parametrize("shape", SHAPES.values(), ids=SHAPES)
def test_jokers_are_read_under_a_ranking_that_has_them(ranked, shape):
    text = shape(["As Ah 2c", "9s 9h RJ"]) + shape(["小王 3d 5h", "Ks Qh 2d"])
    assert ranked("jokers = 2", text).column("result") == ["lose", "win", "win", "lose"]
    assert_refused(ranked("jokers = 1", text), "line 1", "RJ in '9s 9h RJ'", "deck")
    assert_refused(evaluate(text), "line 1", "'RJ'", "is a joker")


@pytest.mark.parametrize("shape", SHAPES.values(), ids=SHAPES)
def test_a_low_card_makes_a_bad_deal_in_a_short_deck(ranked, shape):
    text = shape(["As Kh Qd", "9s 8h 9d"]) + shape(["As Kh Qd", "9s 9h 9d"]) * 2
    run = ranked('lowest_rank = "9"', text, "--skip-bad")
    assert_refused(run, "line 1", "8h in '9s 8h 9d'", "deck")
    assert run.column("deal") == ["2", "2", "3", "3"]


@pytest.mark.parametrize("shape", SHAPES.values(), ids=SHAPES)
def test_two_jokers_make_eighteen_hands(ranked, shape):
    cards = [zjh.format_card(card, jokers=True) for card in range(54)]
    hands = [" ".join(cards[first : first + 3]) for first in range(0, 54, 3)]
    assert ranked("jokers = 2", shape(hands) * 2).column("seat") == [*map(str, range(18))] * 2
    assert_refused(ranked("jokers = 2", shape([*hands, hands[0]])), "18")


def test_a_codec_has_its_jokers_only_under_such_a_ranking(ranked):
    text, codec = "0x4E 0x4F 0x02, 0x01 0x11 0x0D\n", ("--codec", "wanghu")
    assert ranked("jokers = 2", text, *codec).column("hand") == ["RJ BJ 2d", "Ac Ad Kd"]
    assert_refused(evaluate(text, *codec), "'0x4E'", "wanghu")
    short = 'jokers = 2\nlowest_rank = "9"'
    assert_refused(ranked(short, text, *codec), "2d (number 2)")


def test_a_deal_runs_on_into_the_next_file(tmp_path):
    paths = [tmp_path / "1.csv", tmp_path / "2.csv"]
    paths[0].write_text("game,hand\n7,As Kh Qd\n7,2c 3d 6h\n")
    paths[1].write_text("game,hand\n7,9s 9d 9h\n7,4c 4d 8h\n")
    run = evaluate("", *paths, "--deal-column", "game")
    assert run.places == [(1, seat) for seat in range(4)]
    assert run.column("result") == ["lose", "lose", "win", "lose"]


@pytest.mark.parametrize("word", [*NULL_WORDS, "None", "-"])
def test_no_word_for_nothing_is_an_id(word):
    text = f"game,hand\n1,As Kh Qd\n{word},2c 2d 3h\n{word},9c 9d 4h\n"
    assert_refused(evaluate(text, "--deal-column", "game"), "line 3", "each row needs its id")


def test_a_line_that_reads_both_ways_is_refused():
    assert_refused(evaluate("S13 H5 D9 C4 H6 D3\nS13 H5 D12 C4 H14 D3\n"), "line 2", "two ways")


@pytest.mark.parametrize("first", ["id,north,south\n1,", ""])
def test_a_last_line_with_no_ending_is_refused_if_a_cut_could_have_changed_it(first):
    text = f"{first}As Kh Qd,2c 3d 6h\n{first[-2:]}红桃A 红桃K 红桃9,黑桃8 黑桃9 黑桃1"
    assert_refused(evaluate(text), f"line {text.count(chr(10)) + 1}: the last line has no ending")
    assert evaluate(text + "0")[::2] == evaluate(text + "\n")[::2] == (0, "")


def test_a_last_id_that_may_be_cut_joins_no_earlier_deal():
    text = "hand,game\nAs Kh Qd,12\n2c 3d 6h,123\n9s 9h 9d,12"
    assert_refused(evaluate(text, "--deal-column", "game"), "line 4: the last line has no ending")
    assert evaluate(text + "3", "--deal-column", "game").places == [(1, 0), (2, 0), (2, 1)]


@pytest.mark.parametrize("shape", SHAPES.values(), ids=SHAPES)
def test_sj_beside_cards_written_rank_first_is_never_the_jack(ranked, shape):
    assert_refused(ranked("jokers = 2", shape(["As Ah 2c", "SJ 9h 9d"])), "small joker")
    assert ranked("jokers = 2", shape(["As Ah 2c", "Js 9h 9d"])).column("hand")[1] == "Js 9h 9d"
