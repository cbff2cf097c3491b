"""`zjh eval`: a row of results for every hand in files of deals."""

from __future__ import annotations

import argparse
import atexit
import gc
import os
import stat
import sys
from contextlib import ExitStack, closing
from typing import IO, Any

from zjh.cli.inputs import add_input_arguments, input_sources, reading_options
from zjh.cli.options import UsageError, add_lang, add_ranking
from zjh.cli.progress import progress
from zjh.cli.terminal import note
from zjh.extras import require
from zjh.logs.pipeline import Log
from zjh.logs.sinks.text import CsvWriter, JsonLinesWriter
from zjh.logs.sources.folders import files_in, would_be_part
from zjh.saving import OverwriteError, Source, refuse_inputs, replacing
from zjh_fast.threads import read_ahead

_FORMATS = {".jsonl": "jsonl", ".ndjson": "jsonl", ".parquet": "parquet", ".pq": "parquet"}
_NOT_WRITTEN = (".json", ".tsv", ".xls", ".xlsx", ".zip")
_COMPRESSED = (".gz", ".bz2", ".xz", ".zst")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_ranking(parser)
    parser.set_defaults(ranking=None)  # so that a saved game's own can stand
    add_lang(parser)
    parser.set_defaults(lang="en")  # the rows are data, even on a terminal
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
        action=argparse.BooleanOptionalAction,
        help="columns from JSON or Parquet keep their types there (the default), or become text",
    )
    add("--seat-column", metavar="COLUMN", help="the log's own number for each hand's seat")
    add_input_arguments(parser)


def run(args: argparse.Namespace) -> int:
    own = {name: getattr(args, name) for name in ("skip_bad", "keep_types", "seat_column")}
    options, sources = reading_options(args, **own), input_sources(args)
    output_format = args.format or _format_of(args.output or "")
    skipped = 0
    with ExitStack() as stack:
        _tune_interpreter(stack)
        file = _open_output(args, output_format, sources, stack)
        log = Log(sources, options, stack)
        writer = stack.enter_context(closing(_writer(output_format, file, log, args)))
        advance = stack.enter_context(progress(sources, wanted=not file.isatty()))
        deals = stack.enter_context(closing(log.deals(natives=writer.natives, ahead=True)))
        steps = ((hands.faults, writer.encode(hands)) for hands in deals)
        if output_format == "parquet" and log.can_read_ahead:  # whose writing fills one thread
            steps = stack.enter_context(closing(read_ahead(steps, burst=2)))
        for faults, rows in steps:
            writer.write(rows)
            for _, _, message in faults:
                note(message)
            skipped += len(faults)
            advance(log.bytes_read)
        writer.finish()
    if skipped:
        note(f"skipped {skipped:,} bad deal{'s' if skipped > 1 else ''}")
    return 1 if skipped else 0


def _tune_interpreter(stack: ExitStack) -> None:
    """A thread that has left the core needs the GIL only briefly, and should not wait for it."""
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")  # its own maps pages afresh
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # NumPy's threads would spin at its import
    stack.callback(gc.set_threshold, *gc.get_threshold())
    gc.set_threshold(100_000)  # importing pyarrow would otherwise start many collections
    atexit.register(gc.freeze)  # and the last ones would search all of it again
    stack.callback(sys.setswitchinterval, sys.getswitchinterval())
    sys.setswitchinterval(0.0002)


def _format_of(path: str) -> str:
    stem, ending = os.path.splitext(path.lower())
    if ending in _COMPRESSED:
        ending = os.path.splitext(stem)[1]
    if ending in _NOT_WRITTEN:
        raise UsageError(f"{ending} is not written; use .csv, .jsonl or .parquet, or give --format")
    return _FORMATS.get(ending, "csv")


def _open_output(
    args: argparse.Namespace, output_format: str, sources: list[Source], stack: ExitStack
) -> IO[bytes]:
    inputs = files_in([*sources, *args.config_files, *filter(None, [args.codec])])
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
    if not args.output.lower().endswith(_COMPRESSED):
        return file
    from xopen import xopen

    ending = args.output.lower().rpartition(".")[2]
    return stack.enter_context(xopen(file, "wb", threads=0, format=ending))


def _writer(output_format: str, file: IO[bytes], log: Log, args: argparse.Namespace) -> Any:
    if output_format == "parquet":
        require("pyarrow.parquet", "parquet")
        from zjh.logs.sinks.parquet import ParquetWriter

        return ParquetWriter(file, log, args.lang)
    if output_format == "jsonl":
        return JsonLinesWriter(file, log, args.lang)
    return CsvWriter(file, log, args.lang, args.bom if _starts_a_file(file) else bool(args.bom))


def _starts_a_file(file: IO[bytes]) -> bool:
    """A byte-order mark would trouble the next program of a pipe, and the middle of a file."""
    try:
        status = os.fstat(file.fileno())
    except OSError:
        return False
    return stat.S_ISREG(status.st_mode) and status.st_size == 0
