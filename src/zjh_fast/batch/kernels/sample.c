/* The scalar kernel's random deals. Its loops run across a group, for compilers to vectorize. */
#include "sample.h"

#include <string.h>

typedef uint8_t group_row[ZJH_GROUP_DEALS];

static uint64_t next_word(zjh_random *random, size_t generator, uint64_t counter) {
    uint64_t b = random->b[generator], c = random->c[generator];
    uint64_t word = random->a[generator] + b + counter;
    random->a[generator] = b ^ b >> 11;
    random->b[generator] = c + (c << 3);
    random->c[generator] = (c << 24 | c >> 40) + word;
    return word;
}

/* Two generators fill each sixteen deals: with one step the first eight, with the next the rest. */
static void make_noise(zjh_random *random, uint16_t *noise) {
    for (size_t step = 0; step < 2; step++, random->counter++) {
        for (size_t generator = 0; generator < ZJH_GENERATORS; generator++) {
            uint64_t word = next_word(random, generator, random->counter);
            uint16_t *parts = noise + generator / 2 * 16 + step * 8 + generator % 2 * 4;
            for (size_t part = 0; part < 4; part++) parts[part] = (uint16_t)(word >> 16 * part);
        }
    }
}

static void draw_below(zjh_random *random, uint16_t left, group_row draws, group_row voided) {
    uint16_t noise[ZJH_GROUP_DEALS], lowest_fair = zjh_lowest_fair_bottom(left);
    make_noise(random, noise);
    for (size_t deal = 0; deal < ZJH_GROUP_DEALS; deal++)
        draws[deal] = (uint8_t)((uint32_t)noise[deal] * left >> 16);
    for (size_t deal = 0; deal < ZJH_GROUP_DEALS; deal++)
        voided[deal] |= (uint16_t)(noise[deal] * left) < lowest_fair ? ZJH_VOID_DEAL : 0;
}

/* Puts back the cards drawn earlier, last first. Each moves up the positions from its own on. */
static void find_cards(const zjh_position *position, group_row *draws, size_t draw,
                       group_row cards) {
    group_row places;
    memcpy(places, draws[draw], sizeof places);
    while (draw--)
        for (size_t deal = 0; deal < ZJH_GROUP_DEALS; deal++)
            places[deal] += places[deal] >= draws[draw][deal];
    for (size_t deal = 0; deal < ZJH_GROUP_DEALS; deal++)
        cards[deal] = position->live[places[deal]];
}

uint8_t zjh_winners_of_deal(const zjh_position *position, const uint8_t *cards, size_t stride) {
    const zjh_ranked_hands *ranked = position->ranked;
    zjh_entry entries[ZJH_MAX_SEATS];
    size_t players = position->seated_count + position->random_hands;
    memcpy(entries, position->seated, sizeof entries);
    for (size_t seat = position->seated_count; seat < players; seat++, cards += 3 * stride)
        entries[seat] = zjh_entry_of(ranked, cards[0], cards[stride], cards[2 * stride]);
    return (uint8_t)zjh_winners_with_first(entries, players, ranked->cycle);
}

void zjh_sample_by_lookup(const zjh_position *position, zjh_random *random, size_t groups,
                         uint8_t *winners) {
    for (; groups; groups--, winners += ZJH_GROUP_DEALS) {
        group_row draws[ZJH_MAX_DRAWS], cards[ZJH_MAX_DRAWS], voided = {0};
        for (size_t draw = 0; draw < 3 * position->random_hands; draw++) {
            draw_below(random, (uint16_t)(position->live_count - draw), draws[draw], voided);
            find_cards(position, draws, draw, cards[draw]);
        }
        for (size_t deal = 0; deal < ZJH_GROUP_DEALS; deal++)
            winners[deal] = voided[deal] | zjh_winners_of_deal(position, (uint8_t *)cards + deal,
                                                               ZJH_GROUP_DEALS);
    }
}
