"""Checks the receipt of a sealed deal, offline. `examples/verify.mjs` takes the same steps."""

import contextlib
import dataclasses
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from zjh.errors import FileFormatError, ZjhError, quote
from zjh.table import saved
from zjh.table.commitments import (
    HAND_SIZE,
    canonical,
    commit_card,
    commit_place,
    digest,
    places_by_seat,
    portable,
)
from zjh.table.seals import (
    RECEIPT_FORMAT,
    Seal,
    checked_document,
    checked_hex,
    checked_seed,
    hex_by_seat,
    pledge,
    sized_list,
)
from zjh_fast.hand import Hand, format_card
from zjh_fast.ranking import Ranking

LARGEST_RECEIPT = 2**20

_FIELDS = ("seal", "seeds", "without", "hands", "by_place", "by_card")

Cause = Literal[
    "malformed",
    "seal",
    "rules",
    "seat",
    "seed",
    "left_out",
    "deck",
    "card",
    "closed",
    "pledge",
    "serial",
    "story",
    "shown",
    "loser",
    "winner",
    "payout",
]
Document = Mapping[str, Any] | str | bytes
_Opening = tuple[str, str]  # a card and its salt


class VerificationError(ZjhError):
    """A seal, a receipt or an account of a game that a player should not believe.

    Attributes:
        code: A short, stable word for the cause.

            - `malformed`: Not a seal, receipt, view or list of events; text over 1 MiB; or a seal
              over 64 KiB.
            - `pledge`, `serial`: The seal lacks an unused pledge of yours, or is no later than
              your last.
            - `rules`, `seal`: Other rules than those agreed or sealed, or another seal's receipt.
            - `seat`: Your pledge is under another name, the players or the dealer differ from the
              seal, or the draw did not give a card to that seat.
            - `seed`: A seed is not the one pledged.
            - `left_out`: A pledged seed had no part. Version 1.0 could deal so. Those games still
              load and give their receipts, which prove nothing.
            - `card`, `deck`: A card or a commitment is not one that was sealed, or the sealed deck
              was not a true one.
            - `closed`: The receipt does not open your hand, one that you were shown, or one that
              the rules show you.
            - `shown`: You were shown other cards, or another category, than were dealt.
            - `loser`, `winner`, `payout`: A comparison, the game or the chips went otherwise than
              the hands and the rules say.
            - `story`: The view is of another game or seat, an event is missing, or they contradict
              each other.
    """

    def __init__(self, code: Cause, message: str) -> None:
        super().__init__(code, message)
        self.code = code

    def __str__(self) -> str:
        return str(self.args[1])


@dataclass(frozen=True)
class Verified:
    """What a receipt proves.

    Attributes:
        seal: The seal that it was checked against.
        hands: By seat, the hand if the receipt opens it, or None.
        seeded: The players whose seeds made the deal. It was random if one of them is honest.
        without: Always empty, since a deal that left out a pledged seed is refused.
    """

    seal: Seal
    hands: tuple[Hand | None, ...]
    seeded: tuple[str | int, ...]
    without: tuple[str | int, ...]


@dataclass(frozen=True)
class _Receipt:
    """A receipt of the right shape, of which nothing is believed yet."""

    seal: Seal
    deck: list[str]
    seeds: tuple[str | None, ...]
    without: list[Any]
    hands: list[list[_Opening] | None]
    by_place: list[str]
    by_card: list[str]


