/* Derives the vector kernels' terms by reading sample hands from a ranking's look-up. */
#include "terms.h"

#include <string.h>

enum { TWO, THREE, FOUR, FIVE, JACK = 9, QUEEN, KING, ACE, RANK_COUNT };
enum { YES = 0xFF };
enum { LOWER_CODES = ZJH_APART + 1, ODD_CARDS = RANK_COUNT - 1 };

/* A hand of these ranks whose top and middle cards are in the worst suits that they can be. */
static zjh_entry sample(const zjh_ranked_hands *ranked, int top, int middle, int low, int suited) {
    uint8_t suit_at[4];
    for (int suit = 0; suit < 4; suit++) suit_at[ranked->suit_priority[suit]] = (uint8_t)suit;
    int middle_suit = suit_at[top == middle ? 1 : 0];
    int low_suit = suit_at[suited ? 0 : top == middle ? 2 : 1];
    return zjh_entry_of(ranked, 4 * top + suit_at[0], 4 * middle + middle_suit, 4 * low + low_suit);
}

static int code_of_gaps(int upper, int lower) { return LOWER_CODES * upper + lower; }

static void derive_patterns(zjh_terms *terms) {
    for (int gap = 0; gap < 16; gap++) {
        int code = gap == ACE - THREE ? ZJH_ACE_TO_THREE : gap < ZJH_APART ? gap : ZJH_APART;
        terms->upper_gap_code[gap] = code_of_gaps(code, 0);
        terms->pattern[code_of_gaps(code, ZJH_SAME)] = ZJH_LOW_PAIR;
    }
    for (int lower = 0; lower < LOWER_CODES; lower++)
        terms->pattern[code_of_gaps(ZJH_SAME, lower)] = ZJH_HIGH_PAIR;
    terms->pattern[code_of_gaps(ZJH_SAME, ZJH_SAME)] = ZJH_TRIPLE;
    terms->pattern[code_of_gaps(ZJH_NEXT, ZJH_NEXT)] = ZJH_RUN;
    terms->pattern[code_of_gaps(ZJH_ACE_TO_THREE, ZJH_NEXT)] = ZJH_A23;
    terms->suited_flag[0] = ZJH_SUITED;
}

static void derive_places(zjh_terms *terms) {
    for (int rank = 0; rank < RANK_COUNT; rank++) {
        int sets_of_three_below = rank * (rank - 1) * (rank - 2) / 6;
        int straights_below = rank < FIVE ? 0 : rank - FOUR + (rank == ACE);
        terms->loose_below_top[rank] = sets_of_three_below - straights_below;
        terms->pairs_below[rank] = rank * (rank - 1) / 2;
    }
}

/* `lowest` is the weakest hand of the kind, and `offset` what the formula adds for it. */
static void define_kind(zjh_terms *terms, int kind, zjh_entry lowest, int step, int offset) {
    unsigned base = zjh_strength(lowest) - offset;
    terms->base_low[kind] = base & 0xFF;
    terms->base_high[kind] = base >> 8;
    terms->step[kind] = step;
    terms->suit_mask[kind] = step > 1 ? 3 : 0;
    terms->category[kind] = zjh_category(lowest);
}

static void derive_unpaired_kinds(const zjh_ranked_hands *ranked, zjh_terms *terms, int suited) {
    int step = ranked->suits_count ? 4 : 1, flag = suited ? ZJH_SUITED : 0;
    zjh_entry a23 = sample(ranked, ACE, THREE, TWO, suited);
    zjh_entry lowest_run = sample(ranked, FOUR, THREE, TWO, suited);
    unsigned jqk = zjh_strength(sample(ranked, KING, QUEEN, JACK, suited));
    unsigned qka = zjh_strength(sample(ranked, ACE, KING, QUEEN, suited));

    define_kind(terms, ZJH_LOOSE | flag, sample(ranked, FIVE, THREE, TWO, suited), step, 0);
    terms->is_loose[ZJH_LOOSE | flag] = YES;
    terms->coarse_step[ZJH_LOOSE | flag] = step;

    define_kind(terms, ZJH_RUN | flag, lowest_run, step, step * (FOUR - THREE));
    terms->is_run[ZJH_RUN | flag] = YES;
    terms->run_lift[KING] = (qka - jqk) / step - 1;
    terms->lifts_top_run = terms->run_lift[KING];

    define_kind(terms, ZJH_A23 | flag, a23, step, step * (ACE - THREE));
    terms->middle_suit_decides[ZJH_A23 | flag] = a23 < lowest_run ? YES : 0;
}

