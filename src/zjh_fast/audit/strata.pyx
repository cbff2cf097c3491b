# cython: cdivision=True, wraparound=False
"""The sums of a stratified test, for many habits at once. Tables have a column for each habit."""

import numpy as np

from libc.stdint cimport int64_t


def sums_by_group(
    Py_ssize_t count,
    groups,
    situations,
    actions,
    const double[:, ::1] is_suspect,
    const double[:, ::1] usual,
    const int64_t[::1] sizes,
):
    """Return by group and habit the trials, the successes, their excess and its variance.

    Each trial has one of `count` groups, a situation and one of four actions. `is_suspect` is by
    action. `usual` has the share of successes in each situation, and `sizes` all its decisions.
    """
    cdef const int64_t[::1] keys = np.sort((situations * count + groups) << 2 | actions)
    result = np.zeros((count, usual.shape[1], 4))
    cdef double[:, :, ::1] sums = result
    cdef Py_ssize_t first = 0, end, at, habit, group, situation
    cdef double met, size, did, chance, spread
    for end in range(1, keys.shape[0] + 1):
        if end < keys.shape[0] and keys[end] >> 2 == keys[first] >> 2:
            continue
        situation, group = (keys[first] >> 2) // count, (keys[first] >> 2) % count
        met, size = end - first, sizes[situation]
        # The variance is hypergeometric. Where it is zero, there is nothing to compare.
        spread = met * (size - met) / (size - 1) if met < size else 0
        for habit in range(usual.shape[1] if spread else 0):
            if 0 < (chance := usual[situation, habit]) < 1:
                did = 0
                for at in range(first, end):
                    did += is_suspect[keys[at] & 3, habit]
                sums[group, habit, 0] += met
                sums[group, habit, 1] += did
                sums[group, habit, 2] += did - chance * met
                sums[group, habit, 3] += chance * (1 - chance) * spread
        first = end
    return result


def dispersion(const int64_t[::1] games, const int64_t[::1] rows, const double[:, ::1] surprises):
    """How much more a game's decisions vary together than independent ones would, from 1.

    Each decision has its game, and its row of `surprises`.
    """
    cdef Py_ssize_t at, habit, habits = surprises.shape[1]
    totals = np.zeros((3, habits))
    cdef double[::1] in_game = totals[0], alone = totals[1], crossed = totals[2]
    cdef double surprise
    for at in range(games.shape[0]):
        if at and games[at] != games[at - 1]:
            in_game[:] = 0
        for habit in range(habits):
            surprise = surprises[rows[at], habit]
            alone[habit] += surprise * surprise
            crossed[habit] += 2 * surprise * in_game[habit]
            in_game[habit] += surprise
    return 1 + np.maximum(totals[2], 0) / np.maximum(totals[1], 1e-9)
