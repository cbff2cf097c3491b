"""The two builds to compare, each in a folder of its own under `build/bench-check`."""

import compileall
import importlib.metadata
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

from packaging.requirements import Requirement

ROOT = Path(__file__).parents[2]
# A base is built again for another Python or Cython, since those change its speed too.
TOOLS = f"{sysconfig.get_config_var('SOABI')}-cython-{importlib.metadata.version('Cython')}"
BUILDS = ROOT / "build" / "bench-check" / TOOLS
# As long as a commit's short name, so that the two processes lay out their memory alike.
WORKING_TREE = "working-tree"


def copy_working_tree() -> Path:
    """A copy of both packages, whose core `make` has built in place."""
    folder = BUILDS / WORKING_TREE
    shutil.rmtree(folder, ignore_errors=True)
    for package in (ROOT / "python" / "zjh", ROOT / "src" / "zjh_fast"):
        shutil.copytree(
            package, folder / package.name, ignore=shutil.ignore_patterns("__pycache__")
        )
    compileall.compile_dir(folder, quiet=1)
    return folder


def build_commit(revision: str) -> Path:
    """An install of the commit, made on first use and kept."""
    command = ["git", "rev-parse", "--verify", "--quiet", f"{revision}^{{commit}}"]
    commit = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout.strip()
    if not commit:
        sys.exit(f"{revision!r} is not a commit of this repository.")
    folder = BUILDS / commit[: len(WORKING_TREE)]
    if not folder.exists():
        print(f"Building {revision}, which is then kept in {folder.relative_to(ROOT)}", flush=True)
        BUILDS.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=BUILDS) as scratch:
            source, installed = Path(scratch, "source.tar"), Path(scratch, "installed")
            subprocess.run(["git", "archive", "-o", source, commit], cwd=ROOT, check=True)
            _install(installed, "--no-deps", "--no-build-isolation", str(source))
            if dropped := _missing_dependencies(installed):
                _install(installed / "dependencies", *dropped)
            installed.rename(folder)  # only a finished build is kept
    compileall.compile_dir(folder, quiet=1)
    return folder


def _install(target: Path, *arguments: str) -> None:
    command = [sys.executable, "-m", "pip", "install", "--quiet", "--no-compile", "--target"]
    subprocess.run([*command, target, *arguments], check=True)


def _missing_dependencies(installed: Path) -> list[str]:
    """Those that the commit needs, and the working tree no longer does."""
    (base,) = importlib.metadata.distributions(path=[str(installed)])
    return [
        str(needed)
        for needed in map(Requirement, base.requires or [])
        if (needed.marker is None or needed.marker.evaluate({"extra": ""}))
        and not list(importlib.metadata.distributions(name=needed.name))
    ]
