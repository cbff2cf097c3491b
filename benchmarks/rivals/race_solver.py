"""The solver, against dense NumPy."""

import pytest

import zjh
from rivals.dense_cfr import DenseSolver, dense_matrices
from zjh.strategy.solver import converge
from zjh.strategy.tree import Tree
from zjh_fast.solve.classes import classes_of

STACKS = [1000, 1000]
DENSE = "NumPy, with dense float32 matrices"


def game(**changes):
    """The game whose value is published, with a second rung on its ladder."""
    published = {
        "ranking": zjh.Ranking.preset("teen_patti", a23="highest"),
        "ante": 2,
        "max_rounds": 4,
        "max_bets": None,
        "final_compare_factor": 1,
        "blind_targets": "blind_only",
    }
    return zjh.Rules.preset("yimu", **{**published, "stakes": (1, 2), **changes})


@pytest.fixture
def rules(pytestconfig):
    small = {"ranking": zjh.Ranking.preset("teen_patti", lowest_rank="T"), "max_rounds": 2}
    return game(**small) if pytestconfig.getoption("small") else game()


def test_solving(race, rules):
    tolerance = 0.0005
    matrices = dense_matrices(classes_of(rules.ranking), rules.ranking)

    def dense():
        solver = DenseSolver(Tree(rules, STACKS), matrices)
        converge(solver, tolerance, 100_000, lambda share, words: None)
        return solver

    ours, (theirs,) = race(
        "solve a two-player game to 0.0005 antes",
        lambda: zjh.solve(rules, STACKS, tolerance=tolerance, progress=False),
        {DENSE: dense},
        rounds=1,
    )
    assert ours.value == pytest.approx(theirs.best_response(0), abs=4 * tolerance)
