"""Checks what a player was told of a game against the hands that a receipt proves.

It follows who is in and where the chips go, from the events alone. It shares no code with the
table's payout, which is what it checks. `examples/verify.mjs` takes the same steps.
"""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple, TypeVar

import msgspec
from msgspec.structs import replace

from zjh.errors import quote
from zjh.seals.verifier import Cause, VerificationError, Verified, decoded, seat_name
from zjh.table.cards import CATEGORY_NAMES, hand_to_json
from zjh.table.checks import converted
from zjh.table.events import Event, EventKind
from zjh.table.rule_types import Count
from zjh.table.rules import Rules
from zjh.table.views import View
from zjh_fast.codec import Codec
from zjh_fast.evaluator import Evaluator
from zjh_fast.hand import Hand

_BETS = ("ante", "call", "raise_to", "shove", "compare", "all_in")
_PLAY = (*_BETS, "look", "fold", "forfeit")
_TRANSFERS = ("refund", "rake", "win", "bonus")

_Cards = list[str | int] | None
_Shape = TypeVar("_Shape")


class _ToldSeat(msgspec.Struct):
    stack: int
    paid: int
    is_in: bool
    hand: _Cards
    category: str | None


class _ToldView(msgspec.Struct):
    """The fields of a view that are checked."""

    game: int
    viewer: int | None
    dealer: int
    seats: list[_ToldSeat]
    event_count: int
    is_over: bool
    reason: str | None
    winners: list[int]
    payoffs: list[int]
    rake: int


class _ToldEvent(msgspec.Struct):
    """The fields of an event that are checked."""

    index: int
    kind: EventKind
    seat: int | None
    amount: Count
    target: int | None
    loser: int | None
    reason: str | None
    hands: list[_Cards]


class _Transfer(NamedTuple):
    kind: str
    seat: int | None
    amount: int
    target: int | None = None

    def __str__(self) -> str:
        seat = "" if self.seat is None else f" for seat {quote(self.seat)}"
        return f"a {self.kind} of {quote(self.amount)}{seat}" + (
            "" if self.target is None else f" to pay to seat {quote(self.target)}"
        )


def _read(name: str, value: object, shape: type[_Shape]) -> _Shape:
    try:
        text = json.dumps(decoded(name, value), default=_with_cards_as_text)
        return converted(json.loads(text, parse_float=_as_in_javascript), shape)
    except VerificationError:
        raise
    except (ValueError, TypeError, RecursionError) as error:
        raise VerificationError("malformed", f"{name}: {error}") from None


def _with_cards_as_text(value: object) -> object:
    if isinstance(value, View):
        return replace(value, seats=[replace(seat, codec=None) for seat in value.seats]).to_dict()
    if isinstance(value, Event):
        return replace(value, codec=None).to_dict()
    raise TypeError(f"a {type(value).__name__} is not JSON")


def _as_in_javascript(digits: str) -> float:
    number = float(digits)
    return int(number) if number.is_integer() else number


def _expect(what: str, told: object, true: object, code: Cause = "story") -> None:
    if told != true:
        message = f"{what} should be {quote(true)}, but you were told {quote(told)}"
        raise VerificationError(code, message)


