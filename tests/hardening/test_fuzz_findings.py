"""What the fuzzers and sanitizers have found."""

import json
import os
import subprocess
import sys


def test_jsonl_keys_are_not_read_from_freed_memory():
    done = subprocess.run(
        [sys.executable, "-m", "zjh", "eval", "--format", "jsonl"],
        input=b"hand,note\nAs Kh Qd,x\n",
        capture_output=True,
        check=True,
        env={**os.environ, "PYTHONMALLOC": "debug"},  # which overwrites all that it frees
    )
    assert json.loads(done.stdout)["note"] == "x"
