"""Builds the Cython core. Everything else about the package is in pyproject.toml."""

import gc
import os
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

CORE = Path("src/zjh_fast")
# The betting rules are plain Python, and are compiled too, under other names. See their .pxd files.
RULES = [Path(f"python/zjh/table/{name}.py") for name in ("betting", "settlement")]
KERNELS = CORE / "batch" / "kernels"
# Cython's run-time support, such as memoryviews, is compiled once here and not into each module.
RUNTIME = "zjh_fast._runtime"
# Modules that mostly call Python are no faster at -O3, and compile in much less time below it.
LEVELS = {
    **dict.fromkeys(("_runtime", "counter", "deal", "explain", "pairs"), "-O1"),
    **dict.fromkeys(("arrays", "batch", "cardobjects", "codec", "fields", "grouper"), "-O2"),
    **dict.fromkeys(("lists", "lookup", "names", "notation", "shown", "values"), "-O2"),
    **dict.fromkeys(("betting", "dealing", "replaying", "settlement", "style", "vector"), "-O2"),
    "situation": "-O2",
    "viewing": "-O1",
}
# Sanitized and fuzzed builds keep their products apart from the ordinary ones.
BUILD = os.environ.get("ZJH_BUILD_DIR", "build")


def flags(module: str) -> list[str]:
    """No instruction set is named here: each kernel names its own, so one binary runs anywhere."""
    if sys.platform == "win32":
        return []
    # Python's own flags include -g, which would be most of the binaries. CFLAGS=-g keeps it.
    debugging = [] if "CFLAGS" in os.environ else ["-g0"]
    # Without these, a loop that takes a minimum or a square root is not vectorized.
    floats = ["-fno-trapping-math", "-fno-math-errno"] if module in ("learner", "network") else []
    return [LEVELS.get(module, "-O3"), "-fvisibility=hidden", *floats, *debugging]


def extension(module: Path) -> Extension:
    kernels = sorted(KERNELS.glob("*.c")) if module.stem == "runner" else []
    place = CORE / "play" / module.name if module in RULES else module
    return Extension(
        ".".join(place.relative_to(CORE.parent).with_suffix("").parts),
        sources=[path.as_posix() for path in (module, *kernels)],
        depends=[path.as_posix() for path in sorted(CORE.rglob("*.h"))],
        include_dirs=[CORE.as_posix()],
        extra_compile_args=flags(module.stem),
    )


class BuildCore(build_ext):
    """Runs Cython only for a build, and not each time that pip asks for the metadata."""

    def run(self) -> None:
        gc.set_threshold(100_000)  # Cython otherwise spends a sixth of its time collecting garbage
        # Cython follows a change to a module's own .pxd file only if that lies beside the source.
        typed = max(path.stat().st_mtime for path in (CORE / "play").glob("*.pxd"))
        for stale in (Path(BUILD, "cython", source.with_suffix(".c")) for source in RULES):
            if stale.exists() and stale.stat().st_mtime < typed:
                stale.unlink()
        translated = cythonize(
            self.extensions,
            build_dir=f"{BUILD}/cython",
            include_path=["src"],
            nthreads=os.cpu_count(),
            quiet=True,
            shared_utility_qualified_name=RUNTIME,
            compiler_directives={
                "language_level": 3,
                "auto_pickle": False,
                # Plain method descriptors, which the interpreter calls by its fastest route.
                "binding": False,
                "embedsignature": True,
                "embedsignature.format": "clinic",
                "freethreading_compatible": True,
            },
        )
        for module, in_c in zip(self.extensions, translated, strict=True):
            module.sources = in_c.sources
        super().run()


# Cython's worker processes import this file again on systems that don't fork.
if __name__ == "__main__":
    runtime = Extension(RUNTIME, sources=[], extra_compile_args=flags("_runtime"))
    setup(
        ext_modules=[*map(extension, [*sorted(CORE.rglob("*.pyx")), *RULES]), runtime],
        cmdclass={"build_ext": BuildCore},
        options={"build": {"build_base": BUILD}, "build_ext": {"parallel": os.cpu_count()}},
    )
