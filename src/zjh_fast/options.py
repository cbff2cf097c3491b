"""How a message names an option."""


def option(name: str, value: object = None) -> str:
    """Return the keyword argument `name`, with its value if one is given, as it is typed in Python.

    The command line respells this form as a flag when it prints the message. So a message puts a
    space before it, and passes any text from a log through `quote`, which is never respelled.
    """
    return f"{name}=" if value is None else f"{name}={value!r}"