class Story:
    """One game as the player in `seat` was told it. `check` raises at the first untruth."""

    def __init__(
        self, proved: Verified, seat: int, rules: Rules, view: object, events: object
    ) -> None:
        self._view = _read("view", view, _ToldView)
        self._events = _read("events", events, list[_ToldEvent])
        self._seal, self._hands, self._seat = proved.seal, proved.hands, seat
        self._rules, self._evaluator = rules, Evaluator(rules.ranking)
        count, step = len(proved.hands), 1 if rules.direction == "clockwise" else -1
        self._order = [(proved.seal.dealer + step * n) % count for n in range(1, count + 1)]
        self._seats_in = self._order[:]
        self._paid = [0] * count
        self._left: set[int | None] = set()
        self._compared: list[tuple[int, int]] = []
        self._all_in_won = self._is_void = self._is_over = False

    def check(self, codec: Codec | None) -> None:
        view = self._view
        self._check_whole()
        self._check_shown(codec)
        for event in self._events:
            self._follow(event)
        _expect('"is_over"', view.is_over, self._is_over)
        if not view.is_over and (self._is_void or len(self._seats_in) == 1):
            raise VerificationError("story", "the game has ended, but you were told that it runs")
        _expect("a void", view.reason == "void", self._is_void)
        for seat, told in enumerate(view.seats):
            _expect(f'"is_in" of seat {seat}', told.is_in, seat in self._seats_in)
            _expect(f'"paid" of seat {seat}', told.paid, self._paid[seat])
        winners = self._winners() if view.is_over else []
        _expect("the winners", view.winners, sorted(winners), "winner")
        told_winners = [event.seat for event in self._events if event.kind == "win"]
        _expect("the seats that were paid", told_winners, winners, "winner")
        self._check_payout(winners)

    def _check_whole(self) -> None:
        view, seal = self._view, self._seal
        _expect("the view's game", view.game, seal.game)
        _expect("the view's viewer", view.viewer, self._seat)
        _expect("the view's dealer", view.dealer, seal.dealer)
        _expect("the number of seats", len(view.seats), len(self._hands))
        _expect("the number of payoffs", len(view.payoffs), len(self._hands) * view.is_over)
        indexes = [event.index for event in self._events]
        if len(indexes) != view.event_count or indexes != list(range(len(indexes))):
            raise VerificationError(
                "story",
                f"the view follows {quote(view.event_count)} events, but those given are "
                f"{quote(indexes)}; pass each of this game's events once, from the deal on",
            )
        start = [(event.kind, event.seat) for event in self._events[: len(self._order) + 1]]
        _expect("the start", start, [("deal", seal.dealer), *(("ante", it) for it in self._order)])
        for event in self._events:
            _expect(f"the seats of event {event.index}", len(event.hands), len(self._hands))

    def _opened(self, seat: int, why: str) -> Hand:
        if (hand := self._hands[seat]) is None:
            message = f"the receipt leaves the hand of {seat_name(self._seal, seat)} closed, {why}"
            raise VerificationError("closed", message)
        return hand

    def _check_shown(self, codec: Codec | None) -> None:
        in_view = [seat.hand for seat in self._view.seats]
        for hands in (in_view, *(event.hands for event in self._events)):
            for seat, cards in enumerate(hands):
                if cards is None:
                    continue
                are_numbers = any(isinstance(card, int) for card in cards)
                if are_numbers and codec is None:
                    message = "the cards are a server's numbers, so give the Witness its codec="
                    raise VerificationError("malformed", message)
                hand = self._opened(seat, "although you were shown it")
                true = hand_to_json(hand, codec if are_numbers else None) or []
                if len(cards) != len(true) or set(cards) != set(true):
                    _expect(f"the hand of seat {seat}", cards, true, "shown")
        for seat, told in enumerate(self._view.seats):
            if told.category is not None:
                category = self._evaluator.category(self._opened(seat, "and yet it has a category"))
                name = CATEGORY_NAMES[category]
                _expect(f"the category of seat {seat}", told.category, name, "shown")

    def _follow(self, event: _ToldEvent) -> None:
        kind, seats_in = event.kind, self._seats_in
        has_ended = self._is_void or len(seats_in) == 1
        if (self._is_over and kind != "show") or (has_ended and kind in (*_PLAY, "leave", "void")):
            raise VerificationError("story", f"event {event.index} is a {kind} after the end")
        if kind == "end":
            _expect("the view's reason", self._view.reason, event.reason)
            self._is_over = True
        elif kind == "void":
            self._is_void = True
        elif kind == "leave":
            self._left.add(event.seat)
        elif kind in _PLAY:
            seat = self._seat_in(event, event.seat, seats_in)
            self._paid[seat] += event.amount if kind in _BETS else 0
            self._all_in_won = kind == "all_in" and event.loser != seat
            if kind in ("fold", "forfeit"):
                seats_in.remove(seat)
            elif kind in ("compare", "all_in"):
                target = self._seat_in(event, event.target, set(seats_in) - {seat})
                self._check_loser(event, seat, target)
                self._compared.append((seat, target))
                seats_in.remove(self._seat_in(event, event.loser, (seat, target)))

    @staticmethod
    def _seat_in(event: _ToldEvent, seat: int | None, possible: Iterable[int]) -> int:
        if seat is None or seat not in possible:
            message = f"seat {quote(seat)} can have no such part in event {event.index}"
            raise VerificationError("story", f"{message}, a {event.kind}")
        return seat

    def _check_loser(self, event: _ToldEvent, challenger: int, target: int) -> None:
        ours, theirs = self._hands[challenger], self._hands[target]
        if ours is not None and theirs is not None:
            loser = target if self._evaluator.compare(ours, theirs) > 0 else challenger
            _expect(f"the loser of {ours} against {theirs}", event.loser, loser, "loser")

    def _winners(self) -> list[int]:
        """Return them in the order of play, once every hand that the rules open is open."""
        rules, seats_in = self._rules, self._seats_in
        if rules.reveal_compared or not self._is_void:
            for pair in self._compared:
                for seat in pair if self._seat in pair else ():
                    self._opened(seat, "although it was compared with yours")
        if self._is_void:
            return []
        last_step = [event.kind for event in self._events if event.kind in _PLAY][-1]
        public = self._order[:] if rules.show_at_end == "all" else []
        if len(seats_in) > 1 or rules.show_at_end == "in":
            public += seats_in
        if len(seats_in) == 1 and last_step in ("compare", "all_in"):
            public += self._compared[-1]
        hands = {seat: self._opened(seat, "although the rules show it") for seat in public}
        if len(seats_in) == 1:
            return seats_in
        return [seats_in[n] for n in self._evaluator.showdown([hands[it] for it in seats_in])]

    def _check_payout(self, winners: Sequence[int]) -> None:
        view, events = self._view, self._events
        told = [_Transfer(e.kind, e.seat, e.amount, e.target) for e in events]
        told = [transfer for transfer in told if transfer.kind in _TRANSFERS]
        payoffs = [-paid for paid in self._paid]
        due = list(self._transfers(winners, payoffs)) if view.is_over else []
        for made, owed in zip_longest(told, due, fillvalue="nothing"):
            if made != owed:
                raise VerificationError("payout", f"the payout has {made}, where {owed} is due")
        _expect("the payoffs", view.payoffs, payoffs if view.is_over else [], "payout")
        _expect("the rake", view.rake, sum(it.amount for it in due if it.kind == "rake"), "payout")

    def _transfers(self, winners: Sequence[int], payoffs: list[int]) -> Iterator[_Transfer]:
        """Yield the payout that the rules ask for, and add it to `payoffs`."""
        rules, paid, pot = self._rules, self._paid, sum(self._paid)
        present = [seat for seat in self._order if seat not in self._left]
        if self._is_void or (self._all_in_won and rules.all_in_wins == "matched"):
            matched = paid[winners[0]] if winners else 0
            for seat in present:
                if (excess := paid[seat] - matched) > 0:
                    pot, payoffs[seat] = pot - excess, payoffs[seat] + excess
                    yield _Transfer("refund", seat, excess)
        before_the_pot, rake = payoffs[:], pot
        if winners:
            raked = pot - sum(paid[seat] for seat in winners if rules.rake_on == "winnings")
            rake = min(raked * round(rules.rake_percent * 100) // 10_000, rules.rake_cap or pot)
        if rake:
            yield _Transfer("rake", None, rake)
        for place, seat in enumerate(winners):
            share, odd_chips = divmod(pot - rake, len(winners))
            payoffs[seat] += share + (place < odd_chips)
            yield _Transfer("win", seat, share + (place < odd_chips))
        if winners and (rules.bonus_to == "holders" or len(winners) == 1):
            for seat in present if rules.bonus_to == "holders" else winners:
                yield from self._bonus(seat, present, before_the_pot[seat], payoffs)

    def _bonus(
        self, collector: int, present: Sequence[int], before_the_pot: int, payoffs: list[int]
    ) -> Iterator[_Transfer]:
        rules, view, hand = self._rules, self._view, self._hands[collector]
        if hand is None or not (bonus := rules.bonus.get(self._evaluator.category(hand))):
            return
        starts = [seat.stack - won for seat, won in zip(view.seats, view.payoffs, strict=True)]
        bonus *= self._events[1].amount if rules.bonus_unit == "antes" else 1
        if rules.bonus_matched and not rules.credit:
            spent = 0 if rules.bonus_matched == "start" else before_the_pot
            bonus = min(bonus, starts[collector] + spent)
        for seat in present:
            if seat != collector:
                amount = bonus if rules.credit else min(bonus, starts[seat] + payoffs[seat])
                payoffs[seat] -= amount
                payoffs[collector] += amount
                yield _Transfer("bonus", seat, amount, collector)
