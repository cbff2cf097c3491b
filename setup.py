"""Builds the Cython core. Everything else about the package is in pyproject.toml."""

import os
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

CORE = Path("src/zjh_fast")
KERNELS = CORE / "batch" / "kernels"

# A kernel names its own instruction set in the source, so one binary runs on every CPU.
FLAGS = [] if sys.platform == "win32" else ["-O3", "-fvisibility=hidden"]
# Sanitized and fuzzed builds keep their products apart from the ordinary ones.
BUILD = os.environ.get("ZJH_BUILD_DIR", "build")


def extension(module: Path) -> Extension:
    kernels = sorted(KERNELS.glob("*.c")) if module.stem == "runner" else []
    return Extension(
        ".".join(module.relative_to(CORE.parent).with_suffix("").parts),
        sources=[path.as_posix() for path in (module, *kernels)],
        depends=[path.as_posix() for path in sorted(CORE.rglob("*.h"))],
        include_dirs=[CORE.as_posix()],
        extra_compile_args=FLAGS,
    )


setup(
    ext_modules=cythonize(
        [extension(module) for module in sorted(CORE.rglob("*.pyx"))],
        build_dir=f"{BUILD}/cython",
        include_path=["src"],
        compiler_directives={
            "language_level": 3,
            "auto_pickle": False,
            # Plain method descriptors, which the interpreter calls by its fastest route.
            "binding": False,
            "embedsignature": True,
            "embedsignature.format": "clinic",
            "freethreading_compatible": True,
        },
    ),
    options={"build": {"build_base": BUILD}, "build_ext": {"parallel": os.cpu_count()}},
)
