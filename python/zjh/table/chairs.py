"""Who sits where at a table."""

from collections.abc import Iterator
from dataclasses import dataclass

from zjh.errors import whole_number
from zjh.table import saved
from zjh.table.checks import PlayerId, checked_player, checked_switch, number_within
from zjh.table.refusals import refusal

_SAVED_FIELDS = ("player", "chair", "chips_aside", "seat", "sitting_out")


@dataclass(slots=True)
class Sitter:
    player: PlayerId
    chair: int
    # The chips outside the latest game. Those in it are read from the game, so there is no moment
    # at which a result has to be copied over, and no way to copy it twice or not at all.
    chips_aside: int
    seat: int | None = None  # in the latest game
    sitting_out: bool = False

    def to_record(self) -> saved.Record:
        return {name: getattr(self, name) for name in _SAVED_FIELDS}


class Chairs:
    """A fixed number of chairs, clockwise. Iterating gives those who sit in them, in that order."""

    def __init__(self, count: int) -> None:
        self._chairs: list[Sitter | None] = [None] * count
        self._sitters: dict[PlayerId, Sitter] = {}

    def __iter__(self) -> Iterator[Sitter]:
        return filter(None, self._chairs)

    def players(self) -> tuple[PlayerId | None, ...]:
        return tuple(None if sitter is None else sitter.player for sitter in self._chairs)

    def find(self, player: PlayerId) -> Sitter | None:
        return self._sitters.get(checked_player(player))

    def of(self, player: PlayerId) -> Sitter:
        sitter = self.find(player)
        if sitter is None:
            raise refusal("unknown_player", player=checked_player(player))
        return sitter

    def at_seat(self, seat: int) -> Sitter | None:
        return next((sitter for sitter in self if sitter.seat == seat), None)

    def take(self, player: PlayerId, chips: int, chair: int | None) -> Sitter:
        chairs = self._chairs
        if player in self._sitters:
            raise refusal("already_joined", player=player)
        if len(self._sitters) == len(chairs):
            raise refusal("table_full", player=player, chairs=len(chairs))
        chair = chairs.index(None) if chair is None else whole_number("the chair", chair)
        if not 0 <= chair < len(chairs):
            raise refusal("no_such_chair", chair=chair, last=len(chairs) - 1)
        if chairs[chair] is not None:
            raise refusal("chair_taken", chair=chair)
        sitter = chairs[chair] = self._sitters[player] = Sitter(player, chair, chips)
        return sitter

    def free(self, sitter: Sitter) -> None:
        self._chairs[sitter.chair] = None
        del self._sitters[sitter.player]

    def restore(self, value: object, *, credit: bool) -> Sitter:
        """Seat a saved player. The caller checks their seat against the game."""
        record = saved.checked_object(value, _SAVED_FIELDS)
        chips = whole_number("chips_aside", record["chips_aside"])
        sitter = self.take(
            checked_player(record["player"]),
            chips if credit else number_within("chips_aside", chips, 0),
            whole_number("the chair", record["chair"]),
        )
        sitter.sitting_out = checked_switch("sitting_out", record["sitting_out"])
        if record["seat"] is not None:
            sitter.seat = whole_number("the seat", record["seat"])
        return sitter
