"""`zjh compare`: who wins a showdown, and why."""

import argparse

from zjh.cli.options import UsageError, add_lang
from zjh.cli.reasons import Referee
from zjh.cli.typed_cards import CardReader, add_room
from zjh_fast.hand import Hand
from zjh_fast.language import Language


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "hands", nargs="+", metavar="HAND", help='two or more, such as "As Kh Qd" or 黑桃456'
    )
    add_room(parser)
    add_lang(parser)
    parser.epilog = 'For example: zjh compare --rules yimu --codec wanghu "49 45 12" "52 53 54"'


def run(args: argparse.Namespace) -> int:
    if len(args.hands) < 2:
        raise UsageError("give at least two hands, each in its own quotes")
    say = Language(args.lang)
    referee = Referee(args.ranking, say)
    texts = list(map(CardReader(args).hand, args.hands))
    winners = referee.evaluator.showdown(texts)
    hands = [Hand(text, jokers=args.ranking.jokers > 0) for text in texts]

    names = say(" and ").join(referee.hand(hands[place]) for place in winners)
    if len(winners) == 1:
        print(say("{} wins.", names))
    elif len(hands) == 2:
        print(say("{} tie.", names))
    else:
        print(say("{} share the win.", names))
    for reason in referee.showdown(hands).values():
        print(f"  {reason}")
    if len(winners) > 1:
        print(say("In a comparison, the challenger loses a tie. A forced showdown splits the pot."))
    return 0
