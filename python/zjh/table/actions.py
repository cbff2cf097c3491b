"""What a player may do, and the messages that ask for it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from zjh.errors import IllegalActionError, quote

PLAYER_KINDS = ("look", "call", "raise_to", "compare", "all_in", "fold")
# The kinds that take a number, and its name in a message.
ARGUMENT_NAMES = {"raise_to": "stake", "compare": "target"}


@dataclass(frozen=True, slots=True)
class LegalAction:
    """Something that a player may do now. `kind` is the name of the method of `Game`.

    A comparison has a `target`. A raise has the range of stakes that the player can pay for, and
    its `cost` is that of the lowest.
    """

    kind: str
    cost: int = 0
    target: int | None = None
    min_stake: int | None = None
    max_stake: int | None = None

    def to_dict(self) -> dict[str, Any]:
        """Plain JSON values."""
        return {
            "kind": self.kind,
            "cost": self.cost,
            "target": self.target,
            "min_stake": self.min_stake,
            "max_stake": self.max_stake,
        }


def read_message(
    message: object, kinds: tuple[str, ...] = PLAYER_KINDS
) -> tuple[str, tuple[int, ...], int | None]:
    """The kind, arguments and turn of decoded JSON, which may still be against the rules.

    Fields that mean nothing here are taken to be the server's own.
    """
    if not isinstance(message, dict):
        raise _bad_message(f"a message must be a JSON object, not {quote(message)}")
    if "kind" not in message:
        raise _bad_message('the message has no "kind"')
    kind = message["kind"]
    if not isinstance(kind, str):
        raise _bad_message(f'"kind" must be a string, not {quote(kind)}')
    if kind not in kinds:
        raise IllegalActionError(
            "unknown_action", f"there is no action {quote(kind)}; there are: {', '.join(kinds)}"
        )
    arguments: tuple[int, ...] = ()
    for owner, name in ARGUMENT_NAMES.items():
        if kind == owner:
            arguments = (read_number(message, name),)
        elif message.get(name) is not None:  # The sender expects something that won't happen.
            raise _bad_message(f'{kind} takes no "{name}", but got {quote(message[name])}')
    return kind, arguments, read_number(message, "turn") if "turn" in message else None


def read_number(message: dict[str, Any], name: str) -> int:
    if name not in message:
        raise _bad_message(f'the message has no "{name}"')
    value = message[name]
    if isinstance(value, bool) or not isinstance(value, int):
        raise _bad_message(f'"{name}" must be a whole number, not {quote(value)}')
    return int(value)


def _bad_message(text: str) -> IllegalActionError:
    return IllegalActionError("bad_message", text)
