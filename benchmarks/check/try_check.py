"""The whole check, against a base that is the working tree with a few changes.

Only the counts are asserted, since a time may be anything on a busy host.
"""

import shutil
import sys

import pytest

from check import __main__ as check
from check import builds

SLOWER_PLAY = """
from zjh.table.game import Game
_apply = Game.apply
Game.apply = lambda *arguments: (sum(range(100)), _apply(*arguments))[1]
"""


@pytest.fixture
def run_check(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(builds, "BUILDS", tmp_path)
    new = builds.copy_working_tree()
    old = shutil.copytree(new, tmp_path / "older-commit")
    for build, change in ((old, "del Hand"), (new, SLOWER_PLAY)):
        with (build / "zjh" / "__init__.py").open("a", encoding="utf-8") as module:
            module.write(change)
    monkeypatch.setattr(check, "build_commit", lambda revision: old)
    monkeypatch.setattr(check, "copy_working_tree", lambda: new)

    def run(only):
        monkeypatch.setattr(sys, "argv", ["check", "HEAD", "--only", only])
        return check.main(), capsys.readouterr().out.splitlines()

    return run


def row(lines, name):
    (found,) = (line for line in lines if line.startswith(f"{name} "))
    return found


def test_a_slower_path_is_named_and_one_that_the_base_lacks_is_new(run_check):
    status, lines = run_check("random_play_yimu|make_hand|compare_lists")
    assert status == 1
    assert "more instructions" in row(lines, "SLOWER: random_play_yimu")
    assert "new: the base gives AttributeError" in row(lines, "make_hand")
    assert abs(float(row(lines, "compare_lists").split()[1].rstrip("%"))) < 1


def test_without_valgrind_it_times_and_says_so(run_check, monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda program: None)
    _, lines = run_check("compare_lists")
    assert "not counted" in row(lines, "compare_lists")
    assert row(lines, "valgrind").startswith("valgrind is not installed")
