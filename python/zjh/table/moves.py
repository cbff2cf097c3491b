"""What a player may do, and the messages that ask for it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Literal, get_args

from msgspec import Struct
from msgspec.structs import asdict, force_setattr

from zjh.errors import is_whole_number, quote
from zjh.table import betting
from zjh.table.refusals import refusal
from zjh.table.rules import Rules

ActionKind = Literal["look", "call", "raise_to", "compare", "all_in", "shove", "fold", "show"]
# What a saved game lists: the players' actions, and the server's.
StepKind = Literal[ActionKind, "forfeit", "timeout", "leave", "void"]
Reason = Literal["fold", "compare", "all_in", "cap", "max_rounds", "shove", "void"]
# A step that was played: its seat, kind, stake or target, price, turn and round, and the target and
# the loser of each of its comparisons.
PlayedStep = tuple[int, StepKind, int, int, int, int, Sequence[tuple[int, int]]]

PLAYER_KINDS: tuple[ActionKind, ...] = get_args(ActionKind)
STEP_KINDS: tuple[StepKind, ...] = get_args(StepKind)
# The numbers that `betting` has for the kinds, and the reasons by their numbers there.
CODES: dict[StepKind, int] = {
    kind: betting.FORFEIT if kind == "timeout" else getattr(betting, kind.upper())
    for kind in STEP_KINDS
}
KINDS: tuple[ActionKind, ...] = tuple(sorted(PLAYER_KINDS, key=CODES.__getitem__))
REASONS: tuple[Reason | None, ...] = (None, *get_args(Reason))
# The kinds that take a number, and its name in a message.
ARGUMENT_NAMES = {"raise_to": "stake", "compare": "target"}


class LegalAction(Struct, frozen=True, gc=False):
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
        return asdict(self)

    def __setstate__(self, values: list[object]) -> None:
        """Only the pickles of `zjh.table.actions` call this."""
        for name, value in zip(self.__struct_fields__, values, strict=True):
            force_setattr(self, name, value)


def read_message(message: object) -> tuple[ActionKind, int, int | None]:
    """The kind, the stake or target (else 0) and the turn of decoded JSON or a `LegalAction`.

    They may still be against the rules. Fields that mean nothing here are taken to be the
    server's own.
    """
    if not isinstance(message, dict):
        if type(message) is not LegalAction:
            raise refusal("not_an_object", value=quote(message))
        stake = message.min_stake if message.kind == "raise_to" else None
        target = message.target if message.kind == "compare" else None
        message = {"kind": message.kind, "stake": stake, "target": target}
    if "kind" not in message:
        raise refusal("missing_field", field="kind")
    kind = message["kind"]
    if not isinstance(kind, str):
        raise refusal("not_text", field="kind", value=quote(kind))
    if kind not in PLAYER_KINDS:
        start = kind if len(kind) < 60 else f"{kind[:60]}..."  # the list needs most of the line
        raise refusal("unknown_action", value=quote(start), kinds=PLAYER_KINDS)
    argument = ARGUMENT_NAMES.get(kind)
    for field in ("stake", "target"):
        if message.get(field) is not None and field != argument:  # the sender expects too much
            raise refusal("stray_field", kind=kind, field=field, value=quote(message[field]))
    number = 0 if argument is None else read_number(message, argument)
    return kind, number, read_number(message, "turn") if "turn" in message else None


def needs_turn(rules: Rules, kind: ActionKind) -> bool:
    """False for what may be done at any time, and only once: others may act while it travels."""
    if kind == "look":
        return not rules.look_out_of_turn
    return kind != "show" and not (kind == "fold" and rules.fold_out_of_turn)


def check_dated(message: dict[str, Any], kind: ActionKind, rules: Rules, *, in_turn: bool) -> None:
    """Refuse a message to a table that does not say which game and turn it is for."""
    if kind != "show" and "game" not in message:
        raise refusal("missing_field", field="game")
    if (
        "turn" not in message
        and needs_turn(rules, kind)
        and (in_turn or kind not in ("look", "fold"))
    ):
        raise refusal("missing_field", field="turn")


def read_number(message: dict[str, Any], name: str) -> int:
    value = message.get(name)
    if type(value) is int:
        return value
    if name not in message:
        raise refusal("missing_field", field=name)
    if not is_whole_number(value):
        raise refusal("not_a_number", field=name, value=quote(value))
    return int(message[name])
