"""Small logs that each stand for a kind of misreading, through every entry point."""

import json

import pyarrow.parquet as pq
import pytest
from entry_points import read_everywhere, suggested_pattern
from files_helpers import SAMPLES, assert_refused, evaluate

import zjh

CASES = SAMPLES / "cases"
BY_GAME = {"deal_column": "game"}


def read(*names, **options):
    return read_everywhere(*(CASES / name for name in names), **options)


@pytest.mark.parametrize(
    ("name", "options", "sizes", "winners"),
    [
        ("banker.jsonl", {}, [3], [0]),
        ("card-fields.jsonl", {}, [3, 3], [0, 0]),
        ("dealing-order.csv", {}, [2], [1]),
        ("interleaved.csv", BY_GAME, [3, 2], [0, 1]),
        ("binary-ids.parquet", BY_GAME, [2, 2], [1, 0]),
        ("heading-is-a-value.csv", BY_GAME, [2], [0]),
        ("guest-name.csv", {}, [2], [0]),
        ("hash-ids.csv", {}, [2, 2], [0, 1]),
        ("gbk-heading.csv", {}, [2], [0]),
        ("padded.txt.xz", {}, [2, 2], [0, 1]),
        ("hands-by-player.jsonl", {}, [3] * 8, [0, 1, 1, 1, 0, 1, 0, 2]),
    ],
)
def test_every_hand_is_seated(name, options, sizes, winners):
    reading = read(name, **options)
    assert (list(map(len, reading.deals)), reading.winners) == (sizes, winners), reading.refusal


@pytest.mark.parametrize(
    ("name", "options", "column", "values"),
    [
        ("heading-is-a-value.csv", {}, "win", ["win", "lose"]),
        ("guest-name.csv", {}, "玩家1", ["玩家8812"] * 2),
        ("hash-ids.csv", {}, "round", ["#1/8", "#1/8", "#2/8", "#2/8"]),
        ("gbk-heading.csv", {}, "局号", ["1", "1"]),
        ("big5.csv", {}, "name", ["陳偉", "林志玲", "黃家豪", "鄭雅婷"]),
        ("cp1252.csv", {}, "name", ["Müller", "José", "François", "Renée"]),
        ("types.jsonl", {}, "uid", [7, "7"]),
        ("types.jsonl", {}, "tip", [None, ""]),
        ("odd-values.jsonl", {}, "score", [{"10001": 5}] * 2 + [{"10002": -5}] * 2),
        ("players.jsonl", {}, "players.uid", [11, 12]),
        ("card-fields.jsonl", {}, "players.uid", [1, 2, 3] * 2),
        ("unrelated-list.jsonl", {}, "finish_order", [["bo", "ann"]] * 2),
        ("hands-by-player.jsonl", {}, "player", [f"p{n}" for n in range(100, 124)]),
    ],
)
def test_other_columns_come_out_as_written(name, options, column, values):
    assert read(name, **options).column(column) == values


@pytest.mark.parametrize(
    ("name", "options", "sizes", "winners"),
    [
        ("timestamp.log", {}, [3, 3], [0, 0]),
        ("round-label.txt", {}, [3, 3], [0, 0]),
        ("trailing-remark.txt", {}, [3, 3], [2, 2]),
        ("label-in-cell.csv", {}, [3, 3], [0, 0]),
        ("hand-with-category.csv", {}, [2, 2, 2], [0, 1, 1]),
        ("packed-hex.csv", {"codec": "wanghu", "hexadecimal": True}, [5, 5, 2, 4], [4, 1, 1, 1]),
    ],
)
def test_a_hand_among_other_text_is_refused_with_a_pattern_that_reads_it(
    name, options, sizes, winners
):
    reading = read(name, **options, pattern=suggested_pattern(read(name, **options).refusal))
    assert (list(map(len, reading.deals)), reading.winners) == (sizes, winners), reading.refusal


