"""JSON and Parquet as typed columns: their shapes, types, limits and folders."""

import datetime as dt
import decimal
import io
import json
import subprocess
import sys

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from files_helpers import DEALS, SAMPLES, assert_clean, assert_refused, evaluate
from test_file_formats import GOOD, parquet

import zjh

LOGS = SAMPLES / "logs"
WANGHU = zjh.Codec.preset("wanghu")
SUITS = {"s": "spades", "h": "♥", "d": "方块", "c": "C"}
PLAYERS = [
    {"game": n, "bets": [5], "players": [{"uid": 7, "cards": a}, None, {"uid": 9, "cards": b}]}
    for n, (a, b) in enumerate(DEALS)
]


def as_json(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def as_parquet(records):
    return parquet(pa.Table.from_pylist(records))


def numbers(hand):
    return [WANGHU.encode(card) for card in hand.split()]


def objects(hand):
    return [{"suit": SUITS[suit], "rank": rank, "up": True} for rank, suit in hand.split()]


both_formats = pytest.mark.parametrize("written", [as_json, as_parquet])


@both_formats
@pytest.mark.parametrize("spelt", [str, str.split, objects, numbers])
@pytest.mark.parametrize(
    "record",
    [
        lambda a, b: {"north": a, "south": b},
        lambda a, b: {"hands": [a, b]},
        lambda a, b: {"game": {"players": [{"uid": "x", "cards": a}, {"uid": "y", "cards": b}]}},
    ],
)
def test_every_spelling_in_every_shape(written, spelt, record):
    content = written([record(spelt(a), spelt(b)) for a, b in DEALS])
    assert_clean(evaluate(content, *["--codec", "wanghu"] * (spelt is numbers)))


@both_formats
def test_a_card_object_to_a_column(written):
    cards = [objects(f"{a} {b}") for a, b in DEALS]
    assert_clean(evaluate(written([{f"card{n}": c for n, c in enumerate(row)} for row in cards])))


@pytest.mark.parametrize("kind", [pa.binary(), pa.binary(6)])
def test_bytes_are_a_servers_numbers(kind):
    dealt = pa.array([bytes(numbers(f"{a} {b}")) for a, b in DEALS], kind)
    assert_clean(evaluate(parquet({"cards": dealt}), "--codec", "wanghu"))
    hands = [[bytes(numbers(hand)) for hand in deal] for deal in DEALS]
    assert_clean(evaluate(parquet({"hands": hands}), "--codec", "wanghu"))


def test_a_card_object_that_names_no_card():
    bad = [*objects("As Kh"), {"suit": "♠", "rank": "Z"}]
    assert_refused(
        evaluate(as_json([{"hands": [objects("As Kh Qd")]}, {"hands": [bad]}])), "line 2"
    )


def test_two_columns_with_one_name_are_two_hands():
    assert evaluate("", LOGS / "two-columns-one-name.parquet").places == [
        (1, 0),
        (1, 1),
        (2, 0),
        (2, 1),
    ]


def test_a_date_that_python_lacks_is_carried():
    assert evaluate("", LOGS / "year-zero.parquet").column("x")[::2] == ["0000-01-01", "1970-01-01"]


@pytest.mark.parametrize(
    "value",
    [
        pa.scalar(dt.datetime(2024, 3, 1, 20, 15), "timestamp[ms]"),
        pa.scalar(dt.datetime(2024, 3, 1, 20, 15, 0, 5000), pa.timestamp("ms", "+08:00")),
        pa.scalar(dt.datetime(2024, 3, 1, 20, 15, 0, 7), pa.timestamp("ns", "UTC")),
        pa.scalar(dt.time(20, 15)),
        pa.scalar(dt.timedelta(1, 5)),
        pa.scalar(decimal.Decimal("1.10")),
        pa.scalar(2**64 - 1, pa.uint64()),
        pa.scalar(2.0),
        pa.scalar(0.1),
    ],
    ids=str,
)
def test_values_beside_lists_are_carried_as_python_prints_them(value):
    content = parquet({"hands": [["As Kh Qd"]], "x": pa.array([value])})
    assert evaluate(content).column("x") == [str(value.as_py())]


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")
def test_long_cells_are_read_a_few_at_a_time():
    script = (
        "import sys, zjh; chunks = zjh.read_deals(sys.argv[1]); sum(map(len, chunks));"
        "print([line.split()[1] for line in open('/proc/self/status') if 'VmHWM' in line][0])"
    )
    peak = subprocess.check_output([sys.executable, "-c", script, LOGS / "long-cells.parquet"])
    assert int(peak) < 250_000  # KiB; the cells alone come to 200 MB


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")
@pytest.mark.parametrize("ending", ["jsonl", "parquet"])
def test_ten_times_the_rows_take_the_same_memory(tmp_path, ending):
    script = (
        "import sys; from zjh.cli import main; assert not main(['eval', *sys.argv[1:]]);"
        "print([line.split()[1] for line in open('/proc/self/status') if 'VmHWM' in line][0])"
    )
    record = {"hands": DEALS[0], "game": 1, "note": "x" * 2000}
    log, peaks = tmp_path / "log", []
    for rows in (15_000, 150_000):
        if ending == "jsonl":
            log.write_text(as_json([record]) * rows)
        else:
            pq.write_table(pa.Table.from_pylist([record]).take([0] * rows), log)
        command = [
            sys.executable,
            "-c",
            script,
            log,
            "--keep-types",
            "-o",
            tmp_path / "out.parquet",
        ]
        peaks.append(int(subprocess.check_output(command)) >> 10)
    log.unlink()
    assert peaks[1] < peaks[0] + 100  # MiB, of the 260 that the further rows hold


@both_formats
def test_limits_are_on_the_record_as_it_is(written):
    quoted = {"hands": ["As Kh Qd"], "note": '"' * 400_000, "bets": [1] * 60_000}
    assert evaluate(written([quoted]), "--format", "jsonl").status == 0
    assert_refused(evaluate(as_json([quoted | {"note": "x" * (1 << 20)}])), "limit of 1 MiB")
    widest = {"hand": "As Kh Qd"} | {f"n{column}": 0 for column in range(4095)}
    assert len(evaluate(written([widest])).rows[0]) == 6 + 4095
    assert_refused(evaluate(written([widest | {"more": 0}])), "4,096")


@pytest.mark.parametrize("before", [0, 1, 3000])
@pytest.mark.parametrize("after", [0, 2])
@pytest.mark.parametrize("cut", ["{", '{"hands":', '{"hands": ["As Kh Qd"]'])
def test_a_line_cut_anywhere_costs_one_deal(before, cut, after):
    run = evaluate(GOOD * before + cut + "\n" + GOOD * after, "--skip-bad")
    assert_refused(run, f"line {before + 1}: not valid JSON")
    assert len(run.rows) == before + after
    assert cut in run.err


@pytest.mark.parametrize(
    ("line", "carried"),
    [
        ('"x": 1.10', "1.10"),
        ('"x": -0', "-0"),
        ('"x": NaN', "NaN"),
        (f'"x": {10**30}', f"{10**30}"),
    ],
)
def test_numbers_keep_their_digits_however_late(line, carried):
    start = '{"hands": "As Kh Qd", "x": 1}\n' * 3000
    assert evaluate(f'{start}{{"hands": "As Kh Qd", {line}}}\n').column("x")[-2:] == ["1", carried]


@pytest.mark.parametrize(
    ("late", "cause"),
    [
        ('"banker": "2c 3d 5h"', "'banker' holds a hand"),
        ('"c1": "2c", "c2": "3d", "c3": "5h"', "'c3' holds a hand"),
        ('"hands": ["2c 3d 5h"]', "'hands' is repeated"),
    ],
)
def test_a_late_record_that_would_lose_a_hand(late, cause):
    run = evaluate(GOOD * 3000 + f'{{"hands": ["As Kh Qd"], {late}}}\n' + GOOD, "--skip-bad")
    assert_refused(
        run, f"line 3001: the key {cause}" if "repeated" in cause else f"line 3001: {cause}"
    )
    assert len(run.rows) == 3001


def test_no_control_character_reaches_the_terminal():
    seated = evaluate("", LOGS / "escape-in-key.jsonl").seated
    assert ("note" in seated, "\x1b" in seated) == (True, False)


@both_formats
def test_lists_are_split_among_the_seats(written):
    assert evaluate(written(PLAYERS), "--no-split-lists").column("players.uid")[0] == "[7, null, 9]"
    run = evaluate(written(PLAYERS))
    assert (run.column("players.uid"), run.column("bets")) == (["7", "9"] * 3, ["[5]"] * 6)
    assert evaluate(written(PLAYERS), "--seat-column", "players.uid").places[:2] == [(1, 7), (1, 9)]


def test_a_list_that_stops_fitting_is_a_bad_deal():
    record = {"hands": DEALS[0], "uids": [1, 2]}
    run = evaluate(as_json([record] * 1000 + [record | {"uids": [1]}]), "--split-lists", "uids")
    assert_refused(run, "line 1001: column 'uids'", "an item for each of 2 seats")


@both_formats
def test_types_are_kept(written, tmp_path, monkeypatch):
    monkeypatch.setattr("zjh.logs.sinks.parquet._ROW_GROUP_BYTES", 1000)
    records = [r | {"game": n, "pot": 1.5, "vip": None} for n in range(3000) for r in PLAYERS[:1]]
    wanted = [
        {"game": n, "bets": [5], "players.uid": uid, "pot": 1.5, "vip": None}
        for n in range(3000)
        for uid in (7, 9)
    ]
    lines = evaluate(written(records), "--format", "jsonl").out.splitlines()
    assert [dict(list(json.loads(line).items())[6:]) for line in lines] == wanted
    assert evaluate(written(records), "-o", out := tmp_path / "out.parquet").status == 0
    assert pq.read_table(out, columns=list(wanted[0])).to_pylist() == wanted


def test_kept_types_read_back_as_they_were(tmp_path):
    table = pa.table(
        {
            "at": pa.array([0], pa.timestamp("ms", "+08:00")),
            "for": [dt.timedelta(1)],
            "pot": [decimal.Decimal("1.10")],
            "small": pa.array([1], pa.uint8()),
        }
    )
    content = parquet(table.append_column("hand", [["As Kh Qd"]]))
    evaluate(content, "-o", out := tmp_path / "out.parquet")
    kept = pq.read_table(out)
    assert kept.select(table.schema.names).equals(table)
    assert kept.schema.field("hand").type == pa.string()


def test_a_column_cannot_change_its_type_between_row_groups(tmp_path, monkeypatch):
    records = [{"hands": "As Kh Qd", "x": x} for x in [1] * 5000 + ["one"]]
    evaluate(as_json(records), "-o", out := tmp_path / "out.parquet")
    assert pq.read_table(out)["x"].to_pylist()[-2:] == ["1", "one"]
    monkeypatch.setattr("zjh.logs.sinks.parquet._ROW_GROUP_BYTES", 1000)
    assert_refused(evaluate(as_json(records), "-o", out), "'x' holds int64")


@pytest.mark.parametrize("good", [0, 300_000])
def test_a_failed_run_leaves_nothing_that_passes_for_parquet(good):
    command = [sys.executable, "-m", "zjh", "eval", "--format", "parquet"]
    content = b"As Kh Qd, 2c 3d 5h\n" * good + b"As Kh\n"
    done = subprocess.run(command, input=content, capture_output=True)
    assert (done.returncode, done.stderr.count(b"\n"), bool(done.stdout)) == (1, 1, bool(good))
    with pytest.raises(pa.ArrowInvalid):
        pq.read_table(io.BytesIO(done.stdout))


@pytest.fixture
def folder(tmp_path):
    parts = ["day=1/room=a%20b/part.2.parquet", "day=1/room=a%20b/part.10.parquet"]
    parts.append("day=2/room=__HIVE_DEFAULT_PARTITION__/0")
    for number, (name, (a, b)) in enumerate(zip(parts, DEALS, strict=True)):
        (part := tmp_path / "log" / name).parent.mkdir(parents=True, exist_ok=True)
        part.write_bytes(
            parquet({"south": [b], "north": [a]} if number else {"north": [a], "south": [b]})
        )
    (tmp_path / "log" / "_SUCCESS").touch()
    return tmp_path / "log"


def test_a_folder_of_parts(folder):
    run = evaluate("", folder)
    assert_clean(run)
    assert (run.column("day")[::2], run.column("room")[::2]) == (
        ["1", "1", "2"],
        ["a b", "a b", ""],
    )
    assert (
        zjh.evaluate(folder / "day=2").select([6, 7]).to_pylist() == [{"day": 2, "room": None}] * 2
    )


def test_faults_in_a_folder_name_their_part(folder):
    (part := folder / "z.parquet").write_bytes(parquet({"north": ["As Kh Qd", "As Kh"]}))
    assert_refused(evaluate("", folder), f"{part}: row 2: column 'north'")
    assert_refused(evaluate("", folder, "-o", part), "also an input", status=2)
    part.write_bytes(part.read_bytes()[:-9])
    assert_refused(evaluate("", folder), f"{part}: the Parquet file is damaged")
    (folder / "_none").mkdir()
    assert_refused(evaluate("", folder / "_none"), "holds no file of a log")


@both_formats
def test_the_deck_is_the_rankings(written, tmp_path):
    (rules := tmp_path / "room.json").write_text('{"jokers": 2, "lowest_rank": "9"}')
    content = written([{"hands": [[0x4F, 0x31, 0x21], [0x0D, 0x1D, n]]} for n in (0x4E, 0x02)])
    run = evaluate(content, "--codec", "wanghu", "--ranking", rules)
    assert (run.column("hand"), run.column("category")) == (
        ["RJ As Ah", "BJ Kc Kd"],
        ["leopard"] * 2,
    )
    assert_refused(run, " 2: ", "2d")
    assert_refused(evaluate(content, "--codec", "wanghu"), " 1: ")
