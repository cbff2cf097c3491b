"""The Python and the JavaScript verifier behind one call, which gives the result or the cause."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

import zjh


def in_python(receipt, seal, seed=None):
    try:
        proved = zjh.verify(receipt, seal=seal, seed=seed)
    except zjh.VerificationError as error:
        return error.code
    return {"hands": proved.hands, "seeded": proved.seeded, "without": proved.without}


@pytest.fixture(scope="module", params=["python", "node"])
def verifier(request):
    if request.param == "python":
        yield in_python
        return
    if (node := shutil.which("node")) is None:
        pytest.skip("needs Node")
    with subprocess.Popen(
        [node, Path(__file__).parent / "seals" / "verify_lines.mjs"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        encoding="utf-8",
        env={**os.environ, "LD_PRELOAD": ""},  # a sanitizer's runtime is not meant for Node
    ) as process:

        def in_node(receipt, seal, seed=None):
            print(json.dumps([receipt, seal, seed]), file=process.stdin, flush=True)
            answer = json.loads(process.stdout.readline())
            return answer.get("code") or {
                "hands": tuple(hand and zjh.Hand(hand, jokers=True) for hand in answer["hands"]),
                "seeded": tuple(answer["seeded"]),
                "without": tuple(answer["without"]),
            }

        yield in_node
