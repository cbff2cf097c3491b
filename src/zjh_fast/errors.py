"""The errors that the core raises. `zjh.errors` has the whole family."""

import reprlib

_LONGEST_QUOTE = 80
_SHORT = reprlib.Repr()
_SHORT.maxstring = _SHORT.maxother = _LONGEST_QUOTE
_SHORT.maxlevel = 3


class ZjhError(ValueError):
    """The base of every error about cards, rules, actions and files."""


class CardError(ZjhError):
    """Something is not a card, or not a hand."""


class DuplicateCardError(CardError):
    """One card is held twice."""


class RulesError(ZjhError):
    """A ranking, a set of rules or a set of stacks that can't be played."""


def quote(value: object) -> str:
    """A short `repr` that never walks all of a value: a client's may be huge, or very deep."""
    try:
        text = _SHORT.repr(value)
    except ValueError:  # Python refuses to print an integer of thousands of digits.
        return "a value too long to show"
    return text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}..."


def check_errors_option(errors: object) -> None:
    """The `errors=` of every call that takes many rows."""
    if errors not in ("raise", "mark"):
        raise ZjhError(f"errors must be 'raise' or 'mark', not {quote(errors)}")
