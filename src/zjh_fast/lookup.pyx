# cython: boundscheck=False, wraparound=False, cdivision=True
"""Ranks every hand of a deck: the one place that says which hand is stronger.

Each hand gets a sort key, made of its category, ranks, natural cards and deciding suit. The keys
are under 211,000, so marking those in use and counting through them gives the strengths without a
sort. A hand with wild cards takes the highest key among the hands that hold its natural cards.
The last 32 rankings that were used keep their tables, at about 570 KB each.

An entry has 16 bits. Bit 15 marks the special 2-3-5. Bits 14 to 12 hold the category, or 6 for a
leopard that the 2-3-5 does not beat. The rest is the strength. Zero is no hand of this deck.

Each entry is stored twice: by the hand's index, which a `Hand` carries, and in a 64 x 64 x 64 cube
under all six orders of its cards. So a list of ids needs no sort. It also needs no test for a
repeated card or a card outside the deck, because those cells are zero.
"""

from functools import lru_cache
from itertools import combinations

cimport cython
from cpython.mem cimport PyMem_Calloc, PyMem_Free

from zjh_fast.errors import quote
from zjh_fast.ranking import Ranking

# A sort key has these digits, from the last: the deciding suit, how many cards are not wild,
# three ranks in base 13, and the category.
cdef enum:
    NATURAL_CARD_STEP = 4
    RANKS_STEP = 4 * NATURAL_CARD_STEP
    CATEGORY_STEP = 13 * 13 * 13 * RANKS_STEP
    KEY_COUNT = 6 * CATEGORY_STEP

cdef struct Workspace:
    int key_by_hand[MAX_HANDS]
    uint16_t strength_by_key[KEY_COUNT]
    # The highest key of a hand that holds these cards, which is what wild cards make of them.
    int best_with_two[SUITED_CARDS][SUITED_CARDS]
    int best_with_one[SUITED_CARDS]
    int best_of_all

# Other straights are keyed by twice their top rank, which leaves gaps for A-2-3.
cdef dict A23_KEYS = {"lowest": 0, "second": 2 * ACE - 1, "highest": 2 * ACE + 1, None: -1}
cdef dict SUITS_FOR_SPECIAL = {"offsuit": 2, "rainbow": 3, None: 4}
cdef dict CYCLES = {"knockout": KNOCKOUT, "promote": PROMOTE, "void": VOID}


@cython.final
cdef class Lookup:
    """Owns the ranked hands of one ranking. They never change once built."""

    def __cinit__(self, ranking):
        self.ranking = ranking
        self.options = options_of(ranking)
        self.ranked = <RankedHands*>PyMem_Calloc(1, sizeof(RankedHands))
        cdef Workspace* workspace = <Workspace*>PyMem_Calloc(1, sizeof(Workspace))
        try:
            if self.ranked == NULL or workspace == NULL:
                raise MemoryError
            describe_deck(self.ranked, ranking)
            if self.options.wild_cards:
                find_best_completions(&self.options, workspace)
            number_keys(&self.options, workspace)
            store_entries(self.ranked, &self.options, workspace)
        finally:
            PyMem_Free(workspace)

    def __dealloc__(self):
        PyMem_Free(self.ranked)

    def is_wild(self, unsigned card):
        return card < MAX_CARDS and is_wild(&self.options, card)

    def played_as(self, cards):
        """Three ids of the deck, with each wild card replaced by the card that it stands for."""
        naturals = [card for card in cards if not self.is_wild(card)]
        if len(naturals) == 3:
            return tuple(cards)

        def key_with(stand_ins):
            low, middle, high = sorted([*naturals, *stand_ins])
            return natural_key(&self.options, high, middle, low)

        suited = range(SUITED_CARDS - 1, self.options.first_card - 1, -1)
        others = [card for card in suited if card not in naturals]
        best = iter(max(combinations(others, 3 - len(naturals)), key=key_with))
        return tuple([card if card in naturals else next(best) for card in cards])


cdef object cached_lookup = lru_cache(maxsize=32)(Lookup)


def lookup_for(ranking):
    """The Lookup of a Ranking or of a preset's name, built on first use."""
    if isinstance(ranking, str):
        ranking = Ranking.preset(ranking)
    elif not isinstance(ranking, Ranking):
        raise TypeError(f"expected a Ranking or a preset's name, not {quote(ranking)}")
    return cached_lookup(ranking)


cdef Options options_of(ranking) except *:
    cdef Options options
    deck = ranking.deck
    options.first_card, options.end_card = deck[0], deck[0] + len(deck)
    options.wild_cards = sum([1 << card for card in ranking._wild_cards()])
    options.natural_card_step = NATURAL_CARD_STEP if ranking.wild_ties == "natural" else 0
    options.a23_key = A23_KEYS[ranking.a23]
    options.straight_beats_flush = ranking.straight_beats_flush
    options.suits_for_special = SUITS_FOR_SPECIAL[ranking.special_235]
    options.lowest_prey = ACE if ranking.special_235_beats == "AAA" else TWO
    for suit, letter in enumerate("dchs"):
        order = ranking.suit_order
        options.suit_keys[suit] = 0 if order is None else 3 - order.index(letter)
    return options


cdef int describe_deck(RankedHands* ranked, ranking) except -1:
    deck = ranking.deck
    ranked.deck = sum([1 << card for card in deck])
    ranked.seats = len(deck) // 3
    ranked.cycle = CYCLES[ranking.cycle]
    ranked.suits_count = ranking.suit_order is not None
    for priority, letter in enumerate(reversed(ranking.suit_order or "shcd")):
        ranked.suit_priority["dchs".index(letter)] = priority
    ranked.by_formula = (
        deck == Ranking().deck and not ranking.wild_ranks and ranking.a23 is not None
    )
    return 0


