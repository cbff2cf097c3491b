/* Every hand under one ranking, and the rules that read them. lookup.pyx fills them in. */
#ifndef ZJH_LOOKUP_H
#define ZJH_LOOKUP_H

#include <stddef.h>
#include <stdint.h>

/* The suited cards have the ids from 0, and the two jokers follow them. */
enum { ZJH_SUITED_CARDS = 52, ZJH_MAX_CARDS = 54, ZJH_MAX_HANDS = 24804, ZJH_MAX_SEATS = 18 };

/* An index whose entry is zero under every deck. */
enum { ZJH_NO_HAND = ZJH_MAX_HANDS };

enum { ZJH_HIGH_CARD, ZJH_PAIR, ZJH_STRAIGHT, ZJH_FLUSH, ZJH_STRAIGHT_FLUSH, ZJH_LEOPARD };

/* Stored in place of the category, for a leopard that the special 2-3-5 does not beat. */
enum { ZJH_SAFE_LEOPARD = ZJH_LEOPARD + 1 };

enum { ZJH_KNOCKOUT, ZJH_PROMOTE, ZJH_VOID };

/* All that is known of a hand: its strength in bits 0-11, its category in bits 12-14, and in
 * bit 15 whether it is a special 2-3-5. Zero means "not a hand of this deck". */
typedef uint16_t zjh_entry;

enum { ZJH_MAX_STRENGTH = 0xFFF, ZJH_CATEGORY_SHIFT = 12, ZJH_SPECIAL_BIT = 1 << 15 };

typedef struct {
    zjh_entry by_hand[ZJH_NO_HAND + 1];
    /* The same entries under every order of their cards, which saves sorting. A side of 64
     * lets a mask keep any index in bounds. */
    zjh_entry by_cards[64 * 64 * 64];
    uint64_t deck;            /* bit i is set where card i is in play */
    int seats;                /* how many hands the deck can deal */
    int by_formula;           /* whether the vector kernels can compute these entries */
    int cycle;
    int suits_count;          /* whether suits break ties */
    uint8_t suit_priority[4]; /* by suit, from 0 for the worst */
} zjh_ranked_hands;

static inline unsigned zjh_strength(zjh_entry entry) { return entry & ZJH_MAX_STRENGTH; }

static inline unsigned zjh_category(zjh_entry entry) {
    unsigned code = entry >> ZJH_CATEGORY_SHIFT & 7;
    return code < ZJH_LEOPARD ? code : ZJH_LEOPARD;
}

/* The two sides of the exception: a special 2-3-5, and a leopard that it beats. */
static inline int zjh_is_special(zjh_entry entry) { return entry >= ZJH_SPECIAL_BIT; }

static inline int zjh_is_prey(zjh_entry entry) {
    return entry >> ZJH_CATEGORY_SHIFT == ZJH_LEOPARD;
}

/* A hand's place in `by_hand`, from its ids in descending order. */
static inline unsigned zjh_hand_index(unsigned high, unsigned middle, unsigned low) {
    return high * (high - 1) * (high - 2) / 6 + middle * (middle - 1) / 2 + low;
}

/* The entry of three ids in any order; zero if one is out of range or repeats. */
static inline zjh_entry zjh_entry_of(const zjh_ranked_hands *ranked, unsigned a, unsigned b,
                                     unsigned c) {
    return (a | b | c) < 64 ? ranked->by_cards[a << 12 | b << 6 | c] : 0;
}

/* 1, 0 or -1 as `a` beats, ties or loses to `b`. */
static inline int zjh_compare(zjh_entry a, zjh_entry b) {
    /* Without branches, so that loops of it vectorise. Prey is always the stronger hand. */
    int16_t ours = zjh_strength(a), theirs = zjh_strength(b);
    int16_t upset = (zjh_is_special(a) & zjh_is_prey(b)) - (zjh_is_special(b) & zjh_is_prey(a));
    return (ours > theirs) - (ours < theirs) + 2 * upset;
}

/* Which hands of a showdown may win it. */
enum { ZJH_ALL_CONTEND, ZJH_ALL_BUT_PREY, ZJH_SPECIALS_ONLY };

static inline int zjh_contenders(const zjh_entry *entries, size_t count, int cycle) {
    size_t specials = 0, prey = 0;
    for (size_t seat = 0; seat < count; seat++) {
        specials += zjh_is_special(entries[seat]);
        prey += zjh_is_prey(entries[seat]);
    }
    if (!specials || !prey) return ZJH_ALL_CONTEND;
    if (cycle == ZJH_KNOCKOUT) return ZJH_ALL_BUT_PREY;
    if (cycle == ZJH_VOID && specials + prey < count) return ZJH_ALL_CONTEND;
    return ZJH_SPECIALS_ONLY;
}

/* A hand's strength in a showdown, or zero if the 2-3-5 exception puts it out. */
static inline unsigned zjh_standing(zjh_entry entry, int contenders) {
    if (contenders == ZJH_ALL_BUT_PREY && zjh_is_prey(entry)) return 0;
    if (contenders == ZJH_SPECIALS_ONLY && !zjh_is_special(entry)) return 0;
    return zjh_strength(entry);
}

/* The winners among at most 32 hands: bit p is set where hand p wins. */
static inline uint32_t zjh_showdown(const zjh_entry *entries, size_t count, int cycle) {
    int contenders = zjh_contenders(entries, count, cycle);
    unsigned best = 0;
    uint32_t winners = 0;
    for (size_t seat = 0; seat < count; seat++) {
        unsigned standing = zjh_standing(entries[seat], contenders);
        best = standing > best ? standing : best;
    }
    for (size_t seat = 0; seat < count; seat++)
        winners |= (uint32_t)(zjh_standing(entries[seat], contenders) == best) << seat;
    return winners;
}

/* How many share the pot with the first hand among them, or zero if it loses. */
static inline unsigned zjh_winners_with_first(const zjh_entry *entries, size_t count, int cycle) {
    uint32_t winners = zjh_showdown(entries, count, cycle);
    unsigned total = 0;
    for (uint32_t sharing = winners & 1 ? winners : 0; sharing; sharing &= sharing - 1) total++;
    return total;
}

#endif
