"""An audit's report: its verdict, and its forms as JSON, as text and as a chart."""

from __future__ import annotations

import os
from dataclasses import asdict, dataclass
from typing import IO, Any

from zjh.errors import ZjhError, quote
from zjh.extras import require
from zjh.fairness.results import (
    ENOUGH_HANDS,
    Check,
    Group,
    ImpossibleDeal,
    Listing,
    Pairs,
    Payoffs,
    Peeking,
    Rate,
    Repeats,
    Scope,
    Verdict,
    Winners,
)
from zjh.fairness.wording import summary

FORMAT_VERSION = 1
_IMAGE_FORMATS = ("png", "svg", "pdf")


@dataclass(frozen=True, repr=False)
class Report:
    """What `zjh.audit` found. `docs/audit.md` describes the keys of `to_dict()`."""

    files: list[str]
    alpha: float
    hands: int
    deals: Listing[ImpossibleDeal]
    games: dict[str, int]  # of saved games, how many were "played", "void" and "unfinished"
    repeats: Repeats
    winners: Winners | None
    payoffs: Payoffs | None
    frequencies: Check[Group] | None
    best_hand: Check[Rate] | None
    meetings: Check[Rate] | None
    peeking: Peeking | None
    pairs: Pairs | None
    face_down: int  # hands that were dealt but not shown
    shown_only: bool
    looks_selected: bool  # like a log of shown hands, though nobody said that it is one
    never_dealt: list[str]  # ranks or cards, whose absence suggests another deck
    unfit_scopes: list[Scope]  # not tested, since the log fills their groups by the cards
    seats_by_position: bool
    group_column: str | None
    lang: str

    def __repr__(self) -> str:
        return f"<Report of {self.deals.count:,} deals. {summary.headline(self)}>"

    def __str__(self) -> str:
        """The report as `zjh audit` prints it."""
        from zjh.fairness.wording.text import as_text

        return as_text(self)

    @property
    def verdict(self) -> Verdict:
        """The answer in one word: "flagged", "clear" or "too_little_data"."""
        records = [self.deals, *(of.deals for of in (self.winners, self.payoffs) if of)]
        dealing = (self.repeats, self.frequencies, self.best_hand, self.meetings)
        tests = (*dealing, self.peeking, self.pairs)
        if any(of.flagged for of in records) or any(test and test.flagged for test in tests):
            return "flagged"
        enough = 1 if self.shown_only else ENOUGH_HANDS
        return "clear" if self.hands >= enough else "too_little_data"

    @property
    def findings(self) -> list[str]:
        """What was flagged, in sentences, the gravest first."""
        return [finding.text for finding in summary.findings(self)]

    @property
    def not_checked(self) -> dict[str, str]:
        """For each thing that this audit says nothing of, a phrase that names it and says why."""
        return summary.not_checked(self)

    @property
    def notes(self) -> list[str]:
        """What a reader needs to know to avoid a wrong conclusion."""
        return list(summary.notes(self))

    def to_dict(self) -> dict[str, Any]:
        """What `zjh audit --json` prints."""
        games = {kind: self.games.get(kind, 0) for kind in ("played", "void", "unfinished")}
        return {
            "version": FORMAT_VERSION,
            "verdict": self.verdict,
            "findings": self.findings,
            "not_checked": self.not_checked,
            "files": self.files,
            "alpha": self.alpha,
            "hands": self.hands,
            "face_down": self.face_down,
            "deals": self.deals.to_dict(asdict),
            "games": games if self.games else None,
            "repeats": self.repeats.to_dict(),
            "winners": self.winners and self.winners.to_dict(),
            "payoffs": self.payoffs and self.payoffs.to_dict(),
            "best_hand": self.best_hand and self.best_hand.to_dict(),
            "meetings": self.meetings and self.meetings.to_dict(),
            "peeking": self.peeking and self.peeking.to_dict(),
            "pairs": self.pairs and self.pairs.to_dict(),
            "frequencies": self.frequencies and self.frequencies.to_dict(),
            "notes": self.notes,
        }

    def plot(self, path: str | os.PathLike[str]) -> None:
        """Draw the report as a .png, .svg or .pdf file. It needs matplotlib."""
        from zjh.saving import replacing

        chart = Chart(os.fspath(path))
        with replacing(os.fspath(path), []) as file:
            if warning := chart.draw(self, file):
                import logging

                logging.getLogger("zjh").warning(warning)


class ImageFormatError(ZjhError):
    """A chart's file name has no ending that says how to draw it."""


class Chart:
    """A chart to be drawn. Making one finds what is wrong before a long log is read."""

    def __init__(self, name: str) -> None:
        self._format = name.rpartition(".")[2].lower()
        if self._format not in _IMAGE_FORMATS or "." not in name:
            raise ImageFormatError(f"a chart is a .png, .svg or .pdf file, not {quote(name)}")
        require("matplotlib", "plot")
        from zjh.fairness.wording.chart import save_chart

        self._save = save_chart

    def draw(self, report: Report, file: IO[bytes]) -> str | None:
        """Returns a warning, if there is cause for one."""
        missing = self._save(report, file, self._format)
        return missing and (
            f"no font known to matplotlib has {quote(missing)}, so the chart spells them as "
            "escapes; install one such as Noto Sans CJK, then delete matplotlib's font cache"
        )
