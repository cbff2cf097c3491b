"""`zjh simulate`: what a room earns and how its games go, alone or beside another room."""

import argparse
import json
import math
import re
from collections.abc import Iterator, Sequence
from itertools import cycle, islice

from rich.cells import cell_len

from zjh.cli.options import UsageError, add_lang
from zjh.cli.rules_option import add_other_rules, add_rules
from zjh.cli.terminal import can_show
from zjh.errors import RulesError, quote
from zjh.strategy.figures import Estimate, Simulation
from zjh.strategy.simulation import simulate_rooms
from zjh.strategy.style import STYLE_NAMES, Style
from zjh.table.rules import Rules
from zjh_fast.category import Category
from zjh_fast.language import Language, phrase

_BAR_WIDTH = 10
# The names of figures and styles that the report says.
_NAMES = (
    *(phrase("rake"), phrase("pot"), phrase("turns"), phrase("fold"), phrase("compare")),
    *(phrase("all in"), phrase("cap"), phrase("max rounds"), phrase("shove")),
    *(phrase("tight"), phrase("loose"), phrase("aggressive"), phrase("blind")),
)

_Section = tuple[str, bool, dict[str, Estimate]]  # its title, whether it holds shares, its figures


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_rules(parser)
    add_other_rules(parser, "--vs", "a second room, to play the same deals and show the difference")
    add = parser.add_argument
    add(
        "--players",
        type=_styles,
        metavar="STYLE,...",
        help=f"a style for each seat: {', '.join(STYLE_NAMES)} (default: a full table of these)",
    )
    add("--chips", type=int, metavar="N", help="each player's stack (default: 100 antes, or 1000)")
    add("--games", type=int, default=10**6, metavar="N", help="games to play (default: 1000000)")
    add("--seed", type=int, metavar="N", help="repeat an earlier run")
    add("--threads", type=int, metavar="N", help="threads to use (default: one for each CPU)")
    add("--json", action="store_true", help="print the figures as JSON")
    add_lang(parser)
    parser.epilog = "For example: zjh simulate --rules yimu --vs room.toml --players tight,loose"


def run(args: argparse.Namespace) -> int:
    rooms = [args.rules] if args.vs is None else [args.rules, args.vs]
    seats = min(rules.max_players for rules in rooms)
    names = args.players or list(islice(cycle(STYLE_NAMES), seats))
    chips = _usual_chips(rooms) if args.chips is None else args.chips
    if args.threads is not None and args.threads < 1:
        raise UsageError(f"--threads must be at least 1, not {args.threads}")
    tables, stacks = [(rules, map(Style.preset, names)) for rules in rooms], [chips] * len(names)
    try:
        results = simulate_rooms(tables, stacks, args.games, args.seed, args.threads, True)
    except RulesError as error:
        raise UsageError(str(error)) from None
    if args.json:
        parts = zip(("rules", "vs", "difference"), map(Simulation.to_dict, results), strict=False)
        print(json.dumps({"players": names, "chips": chips, **dict(parts)}))
        return 0
    say = Language(args.lang)
    heading = say("Games: {games:,}. Seed: {seed}. Chips for each player: {chips:,}.")
    print(heading.format(games=args.games, seed=results[0].seed, chips=chips))
    print(say("Each figure is a mean for one game, ± its standard error."))
    print(*_aligned(list(_rows(results, names, say))), sep="\n")
    return 0


def _styles(text: str) -> list[str]:
    known = {word: name for name in STYLE_NAMES for word in (name, Language("zh")(name))}
    words = re.sub("[,，、]", " ", text.lower()).split()
    for word in words or [text]:
        if word not in known:
            raise argparse.ArgumentTypeError(
                f"there is no style {quote(word)}; there are: {', '.join(STYLE_NAMES)}"
            )
    return [known[word] for word in words]


def _usual_chips(rooms: Sequence[Rules]) -> int:
    wanted = max(max(100 * (rules.ante or 10), rules.min_stack) for rules in rooms)
    return min(wanted, *(rules.max_buy_in or wanted for rules in rooms))


def _sections(result: Simulation, names: Sequence[str], say: Language) -> list[_Section]:
    def in_words(figures: dict[str, Estimate]) -> dict[str, Estimate]:
        return {say(name.replace("_", " ")): figure for name, figure in figures.items()}

    players = [f"{seat} {say(name)}" for seat, name in enumerate(names)]
    won = map(Estimate, result.mean, result.stderr)
    places = [*map(str, range(1, len(names))), say("dealer")]
    held = {say.category(Category[name.upper()]): it for name, it in result.winning_hands.items()}
    game = {"rake": result.rake, "pot": result.pot, "turns": result.turns}
    return [
        (phrase("A game"), False, in_words(game)),
        (phrase("Chips won, by player"), False, dict(zip(players, won, strict=True))),
        (
            phrase("Chips won, by order of play"),
            False,
            dict(zip(places, result.places, strict=True)),
        ),
        (phrase("How games end"), True, in_words(result.endings)),
        (phrase("What the winner held"), True, held),
    ]


def _rows(results: list[Simulation], names: list[str], say: Language) -> Iterator[list[str]]:
    """A label, and then for each result a mean, its error and a bar."""
    if len(results) > 1:
        yield from ([], ["", "--rules", "", "", "--vs", "", "", say("difference")])
    for sections in zip(*(_sections(result, names, say) for result in results), strict=True):
        title, are_shares, labels = sections[0]
        by_label = {label: [figures[label] for _, _, figures in sections] for label in labels}
        largest = max(abs(it.mean) for figures in by_label.values() for it in figures[:2])
        yield from ([], [say(title)])
        for label, figures in by_label.items():
            if are_shares and not any(figure.mean for figure in figures):
                continue
            row = [f"  {label}"]
            for column, (mean, stderr) in enumerate(figures):
                sign = "+" if column == 2 or title.startswith("Chips") else ""
                scale, unit = (100, "%") if are_shares else (1, "")
                has_bar = column < 2 and title != "A game"  # whose figures have different units
                row += [f"{mean * scale:{sign},.2f}{unit}", _error(stderr * scale, unit)]
                row.append(_bar(mean / (1 if are_shares else largest or 1)) if has_bar else "")
            yield row


def _error(stderr: float, unit: str) -> str:
    """A small error gets the decimals that it needs, so that it does not read as none."""
    if math.isnan(stderr):
        return ""
    decimals = max(2, -math.floor(math.log10(stderr))) if stderr else 2
    return f"± {stderr:,.{decimals}f}{unit}"


def _bar(share: float) -> str:
    """A loss is drawn in a lighter shade."""
    gain, loss = "█░" if can_show("█░") else "#-"
    return (gain if share > 0 else loss) * round(abs(share) * _BAR_WIDTH)


def _aligned(rows: list[list[str]]) -> Iterator[str]:
    """Means go to the right of their columns. A title, alone in its row, sets no width."""
    widths = [
        max(cell_len(row[column]) for row in rows if len(row) > max(column, 1))
        for column in range(max(map(len, rows)))
    ]
    for row in rows:
        cells = []
        for column, cell in enumerate(row):
            gap = " " * (widths[column] - cell_len(cell))
            cells.append(f" {gap}{cell}" if column % 3 == 1 else cell + gap)
        yield " ".join(cells).rstrip()
