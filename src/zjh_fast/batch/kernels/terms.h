/* The sixteen-byte tables from which a vector kernel computes what the big table stores:
 *
 *     strength = base[kind] + step[kind] * (place among the hands of that kind) + deciding suit
 *
 * vector_rank.h explains it. Only these terms depend on the ranking, not the code. */
#ifndef ZJH_TERMS_H
#define ZJH_TERMS_H

#include "lookup.h"

/* A kind is a pattern of ranks, plus ZJH_SUITED where all three suits are the same. */
enum { ZJH_LOOSE, ZJH_HIGH_PAIR, ZJH_LOW_PAIR, ZJH_TRIPLE, ZJH_RUN, ZJH_A23, ZJH_SUITED = 8 };

/* The gap between two sorted ranks. Only the upper gap needs the last code. */
enum { ZJH_SAME, ZJH_NEXT, ZJH_APART, ZJH_ACE_TO_THREE };

typedef uint8_t zjh_lut[16];

typedef struct {
    /* By an id's low four bits: what to add so that its suit becomes that suit's priority. */
    zjh_lut suit_shift;
    int reorders_suits;

    /* The gaps between the sorted ranks give codes, and the sum of the codes gives the pattern. */
    zjh_lut upper_gap_code, pattern;
    zjh_lut suited_flag; /* by a number that is zero if the three suits are the same */

    /* By rank: how many loose hands have a lower top rank, and how many sets of two lower ranks. */
    zjh_lut loose_below_top, pairs_below;
    /* By middle rank: 1 for Q-K-A where A-2-3 stands just under it. */
    zjh_lut run_lift;
    int lifts_top_run;

    /* By kind. Each yes or no is a byte of ones or of zeros. */
    zjh_lut is_loose, is_run, middle_suit_decides;
    zjh_lut coarse_step; /* the step times the places that one coarse place stands for */
    zjh_lut suit_mask, step, base_low, base_high, category;
    zjh_lut top_is_odd_card, order_base; /* for the order, which is all that a contest needs */
} zjh_terms;

void zjh_derive_terms(const zjh_ranked_hands *ranked, zjh_terms *terms);

#endif
