# cython: boundscheck=False, wraparound=False
"""Replays saved games from their parsed JSON, through the compiled rules, and makes no `Game`.

Only a sound save of a finished game, with no seal, is taken. `Game.from_dict` judges all others,
so every refusal and its words are there alone.
"""

cimport cython
from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memcmp, memset

from zjh_fast.columns.values cimport (
    INTEGER, LIST, LITERAL, NOTHING, OBJECT, TEXT, Value, as_python
)
from zjh_fast.logs.batch cimport Batch, value_at
from zjh_fast.lookup cimport MAX_CARDS, MAX_SEATS, compare_entries, entry_of
from zjh_fast.play cimport betting
from zjh_fast.play.betting cimport Betting, Chips
from zjh_fast.play.dealing cimport Cards, Deck

from zjh_fast.hand import card_name


cdef enum:
    FORMAT, VERSION, PLAYERS, META, RULES, STACKS, DEALER, HANDS, ACTIONS, SEAL, TABLE_GAME, FIELDS

cdef enum:
    MOST_ROOMS = 64  # that are remembered

cdef const char* FIELD_NAMES[FIELDS]
FIELD_NAMES[:] = [
    b"format", b"version", b"players", b"meta", b"rules", b"stacks", b"dealer", b"hands",
    b"actions", b"seal", b"table_game",
]
# By the two letters of a card's name, its id and one more.
cdef uint8_t CARD_IDS[128][128]
cdef int _card
for _card in range(MAX_CARDS):
    CARD_IDS[ord(card_name(_card)[0])][ord(card_name(_card)[1])] = _card + 1


@cython.final
cdef class Room:
    """Rules as a save wrote them, and all that it takes to play by them."""

    cdef const Value* written
    cdef int64_t version
    cdef object rules
    cdef Deck deck
    cdef Betting game
    cdef int most_seats
    cdef Chips least_stack, most_stack


@cython.final
cdef class Replayer:
    """Replays the rows of one batch.

    `read_form(rules, version)` gives the compiled `Form` of some saved rules, or else None.
    `codes` has the number of each kind of step.
    """

    cdef Batch batch
    cdef object read_form
    cdef list kinds, rooms
    cdef dict decks

    def __cinit__(self, Batch batch not None, read_form, dict codes not None):
        self.batch, self.read_form, self.rooms, self.decks = batch, read_form, [], {}
        self.kinds = [(name.encode(), name, code) for name, code in codes.items()]

    def replay(self, Py_ssize_t row):
        """Return the fields of a `zjh.fairness.saved_games.Played`, or None for another row.

        Its players and `meta` have not been checked.
        """
        cdef const Value* fields[FIELDS]
        cdef Cards cards
        cdef dict added = {}
        cdef int seat
        if not 0 <= row < self.batch.length:
            raise IndexError(f"there is no row {row}")
        if row in self.batch.complaints or not take(value_at(self.batch, 0, row), fields, added):
            return None
        cdef Room room = self.room_for(fields[<int>RULES], fields[<int>VERSION].content.integer)
        if room.rules is None or not begin(room, fields):
            return None
        cdef Betting game = room.game
        if not deal(room.deck, fields[<int>HANDS], game.seats, &cards):
            return None
        steps = self.play(game, fields[<int>ACTIONS], &cards)
        if steps is None or game.actor >= 0:
            return None
        room.deck.settle(game, &cards)
        return (
            room.rules,
            as_python(fields[<int>PLAYERS]),
            as_python(fields[<int>META]),
            added,
            (<const char*>cards.ids)[: 3 * game.seats],
            game.ante,
            steps,
            tuple([game.stacks[seat] - game.starting_stacks[seat] for seat in range(game.seats)]),
            game.winners,
            (
                tuple([game.starting_stacks[seat] for seat in range(game.seats)]),
                game.dealer,
                game.turn,
                as_python(fields[<int>TABLE_GAME]) if fields[<int>TABLE_GAME] else None,
            ),
        )

    cdef Room room_for(self, const Value* written, int64_t version):
        cdef Room room
        for room in self.rooms:
            if room.version == version and are_same(room.written, written):
                return room
        room = Room()
        room.written, room.version = written, version
        if (form := self.read_form(as_python(written), version)) is not None:
            rules = room.rules = form.rules
            room.deck = self.decks[form.lookup] = self.decks.get(form.lookup) or Deck(form.lookup)
            room.game, room.most_seats = form.start([1, 1], 0), rules.max_players
            room.most_stack = form.largest_stack
            room.least_stack = -room.most_stack if rules.credit else rules.ante or 1
        self.rooms = [room, *self.rooms[:MOST_ROOMS]]
        return room

    cdef list play(self, Betting game, const Value* actions, const Cards* cards):
        """Return the steps as `zjh.table.moves.Step` describes them, or None."""
        cdef list steps = []
        cdef const Value* step
        cdef const Value* given
        cdef int seat, kind, target, loser
        cdef Chips number, cost
        cdef long long turn, round_
        cdef Py_ssize_t at
        for at in range(actions.size):
            step = actions.content.items + at
            if not is_integer(item_of(step, b"seat"), 0, game.seats - 1):
                return None
            seat, number = item_of(step, b"seat").content.integer, 0
            _, name, kind = self.kind_of(item_of(step, b"kind"))
            if kind == betting.RAISE_TO or kind == betting.COMPARE:
                given = item_of(step, b"stake")
                if kind == betting.COMPARE:
                    given = item_of(step, b"target")
                if step.size != 6 or not is_integer(given, 0, game.room.largest_number):
                    return None
                number = given.content.integer
            elif step.size != 4 or kind == betting.VOID:
                return None
            if (cost := betting.price(game, seat, kind, number)) < 0:
                return None
            turn, round_, duels = game.turn, game.round, ()
            betting.play(game, seat, kind, number, cost)
            while (target := game.target) >= 0:
                loser = betting.decide(
                    game, compare_entries(cards.entries[seat], cards.entries[target])
                )
                duels += ((target, loser),)
            steps.append((seat, name, number, cost, turn, round_, duels))
        return steps

    cdef tuple kind_of(self, const Value* written):
        """Return one of `kinds`. An unknown one is passed on as a void is."""
        cdef tuple kind
        for kind in self.kinds:
            if is_text(written, <bytes>kind[0]):
                return kind
        return None, None, betting.VOID


