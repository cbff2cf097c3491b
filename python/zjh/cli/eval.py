"""`zjh eval`: a row of results for every hand in files of deals."""

from __future__ import annotations

import argparse
import gc
import os
import stat
import sys
from contextlib import ExitStack, closing
from typing import IO

from zjh.cli.inputs import add_input_arguments, input_sources, reading_options
from zjh.cli.options import UsageError, add_lang, add_ranking
from zjh.cli.progress import progress
from zjh.cli.terminal import note
from zjh.extras import require
from zjh.files.folders import files_in, would_be_part
from zjh.files.inputs import Inputs
from zjh.files.options import make_options
from zjh.files.output import COMPRESSED, OverwriteError, compressing, refuse_inputs, replacing
from zjh.files.streams import Source
from zjh.files.writers import CsvWriter, Writer

_FORMATS = {".jsonl": "jsonl", ".ndjson": "jsonl", ".parquet": "parquet", ".pq": "parquet"}
_NOT_WRITTEN = (".json", ".tsv", ".xls", ".xlsx", ".zip")
_OWN = ("ranking", "skip_bad", "keep_types", "split_lists", "seat_column")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_ranking(parser)
    parser.set_defaults(ranking=None)  # so that a saved game's own can stand
    add_lang(parser)
    add = parser.add_argument
    add("-o", "--output", metavar="OUT", help="write here, once the output is complete")
    add("--format", choices=("csv", "jsonl", "parquet"), help="default: by OUT's ending, or csv")
    add(
        "--bom",
        action=argparse.BooleanOptionalAction,
        help="open the CSV with the mark that Excel needs (default: in a file that is not ASCII)",
    )
    add("--skip-bad", action="store_true", help="report each bad deal, and go on")
    add(
        "--keep-types",
        action="store_true",
        help="columns from JSON or Parquet keep their types in those formats, rather than be text",
    )
    add(
        "--split-lists",
        action="store_true",
        help="a list with an entry for each seat, such as players.uid, is split among their rows",
    )
    add("--seat-column", metavar="COLUMN", help="the log's own number for each hand's seat")
    add_input_arguments(parser)


def run(args: argparse.Namespace) -> int:
    sources = input_sources(args)
    options = make_options(**reading_options(args), **{name: getattr(args, name) for name in _OWN})
    output_format = args.format or _format_of(args.output or "")
    skipped = 0
    with ExitStack() as stack:
        _tune_interpreter(stack)
        file = _open_output(args, output_format, sources, stack)
        inputs = Inputs(sources, options, stack)
        writer = stack.enter_context(closing(_writer(output_format, file, inputs, args)))
        advance = stack.enter_context(progress(sources, wanted=not file.isatty()))
        steps = inputs.steps(writer.forms, ahead=True)
        for step in stack.enter_context(closing(steps)):
            writer.write(step)
            for deal in step.bad:
                note(deal.message)
            skipped += len(step.bad)
            advance(step.bytes_read)
        writer.finish()
    if skipped:
        note(f"skipped {skipped:,} bad deal{'s' if skipped > 1 else ''}")
    return 1 if skipped else 0


def _tune_interpreter(stack: ExitStack) -> None:
    """Parsed JSON is many brief lists, which the collector would search while the writer waits."""
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")  # its own maps pages afresh
    stack.callback(gc.set_threshold, *gc.get_threshold())
    stack.callback(sys.setswitchinterval, sys.getswitchinterval())
    gc.set_threshold(100_000)
    sys.setswitchinterval(0.0002)


def _format_of(path: str) -> str:
    stem, ending = os.path.splitext(path.lower())
    if ending in COMPRESSED:
        ending = os.path.splitext(stem)[1]
    if ending in _NOT_WRITTEN:
        raise UsageError(f"{ending} is not written; use .csv, .jsonl or .parquet, or give --format")
    return _FORMATS.get(ending, "csv")


def _open_output(
    args: argparse.Namespace, output_format: str, sources: list[Source], stack: ExitStack
) -> IO[bytes]:
    inputs = files_in([*sources, args.codec] if args.codec else sources)
    try:
        if args.output in (None, "-"):
            if output_format == "parquet" and sys.stdout.isatty():
                raise UsageError("Parquet is not for a terminal; name a file with -o")
            refuse_inputs(sys.stdout.buffer, inputs)
            return sys.stdout.buffer
        if any(would_be_part(args.output, source) for source in sources):
            raise UsageError("the output is in a folder that is also an input; write it outside")
        file = stack.enter_context(replacing(args.output, inputs))
    except OverwriteError as error:
        raise UsageError(str(error)) from None
    return stack.enter_context(compressing(file, args.output))


def _writer(
    output_format: str, file: IO[bytes], inputs: Inputs, args: argparse.Namespace
) -> Writer:
    if output_format == "parquet":
        require("pyarrow.parquet", "parquet")
        from zjh.files.parquet_writer import ParquetWriter

        return ParquetWriter(file, inputs, args.lang)
    if output_format == "jsonl":
        return Writer(file, inputs, args.lang)
    return CsvWriter(file, inputs, args.lang, args.bom if _starts_a_file(file) else bool(args.bom))


def _starts_a_file(file: IO[bytes]) -> bool:
    """A byte-order mark would trouble the next program of a pipe, and the middle of a file."""
    try:
        status = os.fstat(file.fileno())
    except OSError:
        return False
    return stat.S_ISREG(status.st_mode) and status.st_size == 0
