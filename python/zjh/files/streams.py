"""Bytes from a path, a pipe or an open file, with gzip taken off."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import IO, Any, cast

from zjh.errors import FileFormatError
from zjh.files.options import BLOCK_BYTES

Source = str | os.PathLike[str] | IO[bytes] | IO[str]

_GZIP = b"\x1f\x8b"


class Stream:
    """A source of bytes that can be looked into before it is read, even if it is a pipe."""

    def __init__(self, read: Callable[[int], bytes | str], file: IO[bytes] | None = None) -> None:
        self._read = read
        self._file = file
        self._ahead = b""
        self._ended = False
        self.was_text = False
        self.bytes_read = 0

    def peek(self, size: int) -> bytes:
        while len(self._ahead) < size and (more := self._fetch()):
            self._ahead += more
        return self._ahead[:size]

    def peek_block(self) -> bytes:
        """What the next read will return."""
        self.peek(1)
        return self._ahead

    def read(self, size: int = BLOCK_BYTES) -> bytes:
        """Up to `size` bytes, without waiting for a pipe to supply them all."""
        data = self._ahead or self._fetch()
        self._ahead = data[size:]
        return data[:size]

    def blocks(self) -> Iterator[bytes]:
        return iter(self.read, b"")

    @contextmanager
    def seekable(self) -> Iterator[IO[bytes]]:
        """The whole content as a file, for the formats whose index is at the end."""
        if self._file and self._file.seekable() and self._file.tell() == self.bytes_read:
            self._file.seek(0)
            yield self._file
            return
        import tempfile

        with tempfile.TemporaryFile() as copy:
            copy.writelines(self.blocks())
            copy.seek(0)
            yield copy

    def _fetch(self) -> bytes:
        # A terminal would wait for more after its end of input, so the end is remembered.
        data = b"" if self._ended else self._read(BLOCK_BYTES)
        if isinstance(data, str):
            self.was_text = True
            data = data.encode("utf-8", "surrogatepass")
        self._ended = not data
        self.bytes_read += len(data)
        return data


def name_of(source: Source) -> str:
    """What messages call a source."""
    if isinstance(source, (str, os.PathLike)):
        return os.fsdecode(source)
    name = getattr(source, "name", None)
    return name if isinstance(name, str) else "<input>"


def open_stream(source: Source, stack: ExitStack) -> Stream:
    """Open `source`. A path is closed with `stack`; the caller's own file is left open."""
    file: Any = source
    if isinstance(source, (str, os.PathLike)):
        file = stack.enter_context(open(source, "rb"))  # noqa: SIM115
    elif not hasattr(source, "read"):
        raise TypeError(f"source must be a path or an open file, not {type(source).__name__}")
    return Stream(getattr(file, "read1", file.read), file if hasattr(file, "seekable") else None)


def unpacked(stream: Stream) -> Stream:
    """`stream` itself, or its content if it is gzip."""
    if stream.peek(2) != _GZIP:
        return stream
    import gzip
    import zlib

    class WholeReads:
        """gzip takes a short read for the end of the file."""

        def read(self, size: int) -> bytes:
            stream.peek(size)
            return stream.read(size)

    archive = gzip.GzipFile(fileobj=cast("IO[bytes]", WholeReads()), mode="rb")

    def read(size: int) -> bytes:
        try:
            return archive.read(size)
        except EOFError:
            raise FileFormatError("the gzip file is truncated: it stops before its end") from None
        except (gzip.BadGzipFile, zlib.error) as error:
            raise FileFormatError(f"the gzip file is damaged: {error}") from None

    return Stream(read)
