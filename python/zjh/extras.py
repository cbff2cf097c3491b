"""Imports the libraries that only some features need, or says how to install them."""

from importlib import import_module
from types import ModuleType

from zjh.errors import FileFormatError, ZjhError

# By extra: what needs it, the package that it installs, and the error without that package.
_EXTRAS = {
    "audit": ("the audit needs", "scipy", ZjhError),
    "parquet": ("parquet files need", "pyarrow", FileFormatError),
    "plot": ("a chart needs", "matplotlib", ZjhError),
    "xlsx": ("xlsx files need", "python-calamine", FileFormatError),
}
# Before this version, pyarrow crashes the process as it exports a column of string views.
_OLDEST_PYARROW = 25


def require(module: str, extra: str) -> ModuleType:
    need, package, error = _EXTRAS[extra]
    try:
        imported = import_module(module)
    except ImportError:
        raise error(
            f"{need} {package}: run `pip install {package}`, "
            f"or install zjh-fast with its [{extra}] extra"
        ) from None
    version = import_module(package).__version__ if package == "pyarrow" else None
    if version and int(version.partition(".")[0]) < _OLDEST_PYARROW:
        raise error(
            f"pyarrow {version} is too old for zjh, which needs {_OLDEST_PYARROW} or later: "
            "run `pip install --upgrade pyarrow`"
        )
    return imported
