"""`zjh play`: games against bots in the terminal."""

import argparse
import contextlib
import sys
from pathlib import Path

from zjh.cli.options import UsageError, add_lang, number, require_stdin
from zjh.cli.rules_option import add_rules, add_table, table_of
from zjh.cli.screen import Quit, Screen
from zjh.errors import IllegalActionError, RulesError
from zjh.saving import OverwriteError, check_writable, replacing
from zjh.strategy.bot import Bot
from zjh.table.game import Game
from zjh.table.rules import Rules
from zjh.table.table import Table

# Bots buy in again when they run short, so everyone is dealt in and keeps one seat number.
_YOU = 0


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add_rules(parser)
    add_table(parser, "you and the bots (default: 4, if they fit)")
    add("--bot", type=Path, metavar="FILE", help="seat the bot that zjh train saved there")
    add("--games", type=number(1), metavar="N", help="stop after so many games")
    add("--seed", type=int, metavar="N", help="repeat the same deals and bots")
    add("--save", type=Path, metavar="FILE", help="keep the latest game there, for zjh replay")
    add_lang(parser)


def run(args: argparse.Namespace) -> int:
    rules: Rules = args.rules
    require_stdin()
    stacks = table_of(args)
    _check_save(args)
    table, bot, buy_in = Table(rules, rng=args.seed), _bot(args), stacks[_YOU]
    for seat, stack in enumerate(stacks):
        table.join(seat, stack)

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
            _prepare_next_game(table, screen, buy_in)
    chips = game.stacks[_YOU]
    screen.say("You leave with {} chips ({:+}).", chips, chips - buy_in)
    return 0


def _bot(args: argparse.Namespace) -> Bot:
    seed = None if args.seed is None else args.seed + 1  # apart from the deals
    if args.bot is None:
        return Bot(args.rules, seed)
    try:
        return Bot.load(args.bot, seed).with_rules(args.rules)
    except RulesError as error:
        raise UsageError(f"--bot: {error}") from None


def _check_save(args: argparse.Namespace) -> None:
    if args.save:
        try:  # A bad path should fail now, not after the first game.
            check_writable(args.save, filter(None, [*args.config_files, args.bot, sys.stdin]))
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
