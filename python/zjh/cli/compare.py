"""`zjh compare`: who wins a showdown, and why."""

import argparse

from zjh.cli.options import UsageError, add_lang, add_ranking
from zjh_fast.category import Category
from zjh_fast.evaluator import Evaluator
from zjh_fast.hand import Hand

_WORDS = {
    "en": {
        "win": "{} wins.",
        "tie": "{} share the win.",
        "and": " and ",
        "knockout": "{} is out: a special 2-3-5 knocks out every leopard",
        "promote": "{} is out: a special 2-3-5 that meets a leopard wins outright",
        "void": "{} is out: the 2-3-5 exception lapses while an ordinary hand is in",
    },
    "zh": {
        "win": "{} 获胜。",
        "tie": "{} 并列获胜。",
        "and": " 与 ",
        "knockout": "{} 出局：特殊牌 2-3-5 淘汰所有豹子",
        "promote": "{} 出局：特殊牌 2-3-5 遇到豹子时直接获胜",
        "void": "{} 出局：场上有普通牌时，2-3-5 不再大于豹子",
    },
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "hands", nargs="+", metavar="HAND", help='two or more, such as "As Kh Qd" or 黑桃456'
    )
    add_ranking(parser)
    add_lang(parser)


def run(args: argparse.Namespace) -> int:
    if len(args.hands) < 2:
        raise UsageError("give at least two hands, each in its own quotes")
    evaluator = Evaluator(args.ranking)
    winners = evaluator.showdown(args.hands)
    hands = [Hand(text, jokers=args.ranking.jokers > 0) for text in args.hands]
    words = _WORDS[args.lang]

    names = words["and"].join(_name(hands[seat], evaluator, args.lang) for seat in winners)
    print(words["win" if len(winners) == 1 else "tie"].format(names))
    best = hands[winners[0]]
    for hand in hands:
        if hand is best:
            continue
        if evaluator.compare(best, hand) >= 0:
            print(f"  {evaluator.explain(best, hand, lang=args.lang)}")
        else:
            # It would beat the winner alone, so it is the cycle policy that put it out.
            policy = words[_policy(evaluator.category(best), args.ranking.cycle)]
            print(f"  {policy.format(_name(hand, evaluator, args.lang))}")
    return 0


def _policy(winner: Category, cycle: str) -> str:
    """The policy that took effect: "void" acts as "promote" unless a leopard wins by it."""
    return "promote" if cycle == "void" and winner is not Category.LEOPARD else cycle


def _name(hand: Hand, evaluator: Evaluator, lang: str) -> str:
    category = evaluator.category(hand)
    if lang == "zh":
        return f"{hand.format('chinese')}（{category.chinese}）"
    return f"{hand} ({category.english})"
