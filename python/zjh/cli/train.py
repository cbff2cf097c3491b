"""`zjh train`: a bot for one room, and how much can be won from it."""

import argparse
from pathlib import Path

from zjh.cli.options import UsageError, add_lang, as_usage, number
from zjh.cli.rules_option import add_rules, add_table, table_of
from zjh.saving import OverwriteError, check_writable
from zjh.strategy.training import exploit, train
from zjh_fast.language import Language


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_rules(parser)
    add = parser.add_argument
    add("-o", "--output", type=Path, required=True, metavar="FILE", help="where to save the bot")
    add_table(parser, "the number of seats (default: 4, if they fit)")
    length = parser.add_mutually_exclusive_group().add_argument
    length("--seconds", type=float, metavar="N", help="how long to train (default: 60)")
    length("--iterations", type=number(1), metavar="N", help="train for so many steps instead")
    add("--seed", type=number(0), metavar="N", help="with --iterations, repeat an earlier run")
    add_lang(parser)
    parser.epilog = "For example: zjh train --rules room.toml -o room.bot"


def run(args: argparse.Namespace) -> int:
    stacks, say = table_of(args), Language(args.lang)
    try:  # A bad path should fail now, not after the training.
        check_writable(args.output, args.config_files)
    except OverwriteError as error:
        raise UsageError(f"--output: {error}") from None
    with as_usage():
        bot = train(
            args.rules, stacks, seconds=args.seconds, iterations=args.iterations, seed=args.seed
        )
    bot.save(args.output)
    print(say("Saved the bot as {}", args.output), flush=True)
    # The check takes a quarter of the training's time, as the two defaults do.
    seconds = args.seconds and args.seconds / 4
    iterations = args.iterations and -(-args.iterations // 4)
    found = exploit(bot, args.rules, stacks, seconds=seconds, iterations=iterations, seed=args.seed)
    print(
        say(
            "The best answer found gains {:.2f} ± {:.2f} antes a game. A better one may exist.",
            found.gain,
            found.stderr,
        )
    )
    return 0
