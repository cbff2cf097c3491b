"""What a table tells its viewers: where a viewer's news starts, and each viewer's message."""

from collections.abc import Sequence
from typing import Any

from msgspec import Raw, Struct
from msgspec.structs import replace

from zjh.errors import is_whole_number, quote, whole_number
from zjh.table.dealt import DealtCards
from zjh.table.events import Event
from zjh.table.game import Game
from zjh.table.legality import any_out_of_turn
from zjh.table.refusals import refusal
from zjh.table.views import View
from zjh.table.wire import encode, encode_each

Since = Sequence[int] | int | None

_VIEWERS = [(None, "null"), *((seat, str(seat)) for seat in range(18))]  # as many as a deck seats
_GAP: Any = Raw(b"\0")  # which JSON text never holds
_LIST: Any = Raw(b"[\0]")
_NO_HAND = '"hand":null,"category":null'


class Update(Struct, gc=False):
    """A value of Table.updates(): one viewer's view, and the events since the cursor."""

    view: View | None
    events: list[Event]


def first_event(since: Since, cursor: tuple[int, int]) -> int:
    """Return the index of the latest game's first event after `since`."""
    if since is None:
        return 0
    if not isinstance(since, (tuple, list)):
        if not is_whole_number(since):  # a client that reconnects may send anything
            raise refusal("not_a_cursor", value=quote(since))
        game, index = cursor[0], whole_number("since", since)
    elif len(since) == 2 and type(since[0]) is type(since[1]) is int:
        game, index = since
    elif len(since) == 2 and all(map(is_whole_number, since)):
        game, index = map(int, since)
    else:
        raise refusal("not_a_cursor", value=quote(since))
    if game < 0 or index < 0:
        raise refusal("not_a_cursor", value=quote(since))
    if (game, index) > cursor:
        raise refusal("cursor_ahead", value=quote(since), game=cursor[0], event_count=cursor[1])
    return index if game == cursor[0] else 0


def messages(game: Game | None, since: int) -> dict[int | None, str]:
    """Return by viewer the JSON text of `game.view(viewer)` and `game.events(viewer, since)`.

    What is public is encoded once, with gaps. A viewer's message fills those from what is public
    too, and from the hands that they have been granted.
    """
    if game is None:
        return {None: encode(Update(None, [])).decode()}
    story = game._story()
    public, cards = game._public_view(story), story.cards
    frame = Update(replace(public, viewer=_GAP, seats=_LIST, legal_actions=_GAP), _LIST)
    to_viewer, to_seats, to_actions, to_events, end = encode(frame).decode().split("\0")
    seats = encode_each(public.seats)
    events = encode_each(story.log[since:])
    public_seats, public_events = ",".join(seats), ",".join(events)
    actor, others_may_act = public.actor, any_out_of_turn(game._form.rules, game._betting)
    told_of_hands = cards.viewers_shown(since)
    texts = {}
    for viewer, viewer_json in _VIEWERS[: len(seats) + 1]:
        their_seats, their_events, actions = public_seats, public_events, "[]"
        if shown := cards.seats_shown_to(viewer):
            parts = seats[:]
            for seat in shown:
                parts[seat] = seats[seat].replace(_NO_HAND, cards.as_json(seat)[1])
            their_seats = ",".join(parts)
            if viewer in told_of_hands:
                their_events = _with_hands(events, cards, viewer, since)
        if viewer == actor or others_may_act:
            actions = encode(game._legal_for(viewer)).decode()
        texts[viewer] = (
            f"{to_viewer}{viewer_json}{to_seats}{their_seats}"
            f"{to_actions}{actions}{to_events}{their_events}{end}"
        )
    return texts


def _with_hands(public_events: list[str], cards: DealtCards, viewer: int | None, since: int) -> str:
    events = public_events[:]
    for index, seats in cards.events_showing(viewer, since):
        hands = ["null"] * len(cards.all_hands)
        for seat in seats:
            hands[seat] = cards.as_json(seat)[0]
        to_hands = events[index - since].rpartition("[")[0]  # they are an event's last field
        events[index - since] = f"{to_hands}[{','.join(hands)}]}}"
    return ",".join(events)
