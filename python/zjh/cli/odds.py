"""`zjh odds`: a hand's category, its percentile and its chances against a table."""

import argparse
import dataclasses
import json
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

from zjh.cli.charts import add_plot, opened_chart
from zjh.cli.options import UsageError, add_lang, add_ranking
from zjh.cli.terminal import printable
from zjh.equity.question import (
    MOST_SAMPLES,
    MOST_SEED,
    check_dead_beside,
    located,
    most_opponents,
    read_cards,
    read_hand,
)
from zjh.equity.ranges import Range
from zjh.equity.single import Odds, odds, percentile
from zjh_fast.category import Category
from zjh_fast.evaluator import Evaluator
from zjh_fast.hand import Hand, card_name, format_card
from zjh_fast.ranking import Ranking

_USUAL_OPPONENTS = 5
_BAR_WIDTH = 24
_LAST_DIGIT = 0.0001  # of a percentage as printed
_WORDS = {
    "en": {
        "style": "ascii",
        "title": "{hand}: {category.english}, stronger than {percentile} of all hands",
        "dead": "Dead: {}",
        "known": "Known: {}",
        "against": "Against: {}",
        "columns": "Opponents,Win,Tie,Lose,Pot share",
        "estimate": "± is the standard error of an estimate from {:,} random deals.",
    },
    "zh": {
        "style": "chinese",
        "title": "{hand}：{category.chinese}，大于 {percentile} 的手牌",
        "dead": "死牌：{}",
        "known": "已知对手：{}",
        "against": "对手范围：{}",
        "columns": "对手数,独赢,并列,输,底池份额",
        "estimate": "± 为标准误，由 {:,} 次随机发牌估算。",
    },
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("hand", nargs="+", metavar="HAND", help='such as "As Kh Qd" or 黑桃456')
    parser.add_argument(
        "--opponents",
        type=_number(1, most_opponents(Ranking(jokers=2))),
        metavar="N",
        help="those of --known and --against included (default: each of 1 to 5)",
    )
    parser.add_argument(
        "--dead",
        nargs="+",
        action="extend",
        default=[],
        metavar="CARD",
        help="cards that nobody holds",
    )
    parser.add_argument(
        "--known",
        action="append",
        default=[],
        metavar="HAND",
        help="one opponent's hand, in quotes; may be repeated",
    )
    parser.add_argument(
        "--against",
        action="append",
        default=[],
        metavar="RANGE",
        help='one opponent\'s range, such as "99x+, AKx", "top 20%%" or any; may be repeated',
    )
    parser.add_argument(
        "--samples",
        type=_number(1, MOST_SAMPLES),
        metavar="N",
        help="estimate from N random deals (default: exact wherever that is quick)",
    )
    parser.add_argument(
        "--seed", type=_number(0, MOST_SEED), metavar="N", help="make an estimate repeatable"
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    add_plot(parser, "every hand's share")
    add_ranking(parser)
    add_lang(parser)


@dataclasses.dataclass(frozen=True)
class _Report:
    hand: Hand
    category: Category
    percentile: float
    dead: tuple[int, ...]
    known: list[Hand]
    against: list[str]
    odds: dict[int, Odds]  # by the number of opponents


def run(args: argparse.Namespace) -> int:
    hand = read_hand(" ".join(args.hand), args.ranking)
    setting = _read_setting(args)
    if args.ranking.jokers:
        check_dead_beside(" ".join(args.hand), " ".join(args.dead))
    with (
        nullcontext() if args.plot is None else opened_chart(args.plot, args.config_files) as chart
    ):
        report = _work_out(args, hand, setting)
        if chart:
            from zjh.cli.odds_plot import save_chart

            shares = {count: result.share for count, result in report.odds.items()}
            save_chart(hand, shares, setting, args.against, *chart)
    if args.json:
        print(json.dumps(_as_json(report), indent=2))
    else:
        print("\n".join(_as_lines(report, _WORDS[args.lang])))
    return 0


def _number(least: int, most: int) -> Callable[[str], int]:
    def integer(text: str) -> int:
        if not least <= int(text) <= most:
            raise argparse.ArgumentTypeError(f"must be from {least} to {most:,}, not {text}")
        return int(text)

    return integer


def _read_setting(args: argparse.Namespace) -> dict[str, Any]:
    """The arguments of `odds` that every row shares."""
    ranking = args.ranking
    if (args.opponents or 0) > (most := most_opponents(ranking)):
        raise UsageError(f"argument --opponents: must be from 1 to {most}, not {args.opponents}")
    with located("--dead"):
        dead = read_cards(" ".join(args.dead), ranking)
    with located("--known"):
        known = [read_hand(text, ranking) for text in args.known]
    with located("--against"):
        against = [None if text == "any" else Range(text, ranking) for text in args.against]
    return {
        "ranking": ranking,
        "dead": dead,
        "known": known,
        "against": against,
        "samples": args.samples,
        "seed": args.seed,
    }


def _work_out(args: argparse.Namespace, hand: Hand, setting: dict[str, Any]) -> _Report:
    sizes = [args.opponents] if args.opponents else _usual_opponents(setting)
    return _Report(
        hand=hand,
        category=Evaluator(args.ranking).category(hand),
        percentile=percentile(hand, args.ranking),
        dead=setting["dead"],
        known=setting["known"],
        against=args.against,
        odds={count: odds(hand, count, **setting) for count in sizes},
    )


def _usual_opponents(setting: dict[str, Any]) -> range:
    """Those named, with ranges; else up to five, as far as cards go. A misfit says why later."""
    fewest = max(len(setting["known"]) + len(setting["against"]), 1)
    cards = len(setting["ranking"].deck) - len(setting["dead"])
    most = 0 if setting["against"] else min(_USUAL_OPPONENTS, cards // 3 - 1)
    return range(fewest, max(fewest, most) + 1)


def _as_json(report: _Report) -> dict[str, object]:
    return {
        "hand": str(report.hand),
        "category": report.category.name.lower(),
        "percentile": report.percentile,
        "dead": [card_name(card) for card in report.dead],
        "known": [str(hand) for hand in report.known],
        **({"against": report.against} if report.against else {}),
        "odds": [
            {"opponents": count, **dataclasses.asdict(result)}
            for count, result in report.odds.items()
        ],
    }


def _as_lines(report: _Report, words: dict[str, str]) -> list[str]:
    style = words["style"]
    title = words["title"].format(
        hand=report.hand.format(style),
        category=report.category,
        percentile=_percent(report.percentile / 100),
    )
    lines = [title]
    if report.dead:
        names = (format_card(card, style, jokers=True) for card in report.dead)
        lines.append(words["dead"].format(" ".join(names)))
    lines += [words["known"].format(hand.format(style)) for hand in report.known]
    lines += [words["against"].format(printable(text)) for text in report.against]
    rows = [_cells(count, result) for count, result in report.odds.items()]
    lines += ["", *_align([[*words["columns"].split(","), ""], *rows])]
    if samples := max(result.samples for result in report.odds.values()):
        lines += ["", words["estimate"].format(samples)]
    return lines


def _cells(opponents: int, result: Odds) -> list[str]:
    share = _percent(result.share)
    if not result.exact:
        share += f" ± {max(result.stderr, _LAST_DIGIT):.2%}"
    filled = round(result.share * _BAR_WIDTH)
    bar = "█" * filled + "░" * (_BAR_WIDTH - filled)
    return [str(opponents), *map(_percent, (result.win, result.tie, result.lose)), share, bar]


def _percent(chance: float) -> str:
    """Rounding never makes the possible look impossible, or the likely certain."""
    if 0 < chance < _LAST_DIGIT:
        return "<0.01%"
    if 1 - _LAST_DIGIT < chance < 1:
        return ">99.99%"
    return f"{chance:.2%}"


def _align(rows: list[list[str]]) -> list[str]:
    from rich.cells import cell_len  # a Chinese character fills two columns

    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join(
            " " * (width - cell_len(cell)) + cell for cell, width in zip(row, widths, strict=True)
        ).rstrip()
        for row in rows
    ]
