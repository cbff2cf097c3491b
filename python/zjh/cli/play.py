"""`zjh play`: games against bots in the terminal."""

import argparse
import contextlib
import sys
from pathlib import Path

from zjh.cli.options import UsageError, add_lang, number, require_stdin
from zjh.cli.rules_option import add_rules
from zjh.cli.screen import Quit, Screen
from zjh.errors import IllegalActionError, whole_number
from zjh.saving import OverwriteError, check_writable, replacing
from zjh.strategy.bot import Bot
from zjh.table.game import Game
from zjh.table.rules import Rules
from zjh.table.table import Table

# Bots buy in again when they run short, so everyone is dealt in and keeps one seat number.
_YOU = 0
_MOST_CHIPS = 10**15


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add_rules(parser)
    add("--players", type=int, metavar="N", help="you and the bots (default: 4, if they fit)")
    add("--chips", type=int, metavar="N", help="everyone's stack (default: 1000, or 0 on credit)")
    add("--games", type=number(1), metavar="N", help="stop after so many games")
    add("--seed", type=int, metavar="N", help="repeat the same deals and bots")
    add("--save", type=Path, metavar="FILE", help="keep the latest game there, for zjh replay")
    add_lang(parser)


def run(args: argparse.Namespace) -> int:
    rules: Rules = args.rules
    if args.players is None:
        args.players = min(4, rules.max_players)
    if args.chips is None:
        args.chips = 0 if rules.credit else min(1000, rules.max_buy_in or 1000)
    require_stdin()
    _check(args, rules)
    table = Table(rules, rng=args.seed)
    bot = Bot(rules, None if args.seed is None else args.seed + 1)  # apart from the deals
    for seat in range(args.players):
        table.join(seat, args.chips)

    screen = Screen(args.lang, _YOU, rules.ranking)
    with contextlib.suppress(Quit):
        while True:
            game = table.deal()
            screen.start_game(table.games_dealt)
            try:
                _play(game, screen, bot)
            finally:
                if args.save:
                    with replacing(args.save) as file:
                        file.write(f"{game.to_json()}\n".encode())
            if table.is_finished:
                screen.say("All {} games have been played.", rules.games)
            if table.is_finished or table.games_dealt == args.games:
                break
            _prepare_next_game(table, screen, args.chips)
    chips = game.stacks[_YOU]
    screen.say("You leave with {} chips ({:+}).", chips, chips - args.chips)
    return 0


def _check(args: argparse.Namespace, rules: Rules) -> None:
    least = -_MOST_CHIPS if rules.credit else rules._least_stack
    most = min(_MOST_CHIPS, rules.max_buy_in or _MOST_CHIPS)
    whole_number("--players", args.players, 2, rules.max_players, UsageError)
    whole_number("--chips", args.chips, least, most, UsageError)
    if args.save:
        try:  # A bad path should fail now, not after the first game.
            check_writable(args.save, [*args.config_files, sys.stdin])
        except OverwriteError as error:
            raise UsageError(f"--save: {error}") from None


def _play(game: Game, screen: Screen, bot: Bot) -> None:
    told = 0
    while True:
        screen.tell(game.events(_YOU, told))
        view = game.view(_YOU)
        told = view.event_count
        if game.actor is None:
            screen.tell_outcome(view, game.events(_YOU))
            if view.legal_actions and game.view(None).hands[_YOU] is None and screen.ask_to_show():
                game.show(_YOU)
                screen.tell(game.events(_YOU, told))
            return
        if game.actor == _YOU:
            _take_your_move(game, screen)
        else:
            screen.pause()
            game.apply(game.actor, bot(game.view(game.actor), game.events(game.actor)))


def _take_your_move(game: Game, screen: Screen) -> None:
    view = game.view(_YOU)
    screen.show_turn(view)
    while True:
        try:
            return game.apply(_YOU, screen.ask_move(view))
        except IllegalActionError as error:
            screen.refuse(error)


def _prepare_next_game(table: Table, screen: Screen, buy_in: int) -> None:
    if _YOU not in table.ready:
        screen.say("You have too few chips for another game.")
        raise Quit
    screen.ask_to_go_on()
    for seat in table.stacks:
        if seat not in table.ready:
            most = table.rules.max_buy_in
            chips = buy_in if most is None else min(buy_in, most - table.stacks[seat])
            table.top_up(seat, chips)
            screen.say("Seat {} bought {} more chips.", seat, chips)