def test_packed_hex_has_the_winners_that_its_server_recorded():
    seats = "".join(f"(?P<seat{n}>.{{6}})" for n in range(5))
    pattern = rf"(?P<game>t\d+),{seats}(?P<winner>\d)$"
    reading = read("packed-hex.csv", codec="wanghu", hexadecimal=True, pattern=pattern)
    recorded = [int(row["winner"]) - 1 for row in reading.rows if row["result"] == "win"]
    assert reading.winners == recorded == [4, 1, 1, 1]


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("column-arrays.json", BY_GAME, "the rows of a table"),
        ("two-lists.json", {}, "put all the deals in one list"),
        ("excel-ids.csv", BY_GAME, "has rounded"),
        ("no-id.csv", BY_GAME, "line 3: the deal column 'game' is empty"),
        ("cut-ten.txt", {}, "line 2: the last line has no ending"),
        ("cut-number.csv", {"codec": "wanghu"}, "line 3: the last line has no ending"),
        ("ranks-11-14.txt", {}, "can be read in two ways"),
    ],
)
def test_a_log_that_could_be_misread_is_refused(name, options, cause):
    assert cause in read(name, **options).refusal


def test_sj_is_never_the_jack_of_spades_beside_cards_written_rank_first():
    flags, ranking = ["--ranking", CASES / "jokers.toml"], zjh.Ranking.preset("yimu", jokers=2)
    assert (
        "line 2: column 'north': "
        in read("joker-as-sj.csv", ranking=ranking, more_flags=flags).refusal
    )


def test_a_lost_id_is_not_skipped():
    run = evaluate("", CASES / "no-id.csv", "--deal-column", "game", "--skip-bad")
    assert_refused(run, "line 3")
    assert run.rows == []
    for call in (zjh.evaluate, lambda *given, **more: list(zjh.read_deals(*given, **more))):
        with pytest.raises(zjh.FileFormatError, match="line 3"):
            call(CASES / "no-id.csv", skip_bad=True, **BY_GAME)


def test_files_are_matched_by_name():
    assert read("order-1.csv", "order-2.csv").deals == [{0: "As Ah Ad", 1: "9h 7d 3c"}] * 2


@pytest.mark.parametrize("step", [1, -1])
def test_a_file_of_only_a_header_stops_nothing(step):
    assert read(*["header-only.csv", "interleaved.csv"][::step], **BY_GAME).winners == [0, 1]


@pytest.mark.parametrize("name", ["delta-encoded.parquet", "pandas-index.parquet"])
def test_parquet_carries_its_game(name):
    reading = read(name)
    assert (len(reading.deals), len(set(reading.column("game")))) == (2, 2)


@pytest.mark.parametrize(
    ("name", "winners"),
    [*((name, [1]) for name in ("fold", "tie", "cycle", "table")), ("void", []), ("running", [])],
)
def test_a_saved_game_has_the_result_that_it_had(name, winners):
    reading = read(f"saved-{name}.json", with_audit=False)
    assert (reading.refusal, reading.winners) == ("", winners)
    assert set(reading.column("result")) == ({"win", "lose"} if winners else {None})
    assert list(reading.rows[0])[6:] == ["players"]
    report = zjh.audit(CASES / f"saved-{name}.json").to_dict()
    assert (sum(report["games"].values()), report["games"]["played"]) == (1, len(winners))


def test_odd_values_go_to_parquet(tmp_path):
    for name in ("types.jsonl", "odd-values.jsonl"):
        assert evaluate("", CASES / name, "-o", tmp_path / f"{name}.parquet").status == 0
    assert pq.read_table(tmp_path / "types.jsonl.parquet")["tip"].to_pylist() == [None, ""]
    odd = pq.read_table(tmp_path / "odd-values.jsonl.parquet")
    assert odd.column_names[6:] == ["extra", "nick", "score"]
    assert json.loads(odd["score"][0].as_py()) == {"10001": 5}
