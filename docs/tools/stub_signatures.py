"""A Griffe extension that shows each compiled class and function as its stub declares it.

Griffe joins a compiled module's docstrings to the types in its .pyi, but two things go wrong. A
compiled constructor reports only `(*args, **kwargs)`, and a compiled function gets a label such
as "method descriptor" in place of "classmethod" or none.
"""

from __future__ import annotations

import griffe


class StubSignatures(griffe.Extension):
    def __init__(self) -> None:
        self._stubs: dict[str, griffe.Function] = {}

    def on_function_instance(self, *, func: griffe.Function, **_: object) -> None:
        if str(func.filepath).endswith(".pyi"):
            self._stubs[func.path] = func

    def on_function(self, *, func: griffe.Function, **_: object) -> None:
        if stub := self._stubs.get(func.path):
            func.labels = stub.labels

    def on_class(self, *, cls: griffe.Class, **_: object) -> None:
        for name in ("__new__", "__init__"):
            if stub := self._stubs.get(f"{cls.path}.{name}"):
                cls.set_member("__init__", griffe.Function("__init__", parameters=stub.parameters))
