"""The wording that an audit's tables and its chart share."""

from decimal import ROUND_UP, Context

from zjh.fairness.report import Report, Test

_SMALLEST_P_SHOWN = 1e-15


def headline(report: Report) -> str:
    """The verdict in one sentence."""
    if report.verdict == "too_little_data":
        hands = plural(report.hands, "hand")
        return f"Too little data: nothing is flagged, but {hands} can't clear a log."
    if report.verdict == "clear":
        return "Clear: nothing is flagged."
    return f"Flagged: {', '.join(_findings(report))}."


def _findings(report: Report) -> list[str]:
    counts = {"impossible deal": report.deals.flagged}
    if report.winners:
        counts["recorded winner"] = report.winners.deals.flagged
    overall = []
    if frequencies := report.frequencies:
        counts["seat"] = frequencies.seats.flagged if frequencies.seats else 0
        counts["player"] = frequencies.players.flagged if frequencies.players else 0
        if frequencies.overall.verdict == "flagged":
            overall.append("the frequencies of all hands")
    return [plural(count, noun) for noun, count in counts.items() if count] + overall


def subject(test: Test) -> str:
    """What a test counted."""
    if test.check == "category":
        return test.subject.replace("_", " ")
    return "card spread" if test.check == "spread" else f"{test.check} {test.subject}"


def format_p(p: float) -> str:
    """Rounded up, so that a p just over the threshold never looks as if it met it."""
    if p < _SMALLEST_P_SHOWN:
        return f"<{_SMALLEST_P_SHOWN:g}"
    return f"{float(Context(prec=2, rounding=ROUND_UP).create_decimal(repr(p))):g}"


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def printable(text: str) -> str:
    """A log's text with its control characters spelled out, so that they can't steer a terminal."""
    return "".join(c if c.isprintable() or c == "\u3000" else escaped(c) for c in text)


def escaped(character: str) -> str:
    return character.encode("unicode_escape").decode()
