"""Every error that zjh raises for a bad value. A value of the wrong type is a TypeError."""

from zjh_fast.errors import (
    CardError,
    DuplicateCardError,
    RulesError,
    ZjhError,
    check_errors_option,
    quote,
)

__all__ = [
    "CardError",
    "DuplicateCardError",
    "FileFormatError",
    "IllegalActionError",
    "RulesError",
    "ZjhError",
    "check_errors_option",
    "quote",
]


class IllegalActionError(ZjhError):
    """An action that the game refuses. `code` is a short, stable word for clients."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code

    def __str__(self) -> str:
        return str(self.args[1])


class FileFormatError(ZjhError):
    """A file of hands, or a saved game or table, that can't be read."""