cdef int take(const Value* record, const Value** fields, dict added) except -1:
    """Find the fields of a save, which is the record or its first object. The rest is `added`."""
    cdef const Value* save = record
    cdef const Value* item
    cdef size_t at
    cdef int field
    if record.kind != OBJECT:
        return False
    if not item_of(record, b"format"):
        for at in range(0, record.size, 2):
            item = record.content.items + at
            if save == record and item[1].kind == OBJECT:
                save = item + 1
            elif item[1].kind == OBJECT and not item[1].size:
                return False
            else:
                added[as_python(item)] = as_python(item + 1)
    memset(fields, 0, FIELDS * sizeof(Value*))
    for at in range(0, save.size, 2):
        item = save.content.items + at
        for field in range(<int>FIELDS):
            if is_text(item, FIELD_NAMES[field]):
                fields[field] = item + 1
                break
        else:
            added[as_python(item)] = as_python(item + 1)
    for field in range(<int>TABLE_GAME):
        if not fields[field]:
            return False
    item = fields[<int>TABLE_GAME]  # which came with version 3
    return (
        is_text(fields[<int>FORMAT], b"zjh-game")
        and is_integer(fields[<int>VERSION], 3 if item else 2, 3 if item else 2)
        and (not item or item.kind == NOTHING or is_integer(item, 1, 1 << 62))
        and fields[<int>SEAL].kind == NOTHING
        and fields[<int>PLAYERS].kind in (NOTHING, LIST)
        and fields[<int>META].kind == OBJECT
        and fields[<int>ACTIONS].kind == LIST
        and all([type(key) is str for key in added])
    )


cdef bint begin(Room room, const Value** fields) noexcept:
    cdef const Value* stacks = fields[<int>STACKS]
    cdef int seat
    if stacks.kind != LIST or not 2 <= <int>stacks.size <= min(room.most_seats, <int>MAX_SEATS):
        return False
    room.game.seats = stacks.size
    for seat in range(room.game.seats):
        if not is_integer(stacks.content.items + seat, room.least_stack, room.most_stack):
            return False
        room.game.starting_stacks[seat] = stacks.content.items[seat].content.integer
    if not is_integer(fields[<int>DEALER], 0, stacks.size - 1):
        return False
    betting.start(room.game, fields[<int>DEALER].content.integer)
    return True


cdef bint deal(Deck deck, const Value* hands, int seats, Cards* cards) noexcept:
    cdef uint64_t left = deck.lookup.ranked.deck
    cdef const Value* hand
    cdef const uint8_t* name
    cdef uint8_t* ids
    cdef int seat, at, card
    if hands.kind != LIST or <int>hands.size != seats:
        return False
    for seat in range(seats):
        hand, ids = hands.content.items + seat, cards.ids[seat]
        if hand.kind != LIST or hand.size != 3:
            return False
        for at in range(3):
            if hand.content.items[at].kind != TEXT or hand.content.items[at].size != 2:
                return False
            name = hand.content.items[at].content.text
            card = CARD_IDS[name[0]][name[1]] - 1 if name[0] | name[1] < 128 else -1
            if card < 0 or not left >> card & 1:
                return False
            ids[at], left = card, left ^ <uint64_t>1 << card
        for at in (0, 1, 0):  # a `Hand` has its highest card first
            if ids[at] < ids[at + 1]:
                ids[at], ids[at + 1] = ids[at + 1], ids[at]
        cards.entries[seat] = entry_of(deck.lookup.ranked, ids[0], ids[1], ids[2])
    return True


cdef inline const Value* item_of(const Value* record, const char* name) noexcept:
    cdef size_t at
    if record.kind != OBJECT:
        return NULL
    for at in range(0, record.size, 2):
        if is_text(record.content.items + at, name):
            return record.content.items + at + 1
    return NULL


cdef inline bint is_text(const Value* value, const char* text) noexcept:
    cdef size_t at
    if value == NULL or value.kind != TEXT:
        return False
    for at in range(value.size):  # these are too short to be worth a call
        if not text[at] or value.content.text[at] != <uint8_t>text[at]:
            return False
    return not text[value.size]


cdef inline bint is_integer(const Value* value, int64_t least, int64_t most) noexcept:
    return value != NULL and value.kind == INTEGER and least <= value.content.integer <= most


cdef bint are_same(const Value* one, const Value* other) noexcept:
    cdef Py_ssize_t at
    if one.kind != other.kind or one.size != other.size:
        return False
    if one.kind in (TEXT, LITERAL):
        return memcmp(one.content.text, other.content.text, one.size) == 0
    if one.kind in (LIST, OBJECT):
        for at in range(one.size):
            if not are_same(one.content.items + at, other.content.items + at):
                return False
        return True
    return one.kind == NOTHING or one.content.integer == other.content.integer
