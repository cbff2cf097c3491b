"""One-sided tests of rates, corrected for how many there are as the frequencies' tests are."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from zjh.fairness.results import Check, Listing, Rate, Scope
from zjh.fairness.tallies import Floats


class Budget(NamedTuple):
    """What a check may spend: its share of the false alarms, and the length of its lists."""

    alpha: float
    share: float
    limit: int


class Rates(NamedTuple):
    """A scope's tests, as arrays with a row for each name and a column for each subject."""

    names: NDArray[np.object_]
    trials: Floats
    observed: Floats
    expected: Floats
    p: Floats  # not yet corrected


def judge_rates(
    scopes: Mapping[Scope, Rates], subjects: Sequence[str], budget: Budget
) -> Check[Rate] | None:
    """Each name's most unusual rate, most unusual first. None if nobody had a trial."""
    tried = {scope: rates for scope, rates in scopes.items() if rates.trials.any()}
    listings: dict[Scope, Listing[Rate]] = {}
    total = 0
    for scope, rates in tried.items():
        rows = np.flatnonzero(rates.trials.any(axis=1))
        tests = len(rows) * len(subjects)
        total += tests
        raw = np.where(rates.trials[rows] > 0, rates.p[rows], np.inf)
        columns, smallest = raw.argmin(axis=1), raw.min(axis=1)
        p = np.minimum(smallest * tests * len(tried) / budget.share, 1)
        listing = listings[scope] = Listing(len(rows), int((p <= budget.alpha).sum()))
        for at in np.argsort(smallest, kind="stable")[: budget.limit]:
            cell = rows[at], columns[at]
            listing.listed.append(
                Rate(
                    scope=scope,
                    name=rates.names[rows[at]],
                    subject=subjects[columns[at]],
                    trials=math.ceil(rates.trials[cell]),  # a meeting may be half a trial
                    observed=round(rates.observed[cell]),
                    expected=float(rates.expected[cell]),
                    p=float(p[at]),
                    flagged=bool(p[at] <= budget.alpha),
                )
            )
    return Check(total, listings) if listings else None


def ratio(part: Floats, whole: Floats, otherwise: float = 0) -> Floats:
    return np.asarray(
        np.divide(part, whole, out=np.full(part.shape, float(otherwise)), where=whole > 0)
    )
