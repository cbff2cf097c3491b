"""How a message names an option: as a keyword argument, unless a front end has its own names."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

Naming = Callable[[str, object], str]


def _as_keyword(name: str, value: object) -> str:
    return f"{name}=" if value is None else f"{name}={value!r}"


# Not a context variable, which the threads that read ahead would not inherit.
_naming: Naming = _as_keyword


def option(name: str, value: object = None) -> str:
    """The keyword argument `name`, with its value if one is given, as the user would type it."""
    return _naming(name, value)


@contextmanager
def naming_options(naming: Naming) -> Iterator[None]:
    """Name options in another way for a while, in the whole process."""
    global _naming
    before, _naming = _naming, naming
    try:
        yield
    finally:
        _naming = before
