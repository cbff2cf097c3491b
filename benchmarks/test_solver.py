"""The solver, against dense NumPy and against its own time on a smaller tree."""

import time

import pytest
from dense_cfr import DenseSolver, dense_matrices
from timing import Seconds

import zjh
from zjh.strategy.solver import converge
from zjh.strategy.tree import Tree
from zjh_fast.solve.cfr import Solver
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


def test_first_iterations(race, rules):
    """Short enough to have a floor, which the whole solution is not."""
    tree = Tree(rules, STACKS)
    ours = Solver(tree.classes, tree.tiers, tree.nodes, tree.payoffs)
    dense = DenseSolver(tree, dense_matrices(tree.classes, rules.ranking))
    race("one of the solver's first iterations", ours.iterate, {DENSE: dense.iterate}, rounds=11)
    for solver in (ours, dense):
        solver.fill_in()
    assert ours.best_response(0) == pytest.approx(dense.best_response(0), abs=0.01)


@pytest.mark.long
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
        goal=10,
    )
    assert ours.value == pytest.approx(theirs.best_response(0), abs=4 * tolerance)


def time_for_a_node(tree):
    solver = Solver(tree.classes, tree.tiers, tree.nodes, tree.payoffs)
    solver.iterate()  # touches all its memory for the first time

    def iterate():
        start = time.perf_counter()
        for _ in range(5):
            solver.iterate()
        return Seconds((time.perf_counter() - start) / 5 / tree.root.nodes)

    return iterate


def test_time_grows_in_step_with_the_tree(race, pytestconfig):
    """A ratio of 1 is in step. Only the smaller tree fits in a processor's cache."""
    rounds = 3 if pytestconfig.getoption("small") else 6
    large, small = Tree(game(stakes=(1, 2, 3), max_rounds=rounds), STACKS), Tree(game(), STACKS)
    race(
        f"an iteration of the solver, for each of {large.root.nodes:,} nodes",
        time_for_a_node(large),
        {f"the same with {small.root.nodes:,} nodes": time_for_a_node(small)},
        rounds=5,
    )
