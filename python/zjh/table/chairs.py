"""Who sits where at a table."""

from collections.abc import Iterator
from dataclasses import dataclass

from zjh.errors import RulesError, quote, whole_number
from zjh.table.checks import PlayerId, checked_player
from zjh.table.refusals import refusal


@dataclass(slots=True)
class Sitter:
    player: PlayerId
    chair: int
    # The chips outside the latest game. Those in it are read from the game, so there is no moment
    # at which a result has to be copied over, and no way to copy it twice or not at all.
    chips_aside: int
    seat: int | None = None  # in the latest game
    sitting_out: bool = False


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
        sitter = self._sitters.get(checked_player(player))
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

    def resized(self, count: int) -> "Chairs":
        """Return `count` chairs, with everyone where they are now."""
        chairs = Chairs(count)
        for sitter in self:
            if sitter.chair >= count:
                taken = f"{quote(sitter.player)} sits in chair {sitter.chair}"
                raise RulesError(f"max_players is {count}, but {taken}")
            chairs._chairs[sitter.chair] = chairs._sitters[sitter.player] = sitter
        return chairs

    def free(self, sitter: Sitter) -> None:
        self._chairs[sitter.chair] = None
        del self._sitters[sitter.player]
