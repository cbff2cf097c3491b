"""The options that make the deck and order its hands."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace

from zjh_fast.errors import RulesError, is_whole_number, quote

RANKS = "23456789TJQKA"
SUITED_CARDS = 4 * len(RANKS)
_ALL_CARDS = tuple(range(SUITED_CARDS + 2))

# Every preset of a ranking, of rules or of a codec answers to these names too.
CHINESE_NAMES = {"经典": "classic", "一木": "yimu", "印度": "teen_patti", "网狐": "wanghu"}

_CHOICES = {
    "a23": ("lowest", "second", "highest", None),
    "special_235": ("offsuit", "rainbow", None),
    "cycle": ("knockout", "promote", "void"),
    "lowest_rank": tuple(RANKS[: RANKS.index("J")]),
    "wild_ties": ("natural", "equal"),
    "special_235_beats": ("any", "AAA"),
}


@dataclass(frozen=True, kw_only=True)
class Ranking:
    """A ranking defines the deck and the order of its hands. The defaults are `classic`.

    Attributes:
        suit_order: The suits that break ties, best first, or None where suits are equal.
        a23: Where A-2-3 stands among the straights: "lowest", "second" or "highest"; None if it
            is no straight.
        straight_beats_flush: Whether straights and flushes trade places.
        special_235: Which 2-3-5 hands beat a leopard: "offsuit", "rainbow" or None.
        cycle: What a showdown does when one meets a leopard: "knockout", "promote" or "void".
        lowest_rank: The deck runs from this rank, "2" to "9" or "T", to the ace.
        jokers: How many wild jokers the deck has: 0, 1 (BJ) or 2 (BJ and RJ).
        wild_ranks: The ranks whose cards are all wild, such as "2" or "AK47".
        wild_ties: Between equal ranks, "natural" lets fewer wild cards win; "equal" does not.
        special_235_beats: The leopards that a special 2-3-5 beats: "any" or "AAA".
    """

    suit_order: str | None = "shcd"
    a23: str | None = "lowest"
    straight_beats_flush: bool = False
    special_235: str | None = "offsuit"
    cycle: str = "knockout"
    lowest_rank: str = "2"
    jokers: int = 0
    wild_ranks: str = ""
    wild_ties: str = "natural"
    special_235_beats: str = "any"

    def __post_init__(self) -> None:
        self._check_types()
        object.__setattr__(self, "jokers", int(self.jokers))
        if self.suit_order is not None and sorted(self.suit_order) != sorted("shcd"):
            raise RulesError(
                "suit_order must be None or hold s, h, c and d once each, best first, "
                f"not {quote(self.suit_order)}"
            )
        for name, choices in _CHOICES.items():
            if (value := getattr(self, name)) not in choices:
                raise RulesError(f"{name} must be one of {choices}, not {quote(value)}")
        if not 0 <= self.jokers <= 2:
            raise RulesError(f"jokers must be 0, 1 or 2, not {quote(self.jokers)}")
        self._check_wild_ranks()

    def _check_types(self) -> None:
        for name in ("suit_order", *_CHOICES):
            value = getattr(self, name)
            if not isinstance(value, str | None):
                raise TypeError(f"{name} must be text, not {quote(value)}")
        if not isinstance(self.straight_beats_flush, bool):
            value = quote(self.straight_beats_flush)
            raise TypeError(f"straight_beats_flush must be True or False, not {value}")
        if not is_whole_number(self.jokers):
            raise TypeError(f"jokers must be the number 0, 1 or 2, not {quote(self.jokers)}")
        if not isinstance(self.wild_ranks, str):
            raise TypeError(f"wild_ranks must be text such as 'AK47', not {quote(self.wild_ranks)}")

    def _check_wild_ranks(self) -> None:
        wild = set(self.wild_ranks)
        if not wild <= set(RANKS) or len(wild) < len(self.wild_ranks):
            raise RulesError(
                f"wild_ranks must hold ranks from {RANKS}, once each, not {quote(self.wild_ranks)}"
            )
        if absent := wild & set(RANKS[: RANKS.index(self.lowest_rank)]):
            raise RulesError(
                f"wild_ranks has {min(absent)!r}, which lowest_rank={self.lowest_rank!r} "
                "leaves out of the deck"
            )

    @property
    def deck(self) -> tuple[int, ...]:
        """These are the ids of the cards in play, in ascending order."""
        return _ALL_CARDS[4 * RANKS.index(self.lowest_rank) : SUITED_CARDS + self.jokers]

    def _wild_cards(self) -> list[int]:
        deck, ranks = self.deck, self.wild_ranks
        return [card for card in deck if card >= SUITED_CARDS or RANKS[card // 4] in ranks]

    @classmethod
    def preset(cls, name: str, **changes: object) -> Ranking:
        """Return the ranking called "classic", "yimu" or "teen_patti", with any fields changed.

        They are also called "经典", "一木" and "印度".
        """
        if not isinstance(name, str):
            raise TypeError(f"expected the name of a ranking, not {quote(name)}")
        if (ranking := PRESETS.get(preset_name(name))) is None:
            raise RulesError(f"no ranking is called {quote(name)}; try {', '.join(PRESETS)}")
        return _changed(ranking, changes) if changes else ranking

    @classmethod
    def from_dict(cls, config: Mapping[str, object], *, preset: str = "classic") -> Ranking:
        """Return the ranking that a mapping describes, such as one from a TOML or JSON file.

        The fields are changes to the preset that the key "preset" names, or else to `preset`.
        The text "none" stands for None, which TOML lacks. A rank may be written as a number.
        """
        if not isinstance(config, Mapping):
            raise TypeError(f"a ranking is read from a mapping of its fields, not {quote(config)}")
        changes = {name: _from_config(name, value) for name, value in config.items()}
        try:
            return _changed(cls.preset(changes.pop("preset", preset)), changes)  # type: ignore[arg-type]
        except TypeError as error:  # in a file, a wrong type is a wrong value like any other
            raise RulesError(str(error)) from None


def preset_name(name: str) -> str:
    """Return the English name of a preset that is named in Chinese, and anything else as it is."""
    return CHINESE_NAMES.get(name, name) if isinstance(name, str) else name


def _changed(ranking: Ranking, changes: Mapping[str, object]) -> Ranking:
    known = [field.name for field in fields(ranking)]
    if unknown := [field for field in changes if field not in known]:
        raise TypeError(f"a ranking has no field {quote(unknown[0])}; it has {', '.join(known)}")
    return replace(ranking, **changes)  # type: ignore[arg-type]


def _from_config(name: str, value: object) -> object:
    if isinstance(value, str) and value.lower() == "none":
        return {"wild_ranks": "", "jokers": 0}.get(name)
    if name in ("lowest_rank", "wild_ranks") and (type(value) is str or is_whole_number(value)):
        return str(value).upper().replace("10", "T")
    return value


PRESETS = {
    "classic": Ranking(),
    "yimu": Ranking(suit_order=None, cycle="promote"),
    "teen_patti": Ranking(
        suit_order=None, a23="second", straight_beats_flush=True, special_235=None
    ),
}
