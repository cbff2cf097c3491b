"""Sealed deals: the server commits to a deck, and the players' seeds then deal from it."""

from __future__ import annotations

import dataclasses
import secrets
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from zjh.errors import FileFormatError, RulesError, ZjhError, quote
from zjh.table import saved
from zjh.table.checks import PlayerId, checked_player, number_within
from zjh.table.commitments import (
    VERSION,
    canonical,
    commit_card,
    commit_place,
    digest,
    draw,
    is_hex,
    places_by_seat,
    portable,
)
from zjh.table.refusals import refusal
from zjh.table.rules import Rules
from zjh_fast.hand import Hand, format_card

SEAL_FORMAT = "zjh-seal"
RECEIPT_FORMAT = "zjh-receipt"
SEED_BYTES = 32
LARGEST_SEAL = 2**16


def pledge(seed: bytes | str) -> str:
    """What a player sends in place of a seed, until the deck is sealed.

    The seed is 32 random bytes, or their 64 hex digits. Make a new one for every seal.
    """
    return digest("pledge", checked_seed(seed))


def checked_seed(seed: object) -> str:
    if not isinstance(seed, bytes | bytearray | str):
        raise TypeError(f"a seed must be bytes or hex text, not {type(seed).__name__}")
    if (digits := _as_hex(seed)) is None:
        # The seed may be nearly right, and still secret, so it is not quoted.
        unit = "characters" if isinstance(seed, str) else "bytes"
        raise ZjhError(
            f"a seed is {SEED_BYTES} bytes or 64 hex digits, not these {len(seed)} {unit}"
        )
    return digits


def _as_hex(value: object) -> str | None:
    if isinstance(value, bytes | bytearray):
        value = value.hex()
    return value.lower() if isinstance(value, str) and is_hex(value.lower()) else None


@dataclass(frozen=True, kw_only=True)
class Seal:
    """What the server promises before it knows any seed. It gives away no card.

    Attributes:
        serial: How many seals the table has made, this one and void ones included.
        game: The number of the game that it is for.
        rules: `Rules.to_dict()` as it was then, so that a later version's fields change no hash.
        players: By seat. An integer too large for JavaScript is here as text.
        dealer: A seat.
        pledges: By seat; None for a player who made none.
        deck: The hash of the commitments to every card.
    """

    serial: int
    game: int
    rules: dict[str, Any] = field(hash=False, repr=False)
    players: tuple[PlayerId, ...]
    dealer: int
    pledges: tuple[str | None, ...]
    deck: str

    def to_dict(self) -> dict[str, Any]:
        """Plain JSON values, to send to everyone before any seed is asked for."""
        return {"format": SEAL_FORMAT, "version": VERSION, **portable(vars(self))}

    @classmethod
    def from_dict(cls, value: object) -> Seal:
        """The inverse of `to_dict`. Anything else is a `FileFormatError`."""
        with saved.reading("seal"):
            names = [seal_field.name for seal_field in dataclasses.fields(cls)]
            record = portable(checked_document(value, SEAL_FORMAT, names))
            if len(canonical(record)) > LARGEST_SEAL:
                raise FileFormatError(f"it is larger than the limit of {LARGEST_SEAL:,} bytes")
            players = saved.checked_list(record, "players")
            if len(players) < 2 or not all(type(player) in (str, int) for player in players):
                raise FileFormatError(f'"players" must be 2 or more names, not {quote(players)}')
            if not isinstance(record["rules"], dict):
                raise FileFormatError(f'"rules" must be an object, not {quote(record["rules"])}')
            return cls(
                serial=number_within("serial", record["serial"], 1),
                game=number_within("game", record["game"], 1),
                rules=record["rules"],
                players=tuple(players),
                dealer=number_within("dealer", record["dealer"], 0, len(players) - 1),
                pledges=hex_by_seat(record, "pledges", len(players)),
                deck=checked_hex("deck", record["deck"]),
            )

    def players_without(self, seeds: Sequence[str | None]) -> list[PlayerId]:
        """Those who pledged, and yet have no seed among `seeds`."""
        seats = zip(self.players, self.pledges, seeds, strict=True)
        return [player for player, pledged, seed in seats if pledged and not seed]


