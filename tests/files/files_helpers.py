"""Runs `zjh eval` in this process, on content given as text or bytes."""

import csv
import io
import re
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple
from unittest import mock

from zjh.cli import main

_SEATED = "zjh: the hands are read from the columns? (.*)\n"
SAMPLES = Path(__file__).parent / "samples"
EXPECTED = (SAMPLES / "expected.csv").read_text()
DEALS = [("6s 5s 4s", "Ad 5d 4d"), ("Qh Qc Td", "7d 6h 5s"), ("5d 3c 2c", "As Ah Ac")]
CHINESE = (SAMPLES / "same" / "chinese.txt").read_text("utf-8")


class Run(NamedTuple):
    status: int
    out: str
    err: str  # without the routine note on which columns were seated
    seated: str

    @property
    def rows(self):
        return list(csv.DictReader(io.StringIO(self.out, newline="")))

    def column(self, name):
        return [row[name] for row in self.rows]

    @property
    def results(self):
        """The output without its carried columns."""
        lines = csv.reader(io.StringIO(self.out, newline=""))
        return "".join(",".join(cells[:6]) + "\n" for cells in lines)

    @property
    def places(self):
        return [(int(row["deal"]), int(row["seat"])) for row in self.rows]


class Trickle(io.RawIOBase):
    """Gives a few bytes at a time, as a pipe may."""

    def __init__(self, data, size):
        self._source, self._size = io.BytesIO(data), size

    def readable(self):
        return True

    def readinto(self, buffer):
        return self._source.readinto(memoryview(buffer)[: self._size])


def evaluate(content, *arguments):
    """`content` is standard input."""
    stdin = io.BytesIO(content.encode() if isinstance(content, str) else content)
    out, err = io.TextIOWrapper(io.BytesIO(), newline=""), io.StringIO()
    with (
        mock.patch("sys.stdin", io.TextIOWrapper(stdin)),
        redirect_stdout(out),
        redirect_stderr(err),
    ):
        try:
            status = main(["eval", *map(str, arguments)])
        except SystemExit as ending:
            status = ending.code
    out.flush()
    before, seated, after = (*re.split(_SEATED, err.getvalue()), "", "")[:3]
    return Run(status, out.buffer.getvalue().decode(), before + after, seated)


def lines(template, header=""):
    """The three deals, with `{n}` for the deal, `{a}` and `{b}` for hands, `{c[0]}` for cards."""
    return header + "".join(
        template.format(n=1001 + n, a=a, b=b, c=f"{a} {b}".split()) + "\n"
        for n, (a, b) in enumerate(DEALS)
    )


def assert_clean(run):
    assert (run.status, run.results) == (0, EXPECTED), run.err


def assert_refused(run, *phrases, status=1):
    assert run.status == status, run
    for phrase in phrases:
        assert phrase in run.err, run.err
