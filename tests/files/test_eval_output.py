import codecs
import gzip
import json
import os

import pyarrow.parquet as pq
import pytest
from files_helpers import EXPECTED, assert_refused, evaluate, lines

PLAIN = lines("{a}, {b}")
NOTED = 'note,a,b\n"=1+""中""\n\\",As Kh Qd,\n'
NOTED_ROW = {"deal": 1, "seat": 0, "hand": "As Kh Qd", "category": "straight", "strength": 1612}
NOTED_ROW |= {"result": None, "note": '=1+"中"\n\\'}


def test_chinese_words():
    run = evaluate("10s Js Qs, 2c 3d 5h\nKs 9s 4d, Kh 9h 4c", "--lang", "zh", "--ranking", "yimu")
    assert run.column("hand")[:2] == ["黑桃Q 黑桃J 黑桃10", "红桃5 方块3 梅花2"]
    assert run.column("category") == ["顺金", "单张", "单张", "单张"]
    assert run.column("result") == ["胜", "负", "平", "平"]


def test_json_lines_and_parquet_hold_the_same_values(tmp_path):
    assert json.loads(evaluate(NOTED, "--format", "jsonl").out) == NOTED_ROW
    evaluate(NOTED, "-o", tmp_path / "out.jsonl")
    assert json.loads((tmp_path / "out.jsonl").read_bytes()) == NOTED_ROW
    evaluate(NOTED, "-o", tmp_path / "out.parquet")
    assert pq.read_table(tmp_path / "out.parquet").to_pylist() == [NOTED_ROW]


def test_parquet_in_several_row_groups_or_none(tmp_path, monkeypatch):
    monkeypatch.setattr("zjh.logs.sinks.parquet._ROW_GROUP_BYTES", 1000)
    out = tmp_path / "out.parquet"
    evaluate("As Kh Qd\n" * 20_000, "-o", out)
    assert pq.ParquetFile(out).num_row_groups > 1
    assert pq.read_table(out)["deal"].to_pylist() == list(range(1, 20_001))
    evaluate("", "-o", out)
    assert pq.read_table(out).shape == (0, 6)


def test_gzipped_output(tmp_path):
    evaluate(PLAIN, "-o", tmp_path / "out.csv.gz")
    assert gzip.decompress((tmp_path / "out.csv.gz").read_bytes()).decode() == EXPECTED


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\t=1", "＝1", "-1e"])
def test_formulas_stay_text(text):
    assert evaluate(f'note,hand\n"{text}",As Kh Qd').column("note") == [f"'{text}"]
    assert f"'{text.strip()}" in evaluate(f'"{text}",hand\nx,As Kh Qd', "--header", 1).rows[0]


@pytest.mark.parametrize("text", ["-40", "+3.5", "-1,200.50", "-5%", "-1e-05", "-", "a=b", "007"])
def test_numbers_and_other_text_are_left_alone(text):
    assert evaluate(f'note,hand\n"{text}",As Kh Qd').column("note") == [text]


@pytest.mark.parametrize(
    ("content", "arguments", "marked"),
    [
        (PLAIN, [], False),
        (PLAIN, ["--bom"], True),
        (PLAIN, ["--lang", "zh"], True),
        (PLAIN, ["--lang", "zh", "--no-bom"], False),
        (NOTED, [], True),
        (NOTED, ["--format", "jsonl"], False),
        ("who,hand\n" + "ann,As Kh Qd\n" * 80_000 + "张三,As Kh Qd\n", [], True),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_chinese_csv_file_is_marked_for_excel(tmp_path, content, arguments, marked):
    evaluate(content, "-o", tmp_path / "out", *arguments)
    piped = evaluate(content, *arguments, "--no-bom").out.encode()
    assert (tmp_path / "out").read_bytes() == codecs.BOM_UTF8 * marked + piped


def test_several_files_make_one_table(tmp_path):
    (tmp_path / "a").write_text("id,who,hand\n1,ann,As Kh Qd\n2,bo,As Kh\n")
    (tmp_path / "b").write_text("hand;bet;id\n2c 3d 5h;5;3\n")
    run = evaluate("7c 7d 7h", tmp_path / "a", "-", tmp_path / "b", "--skip-bad")
    assert [line.split(",", 6)[::6] for line in run.out.splitlines()] == [
        ["deal", "id,who,bet"],
        ["1", "1,ann,"],
        ["3", ",,"],
        ["4", "3,,5"],
    ]
    assert_refused(run, f"{tmp_path / 'a'}: line 3: ")


def test_a_long_file_fails_at_its_line_after_the_rows_before(tmp_path):
    (tmp_path / "log").write_text("As Kh Qd\n" * 200_000 + "As Kh\nAs Kh Qd\n")
    run = evaluate("", tmp_path / "log")
    assert_refused(run, "line 200001: ")
    assert run.out.count("\n") == 200_001
    assert run.out.endswith("\n200000,0,As Kh Qd,straight,1612,\n")


@pytest.mark.parametrize("name", ["out.csv", "out.jsonl", "out.parquet", "out.csv.gz"])
def test_a_failed_run_leaves_the_old_output(tmp_path, name):
    out = tmp_path / name
    out.write_text("old")
    assert_refused(evaluate(PLAIN + "As Kh", "-o", out), "line 4")
    assert_refused(evaluate("", tmp_path / "missing.txt", "-o", out), "missing.txt")
    assert (list(tmp_path.iterdir()), out.read_text()) == ([out], "old")


@pytest.mark.skipif(os.name == "nt", reason="needs links and modes")
def test_the_output_keeps_its_link_and_mode(tmp_path):
    (tmp_path / "real").touch(0o600)
    (tmp_path / "link").symlink_to("real")
    assert evaluate(PLAIN, "-o", tmp_path / "link")[:2] == (0, "")
    assert (tmp_path / "real").read_text() == EXPECTED
    assert (tmp_path / "real").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("link", [None, os.link, os.symlink])
def test_an_input_is_never_overwritten(tmp_path, link):
    source = out = tmp_path / "log.csv"
    source.write_text(PLAIN)
    if link:
        link(source, out := tmp_path / "other.csv")
    assert_refused(evaluate("", source, "-o", out), "also an input", status=2)
    assert source.read_text() == PLAIN


def test_outputs_that_cannot_be_written(tmp_path):
    assert_refused(evaluate(PLAIN, "-o", tmp_path / "no" / "out.csv"), "out.csv: No such file")
    assert_refused(evaluate(PLAIN, "-o", tmp_path), str(tmp_path))
    assert_refused(evaluate(PLAIN, "-o", tmp_path / "out.xlsx"), ".xlsx is not written", status=2)
    assert_refused(evaluate(PLAIN, "-", "-"), "only once", status=2)
