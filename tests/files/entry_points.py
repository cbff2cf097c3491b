"""Reads a log in every way that there is, and checks that the ways agree."""

import io
import json
import re
import shlex
from contextlib import redirect_stderr, redirect_stdout
from itertools import groupby
from typing import NamedTuple

from files_helpers import evaluate

import zjh
from zjh.cli import main
from zjh.cli.flags import with_flags
from zjh_fast.options import option


class Reading(NamedTuple):
    rows: list[dict]  # of `zjh eval`, as JSON Lines
    refusal: str  # its message, or nothing if the log was read

    @property
    def deals(self):
        """Each deal's hands by seat."""
        deals = {}
        for row in self.rows:
            deals.setdefault(row["deal"], {})[row["seat"]] = row["hand"]
        return list(deals.values())

    @property
    def winners(self):
        return [row["seat"] for row in self.rows if row["result"] == "win"]

    def column(self, name):
        return [row[name] for row in self.rows]


def suggested_pattern(message):
    found = re.search("give --pattern (.*)", message)
    return found and shlex.split(found[1])[0]


def read_everywhere(*paths, with_audit=True, ranking=None, more_flags=(), **options):
    """Return what `zjh eval` gives, once the other entry points have given the same.

    The commands get `more_flags` in place of a `ranking`, which they read from a file.
    """
    flags = [word for item in options.items() for word in shlex.split(with_flags(option(*item)))]
    flags += map(str, more_flags)
    run = evaluate("", *paths, *flags, "--format", "jsonl")
    assert run.status in (0, 1), run.err
    reading = Reading(list(map(json.loads, run.out.splitlines())), run.err if run.status else "")
    options |= {"ranking": ranking} if ranking else {}
    rows = None if reading.refusal else sorted(_results(reading.rows))
    assert _unless_refused(_of_evaluate, list(paths), options) == rows
    assert _unless_refused(_of_read_deals, list(paths), options) == (
        rows and [row[:3] for row in rows]
    )
    if with_audit:
        # The same cards in records that follow each other are copies, which an audit counts once.
        once = [hands for hands, _ in groupby(sorted(deal.values()) for deal in reading.deals)]
        counts = None if rows is None else (len(once), sum(map(len, once)))
        assert _unless_refused(_of_audit, list(paths), options) == counts
        assert _of_audit_command([*map(str, paths), *flags]) == counts
    return reading


def read_frame(frame, **options):
    """Return the sorted results of a frame, or None if it is refused."""
    rows = _unless_refused(_of_evaluate, frame, options)
    assert _unless_refused(_of_read_deals, frame, options) == (rows and [row[:3] for row in rows])
    return rows


def _results(rows):
    return [(row["deal"], row["seat"], row["hand"], row["result"]) for row in rows]


def _unless_refused(read, source, options):
    try:
        return read(source, notify=lambda _: None, **options)
    except zjh.ZjhError:
        return None


def _of_evaluate(source, **options):
    import pyarrow as pa

    return sorted(_results(pa.table(zjh.evaluate(source, **options)).to_pylist()))


def _of_read_deals(source, **options):
    return sorted(
        (int(deal), int(seat), str(zjh.Hand(cards.tolist())))
        for chunk in zjh.read_deals(source, **options)
        for deal, seat, cards in zip(chunk.deal, chunk.seat, chunk.cards, strict=True)
    )


def _of_audit(source, **options):
    return _counts(zjh.audit(source, **options).to_dict())


def _of_audit_command(arguments):
    out = io.TextIOWrapper(io.BytesIO())
    with redirect_stdout(out), redirect_stderr(io.StringIO()):
        main(["audit", "--json", *arguments])
    out.flush()
    printed = out.buffer.getvalue()
    return _counts(json.loads(printed)) if printed else None


def _counts(report):
    """The audit goes on past a bad deal and reports it, which is its way to refuse one."""
    return None if report["deals"]["flagged"] else (report["deals"]["count"], report["hands"])
