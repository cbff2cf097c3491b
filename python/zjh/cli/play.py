"""`zjh play`: games against bots in the terminal."""

import argparse
import contextlib
import random
from pathlib import Path

from zjh.cli import bots
from zjh.cli.options import UsageError, add_lang, require_stdin
from zjh.cli.screen import Quit, Screen
from zjh.errors import IllegalActionError
from zjh.table.game import Game
from zjh.table.rules import PRESET_NAMES, Rules
from zjh.table.table import Table

# Bots buy in again when they run short, so everyone is dealt in and keeps one seat number.
_YOU = 0
_MOST_CHIPS = 10**15  # the bots reckon in floats


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--rules", choices=PRESET_NAMES, default="classic", help="the preset (default: classic)")
    add("--players", type=int, default=4, metavar="N", help="you and the bots (default: 4)")
    add("--chips", type=int, default=1000, metavar="N", help="everyone's stack (default: 1000)")
    add("--games", type=int, metavar="N", help="stop after so many games")
    add("--seed", type=int, metavar="N", help="repeat the same deals and bots")
    add("--save", type=Path, metavar="FILE", help="keep the latest game there, for zjh replay")
    add_lang(parser)


def run(args: argparse.Namespace) -> int:
    rules = Rules.preset(args.rules)
    least = max(rules.min_stack, rules.ante or 1)
    require_stdin()
    _check(args, rules, least)
    table = Table(rules, rng=None if args.seed is None else random.Random(args.seed))
    bot_rng = random.Random(None if args.seed is None else f"bots {args.seed}")
    for seat in range(args.players):
        table.join(seat, args.chips)

    screen = Screen(args.lang, _YOU)
    with contextlib.suppress(Quit):
        while True:
            game = table.deal()
            screen.start_game(table.games_dealt)
            try:
                _play(game, screen, bot_rng)
            finally:
                if args.save:
                    args.save.write_text(game.to_json() + "\n", encoding="utf-8")
            if table.games_dealt == args.games:
                break
            _prepare_next_game(table, screen, least, args.chips)
    screen.say("goodbye", chips=game.stacks[_YOU], change=game.stacks[_YOU] - args.chips)
    return 0


def _check(args: argparse.Namespace, rules: Rules, least: int) -> None:
    if not 2 <= args.players <= rules.max_players:
        raise UsageError(f"--players {args.players}: {args.rules} seats 2 to {rules.max_players}")
    if args.chips < least:
        raise UsageError(f"--chips {args.chips}: {args.rules} needs at least {least}")
    if args.chips > _MOST_CHIPS:
        raise UsageError(f"--chips {args.chips}: the most is {_MOST_CHIPS:,}")
    if args.games is not None and args.games < 1:
        raise UsageError(f"--games {args.games}: play at least 1")
    if args.save:
        args.save.open("a").close()  # A bad path should fail now, not after the first game.


def _play(game: Game, screen: Screen, bot_rng: random.Random) -> None:
    told = 0
    while True:
        screen.tell(game.events(_YOU, told))
        view = game.view(_YOU)
        told = view.event_count
        if game.actor is None:
            screen.tell_outcome(view)
            return
        if game.actor == _YOU:
            _take_your_move(game, screen)
        else:
            screen.pause()
            game.apply(game.actor, bots.choose(game.view(game.actor), game.rules.ranking, bot_rng))


def _take_your_move(game: Game, screen: Screen) -> None:
    view = game.view(_YOU)
    screen.show_turn(view)
    while True:
        try:
            return game.apply(_YOU, screen.ask_move(view))
        except IllegalActionError as error:
            screen.refuse(error.code)


def _prepare_next_game(table: Table, screen: Screen, least: int, buy_in: int) -> None:
    if table.stacks[_YOU] < least:
        screen.say("broke")
        raise Quit
    screen.ask_to_go_on()
    for seat, stack in table.stacks.items():
        if stack < least:
            table.top_up(seat, buy_in)
            screen.say("rebuy", seat=seat, chips=buy_in)
