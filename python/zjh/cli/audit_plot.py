"""An audit's report as a chart. Only this module imports matplotlib."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import IO, Any, NamedTuple

import matplotlib
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font
from matplotlib.patches import Rectangle

from zjh.cli.audit_words import escaped, format_p, headline, plural, printable, subject
from zjh.fairness.report import Group, Listing, Report, Test, most_unusual

_FONT = "DejaVu Sans"  # comes with matplotlib, and has the suits but no Chinese
_CHINESE_FONTS = ("CJK SC", "YaHei", "PingFang", "Source Han", "WenQuanYi", "SimHei", "CJK")
_MOST_ROWS = 20
_LONGEST_NAME = 20
_FULL_COLOUR = 6  # standard deviations
_COLOURS = ScalarMappable(Normalize(-_FULL_COLOUR, _FULL_COLOUR), "RdBu_r")
_ROW_INCHES = 0.3


class _Fonts(NamedTuple):
    """Installed fonts that between them have the names' characters, and those that none has."""

    families: list[str]
    missing: set[str]


def save_chart(report: Report, file: IO[bytes], image_format: str) -> str:
    """Draw the report. Returns the characters that no installed font has, drawn as escapes."""
    tables = _tables(report)
    fonts = _fonts_for("".join(printable(g.name) for _, groups in tables for g in groups))
    # A name with two dollar signs is not a formula.
    plain: Any = {"text.parse_math": False, "text.usetex": False}
    with matplotlib.rc_context(plain | {"font.family": _FONT, "font.size": 9}):
        _draw(report, tables, fonts).savefig(file, format=image_format, dpi=130)
    return "".join(sorted(fonts.missing))


def _tables(report: Report) -> list[tuple[str, list[Group]]]:
    if not report.frequencies:
        return []
    listings = {"seat": report.frequencies.seats, "player": report.frequencies.players}
    return [_table(kind, listing) for kind, listing in listings.items() if listing]


def _table(kind: str, listing: Listing[Group]) -> tuple[str, list[Group]]:
    by_p = sorted(listing.listed, key=lambda group: group.most_unusual.p)
    chosen = {group.name for group in by_p[:_MOST_ROWS]}
    groups = [group for group in listing.listed if group.name in chosen]
    title = f"By {kind}: {listing.flagged:,} flagged of {listing.count:,}"
    if len(groups) < listing.count:
        title += f", the {len(groups)} most unusual shown"
    return title, groups


def _draw(report: Report, tables: list[tuple[str, list[Group]]], fonts: _Fonts) -> Figure:
    rows = [6, *(len(groups) for _, groups in tables)]
    height = _ROW_INCHES * sum(rows) + 0.75 * len(rows) + 1.3
    figure = Figure(figsize=(12, height if report.frequencies else 1), layout="constrained")
    size = f"{plural(report.deals.count, 'deal')}, {plural(report.hands, 'hand')}"
    figure.suptitle(f"{headline(report)}\n{size}", fontsize=12)
    if not report.frequencies:
        return figure
    panels = figure.subfigures(len(rows), squeeze=False, height_ratios=[n + 2.5 for n in rows])
    categories, cards = panels[0, 0].subplots(1, 2, width_ratios=[2, 3])
    _draw_categories(categories, report.frequencies.overall)
    _draw_cards(cards, report.frequencies.overall)
    panels[0, 0].colorbar(_COLOURS, ax=cards, label="standard deviations", aspect=12, pad=0.02)
    for panel, (title, groups) in zip(panels[1:, 0], tables, strict=True):
        _draw_groups(panel.subplots(), title, groups, fonts)
    figure.supxlabel(
        "Figures are the count seen over the fair count. Red is more than fair, blue fewer. A box "
        f"marks a flag: p ≤ {report.alpha:g}, corrected for {report.frequencies.tests:,} tests.\n"
        "A log of shown hands only is biased, and fails these tests however fair the deal.",
        fontsize=9,
        color="dimgrey",
    )
    return figure


