"""What the audit keeps of a finished game, from a `Game` or from a log's record of one."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from msgspec import Struct

from zjh.errors import FileFormatError, ZjhError
from zjh.logs.options import Options
from zjh.logs.sinks.chunks import BadDeal
from zjh.logs.sources.saved import replay_row, take_save
from zjh.table.checks import PlayerId, checked_players, meta_text
from zjh.table.forms import RulesForm, compiled_form
from zjh.table.game import Game
from zjh.table.moves import CODES, PlayedStep
from zjh.table.rules import Rules
from zjh.table.saved import read_rules
from zjh_fast.audit.replaying import Replayer
from zjh_fast.logs.batch import Batch


class Played(Struct, gc=False):
    """A finished game."""

    number: int  # among the records of all the files, as `zjh replay --game` takes it
    deal: int  # among those of its own file
    line: int
    rules: Rules
    players: tuple[PlayerId | None, ...] | None
    meta: Mapping[str, Any]
    added: dict[str, Any]  # the keys that a server put beside the game's own
    cards: bytes
    ante: int
    steps: Sequence[PlayedStep]
    payoffs: tuple[int, ...]
    winners: int  # a bit for each seat; a void game has none
    marks: tuple[object, ...]  # what else tells it from another game with the same cards


# None stands for a game that is not over.
Entry = Played | BadDeal | None


def played(game: Game, number: int, deal: int, line: int, added: Mapping[str, Any]) -> Entry:
    if not game.is_over:
        return None
    return Played(
        number,
        deal,
        line,
        game.rules,
        game.players,
        game.meta,
        dict(added),
        bytes([card for hand in game.all_hands() for card in hand.cards]),
        game.ante,
        game._steps,
        game.payoffs,
        game._betting.winners,
        (game.starting_stacks, game.dealer, game.turn, game._number),
    )


def entries_in(batch: Batch, options: Options, number: int, deal: int) -> Iterator[Entry]:
    """Replay a batch of records, which follow so many in the log and so many in their file."""
    replay, file = Replayer(batch, _form_of, CODES).replay, batch.origin.name
    for row in range(len(batch)):
        place = number + row + 1, deal + row + 1, batch.line(row)
        if (fields := replay(row)) and _is_sound(game := Played(*place, *fields)):
            yield game
            continue
        try:
            found = replay_row(batch, row, batch.values(0, [row])[0], options)
        except FileFormatError as error:
            raise FileFormatError(f"{file}: {error}") from None
        if found and found.game:
            yield played(found.game, *place, found.added)
        elif found:
            yield BadDeal(*place[1:], f"{batch.origin.where(found.line)}: {found.complaint}")


def _form_of(rules: object, version: int) -> RulesForm | None:
    with suppress(ZjhError):
        return compiled_form(read_rules(rules, version), [0])
    return None


def _is_sound(game: Played) -> bool:
    """Check what the core leaves unchecked."""
    try:
        meta_text(game.meta)
        if game.players is not None:
            game.players = checked_players(game.players, len(game.payoffs))
    except (ZjhError, TypeError):
        return False
    return not game.added or take_save(game.added) is None
