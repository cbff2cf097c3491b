"""The errors that the core raises, and shared checks. `zjh.errors` has the whole family."""

import operator
import reprlib

_LONGEST_QUOTE = 80
_SHORT = reprlib.Repr()
_SHORT.maxstring = _SHORT.maxother = _LONGEST_QUOTE
_SHORT.maxlevel = 3


class ZjhError(ValueError):
    """This is the base class of every error about cards, rules, actions and files."""


class CardError(ZjhError):
    """Something is not a card, or not a hand."""


class DuplicateCardError(CardError):
    """One card is held twice."""


class CardTypeError(CardError, TypeError):
    """A value has the wrong type for a card or a hand. A client may send any, so it is both."""


class RulesError(ZjhError):
    """A ranking, a set of rules or a set of stacks can't be played."""


def quote(value: object) -> str:
    """A short `repr` that never walks all of a value: a client's may be huge, or very deep."""
    try:
        text = _SHORT.repr(value)
    except ValueError:  # Python refuses to print an integer of thousands of digits.
        return "a value too long to show"
    return text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}..."


def is_whole_number(value: object) -> bool:
    """NumPy's integers are whole numbers. `True`, `2.0` and a masked value are not."""
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        return False
    kind = getattr(getattr(value, "dtype", None), "kind", "i")
    return kind in "iu" and not getattr(value, "ndim", 0) and not getattr(value, "mask", False)


def whole_number(
    name: str,
    value: object,
    least: int | None = None,
    most: int | None = None,
    error: type[Exception] = ZjhError,
) -> int:
    """Return `value` as a plain int. The messages call it `name`.

    Raises:
        TypeError: It is not a whole number.
        error: It is below `least`, or above `most`, which needs `least`.
    """
    if type(value) is not int:
        if not is_whole_number(value):
            raise TypeError(f"{name} must be a whole number, not {quote(value)}")
        value = operator.index(value)  # type: ignore[arg-type]
    if least is None or (least <= value and (most is None or value <= most)):
        return value
    if most is None:
        raise error(f"{name} must be at least {least:,}, not {quote(value)}")
    shown = f"{most:,}" if most.bit_length() <= 64 else quote(most)
    raise error(f"{name} must be from {least:,} to {shown}, not {quote(value)}")


def refuse_columns(name: str, rows: object) -> None:
    """Refuse a data frame or a dict where rows are wanted, since a loop would give its columns."""
    is_dict_like = hasattr(rows, "items") and getattr(rows, "ndim", None) != 1
    if is_dict_like or hasattr(type(rows), "columns"):
        raise TypeError(
            f"{name} must be a list, not a table of columns or a mapping ({type(rows).__name__}); "
            "pass one column, or the rows as a list or a NumPy array"
        )


def check_errors_option(errors: object) -> None:
    """The `errors=` of every call that takes many rows."""
    if errors not in ("raise", "mark"):
        raise ZjhError(f"errors must be 'raise' or 'mark', not {quote(errors)}")
