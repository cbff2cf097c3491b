"""`zjh audit`: was this log dealt, judged and played fairly?"""

from __future__ import annotations

import argparse
import json
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from functools import partial

from zjh.cli.flags import with_flags
from zjh.cli.inputs import add_input_arguments, input_sources, reading_options
from zjh.cli.options import UsageError, add_lang, add_ranking
from zjh.cli.progress import progress
from zjh.cli.terminal import note
from zjh.errors import ZjhError
from zjh.escaping import printable_lines
from zjh.fairness.auditing import LISTED_IN_JSON, RepeatedFileError, audit_sources
from zjh.fairness.report import Chart, ImageFormatError, Report
from zjh.fairness.settings import READINGS, Settings
from zjh.logs.sources.folders import files_in
from zjh.saving import OverwriteError, Source, replacing


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_ranking(parser)
    parser.set_defaults(ranking=None)  # a saved game has its own
    add = parser.add_argument_group("what the log holds").add_argument
    add("--player-column", metavar="COLUMNS", help="who holds a hand: one column, or one a seat")
    add("--seat-column", metavar="COLUMN", help="a hand's seat, if not its position in the deal")
    add("--group-column", metavar="COLUMNS", help="another way to group hands, such as is_bot")
    add("--winner-column", metavar="COLUMN", help="the recorded winner, to check by showdown")
    add("--winner-as", choices=READINGS, help="how that is written (default: worked out)")
    add("--payoff-column", metavar="COLUMNS", help="what each player won or lost, to check it")
    add("--folded-column", metavar="COLUMNS", help="who folded, since a folded hand can't win")
    add("--shown-only", action="store_true", help="only shown hands: make no statistical check")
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
        help=f"entries in each list (default: {Settings.limit}; in JSON, {LISTED_IN_JSON})",
    )
    add("--json", action="store_true", help="print JSON instead of text")
    add("--plot", metavar="IMAGE", help="also draw a chart, as .png, .svg or .pdf")
    add_lang(parser)
    add_input_arguments(parser)


def run(args: argparse.Namespace) -> int:
    settings, options, sources = _settings(args), reading_options(args), input_sources(args)
    with ExitStack() as stack:
        # Whatever is wrong with --plot is found before a long log is read.
        inputs = files_in([*sources, *args.config_files, *filter(None, [args.codec])])
        draw = None if args.plot is None else _open_chart(args.plot, inputs, stack)
        try:
            with progress(sources) as advance:
                report = audit_sources(sources, settings, options, advance)
        except RepeatedFileError as error:
            raise UsageError(str(error)) from None
        deals = report.deals.listed
        deals[:] = [replace(deal, message=with_flags(deal.message)) for deal in deals]
        if draw and (warning := draw(report)):
            note(warning)
    if args.json:
        print(printable_lines(json.dumps(report.to_dict(), ensure_ascii=False, indent=2)))
    else:
        from zjh.fairness.wording.text import as_text

        print(as_text(report, for_stdout=True))
    return 1 if report.verdict == "flagged" else 0


def _settings(args: argparse.Namespace) -> Settings:
    default_limit = LISTED_IN_JSON if args.json else Settings.limit
    try:
        return Settings(
            alpha=args.alpha,
            limit=default_limit if args.limit is None else args.limit,
            player_column=args.player_column,
            seat_column=args.seat_column,
            group_column=args.group_column,
            winner_column=args.winner_column,
            winner_as=args.winner_as,
            payoff_column=args.payoff_column,
            folded_column=args.folded_column,
            shown_only=args.shown_only,
            lang=args.lang,
        )
    except ZjhError as error:
        raise UsageError(str(error)) from None


def _open_chart(
    name: str, sources: list[Source], stack: ExitStack
) -> Callable[[Report], str | None]:
    try:
        return partial(Chart(name).draw, file=stack.enter_context(replacing(name, sources)))
    except ImageFormatError as error:
        raise UsageError(f"--plot: {error}") from None
    except OverwriteError as error:
        raise UsageError(str(error)) from None
