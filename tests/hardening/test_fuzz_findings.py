"""What the fuzzers have found, and that their harnesses still fit the code."""

import json
import os
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest


@pytest.mark.parametrize("name", ["card_text", "scanners", "deal_files", "saved_games"])
def test_a_harness_passes_its_seeds(name, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "fuzz")
    harness = import_module(name)
    assert harness.SEEDS
    for seed in harness.SEEDS:
        harness.check(seed)


def test_jsonl_keys_are_not_read_from_freed_memory():
    done = subprocess.run(
        [sys.executable, "-m", "zjh", "eval", "--format", "jsonl"],
        input=b"hand,note\nAs Kh Qd,x\n",
        capture_output=True,
        check=True,
        env={**os.environ, "PYTHONMALLOC": "debug"},  # which overwrites all that it frees
    )
    assert json.loads(done.stdout)["note"] == "x"
