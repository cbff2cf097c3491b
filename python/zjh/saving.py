"""Writing a file: it replaces the old one only when it is whole, and is never an input."""

from __future__ import annotations

import io
import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any

from zjh.errors import ZjhError, quote

Path = str | os.PathLike[str]
Source = Path | IO[bytes] | IO[str]


class OverwriteError(ZjhError):
    """The output is one of the inputs."""


class _Trial(Exception):
    """Abandons a file that was opened only as a test."""


class NamedFile(io.FileIO):
    """A failed write, as to a full disk, blames `shown`."""

    def __init__(self, file: Path | int, mode: str, shown: Path) -> None:
        self._shown = shown
        with naming(shown):
            super().__init__(file, mode, closefd=not isinstance(file, int))

    def write(self, data: Any, /) -> int:
        with naming(self._shown):
            return super().write(data)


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
    old, descriptor = _status(path), _descriptor(path)
    if descriptor is not None or (old is not None and not stat.S_ISREG(old.st_mode)):
        # A pipe or a device has no old content, and the shell has settled that of a descriptor.
        opened = NamedFile(path if descriptor is None else descriptor, "w", path)
        with io.BufferedWriter(opened) as device:
            yield device
        return
    target = os.path.realpath(path)  # a link is written through, not replaced
    draft = os.path.join(os.path.dirname(target), f".zjh-{os.urandom(6).hex()}.tmp")
    try:
        with io.BufferedRandom(NamedFile(draft, "x+", path)) as file:
            if old is not None:
                NamedFile(target, "a", path).close()  # fail now if read-only, or open in Excel
                _inherit(file.fileno(), old)
            yield file
        with naming(path):
            os.replace(draft, target)
    finally:
        with suppress(OSError):
            os.unlink(draft)


def check_writable(path: Path, inputs: Iterable[Source] = ()) -> None:
    """Raise now what `replacing` would raise on opening `path`, and leave everything as it is."""
    old = _status(path)
    if old is None or not stat.S_ISFIFO(old.st_mode):  # closing a pipe would end its reader
        with suppress(_Trial), replacing(path, inputs):
            raise _Trial


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Blame `path` for what the system refuses."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None


def _descriptor(path: Path) -> int | None:
    """The open file that a name such as /dev/stdout stands for."""
    for _ in range(40):  # as many links as the system follows
        folder, name = os.path.split(path)
        if name.isdecimal() and os.path.realpath(folder) == os.path.realpath("/dev/fd"):
            return int(name) if os.path.exists(path) else None
        if not os.path.islink(path):
            break
        path = os.path.join(folder, os.readlink(path))
    return None


def _inherit(draft: int, old: os.stat_result) -> None:
    """The old file's group, owner and mode, as far as this user and this disk allow."""
    if sys.platform != "win32":
        with suppress(OSError):
            os.fchown(draft, -1, old.st_gid)
            os.fchown(draft, old.st_uid, -1)
        os.fchmod(draft, stat.S_IMODE(old.st_mode))


def _status(file: Source) -> os.stat_result | None:
    try:
        return os.stat(file if isinstance(file, (str, os.PathLike)) else file.fileno())
    except (OSError, ValueError, AttributeError):  # not there yet, or no real file
        return None
