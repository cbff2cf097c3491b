"""A report as text: the findings in words, and then the tables behind them."""

from __future__ import annotations

import io
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from rich import box
from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from zjh.escaping import printable
from zjh.fairness.results import (
    LEAST_GAMES_TOGETHER,
    NAMED_SCOPES,
    Check,
    Group,
    Listing,
    Pairs,
    Payoffs,
    Rate,
    Repeats,
    Test,
    Verdict,
    Winners,
    most_unusual,
)
from zjh.fairness.wording import summary
from zjh.fairness.wording.phrases import PHRASES
from zjh.fairness.wording.words import Words, fair_count, format_p, percent, shortened

if TYPE_CHECKING:
    from zjh.fairness.report import Report

_HALF_BAR = 6  # characters, one for each standard deviation
_WIDTH_IN_A_FILE = 110
_MOST_FINDINGS = 8
_STYLES = {"flagged": "bold red", "clear": "green", "too_little_data": "yellow"}


def as_text(report: Report, *, for_stdout: bool = False) -> str:
    """With `for_stdout`, in the colours and width of the terminal, if standard output is one."""
    # Names come from the log, so nothing printed may be taken for markup.
    plain: dict[str, Any] = {"markup": False, "emoji": False, "highlight": False}
    if not for_stdout:
        plain |= {"file": io.StringIO(), "force_terminal": False, "force_jupyter": False}
    console = Console(**plain)
    if not console.is_terminal:
        console.width = _WIDTH_IN_A_FILE
    with console.capture() as captured:
        for part in _parts(report, Words(report)):
            # A message stays on one line, for grep and for copying.
            console.print(part, soft_wrap=isinstance(part, (str, Text)))
    return "\n".join(line.rstrip() for line in captured.get().splitlines())


def _parts(report: Report, say: Words) -> Iterator[RenderableType]:
    verdict = Text(summary.headline(report), style=_STYLES[report.verdict])
    checked, not_checked = summary.coverage(report)
    yield verdict
    findings = report.findings
    yield from (f"  • {finding}" for finding in findings[:_MOST_FINDINGS])
    if len(findings) > _MOST_FINDINGS:
        yield "  " + say("... and {} more, listed below.", f"{len(findings) - _MOST_FINDINGS:,}")
    yield from ("", summary.size(report), checked, not_checked)

    yield _heading(say("Impossible or unreadable deals: {}", f"{report.deals.flagged:,}"))
    yield from (printable(f"  {deal.message}") for deal in report.deals.listed)
    yield from _more(say, report.deals.flagged, report.deals)
    if report.winners:
        yield from _winners(say, report.winners)
    if report.payoffs:
        yield from _payoffs(say, report.payoffs)
    if report.repeats.flagged:
        yield from _repeats(say, report.repeats)
    if report.pairs:
        yield from _pairs(say, report.pairs)
    for name, check in summary.rate_checks(report).items():
        yield from _rates(say, name, check)
    if report.frequencies:
        yield from _frequencies(say, report, report.frequencies)
        key = say(" ").join(
            [say("A block of a bar is one standard deviation."), summary.key_to_p(report)]
        )
        yield Text(f"\n{key}", style="dim")

    yield ""
    yield from (Text(say("Note: {}", note), style="dim") for note in report.notes)
    # A terminal shows the end of a long report, so the verdict comes again.
    yield ""
    yield verdict if report.verdict == "flagged" else verdict + say(" ") + not_checked


def _heading(text: str) -> Text:
    return Text(f"\n{text}", style="bold")


def _more(say: Words, total: int, listing: Listing[Any] | Repeats | Pairs) -> Iterator[str]:
    if total > len(listing.listed):
        yield "  " + say(
            "... and {} more; a higher limit shows more", f"{total - len(listing.listed):,}"
        )


def _winners(say: Words, winners: Winners) -> Iterator[RenderableType]:
    deals = winners.deals
    yield _heading(
        say(
            "Recorded winners that differ from the showdown: {0} of {1}",
            f"{deals.flagged:,}",
            f"{deals.count:,}",
        )
    )
    if winners.read_as:
        readings = say(" and as ").join(say(PHRASES[f"reading {name}"]) for name in winners.read_as)
        yield printable("  " + say("Column {} was read as {}.", repr(winners.column), readings))
    if winners.unchecked:
        yield "  " + say(
            "Not checked: {} with a lone hand, no winner, or a winner that the cards can't settle.",
            say.count(winners.unchecked, "deal"),
        )
    for deal in deals.listed:
        values = repr(deal.recorded), repr(deal.showdown), ", ".join(deal.hands)
        yield printable(
            "  "
            + say(
                "{}: {}: recorded {}, but the showdown gives {} ({})",
                deal.file,
                say(PHRASES[deal.place], deal.line),
                *values,
            )
        )
    yield from _more(say, deals.flagged, deals)


def _payoffs(say: Words, payoffs: Payoffs) -> Iterator[RenderableType]:
    deals = payoffs.deals
    yield _heading(
        say("Deals whose payoffs are wrong: {0} of {1}", f"{deals.flagged:,}", f"{deals.count:,}")
    )
    if payoffs.unchecked:
        yield "  " + say(
            "Not checked: {} that may lack an amount.", say.count(payoffs.unchecked, "deal")
        )
    for deal in deals.listed:
        key, right = ("sum", f"{deal.excess:,}") if deal.replay is None else ("replay", deal.replay)
        values = deal.file, say(PHRASES[deal.place], deal.line), repr(deal.recorded), right
        yield printable("  " + say(PHRASES[f"wrong payoff {key}"], *values))
    yield from _more(say, deals.flagged, deals)


