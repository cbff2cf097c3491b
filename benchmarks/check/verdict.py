"""What was measured of one hot path, and whether that makes it slower."""

from dataclasses import dataclass, field
from math import sqrt
from statistics import median

MOST_INSTRUCTION_GROWTH = 0.02
# Moving code that has not changed can alter its time by this much, which no control shows.
LEAST_TIME_CHANGE = 0.05
# For normal noise, this margin is nearly four standard errors of the trials' median.
CONTROL_MARGIN = 7
# Every path gets the first number of trials, and one that is still doubtful gets the next.
TRIALS = (3, 8, 20)


@dataclass
class Comparison:
    """Changes are shares of the base's figure: 0.1 is 10% more."""

    name: str
    kernel: str
    why_new: str | None = None  # the base's error, if it can't run this path
    instructions: float | None = None
    changes: list[float] = field(default_factory=list)  # of time, in each trial
    controls: list[float] = field(default_factory=list)  # the same for old against old

    @property
    def time(self) -> float:
        return median(self.changes)

    @property
    def smallest_visible(self) -> float:
        """The smallest change in time that this host has shown that it can tell from noise."""
        noise = median(map(abs, self.controls)) / sqrt(len(self.controls))
        return max(LEAST_TIME_CHANGE, CONTROL_MARGIN * noise)

    @property
    def has_more_instructions(self) -> bool:
        return self.instructions is not None and self.instructions > MOST_INSTRUCTION_GROWTH

    @property
    def is_doubtful(self) -> bool:
        """Whether its trials leave it open that the path is slower."""
        is_plain = len(self.changes) >= TRIALS[1] and self.time > 2 * self.smallest_visible
        return self.time > LEAST_TIME_CHANGE / 2 and not (is_plain or self.has_more_instructions)

    def faults(self) -> list[str]:
        found = []
        if self.has_more_instructions:
            found.append(f"runs {self.instructions:.1%} more instructions")
        if self.changes and self.time > self.smallest_visible:
            found.append(f"takes {self.time:.1%} longer")
        return found
