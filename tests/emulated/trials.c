/* The rows that the kernels are tried on.
 *
 * A vector kernel may hand a whole vector with a bad row to the scalar one, so most rows must be
 * sound for the vector code to be tested, and a bad row must be alone to show that it is seen. */
#include "checker.h"

enum { WIDEST_VECTOR = 64, ONE_TO_A_VECTOR = WIDEST_VECTOR + 1, DECK_SEATS = 17 };

static const layout BYTES = {1, AGAINST_END, 0}, NUMBERS = {1, AGAINST_END, 1};
static zjh_ranked_hands ranked;
static trial now;

static unsigned random_below(unsigned limit) {
    static uint64_t state = 1;
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (state >> 32) * limit >> 32;
}

static void begin(const char *name, int operation, size_t seats, int shared_cards) {
    now.name = name;
    now.ranked = &ranked;
    now.operation = operation;
    now.seats = seats;
    now.shared_cards = shared_cards;
}

static void begin_with_usual_seats(const char *name, int operation) {
    begin(name, operation, operation == ZJH_SHOWDOWN ? 3 : operation == ZJH_COMPARE ? 2 : 1, 0);
}

static uint64_t *row_at(size_t row) { return now.ids + 3 * now.seats * row; }

/* Sound rows from the lowest `deck_size` cards, with a fresh deck whenever one runs out. */
static void deal(size_t rows, unsigned deck_size) {
    uint8_t deck[ZJH_SUITED_CARDS];
    for (unsigned card = 0; card < deck_size; card++) deck[card] = card;
    now.rows = rows;
    for (size_t row = 0; row < rows; row++) {
        for (unsigned place = 0, dealt = 0; place < 3 * now.seats; place++, dealt++) {
            if (dealt == deck_size / 3 * 3) dealt = 0;
            unsigned pick = dealt + random_below(deck_size - dealt);
            row_at(row)[place] = deck[pick];
            deck[pick] = deck[dealt];
            deck[dealt] = row_at(row)[place];
        }
    }
}

/* Seat 0 gets every order of three cards. A second seat gets the same ranks in other suits. */
static void deal_every_order(void) {
    now.rows = 0;
    for (unsigned code = 0; code < 52 * 52 * 52; code++) {
        unsigned hand[3] = {code / 52 / 52, code / 52 % 52, code % 52}, turn = random_below(4);
        if (hand[0] == hand[1] || hand[0] == hand[2] || hand[1] == hand[2]) continue;
        uint64_t *ids = row_at(now.rows++);
        for (size_t place = 0; place < 3 * now.seats; place++)
            ids[place] = hand[place % 3] ^ (place < 3 ? 0 : turn);
    }
}

static void try_every_order(void) {
    for (int operation = 0; operation < ZJH_OPERATION_COUNT; operation++) {
        begin("every card order", operation, operation < ZJH_COMPARE ? 1 : 2, 1);
        deal_every_order();
        verify(&now, BYTES);
    }
}

/* The twos to fives are a deck full of leopards, 2-3-5 hands and ties. */
static void try_contests(int operation, size_t seats, size_t rows) {
    static const unsigned DECK_SIZES[] = {ZJH_SUITED_CARDS, 28, 16};
    for (int deck = 0; deck < 3; deck++) {
        begin("contests", operation, seats, 3 * seats > DECK_SIZES[deck]);
        deal(rows, DECK_SIZES[deck]);
        verify(&now, BYTES);
        if (deck == 2) verify(&now, NUMBERS);
    }
}

/* Every length for short rows; for long ones, those at or next to the end of a vector. */
static void try_lengths(int operation, size_t seats) {
    int short_rows = seats <= 6;
    begin("every length", operation, seats, seats > DECK_SEATS);
    deal(2 * WIDEST_VECTOR + 1, ZJH_SUITED_CARDS);
    for (now.rows = 0; now.rows <= 2 * WIDEST_VECTOR + 1; now.rows++) {
        if (short_rows || (now.rows + 1) % WIDEST_VECTOR < 3) verify(&now, BYTES);
        if (short_rows) verify(&now, (layout){1, AGAINST_START, 0});
        if (seats <= 2) verify(&now, NUMBERS);
        for (size_t item_size = 2; item_size <= 8 && seats <= 2; item_size *= 2)
            verify(&now, (layout){item_size, AGAINST_END, 0});
    }
}

static void try_every_byte(int operation) {
    begin_with_usual_seats("every byte as an id", operation);
    for (size_t place = 0; place < 3 * now.seats; place++) {
        deal(256 * ONE_TO_A_VECTOR, ZJH_SUITED_CARDS);
        for (size_t byte = 0; byte < 256; byte++) row_at(byte * ONE_TO_A_VECTOR)[place] = byte;
        verify(&now, BYTES);
        verify(&now, NUMBERS);
    }
}

