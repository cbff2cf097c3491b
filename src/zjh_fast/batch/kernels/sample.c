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
static void find_places(group_row *draws, size_t draw, group_row places) {
    int8_t moved[ZJH_GROUP_DEALS]; /* signed, since few vector units compare unsigned bytes */
    memcpy(moved, draws[draw], sizeof moved);
    while (draw--)
        for (size_t deal = 0; deal < ZJH_GROUP_DEALS; deal++)
            moved[deal] += moved[deal] >= (int8_t)draws[draw][deal];
    memcpy(places, moved, sizeof moved);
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

/* What the hands met so far mean for the player, in each deal of a group. */
typedef struct {
    int16_t best[ZJH_GROUP_DEALS], equals[ZJH_GROUP_DEALS];
    int16_t has_special[ZJH_GROUP_DEALS], has_prey[ZJH_GROUP_DEALS];
} contests;

static void meet_hands(contests *so_far, const zjh_entry *entries, int16_t own) {
    for (size_t deal = 0; deal < ZJH_GROUP_DEALS; deal++) {
        int16_t strength = (int16_t)zjh_strength(entries[deal]);
        so_far->best[deal] = strength > so_far->best[deal] ? strength : so_far->best[deal];
        so_far->equals[deal] += strength == own;
        so_far->has_special[deal] |= zjh_is_special(entries[deal]);
        so_far->has_prey[deal] |= zjh_is_prey(entries[deal]);
    }
}

static void meet_seated_hands(const zjh_position *position, contests *seated, int16_t own) {
    zjh_entry entries[ZJH_GROUP_DEALS];
    memset(seated, 0, sizeof *seated);
    for (size_t seat = 0; seat < position->seated_count; seat++) {
        for (size_t deal = 0; deal < ZJH_GROUP_DEALS; deal++) entries[deal] = position->seated[seat];
        meet_hands(seated, entries, own);
    }
}

static void look_up_hands(const zjh_position *position, group_row *places, zjh_entry *entries) {
    const zjh_entry *by_cards = position->ranked->by_cards;
    const uint8_t *live = position->live;
    for (size_t deal = 0; deal < ZJH_GROUP_DEALS; deal++)
        entries[deal] = by_cards[live[places[0][deal]] << 12 | live[places[1][deal]] << 6 |
                                 live[places[2][deal]]];
}

/* Judges again, by the whole rules, the deals that the 2-3-5 exception may decide. */
static void judge_exceptions(const zjh_position *position, const contests *all, group_row *places,
                             uint8_t *winners) {
    for (size_t deal = 0; deal < ZJH_GROUP_DEALS; deal++) {
        uint8_t cards[ZJH_MAX_DRAWS];
        if (!all->has_special[deal] || !all->has_prey[deal]) continue;
        for (size_t draw = 0; draw < 3 * position->random_hands; draw++)
            cards[draw] = position->live[places[draw][deal]];
        if (winners[deal] != ZJH_VOID_DEAL) winners[deal] = zjh_winners_of_deal(position, cards, 1);
    }
}

void zjh_sample_by_lookup(const zjh_position *position, zjh_random *random, size_t groups,
                          uint8_t *winners) {
    int16_t own = (int16_t)zjh_strength(position->seated[0]);
    contests seated;
    meet_seated_hands(position, &seated, own);
    for (; groups; groups--, winners += ZJH_GROUP_DEALS) {
        group_row draws[ZJH_MAX_DRAWS], places[ZJH_MAX_DRAWS], voided = {0};
        zjh_entry entries[ZJH_GROUP_DEALS];
        contests all = seated;
        int16_t any_exception = 0;
        for (size_t draw = 0; draw < 3 * position->random_hands; draw++) {
            draw_below(random, (uint16_t)(position->live_count - draw), draws[draw], voided);
            find_places(draws, draw, places[draw]);
        }
        for (size_t seat = 0; seat < position->random_hands; seat++) {
            look_up_hands(position, places + 3 * seat, entries);
            meet_hands(&all, entries, own);
        }
        for (size_t deal = 0; deal < ZJH_GROUP_DEALS; deal++) {
            winners[deal] = (uint8_t)(voided[deal] | (all.equals[deal] & -(all.best[deal] == own)));
            any_exception |= all.has_special[deal] & all.has_prey[deal];
        }
        if (any_exception) judge_exceptions(position, &all, places, winners);
    }
}
