"""`zjh odds`: a hand's category, its percentile and its chances against a table."""

import argparse
import dataclasses
import json
import math
import re
from collections.abc import Iterator
from contextlib import nullcontext
from typing import Any

from zjh.cli.charts import add_plot, opened_chart
from zjh.cli.options import UsageError, add_lang, number
from zjh.cli.terminal import bar
from zjh.cli.typed_cards import CardReader, add_room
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
from zjh.errors import CardError, ZjhError, whole_number
from zjh.escaping import printable
from zjh_fast.evaluator import Evaluator
from zjh_fast.hand import Hand, card_name, format_card
from zjh_fast.language import Language
from zjh_fast.ranking import Ranking

_USUAL_OPPONENTS = 5
_BAR_WIDTH = 24
_LAST_DIGIT = 0.0001  # of a percentage as printed
_MARK_OF_A_RANGE = "(?i)[-+%:~x]|top|前|以上|到|至|对|豹子"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "hand",
        nargs="+",
        metavar="HAND",
        help='such as "As Kh Qd" or 黑桃456, or a range such as 99x+',
    )
    parser.add_argument(
        "--opponents",
        type=int,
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
        type=number(1, MOST_SAMPLES),
        metavar="N",
        help="estimate from N random deals (default: exact wherever that is quick)",
    )
    parser.add_argument(
        "--seed", type=number(0, MOST_SEED), metavar="N", help="make an estimate repeatable"
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    add_plot(parser, "every hand's share")
    add_room(parser)
    add_lang(parser)


@dataclasses.dataclass(frozen=True)
class _Report:
    own: Hand | Range
    own_text: str
    ranking: Ranking
    dead: tuple[int, ...]
    known: list[Hand]
    against: list[str]
    odds: dict[int, Odds]  # by the number of opponents


def run(args: argparse.Namespace) -> int:
    reader = CardReader(args)
    text = reader.hand_or_range(" ".join(args.hand))
    own = _read_own(text, args.ranking)
    setting = _read_setting(args, reader)
    if args.ranking.jokers and isinstance(own, Hand):
        check_dead_beside(text, reader.cards(" ".join(args.dead)))
    inputs = [*args.config_files, *filter(None, [args.codec])]
    with nullcontext() if args.plot is None else opened_chart(args.plot, inputs) as chart:
        sizes = [args.opponents] if args.opponents else _usual_opponents(setting)
        results = {count: odds(own, count, **setting) for count in sizes}
        if chart:
            from zjh.cli.odds_plot import save_chart

            shares = {count: result.share for count, result in results.items()}
            save_chart(own, shares, setting, args.against, *chart)
    report = _Report(
        own, text, args.ranking, setting["dead"], setting["known"], args.against, results
    )
    if args.json:
        print(json.dumps(_as_json(report), indent=2))
    else:
        print(*_as_lines(report, Language(args.lang)), sep="\n")
    return 0


def _read_own(text: str, ranking: Ranking) -> Hand | Range:
    """If the text is neither, the error is of the one that it looks more like."""
    try:
        return read_hand(text, ranking)
    except CardError as not_a_hand:
        try:
            return Range(text, ranking)
        except ZjhError:
            if re.search(_MARK_OF_A_RANGE, text.replace("0x", "")):
                raise
            raise not_a_hand from None


def _read_setting(args: argparse.Namespace, reader: CardReader) -> dict[str, Any]:
    """The arguments of `odds` that every row shares."""
    ranking = args.ranking
    if args.opponents is not None:
        whole_number("--opponents", args.opponents, 1, most_opponents(ranking), UsageError)
    with located("--dead"):
        dead = read_cards(reader.cards(" ".join(args.dead)), ranking)
    with located("--known"):
        known = [read_hand(reader.hand(text), ranking) for text in args.known]
    with located("--against"):
        args.against = texts = list(map(reader.hand_or_range, args.against))
        against = [None if text in ("any", "任意") else Range(text, ranking) for text in texts]
    return {
        "ranking": ranking,
        "dead": dead,
        "known": known,
        "against": against,
        "samples": args.samples,
        "seed": args.seed,
    }


def _usual_opponents(setting: dict[str, Any]) -> range:
    """Return the numbers of opponents to show: the given ones with ranges, or else up to 5."""
    fewest = max(len(setting["known"]) + len(setting["against"]), 1)
    cards = len(setting["ranking"].deck) - len(setting["dead"])
    most = 0 if setting["against"] else min(_USUAL_OPPONENTS, cards // 3 - 1)
    return range(fewest, max(fewest, most) + 1)


def _as_json(report: _Report) -> dict[str, object]:
    own, ranking = report.own, report.ranking
    if isinstance(own, Range):
        about: dict[str, object] = {"range": report.own_text, "hands": len(own)}
    else:
        category = Evaluator(ranking).category(own).name.lower()
        about = {"hand": str(own), "category": category, "percentile": percentile(own, ranking)}
    return {
        **about,
        "dead": [card_name(card) for card in report.dead],
        "known": [str(hand) for hand in report.known],
        **({"against": report.against} if report.against else {}),
        "odds": [
            {"opponents": count, **dataclasses.asdict(result)}
            for count, result in report.odds.items()
        ],
    }


def _as_lines(report: _Report, say: Language) -> Iterator[str]:
    style = say.card_style
    yield _title(report, say)
    if report.dead:
        yield say("Dead: {}", " ".join(format_card(c, style, jokers=True) for c in report.dead))
    yield from (say("Known: {}", hand.format(style)) for hand in report.known)
    yield from (say("Against: {}", printable(text)) for text in report.against)
    headings = [say("Opponents"), say("Win"), say("Tie"), say("Lose"), say("Pot share"), ""]
    yield ""
    yield from _align([headings, *(_cells(count, it) for count, it in report.odds.items())])
    if samples := max(result.samples for result in report.odds.values()):
        yield ""
        yield say("± is the standard error of an estimate from {:,} random deals.", samples)
    if 1 in report.odds and report.odds[1].tie:
        yield ""
        yield say("In a comparison, the challenger loses a tie. A forced showdown splits the pot.")


def _title(report: _Report, say: Language) -> str:
    own, ranking = report.own, report.ranking
    if isinstance(own, Range):
        share = _percent(len(own) / math.comb(len(ranking.deck), 3))
        text = printable(report.own_text)
        return say("{}: a range of {:,} hands, or {} of all hands", text, len(own), share)
    return say(
        "{}: {}, stronger than {} of all hands",
        own.format(say.card_style),
        say.category(Evaluator(ranking).category(own)),
        _percent(percentile(own, ranking) / 100),
    )


def _cells(opponents: int, result: Odds) -> list[str]:
    share = _percent(result.share)
    if not result.exact:
        share += f" ± {max(result.stderr, _LAST_DIGIT):.2%}"
    chances = map(_percent, (result.win, result.tie, result.lose))
    return [str(opponents), *chances, share, bar(result.share, _BAR_WIDTH)]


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
