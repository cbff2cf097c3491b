"""Bytes from a path, a pipe or an open file, with any compression taken off."""

from __future__ import annotations

import io
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain
from typing import IO, Any

from zjh.errors import FileFormatError
from zjh.logs.options import BLOCK_BYTES
from zjh.saving import naming

File = str | os.PathLike[str] | IO[bytes] | IO[str]

# By their first bytes: what xopen calls each, and what people do.
_COMPRESSIONS = {
    b"\x1f\x8b": ("gz", "gzip"),
    **{b"BZh%d" % level: ("bz2", "bzip2") for level in range(1, 10)},
    b"\xfd7zX": ("xz", "xz"),
    b"\x28\xb5\x2f\xfd": ("zst", "zstd"),
    b"P*M\x18": ("zst", "zstd"),  # as pzstd writes it
}


class Stream:
    """A source of bytes that can be looked into before it is read, even if it is a pipe."""

    def __init__(
        self, read: Callable[[int], bytes | str], stack: ExitStack, file: IO[bytes] | None = None
    ) -> None:
        self.stack = stack  # closes whatever is opened to read it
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
            with naming(tempfile.gettempdir()):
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


def name_of(source: File) -> str:
    """What messages call a source."""
    if isinstance(source, (str, os.PathLike)):
        return os.fsdecode(source)
    name = getattr(source, "name", None)
    return name if isinstance(name, str) else "<input>"


def open_stream(source: File, stack: ExitStack) -> Stream:
    """Open `source`. A path is closed with `stack`; the caller's own file is left open."""
    file: Any = source
    if isinstance(source, (str, os.PathLike)):
        file = stack.enter_context(open(source, "rb"))  # noqa: SIM115
    elif not hasattr(source, "read"):
        raise TypeError(f"source must be a path or an open file, not {type(source).__name__}")
    read = getattr(file, "read1", file.read)
    return Stream(
        read, stack.enter_context(ExitStack()), file if hasattr(file, "seekable") else None
    )


def unpacked(stream: Stream) -> Stream:
    """The content of a compressed file or a one-file zip archive, or else the same bytes."""
    return _decompressed(_unzipped(_decompressed(stream)))


class _Raw(io.RawIOBase):
    def __init__(self, stream: Stream) -> None:
        self._stream = stream

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._stream.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)


def _decompressed(stream: Stream) -> Stream:
    compression = _COMPRESSIONS.get(stream.peek(2)) or _COMPRESSIONS.get(stream.peek(4))
    if compression is None:
        return stream
    suffix, name = compression
    parts = _each_stream(stream, suffix) if suffix in ("bz2", "xz") else _opened(stream, suffix)

    def read(_: int) -> bytes:
        with unpacking(name):
            return next(parts, b"")

    return Stream(read, stream.stack)


def _opened(stream: Stream, suffix: str) -> Iterator[bytes]:
    from xopen import xopen

    packed = io.BufferedReader(_Raw(stream), BLOCK_BYTES)
    content = stream.stack.enter_context(xopen(packed, "rb", threads=0, format=suffix))
    yield from iter(lambda: content.read(BLOCK_BYTES), b"")


def _each_stream(stream: Stream, suffix: str) -> Iterator[bytes]:
    """Python's own readers stop quietly at the padding of xz, and at a damaged later stream."""
    import bz2
    import lzma

    packed = stream.read()
    while packed:
        decompressor: Any = lzma.LZMADecompressor() if suffix == "xz" else bz2.BZ2Decompressor()
        while not decompressor.eof:
            if decompressor.needs_input and not (packed := packed or stream.read()):
                raise EOFError
            if data := decompressor.decompress(packed, BLOCK_BYTES):
                yield data
            packed = b""
        rest = chain([decompressor.unused_data], stream.blocks())
        packed = next(filter(None, (block.lstrip(b"\0") for block in rest)), b"")


def _unzipped(stream: Stream) -> Stream:
    if stream.peek(4) != b"PK\x03\x04":
        return stream
    import zipfile

    file = stream.stack.enter_context(stream.seekable())
    with unpacking("zip or xlsx"):
        archive = stream.stack.enter_context(zipfile.ZipFile(file))
    if "xl/workbook.xml" in archive.namelist():
        file.seek(0)
        return Stream(file.read, stream.stack, file)
    names = [name for name in archive.namelist() if not _is_clutter(name)]
    if len(names) != 1:
        raise FileFormatError(f"the zip archive holds {len(names):,} files, not one; unpack it")
    if archive.getinfo(names[0]).flag_bits & 1:
        raise FileFormatError("the zip archive is encrypted; unpack it")
    with unpacking("zip"):
        content = stream.stack.enter_context(archive.open(names[0]))

    def read(size: int) -> bytes:
        stream.bytes_read = file.tell()
        with unpacking("zip"):
            return content.read(size)

    return Stream(read, stream.stack)


def _is_clutter(name: str) -> bool:
    """A folder, or what macOS adds to an archive."""
    return name.endswith(("/", ".DS_Store")) or name.startswith("__MACOSX/")


@contextmanager
def unpacking(kind: str) -> Iterator[None]:
    try:
        yield
    except EOFError:
        raise FileFormatError(f"the {kind} file is truncated: it stops before its end") from None
    except (FileFormatError, MemoryError):
        raise
    except Exception as error:  # each decompressor has errors of its own, with no common base
        raise FileFormatError(f"the {kind} file is damaged or truncated: {error}") from None
