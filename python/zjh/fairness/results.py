"""What each check of an audit found, and its JSON form."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from typing import Any, Generic, Literal, NamedTuple, TypeVar

Verdict = Literal["flagged", "clear", "too_little_data"]
Entry = TypeVar("Entry")
# The ways to gather hands. "all" has one group, the whole log.
Scope = Literal["all", "seat", "player", "group"]

NAMED_SCOPES: tuple[Scope, ...] = ("player", "group", "seat")
# Five are then expected of the rarest category. The tests hold with fewer, but see only gross bias.
ENOUGH_HANDS = 2303
LEAST_GAMES_TOGETHER = 30  # for a pair to be tested; fewer could not show anything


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
    place: str  # what `line` counts: "line" or "row"


@dataclass(frozen=True)
class WrongPayoff:
    file: str
    line: int
    deal: int
    recorded: str
    replay: list[int] | None  # by seat, for a saved game
    excess: float  # what the deal's payoffs add up to, beyond those of any replay
    place: str


@dataclass(frozen=True)
class RepeatedDeal:
    file: str
    line: int
    deal: int
    hands: list[str]
    place: str


def deal_to_dict(deal: WrongWinner | WrongPayoff | RepeatedDeal) -> dict[str, Any]:
    return {name: value for name, value in asdict(deal).items() if name != "place"}


@dataclass
class Winners:
    column: str
    read_as: list[str] = field(default_factory=list)  # several if the files differ
    unchecked: int = 0  # deals with a lone hand, or with no winner recorded or shown
    deals: Listing[WrongWinner] = field(default_factory=Listing)
    knows_folds: bool = False
    # Differences where the better hand may have lost a comparison to one that then folded.
    beaten_by_a_fold: int = 0

    def to_dict(self) -> dict[str, Any]:
        own = {name: value for name, value in vars(self).items() if name != "deals"}
        return own | self.deals.to_dict(deal_to_dict)


@dataclass
class Payoffs:
    column: str
    unchecked: int = 0  # deals that lack an amount for some hand
    deals: Listing[WrongPayoff] = field(default_factory=Listing)

    def to_dict(self) -> dict[str, Any]:
        own = {"column": self.column, "unchecked": self.unchecked}
        return own | self.deals.to_dict(deal_to_dict)


@dataclass
class Repeats:
    """Copies, which the log made, and then deals that have the same cards as another game."""

    copies: int = 0
    copied_records: int = 0  # more than `copies` where a deal has several rows
    observed: int = 0
    expected: float = 0
    p: float = 1
    flagged: bool = False
    listed: list[RepeatedDeal] = field(default_factory=list)

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {"listed": list(map(deal_to_dict, self.listed))}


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
    """All the hands of the log, or of a seat, a player or a value of the group column."""

    scope: Scope
    name: str
    hands: int
    tests: list[Test]

    def of(self, check: str) -> list[Test]:
        return [test for test in self.tests if test.check == check]

    @property
    def most_unusual(self) -> Test:
        return most_unusual(self.tests)

    @property
    def flagged(self) -> bool:
        return self.most_unusual.flagged

    @property
    def verdict(self) -> Verdict:
        if self.flagged:
            return "flagged"
        return "clear" if self.hands >= ENOUGH_HANDS else "too_little_data"

    def to_dict(self) -> dict[str, Any]:
        # Seventy tests for each of thousands of players would bury the few that matter.
        every_test = self.scope != "player"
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


class Rate(NamedTuple):
    """How often something befell a group of hands, against how often a fair game lets it."""

    scope: Scope
    name: str
    subject: str
    trials: int
    observed: int
    expected: float
    p: float  # corrected for the number of tests
    flagged: bool

    def to_dict(self) -> dict[str, Any]:
        return {name: value for name, value in self._asdict().items() if name != "scope"}


Result = TypeVar("Result", Group, Rate)


@dataclass(frozen=True)
class Check(Generic[Result]):
    """A statistical check: in each scope that it covered, the most unusual groups of hands."""

    tests: int
    scopes: dict[Scope, Listing[Result]]

    @property
    def flagged(self) -> bool:
        return any(listing.flagged for listing in self.scopes.values())

    @property
    def overall(self) -> Result | None:
        return self.scopes["all"].listed[0] if "all" in self.scopes else None

    @property
    def seats(self) -> Listing[Result] | None:
        return self.scopes.get("seat")

    @property
    def players(self) -> Listing[Result] | None:
        return self.scopes.get("player")

    @property
    def groups(self) -> Listing[Result] | None:
        return self.scopes.get("group")

    def to_dict(self) -> dict[str, Any]:
        named = {"seats": self.seats, "players": self.players, "groups": self.groups}
        return {
            "tests": self.tests,
            "overall": self.overall and self.overall.to_dict(),
            **{key: of and of.to_dict(lambda entry: entry.to_dict()) for key, of in named.items()},
        }


@dataclass(frozen=True)
class Peeking(Check[Rate]):
    # False if the decisions tested may only have answered the bets of somebody else who peeks.
    direct: bool

    def to_dict(self) -> dict[str, Any]:
        return {**super().to_dict(), "direct": self.direct}


@dataclass(frozen=True)
class Pair:
    """Two players, and the habit that sets their games together furthest apart."""

    players: list[str]  # in dumping, the one who loses comes first
    kind: str  # "sharing", "dumping", "soft_play" or "sandwich"
    subject: str  # the habit
    together: int  # games
    trials: int
    observed: int
    expected: float
    chips: int  # in dumping, what one lost to the other; otherwise what both won from the others
    games: list[int]  # those that show it best, as `zjh replay --game` numbers them
    p: float  # corrected for the number of tests
    flagged: bool


@dataclass(frozen=True)
class Pairs:
    """Of `count` pairs who met often, those flagged or, if none is, the one that came nearest."""

    tests: int
    count: int
    flagged: int
    listed: list[Pair]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)
