"""A bot's file: a line of JSON, the weights of its network, and a checksum. It holds no code."""

import json
import math
import os
import zlib
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from zjh import saving
from zjh.documents import decode_json
from zjh.errors import FileFormatError, RulesError, quote
from zjh.table.rules import Rules
from zjh_fast.bot.network import SHAPE

Weights = NDArray[np.float32]

SHIPPED = Path(__file__).with_name("shipped.bot")
_OPENING = b'{"format": "zjh-bot"'
_VERSION = 1
_LARGEST_FILE = 1 << 20
_LARGEST_WEIGHT = 1e4  # far above any that is learned, and too small for a sum to overflow
_CHECKSUM_SIZE = 4
_CACHE_LINE = 64


def aligned_zeros(*shape: int) -> Weights:
    """Return an array that starts on a cache line, where the kernels read it fastest."""
    size = 4 * math.prod(shape)
    spare = np.zeros(size + _CACHE_LINE, np.uint8)
    return spare[-spare.ctypes.data % _CACHE_LINE :][:size].view(np.float32).reshape(shape)


@cache
def shipped_weights() -> Weights:
    return read(SHIPPED)[1]


def write(path: saving.Path, rules: Rules, weights: Weights) -> None:
    header = json.dumps({"format": "zjh-bot", "version": _VERSION, "rules": rules.to_dict()})
    data = f"{header}\n".encode() + weights.astype("<f4").tobytes()
    with saving.replacing(os.fspath(path)) as file:
        file.write(data + _checksum(data))


def read(path: saving.Path) -> tuple[Rules, Weights]:
    with open(os.fspath(path), "rb") as file:
        data = file.read(_LARGEST_FILE)
    try:
        return _decode(data)
    except (FileFormatError, RulesError, TypeError) as error:
        raise FileFormatError(f"{os.fspath(path)}: {error}") from None


def _decode(data: bytes) -> tuple[Rules, Weights]:
    if not data.startswith(_OPENING):
        raise FileFormatError("this is not a bot's file; zjh train writes one")
    data, checksum = data[:-_CHECKSUM_SIZE], data[-_CHECKSUM_SIZE:]
    damaged = FileFormatError("this bot's file is damaged; copy it again, or train another bot")
    line, _, body = data.partition(b"\n")
    try:
        header = decode_json(line, _LARGEST_FILE)
    except FileFormatError:
        raise damaged from None
    if (version := header.get("version")) != _VERSION:
        raise FileFormatError(
            f"this bot's file has version {quote(version)}; upgrade zjh to read it"
        )
    if checksum != _checksum(data) or len(body) != 4 * math.prod(SHAPE):
        raise damaged
    weights = aligned_zeros(math.prod(SHAPE))
    weights[:] = np.frombuffer(body, "<f4")
    if not (np.isfinite(weights).all() and abs(weights).max() < _LARGEST_WEIGHT):
        raise damaged
    return Rules.from_dict(header.get("rules")), weights


def _checksum(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(_CHECKSUM_SIZE, "little")
