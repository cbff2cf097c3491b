"""Only for stored pickles of a `Strategy`, which look for their actions in this module."""

from zjh.table import moves


def _new(_: object) -> moves.LegalAction:
    return moves.LegalAction("look")  # pickle then sets its fields, through `__setstate__`


# pickle makes the old dataclass with `__new__`, which a Struct lacks.
LegalAction = type("LegalAction", (), {"__new__": _new})
