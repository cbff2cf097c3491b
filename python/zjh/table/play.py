"""The play of one game: its chips, turns and result, and the steps that led there."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from zjh.errors import FileFormatError, ZjhError
from zjh.table import saved
from zjh.table.betting import Betting
from zjh.table.forms import RulesForm, values_of
from zjh.table.legality import check_running, checked_seat, price_of
from zjh.table.locks import Lock, locked
from zjh.table.moves import CODES, REASONS, LegalAction, PlayedStep, Reason, StepKind
from zjh.table.results import Result, settle
from zjh.table.rules import Rules
from zjh_fast.hand import Hand
from zjh_fast.play.dealing import replay

_UNFINISHED = Result()


class Play:
    """The part of a `Game` that steps the betting rules. It makes no view and no event."""

    def __init__(self, form: RulesForm, betting: Betting, hands: tuple[Hand, ...]) -> None:
        self._lock = Lock()
        self._form, self._betting, self._hands = form, betting, hands
        self._steps: list[PlayedStep] = []
        self._legal: tuple[LegalAction, ...] | None = None  # until someone asks
        self._result = settle(form, betting, hands) if betting.reason else _UNFINISHED

    def __repr__(self) -> str:
        state = "over" if self.is_over else f"seat {self.actor} to act, pot {self.pot}"
        return f"<Game of {len(self.stacks)} players, round {self.round}, {state}>"

    @locked
    def __getstate__(self) -> dict[str, Any]:
        """A copy or a pickle gets chips and steps of its own, and works out the rest again."""
        own = {"_betting": values_of(self._betting), "_steps": self._steps[:], "_legal": None}
        return vars(self) | own

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _betting=state["_form"].restored(state["_betting"]))

    @property
    def rules(self) -> Rules:
        """The rules of this game."""
        return self._form.rules

    @property
    def dealer(self) -> int:
        """The dealer's seat."""
        return self._betting.dealer

    @property
    def actor(self) -> int | None:
        """The seat whose turn it is, or None once the game is over."""
        actor = self._betting.actor
        return None if actor < 0 else actor

    @property
    def turn(self) -> int:
        """How many turns have ended."""
        return self._betting.turn

    @property
    def round(self) -> int:
        """The actor's n-th turn is in round n."""
        return self._betting.round

    @property
    def ante(self) -> int:
        """The chips that each player paid to be dealt in."""
        return self._betting.ante

    @property
    def stake(self) -> int:
        """What a call costs a blind player."""
        return self._betting.stake

    @property
    @locked
    def pot(self) -> int:
        """The chips paid so far, or 0 once they have been paid out."""
        return 0 if self._betting.reason else self._betting.pot

    @property
    @locked
    def stacks(self) -> tuple[int, ...]:
        """The chips that each seat has now. After the end, they include the payout."""
        return tuple(self._betting.stacks[: self._betting.seats])

    @property
    def starting_stacks(self) -> tuple[int, ...]:
        """The stacks before the antes."""
        return tuple(self._betting.starting_stacks[: self._betting.seats])

    @property
    def is_over(self) -> bool:
        """Whether the game has ended."""
        return self._betting.actor < 0

    @property
    @locked
    def reason(self) -> Reason | None:
        """What ended the game, or None while it is running."""
        return REASONS[self._betting.reason]

    @property
    @locked
    def winners(self) -> tuple[int, ...]:
        """The winning seats, ascending; empty until the game is over."""
        return self._result.winners

    @property
    @locked
    def payoffs(self) -> tuple[int, ...]:
        """Net chips by seat; empty until the game is over. With `rake` they sum to zero."""
        return self._result.payoffs

    @property
    @locked
    def rake(self) -> int:
        """The chips that the house took; 0 until the game is over."""
        return self._betting.rake

    def legal_actions(self) -> tuple[LegalAction, ...]:
        """What the actor may do. A view lists its viewer's, such as a look out of turn."""
        with self._lock:
            if (legal := self._legal) is None:
                betting, listing = self._betting, self._form.betting.legal_actions
                seat = betting.actor
                legal = self._legal = () if seat < 0 else listing(betting, seat, LegalAction)
        return legal

    @locked
    def forfeit(self, seat: int) -> None:
        """Fold for a player who has left or timed out, at any moment.

        Does nothing if they are already out or the game is over.
        """
        seat = checked_seat(self._betting, seat)
        if not self.is_over and self._betting.is_in[seat]:
            self._act(seat, "forfeit")

    @locked
    def void(self) -> None:
        """End a running game with no winner, and give back what was paid."""
        check_running(self._betting)
        self._play(0, "void", 0, 0)

    def _legal_for(self, seat: int | None) -> tuple[LegalAction, ...]:
        if seat is None:
            return ()
        if seat == self._betting.actor:
            return self.legal_actions()
        return tuple(self._form.betting.legal_actions(self._betting, seat, LegalAction))

    def _act(self, seat: int, kind: StepKind, number: int = 0) -> None:
        with self._lock:
            seat = checked_seat(self._betting, seat)
            self._play(seat, kind, number, price_of(self._form, self._betting, seat, kind, number))

    def _replay(self, steps: list[saved.Step]) -> None:
        """Play a save's steps: the core those that it can, and `_act` the rest or the refusal."""
        form, betting = self._form, self._betting
        if form.is_compiled and not betting.reason:
            self._steps = replay(betting, form.lookup, self._hands, steps, CODES)
            if betting.reason:
                self._result = settle(form, betting, self._hands)
        try:
            for step in steps[len(self._steps) :]:
                # A forfeit that does nothing is never saved, so it is checked like the rest.
                self._act(step.seat or 0, step.kind, saved.read_step(step))
        except ZjhError as error:
            raise FileFormatError(f"step {len(self._steps) + 1} is impossible: {error}") from error

    def _play(self, seat: int, kind: StepKind, number: int, price: int) -> None:
        """Carry out a legal step, with the comparisons and the payout that follow from it."""
        betting, rules = self._betting, self._form.betting
        turn, round_ = betting.turn, betting.round
        duels: Sequence[tuple[int, int]] = ()
        rules.play(betting, seat, CODES[kind], number, price)
        while (target := betting.target) >= 0:
            outcome = self._form.rules._evaluator.compare(self._hands[seat], self._hands[target])
            duels = (*duels, (target, rules.decide(betting, outcome)))
        self._steps.append((seat, kind, number, price, turn, round_, duels))
        self._legal = None
        if betting.reason and kind != "show":
            self._result = settle(self._form, betting, self._hands)
