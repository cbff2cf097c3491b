"""One player's memory of sealed deals. `examples/verify.mjs` has its twin."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from zjh.errors import quote
from zjh.seals.story import Story
from zjh.seals.verifier import (
    Document,
    VerificationError,
    Verified,
    difference,
    read_seal,
    verify,
)
from zjh.table.cards import checked_codec
from zjh.table.checks import PlayerId, checked_player
from zjh.table.commitments import portable
from zjh.table.events import Event
from zjh.table.rules import Rules, checked_rules
from zjh.table.seals import SEED_BYTES, Seal, pledge
from zjh.table.views import View
from zjh_fast.codec import Codec


@dataclass
class _Revealed:
    """The latest seal for which a seed went out."""

    seal: Seal
    seat: int
    seed: str
    was_dealt: bool = False


class Witness:
    """A player's side of sealed deals. It keeps their seeds and the seal, and checks each game.

    Make one for each player and table. `rules` are those that the player agreed to, as a `Rules`
    or its dict. If the server sends cards as its own numbers, give its `codec`. The methods take
    what came over the wire, as JSON text or decoded, and a refusal changes nothing.
    """

    def __init__(
        self,
        player: PlayerId,
        rules: Rules | Mapping[str, Any],
        *,
        codec: Codec | str | None = None,
    ) -> None:
        self._player = portable(checked_player(player))
        self._rules = Rules.from_dict(rules) if isinstance(rules, Mapping) else checked_rules(rules)
        self._codec = None if codec is None else checked_codec(codec, self._rules.ranking)
        # By pledge. A seal may cross a newer pledge on the wire, so that replaces no older one.
        self._secret_seeds: dict[str, str] = {}
        self._latest: _Revealed | None = None
        self._dropped = 0

    def __repr__(self) -> str:
        return f"<Witness for {quote(self._player)}, {self._dropped} seals dropped>"

    @property
    def dropped(self) -> int:
        """How many seals were voided after this player's seed went out.

        A seal counts when the next one is revealed, unless `verify` has proved its deal and the
        next is for a later game. Each one let the server refuse a deal that it had seen.
        """
        return self._dropped

    def pledge(self) -> str:
        """Make a new seed and keep it. Return its pledge, to send to the server."""
        seed = secrets.token_hex(SEED_BYTES)
        self._secret_seeds[pledged := pledge(seed)] = seed
        return pledged

    def reveal(self, seal: Seal | Document) -> str:
        """Keep the seal, and return the seed to send for it. Each seed is given out only once.

        Raises:
            VerificationError: The seal lacks an unused pledge of this player's, has other rules,
                or is no later than the last one.
        """
        seal, latest = read_seal(seal), self._latest
        seats = [seat for seat, it in enumerate(seal.pledges) if it in self._secret_seeds]
        if len(seats) != 1:
            message = f"seal {seal.serial} must hold one unused pledge of yours, not {len(seats)}"
            raise VerificationError("pledge", message)
        if seats != [seat for seat, it in enumerate(seal.players) if it == self._player]:
            message = f"your pledge is in seat {seats[0]} of {quote(seal.players)}"
            raise VerificationError("seat", f"{message}, and you are {quote(self._player)}")
        self._check_rules(seal)
        if latest is not None and seal.serial <= latest.seal.serial:
            message = f"seal {seal.serial} is no later than seal {latest.seal.serial}"
            raise VerificationError("serial", f"{message}, which had your last seed")
        seed = self._secret_seeds.pop(seal.pledges[seats[0]] or "")
        if latest is not None and not (latest.was_dealt and seal.game > latest.seal.game):
            self._dropped += 1
        self._latest = _Revealed(seal, seats[0], seed)
        return seed

    def _check_rules(self, seal: Seal) -> None:
        rules = self._rules
        if found := difference("rules", portable(rules.to_dict()), seal.rules, "your rules"):
            raise VerificationError("rules", found)
        if len(seal.players) > 2 and not rules.reveal_compared and rules.show_at_end != "all":
            raise VerificationError(
                "rules",
                f"among {len(seal.players)} players, you could lose to a hand that is never "
                "opened to you; the room needs reveal_compared=True or show_at_end='all'",
            )

    def verify(
        self,
        receipt: Document,
        view: View | Document,
        events: Sequence[Event | Mapping[str, Any]] | str | bytes,
    ) -> Verified:
        """Check the deal of the latest seal, and what the player was told of its game.

        Call it when the game is over, with the player's last view and all of that game's events.
        It checks each hand that they were shown, each loser and winner that follows from the opened
        hands, and the payout. It also works earlier, once they have seen their own hand.

        Raises:
            VerificationError: The receipt does not prove the deal, or the story does not fit it.
        """
        if (latest := self._latest) is None:
            raise VerificationError("left_out", "you have revealed no seed, so none took part")
        proved = verify(receipt, seal=latest.seal, seed=latest.seed)
        Story(proved, latest.seat, self._rules, view, events).check(self._codec)
        latest.was_dealt = True
        return proved
