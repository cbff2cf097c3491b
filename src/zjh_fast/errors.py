"""The errors that the core raises. `zjh.errors` has the whole family."""

_LONGEST_QUOTE = 80


class ZjhError(ValueError):
    """The base of every error about cards, rules, actions and files."""


class CardError(ZjhError):
    """Something is not a card, or not a hand."""


class DuplicateCardError(CardError):
    """One card is held twice."""


class RulesError(ZjhError):
    """A ranking, a set of rules or a set of stacks that can't be played."""


def quote(value: object) -> str:
    """The value as a message shows it, cut short where it would bury the rest."""
    try:
        text = repr(value)
    except ValueError:  # Python refuses to print an integer of thousands of digits.
        return f"<a huge {type(value).__name__}>"
    return text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}..."
