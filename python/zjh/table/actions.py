"""What a player may do, and the messages that ask for it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal, get_args

from zjh.errors import is_whole_number, quote
from zjh.table.refusals import refusal

ActionKind = Literal["look", "call", "raise_to", "compare", "all_in", "shove", "fold", "show"]
# What a saved game lists: the players' actions, and the server's.
StepKind = Literal[ActionKind, "forfeit", "leave", "void"]

PLAYER_KINDS: tuple[ActionKind, ...] = get_args(ActionKind)
STEP_KINDS: tuple[StepKind, ...] = get_args(StepKind)
# The kinds that take a number, and its name in a message.
ARGUMENT_NAMES = {"raise_to": "stake", "compare": "target"}


@dataclass(frozen=True, slots=True)
class LegalAction:
    """Something that a player may do now.

    Attributes:
        kind: The name of the method of `Game` that does it, such as "call".
        cost: The chips that it takes. For a raise, this is the cost at `min_stake`.
        target: For a comparison, the seat to challenge; otherwise None.
        min_stake: For a raise, the lowest stake; otherwise None.
        max_stake: For a raise, the highest stake that the player may set and can pay for.
    """

    kind: ActionKind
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
    message: object, kinds: tuple[StepKind, ...] = PLAYER_KINDS
) -> tuple[StepKind, int, int | None]:
    """The kind, the stake or target (else 0) and the turn of decoded JSON or a `LegalAction`.

    They may still be against the rules. Fields that mean nothing here are taken to be the
    server's own.
    """
    if isinstance(message, LegalAction):
        name, stake, target = message.kind, message.min_stake, message.target
        given = stake if name == "raise_to" else target if name == "compare" else 0
        if type(given) is int and name in kinds:
            return name, given, None
        message = {"kind": name, "stake": stake, "target": target}  # made by hand, and wrongly
    if not isinstance(message, dict):
        raise refusal("not_an_object", value=quote(message))
    if "kind" not in message:
        raise refusal("missing_field", field="kind")
    kind = message["kind"]
    if not isinstance(kind, str):
        raise refusal("not_text", field="kind", value=quote(kind))
    if kind not in kinds:
        start = kind if len(kind) < 60 else f"{kind[:60]}..."  # the list needs most of the line
        raise refusal("unknown_action", value=quote(start), kinds=kinds)
    number = 0
    for owner, field in ARGUMENT_NAMES.items():
        if kind == owner:
            number = read_number(message, field)
        elif message.get(field) is not None:  # The sender expects something that won't happen.
            raise refusal("stray_field", kind=kind, field=field, value=quote(message[field]))
    return kind, number, read_number(message, "turn") if "turn" in message else None


def read_number(message: dict[str, Any], name: str) -> int:
    if name not in message:
        raise refusal("missing_field", field=name)
    value = message[name]
    if type(value) is not int and not is_whole_number(value):
        raise refusal("not_a_number", field=name, value=quote(value))
    return int(value)