def verify(receipt: Document, *, seal: Seal | Document, seed: bytes | str) -> Verified:
    """Check a receipt against the seal that a player saw before they sent their `seed`.

    The receipt and the seal are JSON text or decoded values. Every pledged seed must have taken
    part, and the receipt must open the player's own hand. A client should use `Witness`, which
    also checks the seal and what the player was told.

    Raises:
        VerificationError: The receipt does not prove the deal. Its `code` is the cause.
    """
    own_seed, seal = checked_seed(seed), read_seal(seal)
    with _reading("receipt"):
        record = checked_document(decoded("receipt", receipt), RECEIPT_FORMAT, _FIELDS)
        copy = _exact_seal(record["seal"])
    _check_seal(copy, seal)
    with _reading("receipt"):
        claimed = _read(record, seal)
    _check_seeds(claimed, own_seed)
    _check_cards(claimed)
    for seat, hand in enumerate(claimed.hands):
        if hand is None and claimed.seeds[seat] == own_seed:
            raise VerificationError(
                "closed",
                f"the receipt leaves your own hand, in {seat_name(seal, seat)}, closed; "
                "ask for that seat's receipt when the game is over",
            )
    return Verified(
        seal,
        hands=tuple(
            None if hand is None else Hand([card for card, _ in hand], jokers=True)
            for hand in claimed.hands
        ),
        seeded=tuple(
            player for player, its in zip(seal.players, claimed.seeds, strict=True) if its
        ),
        without=(),
    )


# Reading


@contextlib.contextmanager
def _reading(place: str) -> Iterator[None]:
    try:
        yield
    except VerificationError:
        raise
    except (ZjhError, TypeError) as error:
        raise VerificationError("malformed", f"{place}: {error}") from None


def decoded(name: str, document: object) -> object:
    if not isinstance(document, str | bytes | bytearray):
        return document
    with _reading(name):
        return saved.decode(document, LARGEST_RECEIPT)  # type: ignore[arg-type]


def read_seal(seal: object) -> Seal:
    """Return a seal that its sender can no longer change."""
    try:
        return _exact_seal(seal.to_dict() if isinstance(seal, Seal) else decoded("seal", seal))
    except FileFormatError as error:
        raise VerificationError("malformed", str(error)) from None


def _exact_seal(value: object) -> Seal:
    seal = Seal.from_dict(value)
    if seal.to_dict() != value:  # JavaScript would have rounded it
        raise FileFormatError("seal: a whole number beyond 2**53 must be written as text")
    return seal


def _read(record: saved.Record, seal: Seal) -> _Receipt:
    deck, seats = _deck_of(seal), len(seal.players)
    if HAND_SIZE * seats > len(deck):
        raise FileFormatError(f"{len(deck)} cards are too few for {seats} players")
    without = saved.checked_list(record, "without")
    hands = sized_list(record, "hands", seats)
    by_place, by_card = (
        [
            checked_hex(f"{name}[{n}]", it)
            for n, it in enumerate(sized_list(record, name, len(deck)))
        ]
        for name in ("by_place", "by_card")
    )
    return _Receipt(
        seal,
        deck,
        seeds=hex_by_seat(record, "seeds", seats),
        without=portable(without[: seats + 1]),
        hands=[None if hand is None else _read_hand(seat, hand) for seat, hand in enumerate(hands)],
        by_place=by_place,
        by_card=by_card,
    )


def _deck_of(seal: Seal) -> list[str]:
    """Only two of the rules are read, so a seal with rules from a later version can be checked."""
    ranking = seal.rules.get("ranking")
    if not isinstance(ranking, dict) or not {"lowest_rank", "jokers"} <= ranking.keys():
        raise FileFormatError('the seal\'s ranking lacks "lowest_rank" or "jokers"')
    deck = Ranking(lowest_rank=ranking["lowest_rank"], jokers=ranking["jokers"]).deck
    return [format_card(card, jokers=True) for card in deck]


def _read_hand(seat: int, hand: object) -> list[_Opening]:
    with saved.reading(f"hands[{seat}]"):
        if not isinstance(hand, list) or len(hand) != HAND_SIZE:
            raise FileFormatError(f"expected {HAND_SIZE} cards, not {quote(hand)}")
        openings = [saved.checked_object(opening, ("card", "salt")) for opening in hand]
        return [(opening["card"], checked_hex("a salt", opening["salt"])) for opening in openings]


# Checking


