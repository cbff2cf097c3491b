import datetime
import gzip
import io
import json
import sys

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from files_helpers import DEALS, assert_clean, assert_refused, evaluate, lines

RECORDS = [{"id": n, "hands": [a.split(), b.split()]} for n, (a, b) in enumerate(DEALS)]
GOOD = '{"hands": ["As Kh Qd"]}\n'
TABLE = [("id", "North", "South"), *((n, a, b) for n, (a, b) in enumerate(DEALS))]
COLUMNS = {name: list(values) for name, *values in zip(*TABLE, strict=True)}


def json_lines(make):
    return "".join(json.dumps(make(a, b)) + "\n" for a, b in DEALS)


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def parquet(table):
    file = io.BytesIO()
    pq.write_table(pa.table(table), file, row_group_size=2 if len(pa.table(table)) < 9 else None)
    return file.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        json_lines(lambda a, b: {"hands": [a, b]}),
        json_lines(lambda a, b: {"Hands": f"{a} vs {b}", "best": "pair"}),
        json_lines(lambda a, b: {"hands": {"north": a, "south": b.split()}}),
        json_lines(lambda a, b: {"north": a.split(), "south": b, "bets": [10, 20, 30]}),
        json_lines(lambda a, b: {"players": [{"name": "ann", "cards": a}, {"cards": b.split()}]}),
        json_lines(lambda a, b: [a, b]),
        json_lines(lambda a, b: [a.split(), b.split()]),
        json_lines(lambda a, b: {"hands": [a, b]}).replace("\n", "\r\r"),
        json.dumps(RECORDS),
        json.dumps(RECORDS, indent=2).encode("utf-16"),
        json.dumps(DEALS),
        json.dumps([record["hands"] for record in RECORDS], indent=1),
        json.dumps({"version": 1, "deals": RECORDS, "more": [1]}, indent=2),
        json.dumps({"hands": RECORDS}),
        "# export\n" + "\n".join(json.dumps(record, indent=2) for record in RECORDS),
    ],
)
def test_shapes_of_json(content):
    assert_clean(evaluate(content))


def test_json_keys_can_be_named():
    content = json_lines(lambda a, b: {"b": b, "shown": {"a": a}, "best": a})
    assert_clean(evaluate(content, "--hands", "shown.a,b"))
    content = lines('{{"game": {n}, "cards": "{a}"}}\n{{"game": {n}, "cards": "{b}"}}')
    assert_clean(evaluate(content, "--deal-column", "game"))


def test_json_values_are_carried_as_written():
    record = '{"a": 1.10, "b": 12345678901234567890123, "c": true, "d": null, "e": [1, "中"], '
    row = evaluate(record + '"f": {"g": "x\\ny"}, "hands": ["As Kh Qd"]}').rows[0]
    assert list(row.values())[6:] == [
        "1.10",
        "12345678901234567890123",
        "true",
        "",
        '[1, "中"]',
        "x\ny",
    ]


def test_null_is_an_empty_seat():
    run = evaluate('{"hands": [null, null, null, ["As", "Kh", "Qd"], [], "", "2c 3d 5h"]}')
    assert run.places == [(1, 3), (1, 6)]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"hands": [["As", "Kh"], ["Qd", "2c", "3d", "5h"]]}', "not set apart in hands of 3"),
        ('{"hands": [["As", "Kh", "Qd", "2c", "3d", "5h"]]}', "not set apart in hands of 3"),
        ('{"hands": [[12, 25, 38]]}', "--codec"),
        ('{"hands": ["As Kh Qd"], "hands": ["2c 3d 5h"]}', "'hands' is repeated"),
        ('{"hands": ["As Kh', "not valid JSON"),
        ('{"hands": [', "not valid JSON"),
        ("oops", "not valid JSON"),
        ("{}", "has no hand"),
        ("null", "has no hand"),
        ('{"hands": []}', "has no hand"),
        ('{"id": 7}', "has no hand"),
        ('{"x": ' + "[" * 64 + "]" * 64 + "}", "deeper than the limit of 64"),
        ("[" * 100_000, "deeper than the limit of 64"),
        ('{"x": "' + "y" * (2 << 20) + '"}', "limit of 1 MiB"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_record_costs_one_deal(line, cause):
    run = evaluate(f"{GOOD}{line}\n{GOOD}", "--skip-bad")
    assert_refused(run, "line 2: ", cause)
    assert run.places == [(1, 0), (3, 0)]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (json.dumps(RECORDS)[:-1], "truncated"),
        (json.dumps({"deals": RECORDS})[:-1], "truncated"),
        (json.dumps(RECORDS) + "\n[]", "line 2: '[]' follows the end"),
        (f"[\n{GOOD}{GOOD}]", "line 3: not valid JSON"),
        ("Friday export\n" + GOOD, "line 1: not valid JSON"),
        (b'{"\xe4\xb8\xad\xff": 1, "hands": ["As Kh Qd"]}', "could not be decoded"),
    ],
)
def test_a_damaged_document(content, cause):
    assert_refused(evaluate(content), cause)


def test_keys_that_come_late_are_not_lost_unsaid():
    content = '{"a": "As Kh Qd"}\n' * 1000 + '{"a": "As Kh Qd", "tip": 5}\n'
    assert "line 1001: 'tip' is not carried" in evaluate(content).err
    assert_refused(evaluate(content + '{"a": "As Kh Qd", "b": "2c 3d 5h"}'), "line 1002: 'b' holds")


