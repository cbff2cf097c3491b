"""What an audit found, and its JSON form."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from typing import Any, Generic, Literal, NamedTuple, TypeVar

Verdict = Literal["flagged", "clear", "too_little_data"]
Entry = TypeVar("Entry")

FORMAT_VERSION = 1
# Five are then expected of the rarest category. The tests hold with fewer, but see only gross bias.
ENOUGH_HANDS = 2303


@dataclass
class Listing(Generic[Entry]):
    """Complete counts of things looked at and flagged, and a list of limited length."""

    count: int = 0
    flagged: int = 0
    listed: list[Entry] = field(default_factory=list)

    def to_dict(self, describe: Callable[[Entry], dict[str, Any]]) -> dict[str, Any]:
        listed = [describe(entry) for entry in self.listed]
        return {"count": self.count, "flagged": self.flagged, "listed": listed}


@dataclass(frozen=True)
class ImpossibleDeal:
    file: str
    line: int
    deal: int
    message: str


@dataclass(frozen=True)
class WrongWinner:
    file: str
    line: int
    deal: int
    recorded: str
    showdown: str  # what the log should have recorded, in its own terms
    hands: list[str]
    winners: list[int]  # positions in `hands`


@dataclass
class Winners:
    column: str
    read_as: list[str] = field(default_factory=list)  # several if the files differ
    unchecked: int = 0  # deals with a lone hand, or with no winner recorded
    deals: Listing[WrongWinner] = field(default_factory=Listing)


class Test(NamedTuple):
    """One count against what a fair deal gives."""

    check: str  # "category", "rank", "card" or "spread"
    subject: str  # such as "leopard", "A" or "As"
    observed: float
    expected: float
    sigma: float
    p: float  # corrected for the number of tests
    flagged: bool


@dataclass(frozen=True)
class Group:
    """All the hands of the log, of a seat or of a player."""

    name: str
    hands: int
    tests: list[Test]

    def of(self, check: str) -> list[Test]:
        return [test for test in self.tests if test.check == check]

    @property
    def most_unusual(self) -> Test:
        return most_unusual(self.tests)

    @property
    def verdict(self) -> Verdict:
        if self.most_unusual.flagged:
            return "flagged"
        return "clear" if self.hands >= ENOUGH_HANDS else "too_little_data"

    def to_dict(self, *, every_test: bool = True) -> dict[str, Any]:
        tests = [t for t in self.tests if every_test or t.flagged or t.check == "category"]
        return {
            "name": self.name,
            "hands": self.hands,
            "verdict": self.verdict,
            "p": self.most_unusual.p,
            "cards": {test.subject: test.observed for test in self.of("card")},
            "tests": [test._asdict() for test in tests],
        }


def most_unusual(tests: list[Test]) -> Test:
    """The test with the smallest corrected p; where none is below 1, the furthest from fair."""
    return min(tests, key=lambda test: (test.p, -abs(test.sigma), -test.observed / test.expected))


@dataclass(frozen=True)
class Frequencies:
    tests: int
    overall: Group
    seats: Listing[Group] | None
    players: Listing[Group] | None

    @property
    def flagged(self) -> bool:
        groups = (listing.flagged for listing in (self.seats, self.players) if listing)
        return self.overall.verdict == "flagged" or any(groups)

    def to_dict(self) -> dict[str, Any]:
        return {
            "tests": self.tests,
            "overall": self.overall.to_dict(),
            "seats": self.seats and self.seats.to_dict(Group.to_dict),
            # Seventy tests for each of thousands of players would bury the few that matter.
            "players": self.players and self.players.to_dict(lambda g: g.to_dict(every_test=False)),
        }


@dataclass(frozen=True)
class Report:
    files: list[str]
    alpha: float
    hands: int
    deals: Listing[ImpossibleDeal]
    winners: Winners | None
    frequencies: Frequencies | None
    shown_only: bool

    @property
    def verdict(self) -> Verdict:
        wrong_winners = self.winners and self.winners.deals.flagged
        if self.deals.flagged or wrong_winners or (self.frequencies and self.frequencies.flagged):
            return "flagged"
        enough = 1 if self.shown_only else ENOUGH_HANDS
        return "clear" if self.hands >= enough else "too_little_data"

    @property
    def notes(self) -> list[str]:
        """What a reader needs to know to avoid a wrong conclusion."""
        notes = []
        if self.winners and self.winners.deals.flagged:
            notes.append(
                "The best hand loses fairly if it folds. A recorded winner is wrong only if every "
                "hand logged with it stayed in to the end."
            )
        if self.winners and not self.winners.deals.count:
            notes.append("No winner was checked: no deal has both a winner and two hands.")
        if self.shown_only:
            notes.append("Frequencies were not tested: a log of shown hands only is biased.")
            return notes
        if self.hands < ENOUGH_HANDS or self._lists_small_groups():
            notes.append(
                f"Under {ENOUGH_HANDS:,} hands is too little data to clear a log, a seat or a "
                "player: only a gross bias would show. A flag is as sound on few hands as on many."
            )
        notes.append(
            "The frequency tests need every hand dealt. A log of shown hands only is biased, since "
            "weak hands fold unseen, and fails them however fair the deal: use --shown-only for it."
        )
        return notes

    def _lists_small_groups(self) -> bool:
        if not self.frequencies:
            return False
        listings = (self.frequencies.seats, self.frequencies.players)
        groups = (group for listing in listings if listing for group in listing.listed)
        return any(group.hands < ENOUGH_HANDS for group in groups)

    def to_dict(self) -> dict[str, Any]:
        winners = self.winners and {
            "column": self.winners.column,
            "read_as": self.winners.read_as,
            "unchecked": self.winners.unchecked,
            **self.winners.deals.to_dict(asdict),
        }
        return {
            "version": FORMAT_VERSION,
            "verdict": self.verdict,
            "files": self.files,
            "alpha": self.alpha,
            "hands": self.hands,
            "deals": self.deals.to_dict(asdict),
            "winners": winners,
            "frequencies": self.frequencies and self.frequencies.to_dict(),
            "notes": self.notes,
        }
