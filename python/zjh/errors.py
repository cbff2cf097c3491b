"""Every error that zjh raises for a bad value. A value of the wrong type is a TypeError."""

from __future__ import annotations

from zjh_fast.errors import (
    CardError,
    DuplicateCardError,
    RulesError,
    ZjhError,
    check_errors_option,
    is_whole_number,
    quote,
    refuse_columns,
    whole_number,
)

__all__ = [
    "CardError",
    "DuplicateCardError",
    "FileFormatError",
    "IllegalActionError",
    "RulesError",
    "ZjhError",
    "check_errors_option",
    "is_whole_number",
    "quote",
    "refuse_columns",
    "whole_number",
]

TYPE_CHECKING = False  # importing it from typing would slow `import zjh`
if TYPE_CHECKING:
    from typing import Any, Literal

    from zjh.codes import Code


class IllegalActionError(ZjhError):
    """An action that the game refuses.

    Attributes:
        code: A short, stable word for clients.
        details: The values that the text names, as JSON values.
    """

    def __init__(
        self,
        code: Code,
        message: str,
        *,
        chinese: str | None = None,
        details: dict[str, Any] | None = None,
    ) -> None:
        super().__init__(code, message)
        self.code: Code = code
        self.details = details or {}
        self._chinese = chinese or message

    def __str__(self) -> str:
        return str(self.args[1])

    def text(self, lang: Literal["en", "zh"] = "en") -> str:
        """The refusal in words for a player, in English or Chinese."""
        if lang not in ("en", "zh"):
            raise ZjhError(f"lang must be 'en' or 'zh', not {quote(lang)}")
        return self._chinese if lang == "zh" else str(self)


class FileFormatError(ZjhError):
    """A file of hands, or a saved game or table, that can't be read."""
