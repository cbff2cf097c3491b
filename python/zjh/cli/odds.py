"""`zjh odds`: a hand's category, its percentile and its chances against a table."""

import argparse
import dataclasses
import json
from collections.abc import Callable

from zjh.cli.options import add_lang, add_ranking
from zjh.equity.question import MOST_OPPONENTS, MOST_SAMPLES, MOST_SEED, located
from zjh.equity.single import Odds, odds
from zjh_fast.equity.counter import percentile
from zjh_fast.hand import Hand, format_card, parse_cards
from zjh_fast.lookup import lookup_for

_USUAL_OPPONENTS = 5
_BAR_WIDTH = 24
_LAST_DIGIT = 0.0001  # of a percentage as printed
_WORDS = {
    "en": {
        "style": "ascii",
        "title": "{hand}: {category.english}, stronger than {percentile} of all hands",
        "dead": "Dead: {}",
        "known": "Known: {}",
        "columns": "Opponents,Win,Tie,Lose,Pot share",
        "estimate": "± is the standard error of an estimate from {:,} random deals.",
    },
    "zh": {
        "style": "chinese",
        "title": "{hand}：{category.chinese}，大于 {percentile} 的手牌",
        "dead": "死牌：{}",
        "known": "已知对手：{}",
        "columns": "对手数,独赢,并列,输,底池份额",
        "estimate": "± 为标准误，由 {:,} 次随机发牌估算。",
    },
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("hand", nargs="+", metavar="HAND", help='such as "As Kh Qd" or 黑桃456')
    parser.add_argument(
        "--opponents",
        type=_number(1, MOST_OPPONENTS),
        metavar="N",
        help=f"1 to {MOST_OPPONENTS}, known ones included (default: each of 1 to 5)",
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
        "--samples",
        type=_number(1, MOST_SAMPLES),
        metavar="N",
        help="estimate from N random deals (default: exact up to 5 random hands, else a million)",
    )
    parser.add_argument(
        "--seed", type=_number(0, MOST_SEED), metavar="N", help="make an estimate repeatable"
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    add_ranking(parser)
    add_lang(parser)


@dataclasses.dataclass(frozen=True)
class _Report:
    hand: Hand
    percentile: float
    dead: tuple[int, ...]
    known: list[Hand]
    odds: dict[int, Odds]  # by the number of opponents


def run(args: argparse.Namespace) -> int:
    report = _work_out(args)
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


def _work_out(args: argparse.Namespace) -> _Report:
    hand = Hand(" ".join(args.hand))
    with located("--dead"):
        dead = parse_cards(" ".join(args.dead))
    with located("--known"):
        known = [Hand(text) for text in args.known]
    tables = [args.opponents] if args.opponents else _usual_tables(len(dead), len(known))
    results = {
        count: odds(
            hand, count, dead, args.ranking, known=known, samples=args.samples, seed=args.seed
        )
        for count in tables
    }
    return _Report(hand, percentile(lookup_for(args.ranking), hand), dead, known, results)


def _usual_tables(dead: int, known: int) -> range:
    """One to five opponents, as far as the cards go. If none fits, the smallest says why."""
    fewest = max(known, 1)
    most = min(_USUAL_OPPONENTS, (52 - dead) // 3 - 1)
    return range(fewest, max(fewest, most) + 1)


def _as_json(report: _Report) -> dict[str, object]:
    return {
        "hand": str(report.hand),
        "category": report.hand.category.name.lower(),
        "percentile": report.percentile,
        "dead": [format_card(card) for card in report.dead],
        "known": [str(hand) for hand in report.known],
        "odds": [
            {"opponents": count, **dataclasses.asdict(result)}
            for count, result in report.odds.items()
        ],
    }


def _as_lines(report: _Report, words: dict[str, str]) -> list[str]:
    style = words["style"]
    title = words["title"].format(
        hand=report.hand.format(style),
        category=report.hand.category,
        percentile=_percent(report.percentile / 100),
    )
    lines = [title]
    if report.dead:
        lines.append(words["dead"].format(" ".join(format_card(c, style) for c in report.dead)))
    lines += [words["known"].format(hand.format(style)) for hand in report.known]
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
