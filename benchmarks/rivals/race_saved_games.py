"""`zjh.audit` on saved games with every check on, against the last release and a bare replay.

The release is raced only if ZJH_RELEASE_PYTHON names an interpreter that has it installed.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import zjh
from zjh.table.saved import ADDED_TO_RULES

sys.path.append(str(Path(__file__).parents[2] / "tests" / "audit"))
from simulated_pairs import RULES, games

AUDIT_ON_DEMAND = """
import sys, zjh
for line in sys.stdin:
    print(zjh.audit(line.strip()).hands, flush=True)
"""
SEATS = 5


@pytest.fixture
def log(size, tmp_path):
    """Games among 60 players, in the version of saves that both releases read."""
    path, count = tmp_path / "games.jsonl", size(12_000)
    rules = zjh.Rules.from_dict(RULES.to_dict() | {"bonus_matched": False})
    with path.open("w") as file:
        for game in games(1, count, 60, seats=SEATS, rules=rules):
            save = json.loads(game.to_json()) | {"version": 2}
            del save["table_game"]
            save["rules"] = {k: v for k, v in save["rules"].items() if k not in ADDED_TO_RULES[3]}
            print(json.dumps(save, separators=(",", ":")), file=file)
    return path, count


def test_saved_games(race, log):
    path, count = log

    def replay():
        with path.open() as file:
            return sum(len(zjh.Game.from_json(line).payoffs) for line in file)

    report, (hands,) = race(
        "`zjh audit`, saved games",
        lambda: zjh.audit(path),
        {"`Game.from_json` on each line, with no check": replay},
        items=count,
        rounds=5,
    )
    assert report.hands == hands == SEATS * count


@pytest.mark.detail
@pytest.mark.skipif("ZJH_RELEASE_PYTHON" not in os.environ, reason="no release to race")
def test_saved_games_against_the_release(race, log):
    path, count = log
    command = [os.environ["ZJH_RELEASE_PYTHON"], "-I", "-c", AUDIT_ON_DEMAND]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as old:

        def released():
            print(path, file=old.stdin, flush=True)
            return int(old.stdout.readline())

        released()  # so that neither side's imports are timed
        zjh.audit(path)
        report, (hands,) = race(
            "`zjh audit`, saved games",
            lambda: zjh.audit(path),
            {"the last release, which has no check of pairs": released},
            items=count,
            rounds=3,
        )
    assert report.hands == hands == SEATS * count
