"""The parts of a saved table, refused where they don't fit together."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from zjh.errors import FileFormatError, quote
from zjh.table import saved
from zjh.table.chairs import Chairs, Sitter
from zjh.table.checks import PlayerId, number_within
from zjh.table.game import Game
from zjh.table.legality import checked_seat
from zjh.table.rules import Rules
from zjh_fast.codec import Codec

if TYPE_CHECKING:
    from zjh.table.seals import SealedDeck


def latest_game(table: saved.SavedTable, rules: Rules, codec: Codec | None) -> Game | None:
    game = None if table.game is None else Game.from_dict(table.game, codec=codec)
    if (game is None) != (table.games_dealt == 0):
        has = "no game" if game is None else "a game"
        raise FileFormatError(f"games_dealt is {quote(table.games_dealt)}, but there is {has}")
    number_within("games_void", table.games_void, 0, max(table.games_dealt - 1, 0))
    if game is None:
        return None
    # From version 3, the rules may have changed since the game ended.
    if game.rules != rules and not (game.is_over and table.version >= 3):
        raise FileFormatError("the game's rules are not the table's")
    game._number = table.games_dealt
    return game


def chairs(table: saved.SavedTable, rules: Rules, game: Game | None) -> Chairs:
    if table.dealer_chair is not None:
        number_within("dealer_chair", table.dealer_chair, 0, rules.max_players - 1)
    seated = Chairs(rules.max_players)
    for number, player in enumerate(table.players, 1):
        with saved.reading(f"player {number}"):
            if not rules.credit:
                number_within("chips_aside", player.chips_aside, 0)
            sitter = seated.take(player.player, player.chips_aside, player.chair)
            sitter.seat, sitter.sitting_out = player.seat, player.sitting_out
            _check_seat(sitter, game)
    if game is not None:
        _check_seating(seated, game)
    return seated


def _check_seat(sitter: Sitter, game: Game | None) -> None:
    if sitter.seat is None:
        return
    if game is None:
        raise FileFormatError(f"seat {quote(sitter.seat)} is given, but no game")
    seat = checked_seat(game._betting, sitter.seat)
    if sitter.sitting_out and not game.is_over and game._betting.is_in[seat]:
        raise FileFormatError(f"seat {seat} is sitting out, yet still in the game")
    if game._betting.has_left[seat]:
        raise FileFormatError(f"seat {seat} has left the game with its chips, yet has a chair")


def _check_seating(seated: Chairs, game: Game) -> None:
    """Refuse seats that would count a game's chips twice, or give them to nobody."""
    players = {sitter.seat: sitter.player for sitter in seated if sitter.seat is not None}
    seats = [sitter.seat for sitter in seated if sitter.seat is not None]
    if seats != sorted(players):
        raise FileFormatError(f"seats must rise with the chairs, but they are {seats}")
    if not game.is_over and len(seats) + sum(game._betting.has_left) < len(game.stacks):
        raise FileFormatError(
            f"the game has {len(game.stacks)} seats, but only {seats} have players"
        )
    if game.players is None:  # Version 1 kept no name of a player who has gone.
        game._players = tuple(map(players.get, range(len(game.stacks))))
    elif any(game.players[seat] != player for seat, player in players.items()):
        raise FileFormatError(f"the game was dealt to other players: {quote(game.players)}")


def waiting_seal(table: saved.SavedTable, rules: Rules, players: Sequence[PlayerId]) -> SealedDeck:
    from zjh.table.seals import SealedDeck

    with saved.reading("the pending seal"):
        sealed = SealedDeck.from_record(table.seal, rules, players)
        promised = sealed.seal.rules  # as the version that made the seal wrote them
        saved.read_rules(promised, 3 if promised.keys() & saved.ADDED_TO_RULES[3].keys() else 2)
        if (sealed.seal.serial, sealed.seal.game) != (table.seals_made, table.games_dealt + 1):
            raise FileFormatError("it is not this table's latest, or not for its next game")
    return sealed


def has_voided_seal(table: saved.SavedTable, game: Game | None) -> bool:
    """Version 2 did not record it, but a seal that is neither waiting nor dealt shows it."""
    if table.version >= 3 or table.seal is not None:
        return table.seal_voided
    if game is None:
        return table.seals_made > 0
    return game.seal is not None and game.seal.serial < table.seals_made