def _draw_categories(axes: Axes, overall: Group) -> None:
    tests = overall.of("category")
    lengths = [max(-_FULL_COLOUR, min(test.sigma, _FULL_COLOUR)) for test in tests]
    bars = axes.barh(
        [subject(test) for test in tests],
        lengths,
        color=[_colour(test) for test in tests],
        edgecolor=["black" if test.flagged else "grey" for test in tests],
        linewidth=[2 if test.flagged else 0.5 for test in tests],
    )
    axes.bar_label(bars, [_ratio(test) for test in tests], padding=4)
    axes.axvline(0, color="grey", linewidth=0.8)
    axes.set_xlim(-1.45 * _FULL_COLOUR, 1.45 * _FULL_COLOUR)
    axes.set_xticks([-6, -3, 0, 3, 6], ["≤ −6", "−3", "fair", "3", "≥ 6 sd"])
    axes.set_title("All hands: categories", loc="left", fontweight="bold")
    axes.spines[["top", "right"]].set_visible(False)


def _draw_cards(axes: Axes, overall: Group) -> None:
    cards, ranks = overall.of("card"), overall.of("rank")
    rows = [*(cards[suit::4] for suit in (3, 2, 1, 0)), ranks]
    _draw_grid(axes, rows, [*"♠♥♣♦", "any"], [test.subject for test in ranks])
    spreads = [
        f"; spread p {format_p(test.p)}{', flagged' if test.flagged else ''}"
        for test in overall.of("spread")
    ]
    axes.set_title(f"All hands: cards{''.join(spreads)}", loc="left", fontweight="bold")


def _draw_groups(axes: Axes, title: str, groups: list[Group], fonts: _Fonts) -> None:
    rows = [[*group.of("category")[::-1], *_most_unusual_cards(group)] for group in groups]
    columns = [subject(test) for test in rows[0][:6]]
    columns += ["oddest rank", "oddest card", "card spread"]
    names = [
        f"{_label(group.name, fonts.missing)}: {plural(group.hands, 'hand')}" for group in groups
    ]
    _draw_grid(axes, rows, names, columns, named_columns=(6, 7))
    for label, group in zip(axes.get_yticklabels(), groups, strict=True):
        label.set_fontfamily(fonts.families)
        label.set_color("firebrick" if group.verdict == "flagged" else "black")
    axes.set_title(title, loc="left", fontweight="bold")


def _most_unusual_cards(group: Group) -> Iterator[Test]:
    for check in ("rank", "card", "spread"):
        if tests := group.of(check):
            yield most_unusual(tests)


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


def _label(name: str, missing: set[str]) -> str:
    shown = "".join(escaped(c) if c in missing else c for c in printable(name))
    return shown if len(shown) <= _LONGEST_NAME + 5 else f"{shown[:_LONGEST_NAME]}…{shown[-4:]}"


def _fonts_for(text: str) -> _Fonts:
    fonts = [_FONT]
    missing = _lacking(font_manager.findfont(_FONT), text)
    for font in sorted(font_manager.fontManager.ttflist, key=_preference):
        if not missing:
            break
        # Last Resort has a placeholder for every character.
        if font.name not in fonts and not font.name.replace(" ", "").startswith(("Last", ".Last")):
            still_missing = _lacking(font.fname, missing)
            if still_missing != missing:
                fonts.append(font.name)
                missing = still_missing
    return _Fonts(fonts, missing)


def _preference(font: font_manager.FontEntry) -> list[bool]:
    return [name not in font.name for name in _CHINESE_FONTS]


def _lacking(font_file: str, characters: Iterable[str]) -> set[str]:
    try:
        font = FT2Font(font_file)
    except (OSError, RuntimeError):  # matplotlib's list of fonts outlives the files
        return set(characters)
    return {character for character in characters if not font.get_char_index(ord(character))}
