"""The flag for each keyword argument that a message of the library names."""

import shlex

_IRREGULAR = {"hexadecimal": "hex"}


def as_flag(name: str, value: object) -> str:
    flag = _IRREGULAR.get(name, name).replace("_", "-")
    if value is False:
        return f"--no-{flag}"
    if value is None or value is True:
        return f"--{flag}"
    text = ",".join(map(str, value)) if isinstance(value, tuple) else str(value)
    return f"--{flag} {text if text.replace('.', '').isalnum() else shlex.quote(text)}"
