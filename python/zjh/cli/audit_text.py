"""An audit's report as tables with bars."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from rich import box
from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from zjh.cli.audit_words import format_p, headline, plural, printable, subject
from zjh.fairness.report import (
    Frequencies,
    Group,
    ImpossibleDeal,
    Listing,
    Report,
    Test,
    Winners,
    most_unusual,
)
from zjh.fairness.winners import READINGS

_HALF_BAR = 6  # characters, one for each standard deviation
_WIDTH_IN_A_FILE = 110
_VERDICTS = {
    "flagged": ("FLAGGED", "bold red"),
    "clear": ("clear", "green"),
    "too_little_data": ("too few", "yellow"),
}


def print_report(report: Report) -> None:
    # Names come from the log, so nothing printed may be taken for markup.
    console = Console(markup=False, emoji=False, highlight=False)
    if not console.is_terminal:
        console.width = _WIDTH_IN_A_FILE
    for part in _parts(report):
        # A message about a line stays on one line, for grep and for copying.
        console.print(part, soft_wrap=isinstance(part, str))


def _parts(report: Report) -> Iterator[RenderableType]:
    files = printable(report.files[0]) if len(report.files) == 1 else f"{len(report.files)} files"
    yield f"{files}: {plural(report.deals.count, 'deal')}, {plural(report.hands, 'hand')}"
    yield from _impossible_deals(report.deals)
    if report.winners:
        yield from _winners(report.winners)
    if report.frequencies:
        yield from _frequencies(report.frequencies, report.alpha)
    yield ""
    for note in report.notes:
        yield Text(f"Note: {note}", style="dim")
    yield Text(f"\n{headline(report)}", style=_VERDICTS[report.verdict][1])


def _heading(text: str) -> Text:
    return Text(f"\n{text}", style="bold")


def _impossible_deals(deals: Listing[ImpossibleDeal]) -> Iterator[RenderableType]:
    yield _heading(f"Impossible or unreadable deals: {deals.flagged:,}")
    for deal in deals.listed:
        yield printable(f"  {deal.message}")
    yield from _more(deals.flagged, deals)


def _winners(winners: Winners) -> Iterator[RenderableType]:
    deals = winners.deals
    yield _heading(
        f"Recorded winners that differ from the showdown: {deals.flagged:,} of {deals.count:,}"
    )
    if winners.read_as:
        readings = " and as ".join(READINGS[reading] for reading in winners.read_as)
        yield printable(f"  Column {winners.column!r} was read as {readings}.")
    if winners.unchecked:
        yield f"  Not checked: {plural(winners.unchecked, 'deal')} with a lone hand or no winner."
    for deal in deals.listed:
        yield printable(
            f"  {deal.file}: line {deal.line}: recorded {deal.recorded!r}, "
            f"but the showdown gives {deal.showdown!r} ({', '.join(deal.hands)})"
        )
    yield from _more(deals.flagged, deals)


def _more(total: int, listing: Listing[Any]) -> Iterator[str]:
    if total > len(listing.listed):
        yield f"  ... and {total - len(listing.listed):,} more; --limit shows more"


def _frequencies(frequencies: Frequencies, alpha: float) -> Iterator[RenderableType]:
    yield _heading("All hands: each category, then the most unusual rank and card")
    yield _overall_table(frequencies.overall)
    for kind, groups in (("seat", frequencies.seats), ("player", frequencies.players)):
        if groups:
            yield _heading(
                f"By {kind}: {groups.flagged:,} flagged of {groups.count:,}, "
                "each with its most unusual count"
            )
            yield _groups_table(kind, groups.listed)
            yield from _more(groups.count, groups)
    yield Text(
        f"\nA block of a bar is one standard deviation. p is corrected for {frequencies.tests:,} "
        f"tests and flagged at {alpha:g} or less, so up to {100 * alpha:g}% of fair logs are "
        "flagged.",
        style="dim",
    )


def _overall_table(overall: Group) -> RenderableType:
    table = _table(["count"])
    tests = overall.of("category")[::-1]
    for check in ("rank", "card", "spread"):
        if checked := overall.of(check):
            worst = most_unusual(checked)
            tests += [worst, *(test for test in checked if test.flagged and test is not worst)]
    for test in tests:
        verdict = Text(*_VERDICTS["flagged"]) if test.flagged else ""
        table.add_row(*_test_cells(test), verdict)
    return Padding.indent(table, 2)


def _groups_table(kind: str, groups: list[Group]) -> RenderableType:
    table = _table([kind, "hands", "count"])
    table.columns[1].justify = "right"
    # A narrow terminal folds the names, never the figures.
    table.columns[0].no_wrap, table.columns[0].max_width = False, 24
    for group in groups:
        cells = _test_cells(group.most_unusual)
        verdict = Text(*_VERDICTS[group.verdict])
        table.add_row(printable(group.name), f"{group.hands:,}", *cells, verdict)
    return Padding.indent(table, 2)


def _table(first_columns: list[str]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for name in first_columns:
        table.add_column(name, no_wrap=True, overflow="fold")
    for name in ("seen", "fair", "fewer │ more ", "p"):
        table.add_column(Text(name, justify="center" if "│" in name else "right"), no_wrap=True)
        table.columns[-1].justify = "left" if "│" in name else "right"
    table.add_column(no_wrap=True)
    return table


def _test_cells(test: Test) -> tuple[str, str, str, Text, str]:
    decimals = 0 if test.expected >= 1000 else 1 if test.expected >= 1 else 3
    expected = f"{test.expected:,.{decimals}f}"
    return subject(test), f"{test.observed:,.0f}", expected, _bar(test), format_p(test.p)


def _bar(test: Test) -> Text:
    whole, half = divmod(round(2 * min(abs(test.sigma), _HALF_BAR)), 2)
    fewer, more = (
        ("▐" * half + "█" * whole, "") if test.sigma < 0 else ("", "█" * whole + "▌" * half)
    )
    colour = "red" if test.flagged else "cyan"
    return Text.assemble((fewer.rjust(_HALF_BAR), colour), "│", (more.ljust(_HALF_BAR), colour))
