"""Filling a new table from a saved one, and refusing parts that don't fit together."""

from __future__ import annotations

from typing import TYPE_CHECKING

from zjh.errors import FileFormatError, quote
from zjh.table import saved
from zjh.table.chairs import Sitter
from zjh.table.checks import number_within
from zjh.table.game import Game
from zjh.table.legality import checked_seat
from zjh.table.scores import read_scores

if TYPE_CHECKING:
    from zjh.table.table import Table


def restore(table: Table, record: saved.Record) -> None:
    _restore_game(table, record["game"], record["games_dealt"])
    for number, player in enumerate(saved.checked_list(record, "players"), 1):
        with saved.reading(f"player {number}"):
            _check_seat(table._chairs.restore(player, credit=table.rules.credit), table.game)
    if table.game is not None:
        _check_seating(table, table.game)
    if record["version"] > 1:
        _restore_session(table, record)
        _restore_seal(table, record)


def _restore_game(table: Table, value: object, games_dealt: object) -> None:
    table._games_dealt = number_within("games_dealt", games_dealt, 0)
    table._game = game = None if value is None else Game._from_record(value)
    if (game is None) != (table.games_dealt == 0):
        has = "no game" if game is None else "a game"
        raise FileFormatError(f"games_dealt is {quote(games_dealt)}, but there is {has}")
    if game is not None and game.rules != table.rules:
        raise FileFormatError("the game's rules are not the table's")


def _check_seat(sitter: Sitter, game: Game | None) -> None:
    if sitter.seat is None:
        return
    if game is None:
        raise FileFormatError(f"seat {quote(sitter.seat)} is given, but no game")
    seat = checked_seat(game._betting, sitter.seat)
    if sitter.sitting_out and not game.is_over and seat in game._betting.seats_in:
        raise FileFormatError(f"seat {seat} is sitting out, yet still in the game")
    if seat in game._betting.left:
        raise FileFormatError(f"seat {seat} has left the game with its chips, yet has a chair")


def _check_seating(table: Table, game: Game) -> None:
    """Refuse seats that would count a game's chips twice, or give them to nobody."""
    players = {sitter.seat: sitter.player for sitter in table._chairs if sitter.seat is not None}
    seats = [sitter.seat for sitter in table._chairs if sitter.seat is not None]
    if seats != sorted(players):
        raise FileFormatError(f"seats must rise with the chairs, but they are {seats}")
    if not game.is_over and len(seats) + len(game._betting.left) < len(game.stacks):
        raise FileFormatError(
            f"the game has {len(game.stacks)} seats, but only {seats} have players"
        )
    if game.players is None:  # Version 1 kept no name of a player who has gone.
        game._players = tuple(map(players.get, range(len(game.stacks))))
    elif any(game.players[seat] != player for seat, player in players.items()):
        raise FileFormatError(f"the game was dealt to other players: {quote(game.players)}")


def _restore_session(table: Table, record: saved.Record) -> None:
    earlier_games = max(table.games_dealt - 1, 0)
    table._games_void = number_within("games_void", record["games_void"], 0, earlier_games)
    table._scores = read_scores(saved.checked_list(record, "scores"))
    if (chair := record["dealer_chair"]) is not None:
        table._dealer_chair = number_within("dealer_chair", chair, 0, table.rules.max_players - 1)


def _restore_seal(table: Table, record: saved.Record) -> None:
    table._seals_made = number_within("seals_made", record["seals_made"], 0)
    if record["seal"] is None:
        return
    from zjh.table.seals import SealedDeck

    with saved.reading("the pending seal"):
        players = [sitter.player for sitter in table._next_players()]
        table._sealed = sealed = SealedDeck.from_record(record["seal"], table.rules, players)
        saved.checked_rule_fields(sealed.seal.rules)
        if (sealed.seal.serial, sealed.seal.game) != (table._seals_made, table.games_dealt + 1):
            raise FileFormatError("it is not this table's latest, or not for its next game")
