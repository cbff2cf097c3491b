"""What views and events share: how they become JSON, and how they are read back."""

from collections.abc import Sequence
from typing import Any, TypeVar

import msgspec

from zjh.errors import FileFormatError
from zjh.table.cards import hand_from_json
from zjh.table.checks import converted
from zjh_fast.codec import Codec, codec_for

_Shape = TypeVar("_Shape", bound=msgspec.Struct)

_ENCODER = msgspec.json.Encoder()
encode = _ENCODER.encode


class Sent(msgspec.Struct, frozen=True, omit_defaults=True, repr_omit_defaults=True, gc=False):
    """Something that a server sends to a viewer."""

    def to_json(self, *, codec: Codec | str | None = None) -> str:
        """Return JSON text that is safe to send to the viewer.

        Cards are numbers if the game has a codec or `codec` is given, and otherwise text.
        """
        return encode(self._sendable(optional_codec(codec))).decode()

    def to_dict(self, *, codec: Codec | str | None = None) -> dict[str, Any]:
        """Return the values of `to_json`, as dicts and lists."""
        values: dict[str, Any] = msgspec.json.decode(self.to_json(codec=codec))
        return values

    def _sendable(self, codec: Codec | None) -> msgspec.Struct:
        """Return the same, with JSON values in place of hands and categories."""
        raise NotImplementedError


def encode_each(items: Sequence[msgspec.Struct]) -> list[str]:
    return _ENCODER.encode_lines(items).decode().split("\n")[:-1]


def optional_codec(codec: Codec | str | None) -> Codec | None:
    return None if codec is None else codec_for(codec)


def read(data: object, shape: type[_Shape], codec: Codec | None) -> _Shape:
    """Check decoded JSON. Keys that a later version adds are passed over."""
    try:
        return converted(data, shape, dec_hook=lambda _, cards: hand_from_json(cards, codec))
    except FileFormatError as error:
        raise FileFormatError(f"this is not a valid {shape.__name__}: {error}") from None