class _Shuffle:
    """An order of the deck and a salt for each place, which all follow from one secret."""

    def __init__(self, secret: str, deck: Sequence[int]) -> None:
        order = draw(digest("shuffle", secret), len(deck), len(deck))
        self.secret = secret
        self.cards = [format_card(deck[index], jokers=True) for index in order]
        self.salts = [digest("salt", secret, place) for place in range(len(deck))]
        self.by_place = list(map(commit_card, self.cards, self.salts))
        places = sorted(range(len(deck)), key=order.__getitem__)
        self.by_card = [commit_place(place, self.salts[place]) for place in places]
        self.digest = digest("deck", self.by_place, self.by_card)


@dataclass(frozen=True)
class SealedDeck:
    """A seal, and the secret that opens it. It stays on the server."""

    seal: Seal
    players: tuple[PlayerId, ...]
    _shuffle: _Shuffle

    @classmethod
    def shuffle(
        cls,
        rules: Rules,
        players: Sequence[PlayerId],
        dealer: int,
        pledges: Mapping[Any, object],
        *,
        serial: int,
        game: int,
    ) -> SealedDeck:
        """Shuffle with the operating system's randomness, for `players` in seat order."""
        by_seat: list[str | None] = [None] * len(players)
        for player, given in _checked_mapping("pledges", pledges).items():
            seat = _seat_of(player, players)
            by_seat[seat] = _as_hex(given)
            if by_seat[seat] is None:
                raise refusal("bad_pledge", player=player)
        if not any(by_seat):
            raise refusal("no_pledges")
        if len(players) > 2 and not rules.reveal_compared and rules.show_at_end != "all":
            raise RulesError(
                f"this deal can't be sealed: among {len(players)} players, one could lose to a "
                "hand that is never opened to them; set reveal_compared=True or show_at_end='all'"
            )
        shuffle = _Shuffle(secrets.token_hex(SEED_BYTES), rules.ranking.deck)
        try:
            seal = Seal(
                serial=serial,
                game=game,
                rules=rules.to_dict(),
                players=tuple(players),
                dealer=dealer,
                pledges=tuple(by_seat),
                deck=shuffle.digest,
            )
            # What a verifier would refuse must not be promised.
            return cls(Seal.from_dict(seal.to_dict()), tuple(players), shuffle)
        except FileFormatError as error:
            raise RulesError(f"this deal can't be sealed: {error}") from None

    def deal(self, seeds: Mapping[Any, object]) -> SealedDeal:
        """Every pledge must be met by its seed: a house that could drop one could pick a deal."""
        dealt = self._dealt_by(seeds)
        for player, pledged, seed in zip(
            self.players, self.seal.pledges, dealt._seeds, strict=True
        ):
            if pledged and not seed:
                raise refusal("missing_seed", player=player)
        return dealt

    def _dealt_by(self, seeds: Mapping[Any, object]) -> SealedDeal:
        by_seat: list[str | None] = [None] * len(self.players)
        for player, given in _checked_mapping("seeds", seeds).items():
            seat = self._pledged_seat(player)
            by_seat[seat] = seed = _as_hex(given)
            if seed is None or pledge(seed) != self.seal.pledges[seat]:
                raise refusal("bad_seed", player=player)
        return SealedDeal(self, tuple(by_seat))

    def _pledged_seat(self, player: object) -> int:
        seat = _seat_of(player, self.players)
        if self.seal.pledges[seat] is None:
            raise refusal("not_pledged", player=player)
        return seat

    def to_record(self) -> saved.Record:
        return {"seal": self.seal.to_dict(), "secret": self._shuffle.secret}

    @classmethod
    def from_record(cls, value: object, rules: Rules, players: Sequence[PlayerId]) -> SealedDeck:
        record = saved.checked_object(value, ("seal", "secret"))
        seal = Seal.from_dict(record["seal"])
        shuffle = _Shuffle(checked_hex("secret", record["secret"]), rules.ranking.deck)
        if shuffle.digest != seal.deck:
            raise FileFormatError("the secret does not open the seal")
        if portable(players) != list(seal.players):
            raise FileFormatError(f"the seal is for other players: {quote(list(seal.players))}")
        if not _is_part_of(seal.rules, portable(rules.to_dict())):
            raise FileFormatError("the seal is for other rules")
        return cls(seal, tuple(players), shuffle)


