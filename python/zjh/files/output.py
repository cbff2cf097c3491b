"""Output files that appear whole or not at all."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import IO

from zjh.errors import ZjhError, quote
from zjh.files.streams import Source

Path = str | os.PathLike[str]


class OverwriteError(ZjhError):
    """The output is one of the inputs."""


def refuse_inputs(output: Path | IO[bytes], inputs: Iterable[Source]) -> None:
    """Raise OverwriteError if `output` is among `inputs`, under whatever name or link."""
    target = _status(output)
    if target is None or not stat.S_ISREG(target.st_mode):
        return
    if any((other := _status(source)) and os.path.samestat(target, other) for source in inputs):
        is_path = isinstance(output, (str, os.PathLike))
        name = f" {quote(os.fspath(output))}" if is_path else ""  # type: ignore[arg-type]
        raise OverwriteError(f"the output{name} is also an input; write to another file")


@contextmanager
def replacing(path: Path, inputs: Iterable[Source] = ()) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` only if the block ends without an error."""
    refuse_inputs(path, inputs)
    old = _status(path)
    if old is not None and not stat.S_ISREG(old.st_mode):  # a pipe or a device has no old content
        with open(path, "wb") as device:
            yield device
        return
    target = os.path.realpath(path)  # a link is written through, not replaced
    draft = os.path.join(os.path.dirname(target), f".zjh-{os.urandom(6).hex()}.tmp")
    try:
        with _naming(path):
            if old is not None:
                open(target, "ab").close()  # fail now if it is read-only, or open in Excel
            file = open(draft, "x+b")  # noqa: SIM115
        with file:
            if old is not None:
                os.chmod(draft, stat.S_IMODE(old.st_mode))
            yield file
        with _naming(path):
            os.replace(draft, target)
    finally:
        with suppress(OSError):
            os.unlink(draft)


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    """Blame the name that the user gave, not the draft's."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None


def _status(file: Source) -> os.stat_result | None:
    try:
        return os.stat(file if isinstance(file, (str, os.PathLike)) else file.fileno())
    except (OSError, ValueError, AttributeError):  # not there yet, or no real file
        return None
