"""A process that runs hot paths on one build and one kernel."""

import ast
import os
import site
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

BENCHMARKS = Path(__file__).parents[1]


class PathError(Exception):
    """A hot path failed on this build. The message is its traceback."""


@dataclass(frozen=True)
class Worker:
    process: subprocess.Popen[str]

    def ask(self, command: str) -> None:
        """Have it `prepare NAME`, or `run` or `count` the path that it prepared last."""
        assert self.process.stdin and self.process.stdout
        self.process.stdin.write(f"{command}\n")
        answer = self.process.stdout.readline()
        if not answer:
            raise RuntimeError(f"a worker ended with status {self.process.wait()} at {command!r}")
        if answer != "done\n":
            raise PathError(ast.literal_eval(answer))


@contextmanager
def started(build: Path, kernel: str, under: Sequence[str] = ()) -> Iterator[Worker]:
    """`under` is a program to run it under, with that program's arguments."""
    folders = [build, BENCHMARKS, *site.getsitepackages(), build / "dependencies"]
    environment = {
        **os.environ,
        "PYTHONPATH": os.pathsep.join(map(str, folders)),
        "PYTHONHASHSEED": "0",
        "ZJH_KERNEL": kernel,
        "OPENBLAS_NUM_THREADS": "1",
        "OMP_NUM_THREADS": "1",
    }
    # -S leaves out the editable install, which would lend the base any module that it lacks.
    command = [*under, sys.executable, "-S", "-Wignore::DeprecationWarning", "-m", "check.serve"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    with (
        tempfile.TemporaryDirectory() as inputs,
        subprocess.Popen(command, cwd=inputs, env=environment, **pipes) as process,
    ):
        yield Worker(process)