@dataclass(frozen=True)
class SealedDeal:
    """A sealed deck, and by seat the seeds that dealt from it."""

    _deck: SealedDeck
    _seeds: tuple[str | None, ...]

    @property
    def seal(self) -> Seal:
        return self._deck.seal

    @cached_property
    def _places(self) -> list[list[int]]:
        return places_by_seat(self.seal.to_dict(), self._seeds, len(self._deck._shuffle.cards))

    @property
    def hands(self) -> tuple[Hand, ...]:
        cards = self._deck._shuffle.cards
        return tuple(Hand([cards[place] for place in own], jokers=True) for own in self._places)

    def receipt(self, shown: Sequence[Hand | None]) -> dict[str, Any]:
        """The proof of the hands in `shown`, which is by seat, and of no other card."""
        shuffle = self._deck._shuffle
        return {
            "format": RECEIPT_FORMAT,
            "version": VERSION,
            "seal": self.seal.to_dict(),
            "seeds": list(self._seeds),
            "without": self.seal.players_without(self._seeds),
            "hands": [
                None
                if hand is None
                else [{"card": shuffle.cards[place], "salt": shuffle.salts[place]} for place in own]
                for hand, own in zip(shown, self._places, strict=True)
            ],
            "by_place": list(shuffle.by_place),
            "by_card": list(shuffle.by_card),
        }

    def to_record(self) -> saved.Record:
        return {**self._deck.to_record(), "seeds": list(self._seeds)}

    @classmethod
    def from_record(cls, value: object, rules: Rules, players: Sequence[PlayerId]) -> SealedDeal:
        record = dict(saved.checked_object(value, ("seal", "secret", "seeds")))
        seeds = hex_by_seat(record, "seeds", len(players))
        del record["seeds"]
        deck = SealedDeck.from_record(record, rules, players)
        # The last release could deal without a pledged seed, and such games still load.
        return deck._dealt_by({it: seed for it, seed in zip(players, seeds, strict=True) if seed})


def _seat_of(player: object, players: Sequence[PlayerId]) -> int:
    player = checked_player(player)
    if player not in players:
        raise refusal("not_dealt_in", player=player)
    return players.index(player)


def _checked_mapping(name: str, values: object) -> Mapping[Any, object]:
    if not isinstance(values, Mapping):
        raise TypeError(f"{name} must be a mapping by player, not a {type(values).__name__}")
    return values


def _is_part_of(sealed: object, now: object) -> bool:
    """Equal, but for the fields that have been added to the rules since."""
    if isinstance(sealed, dict) and isinstance(now, dict):
        return all(name in now and _is_part_of(value, now[name]) for name, value in sealed.items())
    return sealed == now


def checked_document(value: object, format_name: str, fields: Iterable[str]) -> saved.Record:
    """A seal or a receipt with exactly these fields. Their version is not that of saved games."""
    if not isinstance(value, dict) or value.get("format") != format_name:
        found = value.get("format", value) if isinstance(value, dict) else value
        raise FileFormatError(f'expected "format": "{format_name}", not {quote(found)}')
    version = value.get("version")
    if isinstance(version, bool) or version != VERSION:
        raise FileFormatError(f"this zjh reads version {VERSION}, not {quote(version)}")
    return saved.checked_object(value, ("format", "version", *fields))


def checked_hex(name: str, value: object) -> str:
    if not is_hex(value):
        raise FileFormatError(f"{name} must be 64 lower-case hex digits, not {quote(value)}")
    return value


def sized_list(record: saved.Record, name: str, length: int) -> list[Any]:
    values = saved.checked_list(record, name)
    if len(values) != length:
        raise FileFormatError(f'"{name}" must have {length} entries, not {len(values)}')
    return values


def hex_by_seat(record: saved.Record, name: str, seats: int) -> tuple[str | None, ...]:
    return tuple(
        None if value is None else checked_hex(f"{name}[{seat}]", value)
        for seat, value in enumerate(sized_list(record, name, seats))
    )
