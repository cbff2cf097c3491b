"""A report as a chart: the findings in words, whoever was flagged, and then the frequencies."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import IO, TYPE_CHECKING, Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.figure import Figure, SubFigure
from matplotlib.patches import Rectangle
from matplotlib.text import Text
from rich.cells import cell_len

from zjh.escaping import escaped
from zjh.fairness.results import NAMED_SCOPES, Group, Listing, Scope, Test, most_unusual
from zjh.fairness.wording import summary
from zjh.fairness.wording.fonts import fonts_for
from zjh.fairness.wording.phrases import PHRASES
from zjh.fairness.wording.summary import Figures
from zjh.fairness.wording.words import Words, format_p, shortened

if TYPE_CHECKING:
    from zjh.fairness.report import Report

_MOST_ROWS = 20
_MOST_FINDINGS = 5
_LONGEST_NAME = 25
_LONGEST_BAR = 4  # times the fair count
_FULL_COLOUR = 6  # standard deviations
_COLOURS = ScalarMappable(Normalize(-_FULL_COLOUR, _FULL_COLOUR), "RdBu_r")
_INKS = {"flagged": "firebrick", "clear": "darkgreen", "too_little_data": "darkgoldenrod"}
_WIDTH_INCHES, _ROW_INCHES = 12, 0.3
_MARGIN_ROWS = 2.5  # a panel's title and axis
_LINE_POINTS = 1520  # the characters in a line of text, times their size

_Line = tuple[str, float, str]  # its text, size and colour


def save_chart(report: Report, file: IO[bytes], image_format: str) -> str:
    """Draw the report. Returns the characters that no installed font has, drawn as escapes."""
    lacking: set[str] = set()
    if report.lang == "zh" and (lacking := fonts_for(Words(report)(PHRASES["clear"])).missing):
        report = replace(report, lang="en")  # a whole chart of escapes would tell nothing
    # A name with two dollar signs is not a formula.
    plain: Any = {"text.parse_math": False, "text.usetex": False, "font.size": 9}
    with matplotlib.rc_context(plain):
        figure = _draw(report, Words(report))
        missing = _set_fonts(figure)
        figure.savefig(file, format=image_format, dpi=130)
    return "".join(sorted(missing | lacking))


def _set_fonts(figure: Figure) -> set[str]:
    texts = [text for text in figure.findobj(Text) if isinstance(text, Text)]
    fonts = fonts_for("".join(text.get_text() for text in texts).replace("\n", ""))

    def spelled(text: str) -> str:
        return "".join(escaped(c) if c in fonts.missing else c for c in text)

    for axes in figure.axes:  # tick labels are written afresh when drawn
        if (
            labels := [label.get_text() for label in axes.get_yticklabels()]
            if fonts.missing
            else []
        ):
            axes.set_yticks(axes.get_yticks(), map(spelled, labels))
    for text in texts:
        text.set(text=spelled(text.get_text()), fontfamily=fonts.families)
    return fonts.missing


def _draw(report: Report, say: Words) -> Figure:
    head, foot, bars = _head(report, say), _foot(report, say), _bars(report, say)
    scopes = report.frequencies.scopes if report.frequencies else {}
    shown = {scope: _most_unusual(scopes[scope]) for scope in NAMED_SCOPES if scope in scopes}
    plots = [len(bars), 6 * bool(scopes), *map(len, shown.values())]
    rows = [_rows_of(head), *(count + _MARGIN_ROWS for count in plots if count), _rows_of(foot)]
    figure = Figure(figsize=(_WIDTH_INCHES, _ROW_INCHES * sum(rows)), layout="constrained")
    panels = iter(figure.subfigures(len(rows), squeeze=False, height_ratios=rows)[:, 0])
    _draw_lines(next(panels), head)
    if bars:
        flagged = any(finding.figures for finding in summary.findings(report))
        _draw_bars(next(panels).subplots(), say, bars, flagged=flagged)
    if scopes:
        panel, overall = next(panels), scopes["all"].listed[0]
        categories, cards = panel.subplots(1, 2, width_ratios=[2, 3])
        _draw_categories(categories, say, overall)
        _draw_cards(cards, say, overall)
        panel.colorbar(_COLOURS, ax=cards, label=say("standard deviations"), aspect=12, pad=0.02)
    for scope, groups in shown.items():
        axes = next(panels).subplots()
        _draw_groups(axes, say, groups, summary.flagged_names(report, scope))
        _set_title(axes, _title(say, scope, scopes[scope]))
    _draw_lines(next(panels), foot)
    return figure


def _head(report: Report, say: Words) -> list[_Line]:
    """A chart is forwarded alone, so it says all that the top of the text says."""
    checked, not_checked = summary.coverage(report)
    findings = [f"• {finding}" for finding in report.findings]
    if (more := len(findings) - _MOST_FINDINGS) > 0:
        findings[_MOST_FINDINGS:] = [say("... and {} more, in the text report.", f"{more:,}")]
    return [
        *_lines([summary.headline(report)], 15, _INKS[report.verdict]),
        *_lines(findings, 10.5, "black"),
        *_lines([summary.size(report), checked], 9, "dimgrey"),
        *_lines([not_checked], *(9, "dimgrey") if findings else (10.5, "black")),
    ]


def _foot(report: Report, say: Words) -> list[_Line]:
    keys = [say(PHRASES["chart key"]), summary.key_to_p(report)] if report.frequencies else []
    return _lines([*keys, *(say("Note: {}", note) for note in report.notes)], 9, "dimgrey")


def _lines(paragraphs: list[str], size: float, ink: str) -> list[_Line]:
    width = int(_LINE_POINTS / size)
    return [(line, size, ink) for text in paragraphs for line in _wrapped(text, width)]


def _wrapped(text: str, width: int) -> list[str]:
    """Lines that break at a space, or before a Chinese character."""
    lines = [""]
    for piece in re.findall(r" ?(?:[!-~]+|.)[，。；：、）”]*", text):
        if cell_len(lines[-1] + piece) > width:
            lines.append("   " + piece.lstrip())
        else:
            lines[-1] += piece
    return lines


def _rows_of(lines: list[_Line]) -> float:
    """Their height, with a margin."""
    return 0.5 + sum(1.6 * size / 72 / _ROW_INCHES for _, size, _ in lines)


def _draw_lines(panel: SubFigure, lines: list[_Line]) -> None:
    for at, (text, size, ink) in enumerate(lines):
        top = 1 - (_rows_of(lines[:at]) - 0.2) / _rows_of(lines)
        panel.text(0.012, top, text, size=size, color=ink, va="top")


def _bars(report: Report, say: Words) -> list[Figures]:
    """Whoever was flagged or, if nobody was, whoever came nearest."""
    flagged = [finding.figures for finding in summary.findings(report) if finding.figures]
    return flagged[:_MOST_ROWS] or [
        summary.figures(say, name, listing.listed[0])
        for name, check in summary.rate_checks(report).items()
        for listing in check.scopes.values()
    ]


def _draw_bars(axes: Axes, say: Words, bars: list[Figures], *, flagged: bool) -> None:
    lengths = [min(bar.ratio, _LONGEST_BAR) for bar in bars]
    rows, longest = range(len(bars)), max(1, *lengths)
    colour = "firebrick" if flagged else "lightsteelblue"
    axes.barh(rows, [length - 1 for length in lengths], left=1, height=0.6, color=colour)
    for row, bar in enumerate(bars):
        text = say("{}; fair is {}", bar.seen, bar.fair)
        axes.text(max(lengths[row], 1) + 0.015 * longest, row, text, va="center")
    axes.axvline(1, color="black", linewidth=1.2)
    axes.set_xlim(0, 1.3 * longest)
    axes.set_ylim(len(bars) - 0.5, -0.5)
    axes.set_xticks([0, 1], ["0", say(PHRASES["column fair"])])
    axes.set_yticks(rows, [bar.label for bar in bars])
    axes.tick_params(axis="y", length=0)
    axes.spines[["top", "right"]].set_visible(False)
    _set_title(axes, say(PHRASES["chart flagged" if flagged else "chart nearest"]))


def _most_unusual(listing: Listing[Group]) -> list[Group]:
    """Those flagged come first."""
    by_p = sorted(listing.listed, key=lambda group: group.most_unusual.p)
    chosen = {group.name for group in by_p[:_MOST_ROWS]}
    groups = [group for group in listing.listed if group.name in chosen]
    return sorted(groups, key=lambda group: not group.flagged)


def _title(say: Words, scope: Scope, listing: Listing[Group]) -> str:
    title = say(
        "By {0}: {1} flagged of {2}",
        say(PHRASES[f"column {scope}"]),
        f"{listing.flagged:,}",
        f"{listing.count:,}",
    )
    shown = min(len(listing.listed), _MOST_ROWS)
    title = say("{}, the {} most unusual shown", title, shown) if shown < listing.count else title
    return say("{} ({})", title, say("cards and categories only"))


def _set_title(axes: Axes, title: str) -> None:
    axes.set_title(title, loc="left", fontweight="bold")


def _draw_categories(axes: Axes, say: Words, overall: Group) -> None:
    tests = overall.of("category")
    lengths = [max(-_FULL_COLOUR, min(test.sigma, _FULL_COLOUR)) for test in tests]
    bars = axes.barh(
        range(len(tests)),
        lengths,
        color=[_colour(test) for test in tests],
        edgecolor=["black" if test.flagged else "grey" for test in tests],
        linewidth=[2 if test.flagged else 0.5 for test in tests],
    )
    axes.bar_label(bars, [_ratio(test) for test in tests], padding=4)
    axes.axvline(0, color="grey", linewidth=0.8)
    axes.set_xlim(-1.45 * _FULL_COLOUR, 1.45 * _FULL_COLOUR)
    axes.set_xticks([-6, -3, 0, 3, 6], ["≤ −6", "−3", say(PHRASES["column fair"]), "3", "≥ 6"])
    axes.set_yticks(range(len(tests)), [say.subject(test) for test in tests])
    axes.spines[["top", "right"]].set_visible(False)
    _set_title(axes, say("All hands: categories"))


def _draw_cards(axes: Axes, say: Words, overall: Group) -> None:
    cards, ranks = overall.of("card"), overall.of("rank")
    suited, jokers = cards[: 4 * len(ranks)], cards[4 * len(ranks) :]
    # The jokers have a column of their own, the red one above the black.
    rows = [suited[suit::4] + jokers[::-1][row : row + 1] for row, suit in enumerate((3, 2, 1, 0))]
    columns = [test.subject for test in ranks] + [say("joker")] * bool(jokers)
    _draw_grid(axes, [*rows, ranks], [*"♠♥♣♦", say("any")], columns)
    spreads = [
        say("; their spread has p {}", format_p(test.p)) + say(", flagged") * test.flagged
        for test in overall.of("spread")
    ]
    _set_title(axes, say("All hands: cards") + "".join(spreads))


def _draw_groups(axes: Axes, say: Words, groups: list[Group], flagged: set[str]) -> None:
    # A short deck can lack a category, and a log can mix decks.
    by_subject = [{test.subject: test for test in g.of("category")[::-1]} for g in groups]
    shared = [name for name in by_subject[0] if all(name in tests for tests in by_subject)]
    rows = [
        [tests[name] for name in shared]
        + [most_unusual(of) for check in ("rank", "card", "spread") if (of := group.of(check))]
        for group, tests in zip(groups, by_subject, strict=True)
    ]
    columns = [
        *map(say.named_category, shared),
        say("oddest rank"),
        say("oddest card"),
        say(PHRASES["spread"]),
    ]
    names = [
        say("{}: {}", shortened(group.name, _LONGEST_NAME), say.count(group.hands, "hand"))
        for group in groups
    ]
    _draw_grid(axes, rows, names, columns, named_columns=(len(shared), len(shared) + 1))
    for label, group in zip(axes.get_yticklabels(), groups, strict=True):
        label.set_color("firebrick" if group.name in flagged else "black")


def _draw_grid(
    axes: Axes,
    rows: list[list[Test]],
    row_names: list[str],
    column_names: list[str],
    named_columns: Sequence[int] = (),
) -> None:
    for y, row in enumerate(rows):
        for x, test in enumerate(row):
            axes.add_patch(Rectangle((x - 0.5, y - 0.5), 1, 1, fc=_colour(test), ec="white"))
            if test.flagged:
                axes.add_patch(Rectangle((x - 0.47, y - 0.44), 0.94, 0.88, fill=False, lw=1.8))
            text = f"{test.subject}  {_ratio(test)}" if x in named_columns else _ratio(test)
            ink = "white" if abs(test.sigma) > 0.6 * _FULL_COLOUR else "black"
            axes.text(x, y, text, ha="center", va="center", color=ink, fontsize=8)
    axes.set_xlim(-0.5, len(column_names) - 0.5)
    axes.set_ylim(len(rows) - 0.5, -0.5)
    axes.set_xticks(range(len(column_names)), column_names)
    axes.set_yticks(range(len(rows)), row_names)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)


def _colour(test: Test) -> tuple[float, float, float, float]:
    return _COLOURS.get_cmap()(0.5 + test.sigma / (2 * _FULL_COLOUR))


def _ratio(test: Test) -> str:
    ratio = test.observed / test.expected
    return f"{ratio:.2f}" if ratio < 10 else f"{ratio:.0f}"