def test_a_json_array_longer_than_any_limit():
    run = evaluate(json.dumps([{"note": "x" * 1000, "hands": ["As Kh Qd"]}] * 3000))
    assert (run.status, run.places[-1]) == (0, (3000, 0))


@pytest.mark.parametrize(
    "content",
    [lines("{a},{b}").encode("utf-16"), json.dumps(RECORDS).encode(), workbook(log=TABLE)],
    ids=["text", "json", "xlsx"],
)
def test_gzip_of_any_format_in_any_number_of_parts(content):
    assert_clean(evaluate(gzip.compress(content[:41]) + gzip.compress(content[41:])))


def test_gzip_cut_anywhere_or_damaged_is_an_error():
    packed = gzip.compress(lines("{a},{b}").encode())
    for size in range(2, len(packed)):
        assert_refused(evaluate(packed[:size], "--skip-bad"), "truncated")
    assert_refused(evaluate(packed[:-8] + bytes(8)), "damaged")


def test_a_workbook_with_titles_margins_and_other_sheets(tmp_path):
    rows = [[], ["Friday export"], [], *([None, *row] for row in TABLE), []]
    path = tmp_path / "log.xlsx"
    path.write_bytes(workbook(notes=[["nothing here"]], log=rows, empty=[]))
    run = evaluate("", path)
    assert_clean(run)
    assert run.column("id")[::2] == ["0", "1", "2"]
    assert "row 2: skipped as a title" in run.err


def test_workbook_values_and_rows():
    values = [2.5, True, datetime.datetime(2024, 3, 1, 20, 15), "two\nlines", "As Kh Qd"]
    run = evaluate(workbook(log=[[*"abcd", "hand"], values, [], [*"wxyz", "As Kh"]]))
    assert list(run.rows[0].values())[6:] == ["2.5", "TRUE", "2024-03-01 20:15:00", "two\nlines"]
    assert_refused(run, "row 4: column 'hand': 'As Kh' has 2 cards")


@pytest.mark.parametrize("value", ["#REF!", "#N/A", "=B2", '=IF(A1<2,"x")'])
def test_errors_and_uncalculated_formulas_are_not_empty_seats(value):
    rows = [*TABLE, (value, "As Kh Qd"), (9, "As Kh Qd", value)]
    run = evaluate(workbook(notes=[["nothing here"]], log=rows))
    assert_refused(run, "row 6: column 'South': ")
    assert run.column("id")[-1].removeprefix("'") == value


def test_several_sheets_of_hands_need_a_choice():
    content = workbook(Monday=[["As Kh Qd"]], Friday=DEALS)
    assert_refused(evaluate(content), "'Monday', 'Friday'", "--sheet")
    assert_clean(evaluate(content, "--sheet", "friday"))
    assert_clean(evaluate(content, "--sheet", 2))
    assert_refused(evaluate(content, "--sheet", "Sunday"), "no sheet 'Sunday'")


def test_workbooks_past_a_limit(monkeypatch):
    assert_refused(evaluate(workbook(log=[*TABLE, {"XFD": 1}])), "16,384 columns")
    assert_refused(evaluate(workbook(log=[*TABLE, *[[]] * 20_000, {4000: 1}])), "50,000,000 cells")
    monkeypatch.setattr("zjh.logs.sources.hidden_cells.MAX_WORKBOOK_BYTES", 1000)
    assert_refused(evaluate(workbook(log=TABLE)), "unpacks to")


@pytest.mark.parametrize(
    "table",
    [
        COLUMNS,
        {**COLUMNS, "North": pa.array(COLUMNS["North"]).dictionary_encode(), "no": [None] * 3},
        {**COLUMNS, "at": [datetime.datetime(2024, 3, 1)] * 3, "raw": [b"\xff"] * 3},
        {**COLUMNS, "on": [datetime.date(2024, 3, 1)] * 3, "for": [datetime.timedelta(1)] * 3},
        pa.Table.from_pylist(RECORDS),
    ],
)
def test_shapes_of_parquet(table):
    run = evaluate(parquet(table))
    assert_clean(run)
    assert run.column("id")[::2] == ["0", "1", "2"]


def test_parquet_rows_are_counted_across_batches():
    table = {"hand": ["As Kh Qd"] * 70_000 + ["As Kh"], "note": ['a "b"\n'] * 70_001}
    run = evaluate(parquet(table))
    assert_refused(run, "row 70001: ")
    assert run.out.endswith('70000,0,As Kh Qd,straight,1612,,"a ""b""\n"\n')


def test_files_that_are_something_else():
    assert_refused(evaluate(b"\xd0\xcf\x11\xe0\xa1\xb1"), ".xls")
    assert_refused(evaluate(b"\x7fELF\x02\x01\x01\0\0\0\0\0\0\0\0\0"), "not text")
    assert_refused(evaluate(workbook(log=TABLE)[:-100]), "damaged or truncated")
    assert_refused(evaluate(parquet(COLUMNS)[:-100]), "damaged or truncated")


def test_a_missing_extra_says_how_to_install_it(monkeypatch, tmp_path):
    book, table = workbook(log=TABLE), parquet(COLUMNS)
    monkeypatch.setitem(sys.modules, "python_calamine", None)
    monkeypatch.setitem(sys.modules, "pyarrow.parquet", None)
    assert_refused(evaluate(book), "pip install python-calamine")
    assert_refused(evaluate(table), "pip install pyarrow")
    assert_refused(evaluate("As Kh Qd", "-o", tmp_path / "out.parquet"), "pip install pyarrow")
    assert not list(tmp_path.iterdir())
