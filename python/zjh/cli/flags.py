"""Respells the keyword arguments that the library's messages name, as the flags that set them."""

import ast
import os
import re

_KEYWORDS = (
    r"\w+_column|alpha|codec|delimiter|encoding|gather|hands|header|hexadecimal|keep|keep_types"
    "|lang|limit|max_rounds|pattern|quotes|ranking|sheet|shown_only|split_lists|stakes|winner_as"
)
_IRREGULAR = {"hexadecimal": "hex"}
_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*["]"""
# Quoted text is matched so that it is passed over whole: it comes from the log.
_QUOTED_OR_OPTION = (
    rf"(?<!\w)b?(?:{_QUOTED})|(?<!\S)(?P<name>{_KEYWORDS})="
    rf"(?P<value>{_QUOTED}|True|False|\d+|\(\d+(?:, \d+)*\))?(?=[.,;:)]?(?: |$))"
)


def with_flags(message: str) -> str:
    """Return `message` with each option in it as it is typed in a shell, ready to be pasted."""
    return re.sub(_QUOTED_OR_OPTION, _respelled, message) if "=" in message else message


def _respelled(found: re.Match[str]) -> str:
    if found["name"] is None:
        return found[0]
    flag = _IRREGULAR.get(found["name"], found["name"]).replace("_", "-")
    try:
        value = ast.literal_eval(found["value"] or "True")
    except (SyntaxError, ValueError):  # part of a file's name, then
        return found[0]
    if isinstance(value, bool):
        return f"--{flag}" if value else f"--no-{flag}"
    text = ",".join(map(str, value)) if isinstance(value, tuple) else str(value)
    return f"--{flag}{'=' if text.startswith('-') else ' '}{_for_the_shell(text)}"


def _for_the_shell(text: str) -> str:
    import shlex

    if text.isalnum() or shlex.quote(text) == text:
        return text
    # The command prompt of Windows has no single quotes.
    return '"{}"'.format(text.replace('"', r"\"")) if os.name == "nt" else shlex.quote(text)
