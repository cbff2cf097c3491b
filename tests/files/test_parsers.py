"""The core's parsers agree with the standard library's, wherever the blocks of a text end."""

import csv
import io
import json
import random
from importlib import import_module
from pathlib import Path

import pytest

from zjh_fast.logs.delimited import DelimitedParser
from zjh_fast.logs.json import JsonParser
from zjh_fast.logs.notation import Notation

PIECES = [*'ab1,;\t，"\\/\r\n\b黑😀', '""', "\r\n", "As Kh Qd"]
NUMBERS = [0, -1, 10**18 - 1, 2**63, -(10**30), 1.5, -0.0, 1e-7, 1e300, float("inf"), float("nan")]
JSON_DAMAGE = [*'"\\,:[]{}-.eE0 \n\t', "\\u", "\\ud83d", "\\udc00", "tru", ""]


@pytest.fixture
def harness(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "fuzz")
    return import_module("scanners")


def some_text(rng):
    return "".join(rng.choices(PIECES, k=rng.randrange(5)))


def some_value(rng, depth=3):
    kind, size = rng.randrange(5 if depth else 3), rng.randrange(4)
    if kind == 3:
        return [some_value(rng, depth - 1) for _ in range(size)]
    if kind == 4:
        return {some_text(rng): some_value(rng, depth - 1) for _ in range(size)}
    return [some_text(rng), rng.choice(NUMBERS), rng.choice([None, True, False])][kind]


def damaged(text, pieces, rng):
    at = rng.randrange(len(text) + 1)
    return text[:at] + rng.choice(pieces) + text[at + rng.randrange(2) :]


def in_blocks(text, size):
    data = text.encode()
    return [data[at : at + size] for at in range(0, len(data), size)]


@pytest.mark.parametrize("delimiter", ",\t，")
def test_delimited_text_reads_as_csv_reads_it(harness, delimiter):
    rng = random.Random(1)
    for _ in range(400):
        rows = [[some_text(rng) for _ in range(rng.randrange(4))] for _ in range(4)]
        quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
        csv.writer(file := io.StringIO(), delimiter=delimiter, quoting=quoting).writerows(rows)
        text, size = file.getvalue(), rng.randrange(1, 40)
        found = harness.parsed(DelimitedParser(Notation(), delimiter, True), in_blocks(text, size))
        assert [cells for _, cells in found] == list(filter(None, rows))
        assert found == harness.by_csv(text, delimiter)
        text = damaged(text, PIECES, rng)
        harness.check_delimited(text, delimiter, in_blocks(text, size))


def test_json_reads_as_json_reads_it(harness):
    rng = random.Random(2)
    for _ in range(1500):
        record = {"value": some_value(rng)}
        text = json.dumps(record, ensure_ascii=rng.random() < 0.5, indent=rng.choice([None, 1]))
        size = rng.randrange(1, 40)
        found = harness.parsed(JsonParser(False), in_blocks(text, size))
        assert json.dumps(found) == json.dumps([(1, [record])])
        text = damaged(text, JSON_DAMAGE, rng)
        harness.check_json(text, in_blocks(text, size))


def test_damage_in_a_record_of_several_lines_ends_the_text_wherever_blocks_end(harness):
    text = '{"a": x,\n "b": "As Kh Qd"}\n'
    for size in range(1, len(text)):
        assert harness.parsed(parser := JsonParser(False), in_blocks(text, size)) == []
        assert parser.damage == """not valid JSON near '{"a": x,'"""


def test_wide_spaces_after_a_cell_of_several_lines_wherever_blocks_end(harness):
    text = '"a\nb"\u3000\u3000,c\n'
    for size in range(1, len(text.encode())):
        parser = DelimitedParser(Notation(), ",", True)
        assert harness.parsed(parser, in_blocks(text, size)) == [(1, ["a\nb", "c"])]


def test_stray_quotes_that_pair_up_across_lines_swallow_no_rows(harness):
    text = 'a,"\n' + f'b"{"," * 3000}"\n' * 2 + 'c"\nd\n'
    rows = harness.parsed(DelimitedParser(Notation(), ",", True), [text.encode()])
    assert "is not closed where its cell ends" in rows[0][1]
    assert [line for line, _ in rows] == [1, 2, 3, 5]