def _repeats(say: Words, repeats: Repeats) -> Iterator[RenderableType]:
    yield _heading(say("Deals with the same cards as an earlier game: {}", f"{repeats.observed:,}"))
    for deal in repeats.listed:
        place = say("{}: {}", deal.file, say(PHRASES[deal.place], deal.line))
        yield printable("  " + say("{}: {}", place, ", ".join(deal.hands)))
    yield from _more(say, repeats.observed, repeats)


def _pairs(say: Words, pairs: Pairs) -> Iterator[RenderableType]:
    """The pair that only came nearest is not shown: a name here would read as a suspicion."""
    yield _heading(
        say(
            "Pairs flagged: {0} of the {1} who met in {2} games or more",
            f"{pairs.flagged:,}",
            f"{pairs.count:,}",
            LEAST_GAMES_TOGETHER,
        )
    )
    if not pairs.flagged:
        return
    table = _table(say, ["who", "kind", "games"], ["chips"])
    table.columns[2].no_wrap = False
    for pair in pairs.listed:
        who = say("“{}” and “{}”", *map(shortened, pair.players))
        cells = say(PHRASES[f"kind {pair.kind}"]), " ".join(map(str, pair.games)), f"{pair.chips:,}"
        table.add_row(who, *cells, format_p(pair.p), _mark(say, "flagged"))
    yield Padding.indent(table, 2)
    yield from _more(say, pairs.flagged, pairs)


def _rates(say: Words, name: str, check: Check[Rate]) -> Iterator[RenderableType]:
    table = _table(say, ["who", "count"], ["of", "seen", "fair"])
    table.columns[1].no_wrap = False
    for listing in check.scopes.values():
        for rate in listing.listed[: listing.flagged or 1]:
            shares = (percent(count / rate.trials) for count in (rate.observed, rate.expected))
            figures = f"{rate.trials:,}", *shares, format_p(rate.p)
            mark = _mark(say, "flagged") if rate.flagged else ""
            table.add_row(say.who(rate), say.event(name, rate), *figures, mark)
    yield _heading(say(PHRASES[f"head {name}"]))
    yield Padding.indent(table, 2)
    counts = [say.count(check.scopes[of].count, of) for of in NAMED_SCOPES if of in check.scopes]
    if counts:
        yield Text(
            "  "
            + say("Shown are those flagged, or else the most unusual, of {}.", say.listed(counts)),
            style="dim",
        )
    for listing in check.scopes.values():
        yield from _more(say, listing.flagged, listing)


def _frequencies(say: Words, report: Report, frequencies: Check[Group]) -> Iterator[RenderableType]:
    for scope, groups in frequencies.scopes.items():
        if scope == "all":
            yield _heading(say("All hands: each category, then the most unusual rank and card"))
            yield _overall_table(say, groups.listed[0])
        else:
            by = say(
                "By {0}: {1} flagged of {2}",
                say(PHRASES[f"column {scope}"]),
                f"{groups.flagged:,}",
                f"{groups.count:,}",
            )
            yield _heading(
                say("{}, for cards and categories; each with its most unusual count", by)
            )
            yield _groups_table(say, scope, groups.listed, summary.flagged_names(report, scope))
            yield from _more(say, groups.count, groups)


def _overall_table(say: Words, overall: Group) -> RenderableType:
    table = _table(say, ["count"], ["seen", "fair", "bar"])
    tests = overall.of("category")[::-1]
    for check in ("rank", "card", "spread"):
        if checked := overall.of(check):
            worst = most_unusual(checked)
            tests += [worst, *(test for test in checked if test.flagged and test is not worst)]
    for test in tests:
        table.add_row(*_test_cells(say, test), _mark(say, "flagged") if test.flagged else "")
    return Padding.indent(table, 2)


def _groups_table(say: Words, scope: str, groups: list[Group], flagged: set[str]) -> RenderableType:
    table = _table(say, [scope, "hands", "count"], ["seen", "fair", "bar"])
    table.columns[0].max_width, table.columns[1].justify = 24, "right"
    for group in groups:
        cells = _test_cells(say, group.most_unusual)
        elsewhere = group.name in flagged and not group.flagged
        mark = Text(say("see above"), style="red") if elsewhere else _mark(say, group.verdict)
        table.add_row(printable(group.name), f"{group.hands:,}", *cells, mark)
    return Padding.indent(table, 2)


def _table(say: Words, labels: list[str], figures: list[str]) -> Table:
    """Those columns, then p and the verdict."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 1, 0, 0))
    for name in labels:
        # A narrow terminal folds the names, never the figures.
        table.add_column(say(PHRASES[f"column {name}"]), no_wrap=name != labels[0], overflow="fold")
    for name in figures:
        table.add_column(
            say(PHRASES[f"column {name}"]),
            justify="left" if name == "bar" else "right",
            no_wrap=True,
        )
    table.add_column("p", justify="right", no_wrap=True)
    table.add_column(no_wrap=True)
    return table


def _mark(say: Words, verdict: Verdict) -> Text:
    return Text(say(PHRASES[f"mark {verdict}"]), style=_STYLES[verdict])


def _test_cells(say: Words, test: Test) -> tuple[str, str, str, Text, str]:
    counts = f"{test.observed:,.0f}", fair_count(test.expected)
    return say.subject(test), *counts, _bar(test), format_p(test.p)


def _bar(test: Test) -> Text:
    whole, half = divmod(round(2 * min(abs(test.sigma), _HALF_BAR)), 2)
    fewer, more = (
        ("▐" * half + "█" * whole, "") if test.sigma < 0 else ("", "█" * whole + "▌" * half)
    )
    colour = "red" if test.flagged else "cyan"
    return Text.assemble((fewer.rjust(_HALF_BAR), colour), "│", (more.ljust(_HALF_BAR), colour))
