"""Libraries that only some formats need."""

from importlib import import_module
from types import ModuleType

from zjh.errors import FileFormatError

_PACKAGES = {"xlsx": "python-calamine", "parquet": "pyarrow"}


def require(module: str, extra: str) -> ModuleType:
    try:
        return import_module(module)
    except ImportError:
        package = _PACKAGES[extra]
        raise FileFormatError(
            f"{extra} files need {package}: run `pip install {package}`, "
            f"or install zjh-fast with its [{extra}] extra"
        ) from None
