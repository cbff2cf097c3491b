"""The Python and the JavaScript verifier behind one interface, which gives a result or a cause."""

import contextlib
import itertools
import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

import zjh

NODE_ENV = {**os.environ, "LD_PRELOAD": ""}  # a sanitizer's runtime is not meant for Node


class InPython:
    def __init__(self):
        self._witnesses = {}

    def call(self, witness, method, *arguments):
        try:
            if method == "new":
                player, rules, codec = arguments
                self._witnesses[witness] = zjh.Witness(player, rules, codec=codec)
                return None
            if witness is None:
                answer = zjh.verify(arguments[0], seal=arguments[1], seed=arguments[2])
            elif method == "dropped":
                answer = self._witnesses[witness].dropped
            else:
                answer = getattr(self._witnesses[witness], method)(*arguments)
        except zjh.VerificationError as error:
            assert str(error).isprintable()
            return error.code
        return {"hands": answer.hands, "seeded": answer.seeded} if method == "verify" else answer


class InNode:
    def __init__(self, process):
        self._process = process

    def call(self, witness, method, *arguments):
        if method == "new" and arguments[2]:
            numbers = enumerate(zjh.Codec.preset(arguments[2]).numbers)
            arguments = (*arguments[:2], {zjh.format_card(card): it for card, it in numbers})
        print(json.dumps([witness, method, arguments]), file=self._process.stdin, flush=True)
        answer = json.loads(self._process.stdout.readline())
        if method != "verify" or isinstance(answer, str):
            return answer
        hands = tuple(hand and zjh.Hand(hand, jokers=True) for hand in answer["hands"])
        return {"hands": hands, "seeded": tuple(answer["seeded"])}


@contextlib.contextmanager
def in_node():
    if (node := shutil.which("node")) is None:
        pytest.skip("needs Node")
    with subprocess.Popen(
        [node, Path(__file__).parent / "seals" / "verify_lines.mjs"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        encoding="utf-8",
        env=NODE_ENV,
    ) as process:
        yield InNode(process)


class Witness:
    """As `zjh.Witness`, in either language. A refusal is returned as its code."""

    _numbers = itertools.count()

    def __init__(self, language, player, rules, codec=None):
        self._language, self._number = language, next(self._numbers)
        language.call(self._number, "new", player, rules, codec)

    def __getattr__(self, method):
        return lambda *arguments: self._language.call(self._number, method, *arguments)


@pytest.fixture(scope="module", params=["python", "node"])
def language(request):
    with in_node() if request.param == "node" else contextlib.nullcontext(InPython()) as it:
        yield it


@pytest.fixture
def verifier(language):
    return lambda receipt, seal, seed: language.call(None, "verify", receipt, seal, seed)