static void derive_paired_kinds(const zjh_ranked_hands *ranked, zjh_terms *terms) {
    /* The better suit of a pair is never the worst of the four, so three strengths suffice. */
    int step = ranked->suits_count ? 3 : 1, least_suit = ranked->suits_count ? 1 : 0;

    define_kind(terms, ZJH_HIGH_PAIR, sample(ranked, THREE, THREE, TWO, 0), step,
                step * ODD_CARDS * THREE + least_suit);
    define_kind(terms, ZJH_LOW_PAIR, sample(ranked, THREE, TWO, TWO, 0), step,
                step * THREE + least_suit);
    terms->coarse_step[ZJH_HIGH_PAIR] = terms->coarse_step[ZJH_LOW_PAIR] = step * ODD_CARDS;
    terms->middle_suit_decides[ZJH_LOW_PAIR] = YES;

    define_kind(terms, ZJH_TRIPLE, sample(ranked, TWO, TWO, TWO, 0), 1, 0);
}

/* An order's high byte has a band of values for each category. Loose hands need a wide one. */
static void derive_order(const zjh_ranked_hands *ranked, zjh_terms *terms) {
    enum { NARROW = 16, WIDE = 80, ABOVE_PAIRS = WIDE + NARROW, ABOVE_BOTH = 2 * ABOVE_PAIRS };
    uint8_t *base = terms->order_base;
    unsigned lowest_flush = zjh_strength(sample(ranked, FIVE, THREE, TWO, 1));
    int straight_wins = zjh_strength(sample(ranked, FOUR, THREE, TWO, 0)) > lowest_flush;
    base[ZJH_HIGH_PAIR] = base[ZJH_LOW_PAIR] = WIDE;
    base[ZJH_RUN] = ABOVE_PAIRS + (straight_wins ? WIDE : 0);
    base[ZJH_LOOSE | ZJH_SUITED] = ABOVE_PAIRS + (straight_wins ? 0 : NARROW);
    base[ZJH_RUN | ZJH_SUITED] = ABOVE_BOTH;
    base[ZJH_TRIPLE] = ABOVE_BOTH + NARROW;
    terms->top_is_odd_card[ZJH_LOW_PAIR] = YES;

    /* A-2-3 shares the high byte of the run below it, and beats that run by its ace. */
    zjh_entry a23 = sample(ranked, ACE, THREE, TWO, 0);
    int middle_below = TWO;
    for (int middle = THREE; middle < ACE; middle++)
        if (sample(ranked, middle + 1, middle, middle - 1, 0) < a23) middle_below = middle;
    for (int flag = 0; flag <= ZJH_SUITED; flag += ZJH_SUITED) {
        base[ZJH_A23 | flag] = base[ZJH_RUN | flag] + middle_below - THREE;
        terms->top_is_odd_card[ZJH_A23 | flag] = YES;
    }
}

void zjh_derive_terms(const zjh_ranked_hands *ranked, zjh_terms *terms) {
    memset(terms, 0, sizeof *terms);
    if (!ranked->by_formula) return;
    for (int bits = 0; bits < 16; bits++) {
        terms->suit_shift[bits] = ranked->suit_priority[bits & 3] - (bits & 3);
        terms->reorders_suits |= terms->suit_shift[bits] != 0;
    }
    derive_patterns(terms);
    derive_places(terms);
    derive_unpaired_kinds(ranked, terms, 0);
    derive_unpaired_kinds(ranked, terms, 1);
    derive_paired_kinds(ranked, terms);
    derive_order(ranked, terms);
}
