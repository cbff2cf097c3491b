"""`zjh audit`: was this log dealt and judged fairly?"""

from __future__ import annotations

import argparse
import json
import os
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, nullcontext
from functools import partial
from typing import IO, Any

from zjh.cli.inputs import add_input_arguments, input_sources, note, reading_options
from zjh.cli.options import UsageError, add_ranking
from zjh.cli.progress import progress
from zjh.errors import ZjhError, quote
from zjh.fairness.auditor import Auditor, Settings
from zjh.fairness.report import Report
from zjh.fairness.winners import READINGS
from zjh.files.chunks import DealChunk, read_deals
from zjh.files.output import OverwriteError, replacing
from zjh.files.streams import Source, name_of

_LISTED_IN_TABLES = 20
_LISTED_IN_JSON = 1000
_IMAGE_FORMATS = ("png", "svg", "pdf")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_ranking(parser)
    add = parser.add_argument_group("what the log holds").add_argument
    add("--player-column", metavar="COLUMNS", help="who holds a hand: one column, or one a seat")
    add("--seat-column", metavar="COLUMN", help="a hand's seat, if not its position in the deal")
    add("--winner-column", metavar="COLUMN", help="the recorded winner, to check by showdown")
    add("--winner-as", choices=READINGS, help="how that is written (default: worked out)")
    add("--shown-only", action="store_true", help="only shown hands: test no frequencies")
    add = parser.add_argument_group("the report").add_argument
    add(
        "--alpha",
        type=float,
        default=Settings.alpha,
        metavar="RATE",
        help="the share of fair logs that may be flagged (default: %(default)s)",
    )
    add(
        "--limit",
        type=int,
        metavar="N",
        help=f"entries in each list (default: {_LISTED_IN_TABLES}; in JSON, {_LISTED_IN_JSON})",
    )
    add("--json", action="store_true", help="print JSON instead of tables")
    add("--plot", metavar="IMAGE", help="also draw a chart, as .png, .svg or .pdf")
    add_input_arguments(parser)


def run(args: argparse.Namespace) -> int:
    settings, sources, options = _settings(args), input_sources(args), reading_options(args)
    _refuse_repeats(sources)
    with ExitStack() as stack:
        # Whatever is wrong with --plot is found before a long log is read.
        draw = None if args.plot is None else _open_chart(args, sources, stack)
        report = _audit(sources, options, settings)
        if draw and (missing := draw(report)):
            note(
                f"no font known to matplotlib has {quote(missing)}, so the chart spells them as "
                "escapes; install one such as Noto Sans CJK, then delete matplotlib's font cache"
            )
    if args.json:
        print(json.dumps(report.to_dict(), ensure_ascii=False, indent=2))
    else:
        from zjh.cli.audit_text import print_report

        print_report(report)
    return 1 if report.verdict == "flagged" else 0


def _settings(args: argparse.Namespace) -> Settings:
    if not 0 < args.alpha < 1:
        raise UsageError(f"--alpha must be between 0 and 1, such as 0.01, not {args.alpha:g}")
    if args.limit is not None and args.limit < 1:
        raise UsageError(f"--limit must be at least 1, not {args.limit}")
    if args.winner_as and args.winner_column is None:
        raise UsageError("--winner-as needs --winner-column")
    return Settings(
        ranking=args.ranking,
        alpha=args.alpha,
        limit=args.limit or (_LISTED_IN_JSON if args.json else _LISTED_IN_TABLES),
        row_per_hand=args.deal_column is not None,
        player_column=args.player_column,
        seat_column=args.seat_column,
        winner_column=args.winner_column,
        winner_as=args.winner_as,
        shown_only=args.shown_only,
    )


def _refuse_repeats(sources: list[Source]) -> None:
    """Counting deals twice would make luck look like bias."""
    seen = set()
    for path in (source for source in sources if isinstance(source, str)):
        status = os.stat(path)
        identity = (status.st_dev, status.st_ino or os.path.realpath(path))
        if identity in seen:
            raise UsageError(f"{quote(path)} is given twice, and its deals would count double")
        seen.add(identity)


def _open_chart(
    args: argparse.Namespace, sources: list[Source], stack: ExitStack
) -> Callable[[Report], str]:
    image_format = args.plot.rpartition(".")[2].lower()
    if image_format not in _IMAGE_FORMATS or "." not in args.plot:
        raise UsageError(f"--plot writes a .png, .svg or .pdf file, not {quote(args.plot)}")
    try:
        from zjh.cli.audit_plot import save_chart
    except ImportError:
        raise ZjhError(
            "--plot needs matplotlib: run `pip install matplotlib`, "
            "or install zjh-fast with its [plot] extra"
        ) from None
    try:
        file = stack.enter_context(replacing(args.plot, sources))
    except OverwriteError as error:
        raise UsageError(str(error)) from None
    return partial(save_chart, file=file, image_format=image_format)


def _audit(sources: list[Source], options: dict[str, Any], settings: Settings) -> Report:
    auditor = Auditor(settings)
    bytes_read = 0

    def chunks(file: IO[Any]) -> Iterator[DealChunk]:
        nonlocal bytes_read
        before = bytes_read
        for chunk in read_deals(file, skip_bad=True, **options):
            bytes_read = before + (file.tell() if file.seekable() else 0)
            advance(bytes_read)
            yield chunk

    with progress(sources) as advance:
        for source in sources:
            with _opened(source) as file:
                auditor.add_file(name_of(source), chunks(file))
    return auditor.report()


def _opened(source: Source) -> AbstractContextManager[IO[Any]]:
    return open(source, "rb") if isinstance(source, (str, os.PathLike)) else nullcontext(source)