static void try_repeated_cards(int operation, size_t seats, int shared_cards) {
    begin("a repeated card", operation, seats, shared_cards);
    for (size_t place = 1; place < 3 * seats; place++) {
        deal(place * ONE_TO_A_VECTOR + WIDEST_VECTOR, ZJH_SUITED_CARDS);
        for (size_t earlier = 0; earlier < place; earlier++) {
            uint64_t *ids = row_at(earlier * ONE_TO_A_VECTOR + place % WIDEST_VECTOR);
            ids[place] = ids[earlier];
        }
        verify(&now, BYTES);
    }
}

/* One high bit makes an id bad while its low byte still looks like a card. */
static void try_wide_ids(int operation, size_t item_size) {
    begin_with_usual_seats("wide ids", operation);
    deal(5000, ZJH_SUITED_CARDS);
    verify(&now, (layout){item_size, AGAINST_END, 0});
    verify(&now, (layout){item_size, BACKWARDS, 0});
    now.rows = 2 * WIDEST_VECTOR + 7;
    for (size_t bit = 6; bit < 8 * item_size; bit++) {
        uint64_t *id = now.ids + random_below(3 * now.seats * now.rows);
        *id ^= (uint64_t)1 << bit;
        verify(&now, (layout){item_size, AGAINST_END, 0});
        verify(&now, (layout){item_size, BACKWARDS, 0});
        *id ^= (uint64_t)1 << bit;
    }
}

static void try_ranking(void) {
    try_every_order();
    try_contests(ZJH_COMPARE, 2, 10000);
    for (size_t seats = 1; seats <= ZJH_MAX_BATCH_SEATS; seats++)
        try_contests(ZJH_SHOWDOWN, seats, 256 + 3000 / seats);
}

static void try_lengths_and_bad_rows(void) {
    try_lengths(ZJH_STRENGTH, 1);
    try_lengths(ZJH_CATEGORY, 1);
    try_lengths(ZJH_COMPARE, 2);
    for (size_t seats = 1; seats <= ZJH_MAX_BATCH_SEATS; seats++) try_lengths(ZJH_SHOWDOWN, seats);
    for (int shared_cards = 0; shared_cards < 2; shared_cards++) {
        try_repeated_cards(ZJH_STRENGTH, 1, shared_cards);
        try_repeated_cards(ZJH_CATEGORY, 1, shared_cards);
        try_repeated_cards(ZJH_COMPARE, 2, shared_cards);
        try_repeated_cards(ZJH_SHOWDOWN, 3, shared_cards);
    }
    try_repeated_cards(ZJH_SHOWDOWN, DECK_SEATS, 0);
    for (int operation = 0; operation < ZJH_OPERATION_COUNT; operation++) {
        try_every_byte(operation);
        for (size_t item_size = 1; item_size <= 8; item_size *= 2)
            try_wide_ids(operation, item_size);
    }
}

static void load_table(const saved_table *saved) {
    ranked.by_formula = 1;
    ranked.cycle = saved->cycle;
    ranked.suits_count = saved->suits_count;
    __builtin_memcpy(ranked.suit_priority, saved->suit_priority, sizeof ranked.suit_priority);
    __builtin_memcpy(ranked.by_hand, saved->by_hand, sizeof saved->by_hand);
    for (unsigned high = 2, index = 0; high < ZJH_SUITED_CARDS; high++)
        for (unsigned middle = 1; middle < high; middle++)
            for (unsigned low = 0; low < middle; low++, index++)
                for (int turn = 0; turn < 3; turn++) {
                    unsigned ring[] = {high, middle, low, high, middle}, *hand = ring + turn;
                    ranked.by_cards[hand[0] << 12 | hand[1] << 6 | hand[2]] = saved->by_hand[index];
                    ranked.by_cards[hand[2] << 12 | hand[1] << 6 | hand[0]] = saved->by_hand[index];
                }
}

void check_tables(const saved_table *tables, size_t count) {
    if (!count) give_up();
    for (size_t ranking = 0; ranking < count; ranking++) {
        load_table(&tables[ranking]);
        try_ranking();
        check_samples(&ranked);
    }
    try_lengths_and_bad_rows();
    ranked.by_formula = 0; /* as under wild cards */
    try_ranking();
    try_lengths_and_bad_rows();
    for (unsigned largest = 63; largest < 256; largest += 16) verify_decoding(largest);
    say("equal to the table:");
    for (size_t position = 0; kernel_to_check(position); position++) {
        say(" ");
        say(kernel_to_check(position)->name);
    }
    say("\n");
}
