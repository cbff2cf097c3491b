"""`zjh replay`: find a game in a log, and tell it step by step."""

import argparse
import re
import sys
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from zjh.cli.inputs import add_encoding, sources_named
from zjh.cli.narration import Narrator, signed
from zjh.cli.options import UsageError, add_codec, add_lang, as_usage, number
from zjh.cli.reasons import Referee
from zjh.cli.room import describe_room
from zjh.cli.search import Search, as_text, condition, only_one, seats_of
from zjh.cli.terminal import note
from zjh.errors import FileFormatError, quote
from zjh.escaping import printable
from zjh.logs.options import Options, make_options
from zjh.logs.sinks.games import Record, records_in
from zjh.table.game import Game
from zjh_fast.language import Language
from zjh_fast.logs.notation import Notation

_KEY_OF_CARDS = re.compile(r"(card|hand|deck|seed)(?![ _]?(id|no|num))|牌(?![局桌])|种子", re.I)
_NUMBERS = re.compile(r"(\b(0x)?[0-9a-f]{1,3}[\s,;|]+){2}(0x)?[0-9a-f]{1,3}\b", re.I)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "file",
        nargs="+",
        metavar="FILE",
        help="a saved game or table, or a log of them, compressed or not; - for standard input",
    )
    add(
        "--game",
        action="append",
        default=[],
        type=condition,
        metavar="N|KEY=VALUE",
        help="the Nth record of the log, or the game whose meta has this value; may be repeated",
    )
    add("--player", metavar="NAME", help="list this player's games: number, meta and payoff")
    viewer = parser.add_mutually_exclusive_group()
    viewer.add_argument(
        "--seat",
        metavar="NAME|N",
        help="only what this player or seat (from 0) saw; player=N for a player whose id is N",
    )
    viewer.add_argument("--spectator", action="store_true", help="only what a spectator saw")
    add(
        "--max-size",
        type=number(1),
        default=Options.max_save_bytes,
        metavar="BYTES",
        help="refuse a larger save (default: %(default)s)",
    )
    add_encoding(parser)
    add_codec(parser)
    add_lang(parser)
    parser.epilog = "For example: zjh replay day.jsonl --game id=A17 --seat 张三"


def run(args: argparse.Namespace) -> int:
    say = Language(args.lang)
    is_private = args.seat is not None or args.spectator
    if args.player is not None and is_private and not args.game:
        raise UsageError("--player lists games; to see one as a player did, give --game and --seat")
    notify = partial(note, lang=args.notes_lang)
    with as_usage():
        options = make_options(encoding=args.encoding, codec=args.codec, notify=notify)
    options = replace(options, max_save_bytes=min(args.max_size, sys.maxsize // 4))
    search = Search(args.game, args.player, notify)
    found = search.among(records_in(sources_named(args.file), options))
    try:
        if args.player is not None and not is_private and search.number is None:
            _list_games(found, args.player, search, say)
            return 1 if search.skipped else 0
        record = only_one(found, notify)
        game = record.game()
    except FileFormatError as error:
        if "is longer than the limit" in str(error):
            raise FileFormatError(f"{error}; --max-size raises it") from None
        raise
    viewer = None if args.seat is None else _seat_named(args.seat, game, notify)
    labels = _without_cards(record.labels) if is_private else record.labels
    heading = say("Game {}: {}", record.number, _spelled(labels))
    print(heading if labels else say("Game {}", record.number))
    print(*_story(game, viewer, is_private, say), sep="\n")
    return 0


def _list_games(found: Iterator[Record], player: str, search: Search, say: Language) -> None:
    first_numbers: dict[bytes, int] = {}
    deals: set[bytes] = set()  # a server may save one game after every action
    net = 0
    for record in found:
        try:
            game = record.game()
        except FileFormatError as error:
            search.skip(str(error))
            continue
        seat = seats_of(player, record.players)[0]
        play = [action for action in record.actions if action.get("kind") != "show"]
        first = first_numbers.setdefault(record.digest(play), record.number)
        deals.add(record.digest())
        if first != record.number:
            result = say("a copy of game {}", first)
        else:
            payoff = game.payoffs[seat] if game.is_over else 0
            net += payoff
            result = signed(payoff) if game.is_over else say("not over")
            result += say(" (called off)") if game.reason == "void" else ""
        print(f"{record.number:>7}  {_spelled(record.labels)}  {result}")
    print(say("Games: {}. Net for {}: {}.", len(deals), printable(player), signed(net)))


def _story(game: Game, viewer: int | None, is_private: bool, say: Language) -> Iterator[str]:
    narrator = Narrator(say, Referee(game.rules.ranking, say), game.players)
    view = game.view(viewer)
    seen = view.hands if is_private else game.all_hands()
    yield from describe_room(game.rules, view, say)
    yield from narrator.seating(game.starting_stacks)
    if not is_private:
        yield from narrator.holdings(seen)
    elif viewer is None:
        yield say("Told as a spectator saw it.")
    else:
        yield say("Told as {} saw it.", narrator.name(viewer))
    for event in game.events(viewer):
        yield from narrator.tell(event)
        yield from narrator.reasons(event, seen)
    yield narrator.outcome(view)


def _seat_named(text: str, game: Game, notify: Callable[[str], None]) -> int:
    """A seat's number comes before a player's id, which `player=` asks for."""
    players, seats = game.players or (), [str(seat) for seat in range(len(game.stacks))]
    named = seats_of(text, players) or seats_of(text.removeprefix("player="), players)
    if text in seats:
        if named and named[0] != int(text):
            notify(f"this is seat {text}; for the player with that id, give --seat player={text}")
        return int(text)
    if named:
        return named[0]
    message = f"--seat {quote(text)}: this game has seats 0 to {seats[-1]}"
    names = ", ".join(quote(player) for player in players if player is not None)
    raise UsageError(f"{message}, and the players {names}" if names else message)


def _without_cards(labels: Mapping[str, Any]) -> dict[str, Any]:
    """A server may note cards in `meta`, or the seed that dealt them. A viewer gets neither."""
    notation = Notation()

    def may_tell_cards(key: str, text: str) -> bool:
        has_cards = notation.has_hand(text, False) or notation.count_cards(text) in (1, 2)
        return has_cards or bool(_KEY_OF_CARDS.search(key) or _NUMBERS.search(text))

    return {
        key: value
        for key, value in labels.items()
        if not isinstance(value, list) and not may_tell_cards(key, as_text(value))
    }


def _spelled(labels: Mapping[str, Any]) -> str:
    return printable(" ".join(f"{key}={as_text(value)}" for key, value in labels.items()))
