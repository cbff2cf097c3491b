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


def require(module: str, extra: str) -> ModuleType:
    try:
        return import_module(module)
    except ImportError:
        need, package, error = _EXTRAS[extra]
        raise error(
            f"{need} {package}: run `pip install {package}`, "
            f"or install zjh-fast with its [{extra}] extra"
        ) from None