cdef void find_best_completions(const Options* options, Workspace* work) noexcept nogil:
    cdef int high, middle, low, key
    for high in range(options.first_card, SUITED_CARDS):
        for middle in range(options.first_card, high):
            for low in range(options.first_card, middle):
                key = natural_key(options, high, middle, low)
                raise_to(&work.best_with_two[high][middle], key)
                raise_to(&work.best_with_two[high][low], key)
                raise_to(&work.best_with_two[middle][low], key)
                raise_to(&work.best_with_one[high], key)
                raise_to(&work.best_with_one[middle], key)
                raise_to(&work.best_with_one[low], key)
                raise_to(&work.best_of_all, key)


cdef inline void raise_to(int* best, int key) noexcept nogil:
    best[0] = max(best[0], key)


cdef void number_keys(const Options* options, Workspace* work) noexcept nogil:
    """Keys are small enough to count through, so the dense ranks need no sort."""
    cdef int high, middle, low, key
    cdef int strength = 0
    for high in range(options.first_card, options.end_card):
        for middle in range(options.first_card, high):
            for low in range(options.first_card, middle):
                key = sort_key(options, work, high, middle, low)
                work.key_by_hand[hand_index(high, middle, low)] = key
                work.strength_by_key[key] = 1
    for key in range(KEY_COUNT):
        if work.strength_by_key[key]:
            strength += 1
            work.strength_by_key[key] = strength


cdef void store_entries(
    RankedHands* ranked, const Options* options, const Workspace* work
) noexcept nogil:
    cdef int high, middle, low, index, key
    cdef Entry entry
    for high in range(options.first_card, options.end_card):
        for middle in range(options.first_card, high):
            for low in range(options.first_card, middle):
                index = hand_index(high, middle, low)
                key = work.key_by_hand[index]
                entry = work.strength_by_key[key] | category_code(options, key) << CATEGORY_SHIFT
                if is_special_235(options, high, middle, low):
                    entry |= SPECIAL_BIT
                ranked.by_hand[index] = entry
                store_in_every_order(ranked, high, middle, low, entry)


cdef inline bint is_wild(const Options* options, int card) noexcept nogil:
    return options.wild_cards >> card & 1


cdef inline int sort_key(
    const Options* options, const Workspace* work, int high, int middle, int low
) noexcept nogil:
    cdef int cards[3]
    cdef int naturals[3]
    cdef int count = 0, card, key
    cards[0], cards[1], cards[2] = high, middle, low
    for card in cards:
        naturals[count] = card
        count += not is_wild(options, card)

    if count == 3:
        key = natural_key(options, high, middle, low)
    elif count == 2:
        key = work.best_with_two[naturals[0]][naturals[1]]
    elif count == 1:
        key = work.best_with_one[naturals[0]]
    else:
        key = work.best_of_all
    return key + count * options.natural_card_step


cdef inline int natural_key(const Options* options, int high, int middle, int low) noexcept nogil:
    """The key of three suited cards, taken at face value."""
    cdef int category = classify(high, middle, low)
    cdef int top = high >> 2, second = middle >> 2, third = low >> 2
    cdef int ranks = (top * 13 + second) * 13 + third
    cdef int suit = suit_key(options, high)

    if category == LEOPARD:
        ranks, suit = top, 0
    elif category == PAIR and top == second:
        ranks = second * 13 + third
        suit = max(suit_key(options, high), suit_key(options, middle))
    elif category == PAIR:
        ranks = second * 13 + top
        suit = max(suit_key(options, middle), suit_key(options, low))
    elif category == STRAIGHT or category == STRAIGHT_FLUSH:
        if top - third == 2:
            ranks = 2 * top
        elif options.a23_key < 0:
            category = HIGH_CARD if category == STRAIGHT else FLUSH
        else:
            ranks = options.a23_key
            if ranks == 0:  # the ace plays low, so the three is the top card
                suit = suit_key(options, middle)
    return trade_places(options, category) * CATEGORY_STEP + ranks * RANKS_STEP + suit


cdef inline int suit_key(const Options* options, int card) noexcept nogil:
    return options.suit_keys[card & 3]


cdef inline int trade_places(const Options* options, int category) noexcept nogil:
    """A category's place in this ranking; or, given that place, the category."""
    if options.straight_beats_flush and (category == STRAIGHT or category == FLUSH):
        return STRAIGHT + FLUSH - category
    return category


cdef inline int category_code(const Options* options, int key) noexcept nogil:
    cdef int category = trade_places(options, key // CATEGORY_STEP)
    if category == LEOPARD and key % CATEGORY_STEP // RANKS_STEP < options.lowest_prey:
        return SAFE_LEOPARD
    return category


cdef inline bint is_special_235(
    const Options* options, int high, int middle, int low
) noexcept nogil:
    if high >> 2 != FIVE or middle >> 2 != THREE or low >> 2 != TWO:
        return False
    if is_wild(options, high) or is_wild(options, middle) or is_wild(options, low):
        return False
    cdef int a = high & 3, b = middle & 3, c = low & 3
    return 1 + (b != a) + (c != a and c != b) >= options.suits_for_special


cdef inline void store_in_every_order(
    RankedHands* ranked, int a, int b, int c, Entry entry
) noexcept nogil:
    ranked.by_cards[a << 12 | b << 6 | c] = entry
    ranked.by_cards[a << 12 | c << 6 | b] = entry
    ranked.by_cards[b << 12 | a << 6 | c] = entry
    ranked.by_cards[b << 12 | c << 6 | a] = entry
    ranked.by_cards[c << 12 | a << 6 | b] = entry
    ranked.by_cards[c << 12 | b << 6 | a] = entry
