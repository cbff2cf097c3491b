"""The options that order the hands."""

from __future__ import annotations

from dataclasses import dataclass, fields, replace

from zjh_fast.errors import RulesError, quote

_CHOICES = {
    "a23": ("lowest", "second", "highest"),
    "special_235": ("offsuit", "rainbow", None),
    "cycle": ("knockout", "promote", "void"),
}


@dataclass(frozen=True, kw_only=True)
class Ranking:
    """How hands are ordered. The defaults are the `classic` preset.

    Attributes:
        suit_order: The suits that break ties, best first, or None where suits are equal.
        a23: Where A-2-3 stands among the straights: "lowest", "second" or "highest".
        straight_beats_flush: Whether straights and flushes trade places.
        special_235: Which 2-3-5 hands beat a leopard: "offsuit", "rainbow" or None.
        cycle: What a showdown does when one meets a leopard: "knockout", "promote" or "void".
    """

    suit_order: str | None = "shcd"
    a23: str = "lowest"
    straight_beats_flush: bool = False
    special_235: str | None = "offsuit"
    cycle: str = "knockout"

    def __post_init__(self) -> None:
        for name in ("suit_order", *_CHOICES):
            value = getattr(self, name)
            if not isinstance(value, str | None):
                raise TypeError(f"{name} must be text, not {quote(value)}")
        if not isinstance(self.straight_beats_flush, bool):
            value = quote(self.straight_beats_flush)
            raise TypeError(f"straight_beats_flush must be True or False, not {value}")
        if self.suit_order is not None and sorted(self.suit_order) != sorted("shcd"):
            raise RulesError(
                "suit_order must be None or hold s, h, c and d once each, best first, "
                f"not {quote(self.suit_order)}"
            )
        for name, choices in _CHOICES.items():
            if (value := getattr(self, name)) not in choices:
                raise RulesError(f"{name} must be one of {choices}, not {quote(value)}")

    @classmethod
    def preset(cls, name: str, **changes: object) -> Ranking:
        """The ranking called "classic", "yimu" or "teen_patti", with any fields changed."""
        if not isinstance(name, str):
            raise TypeError(f"expected the name of a ranking, not {quote(name)}")
        if name not in PRESETS:
            raise RulesError(f"no ranking is called {quote(name)}; try {', '.join(PRESETS)}")
        if not changes:
            return PRESETS[name]
        known = [field.name for field in fields(cls)]
        if unknown := [field for field in changes if field not in known]:
            raise TypeError(f"a ranking has no field {unknown[0]!r}; it has {', '.join(known)}")
        return replace(PRESETS[name], **changes)  # type: ignore[arg-type]


PRESETS = {
    "classic": Ranking(),
    "yimu": Ranking(suit_order=None, cycle="promote"),
    "teen_patti": Ranking(
        suit_order=None, a23="second", straight_beats_flush=True, special_235=None
    ),
}
