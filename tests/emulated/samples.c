/* Holds each kernel's random deals to the scalar ones, which the table alone judges. */
#include "checker.h"

enum { GROUPS = 6, CALLS = 2, DEALS = GROUPS * ZJH_GROUP_DEALS };

static const uint64_t WHOLE_DECK = ((uint64_t)1 << ZJH_SUITED_CARDS) - 1;
/* The twos to fives and the aces: a deck full of leopards, 2-3-5 hands and ties. */
static const uint64_t CROWDED_DECK = 0xF00000000FFFF;

/* A 2-3-5, a leopard, and two hands that tie where suits are equal. */
static const uint8_t HANDS[][3] = {{12, 5, 2}, {8, 9, 10}, {48, 13, 4}, {49, 14, 6}};
enum { HAND_COUNT = sizeof HANDS / sizeof *HANDS };

static zjh_position seat_hands(const zjh_ranked_hands *ranked, uint64_t deck, size_t first, size_t seated) {
    zjh_position position = {.ranked = ranked, .seated_count = seated};
    zjh_derive_terms(ranked, &position.terms);
    for (size_t seat = 0; seat < seated; seat++) {
        const uint8_t *hand = HANDS[(first + seat) % HAND_COUNT];
        position.seated[seat] = zjh_entry_of(ranked, hand[0], hand[1], hand[2]);
        for (int card = 0; card < 3; card++) deck &= ~((uint64_t)1 << hand[card]);
    }
    for (uint8_t card = 0; card < ZJH_SUITED_CARDS; card++)
        if (deck >> card & 1) position.live[position.live_count++] = card;
    return position;
}

/* More than one call shows that a kernel hands its generators back as they should be. */
static void sample(zjh_sampler *sampler, const zjh_position *position, uint8_t *winners) {
    zjh_random random = {.counter = 1};
    for (size_t generator = 0; generator < ZJH_GENERATORS; generator++) {
        uint64_t seed = 0x9E3779B97F4A7C15u * (1 + generator + 8 * position->random_hands);
        random.a[generator] = seed;
        random.b[generator] = seed * seed;
        random.c[generator] = seed * seed * seed;
    }
    for (size_t call = 0; call < CALLS; call++)
        sampler(position, &random, GROUPS / CALLS, winners + call * DEALS / CALLS);
}

static void verify_position(const zjh_position *position) {
    static uint8_t *memory;
    if (!memory) memory = (uint8_t *)fenced_memory();
    uint8_t expected[DEALS], *found = memory + FENCED_SIZE - DEALS;
    sample(zjh_sample_by_lookup, position, expected);
    for (size_t place = 0; kernel_to_check(place); place++) {
        sample(kernel_to_check(place)->sample, position, found);
        for (size_t deal = 0; deal < DEALS; deal++) {
            if (found[deal] == expected[deal]) continue;
            say("wrong: ");
            say(kernel_to_check(place)->name);
            say(" on random deals\n");
            give_up();
        }
    }
}

static void try_every_table_size(zjh_position position) {
    size_t most = position.live_count / 3;
    for (position.random_hands = 1; position.random_hands <= most; position.random_hands++)
        verify_position(&position);
}

void check_samples(const zjh_ranked_hands *ranked) {
    for (size_t first = 0; first < HAND_COUNT; first++) {
        try_every_table_size(seat_hands(ranked, WHOLE_DECK, first, 1));
        for (size_t seated = 1; seated <= HAND_COUNT; seated++)
            try_every_table_size(seat_hands(ranked, CROWDED_DECK, first, seated));
    }
}
