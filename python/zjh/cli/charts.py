"""The `--plot` option."""

import argparse
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import IO

from zjh.cli.options import UsageError
from zjh.errors import quote
from zjh.extras import require
from zjh.saving import OverwriteError, Source, replacing

_IMAGE_FORMATS = ("png", "svg", "pdf")


def add_plot(parser: argparse.ArgumentParser, what: str) -> None:
    parser.add_argument("--plot", metavar="IMAGE", help=f"also draw {what}, as .png, .svg or .pdf")


@contextmanager
def opened_chart(path: str, inputs: Iterable[Source] = ()) -> Iterator[tuple[IO[bytes], str]]:
    """The file and its format. Whatever is wrong with --plot is found before the work is done."""
    image_format = path.rpartition(".")[2].lower()
    if image_format not in _IMAGE_FORMATS or "." not in path:
        raise UsageError(f"--plot writes a .png, .svg or .pdf file, not {quote(path)}")
    require("matplotlib", "plot")
    with ExitStack() as stack:
        try:
            file = stack.enter_context(replacing(path, inputs))
        except OverwriteError as error:
            raise UsageError(str(error)) from None
        yield file, image_format
