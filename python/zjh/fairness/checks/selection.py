"""Does the log leave out weak hands, as one of shown hands does?

In such a log a careful player shows only good hands, and so seems to be dealt them.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np

from zjh.fairness.checks.best_hand import Favoured
from zjh.fairness.checks.frequencies import FrequencyCheck
from zjh.fairness.results import Group, Scope
from zjh_fast.category import Category

# Of a pair or better against a high card, over the fair odds. Folding takes them far past this, and
# a dealer who arranges a game in ten does not.
_SELECTED_ODDS = 1.5


def lacks_weak_hands(overall: Group) -> bool:
    return any(t.flagged and t.subject == "high_card" and t.sigma < 0 for t in overall.tests)


def looks_selected(
    counted: FrequencyCheck, names: Mapping[Scope, Sequence[str]], favoured: Favoured
) -> bool:
    """Whether the hands are far too strong, even without those of whoever gets the best."""
    without: Favoured = {"all": set(), **favoured}
    for scope, left_out in without.items():
        others = np.flatnonzero([name not in left_out for name in names[scope]])
        counts = counted.counts(scope, len(names[scope]))[others]
        hands = counts.hands.sum()
        weak = counts.categories[:, Category.HIGH_CARD].sum()
        fair = counts.fair_categories[:, Category.HIGH_CARD].sum()
        if (hands - weak) * fair < _SELECTED_ODDS * (hands - fair) * weak:
            return False
    return True