def _check_seal(copy: Seal, seal: Seal) -> None:
    """The copy proves nothing, but where it differs it shows what was changed."""
    if copy.deck != seal.deck:
        raise VerificationError(
            "seal",
            f"the receipt is for another seal: serial {copy.serial} with deck {copy.deck}, "
            f"not serial {seal.serial} with deck {seal.deck}",
        )
    causes: dict[str, Cause] = {"rules": "rules", "players": "seat", "dealer": "seat"}
    for field in dataclasses.fields(Seal):
        name = field.name
        if found := difference(name, getattr(copy, name), getattr(seal, name), "the receipt"):
            raise VerificationError(causes.get(name, "seal"), found)


def difference(name: str, copied: object, sealed: object, source: str) -> str | None:
    """Say where a value from `source` differs from the sealed one, if it does."""
    if canonical(copied) == canonical(sealed):  # where == would take true for 1
        return None
    if isinstance(copied, dict) and isinstance(sealed, dict):
        if odd := copied.keys() ^ sealed.keys():
            return f"only one of {source} and the seal has {quote(f'{name}.{min(odd)}')}"
        return next(
            filter(None, (difference(f"{name}.{k}", copied[k], sealed[k], source) for k in sealed))
        )
    if isinstance(copied, tuple) and isinstance(sealed, tuple) and len(copied) == len(sealed):
        pairs = enumerate(zip(copied, sealed, strict=True))
        return next(filter(None, (difference(f"{name}[{n}]", *pair, source) for n, pair in pairs)))
    return f"{quote(name)} is {quote(copied)} in {source}, but was sealed as {quote(sealed)}"


def _check_seeds(receipt: _Receipt, own_seed: str) -> None:
    seal = receipt.seal
    for seat, seed in enumerate(receipt.seeds):
        if seed is not None and pledge(seed) != seal.pledges[seat]:
            message = f"the seed of {seat_name(seal, seat)} is not the one that was pledged"
            raise VerificationError("seed", message)
    missing = seal.players_without(receipt.seeds)
    if canonical(receipt.without) != canonical(missing):
        raise VerificationError(
            "seed",
            f"the pledged seeds that are missing are those of {quote(missing)}, "
            f"but the receipt names {quote(receipt.without)}",
        )
    if pledge(own_seed) not in seal.pledges:
        message = "your seed had no part in this deal: the seal lacks its pledge"
        raise VerificationError("left_out", message)
    if missing:
        raise VerificationError(
            "left_out",
            f"this deal was made without the seeds of {quote(missing)}, so it proves nothing: "
            "a server that may leave seeds out can choose among deals",
        )


def _check_cards(receipt: _Receipt) -> None:
    seal = receipt.seal
    if digest("deck", receipt.by_place, receipt.by_card) != seal.deck:
        raise VerificationError("deck", "the receipt's deck is not the one that was sealed")
    places = places_by_seat(seal.to_dict(), receipt.seeds, len(receipt.deck))
    for seat, hand in enumerate(receipt.hands):
        for (card, salt), place in zip(hand or (), places[seat], strict=False):
            _check_card(receipt, seat, place, card, salt)


def _check_card(receipt: _Receipt, seat: int, place: int, card: str, salt: str) -> None:
    held = f"{quote(card)} of {seat_name(receipt.seal, seat)}"
    if card not in receipt.deck:
        raise VerificationError("card", f"{held} is not a card of this deck")
    commitment = commit_card(card, salt)
    if commitment not in receipt.by_place:
        raise VerificationError("card", f"{held} is not the card that was sealed at place {place}")
    if commitment != receipt.by_place[place]:
        sealed_at = receipt.by_place.index(commitment)
        message = f"{held} was sealed at place {sealed_at}, but the seeds drew place {place}"
        raise VerificationError("seat", message)
    if commit_place(place, salt) != receipt.by_card[receipt.deck.index(card)]:
        message = f"{held} does not belong at place {place}: the sealed deck was not a true one"
        raise VerificationError("deck", message)


def seat_name(seal: Seal, seat: int) -> str:
    return f"seat {seat} ({quote(seal.players[seat])})"
