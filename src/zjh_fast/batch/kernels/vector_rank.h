/* Ranks a vector of hands, one to a byte lane, for any instruction set.
 *
 * The including file supplies STEP, the type `vec` of LANES bytes and the vec_ and wide_
 * operations; avx2.c describes each. A vector is one or more 16-byte blocks, and vec_shuffle
 * never crosses one. A "soundness" vector is zero in the lanes that need a closer look.
 *
 * The only lookup that a vector unit does well is a shuffle of 16 bytes, and 13 ranks fit in that.
 * So a strength is computed, for any order of 52 natural cards in which A-2-3 is a straight:
 *
 * 1. Split the packed ids into three vectors, and sort the three with min and max.
 * 2. Check that the top id is under 52, and that neither gap between the ids is zero.
 * 3. Find the kind from the two gaps between the ranks: loose, pair on top, pair below, triple,
 *    run or A-2-3, with a flag for one suit.
 * 4. Find the place within the kind. For ranks t > m > l, there are C(t,3) + C(m,2) + l lower sets
 *    of three ranks. A loose hand's place is that number less the straights below it, which depend
 *    on t alone. A pair's place is 12 m plus its odd card, which is l + t - m whether that card
 *    lies above or below the pair. The same sum orders runs and triples.
 * 5. Add up in 16 bits: base[kind] + step[kind] * place + deciding suit. The step is 1 where suits
 *    don't count. Otherwise it is 4, or 3 for pairs, whose better suit is never the worst.
 *
 * A contest needs only the order of its hands, so it replaces steps 4 and 5 with a cheaper number
 * that has gaps. */
#ifndef ZJH_VECTOR_RANK_H
#define ZJH_VECTOR_RANK_H

#include "kernel.h"

typedef struct { vec top, middle, low; } three_vecs;

/* Sixteen-bit lanes: the first and the second half of each block of byte lanes. */
typedef struct { vec first, second; } wide;

typedef struct {
    three_vecs cards, ranks;
    vec kind;
    vec soundness; /* zero where an id is out of range or repeats */
} hands;

/* All that the batch operations ask of a hand. The compiler drops what one of them doesn't use. */
typedef struct {
    three_vecs cards;
    wide strength, order;
    vec category, soundness;
    vec not_prey, not_special; /* the two sides of the 2-3-5 exception, zero where they may hold */
} ranked_hands;

STEP three_vecs load_hands(const uint8_t *packed) {
    vec cards[3];
    vec_load_cards(packed, cards);
    return (three_vecs){cards[0], cards[1], cards[2]};
}

STEP vec look_up(const zjh_lut lut, vec index) { return vec_shuffle(vec_repeat(lut), index); }

/* Renumbers the suits by priority, so that a plain sort puts a pair's better suit first. */
STEP vec reorder_suit(const zjh_terms *terms, vec card) {
    return vec_add(card, look_up(terms->suit_shift, vec_and(card, vec_splat(3))));
}

STEP three_vecs sorted_by_id(three_vecs dealt) {
    vec a = dealt.top, b = dealt.middle, c = dealt.low;
    vec larger = vec_max(a, b), smaller = vec_min(a, b), rest = vec_max(smaller, c);
    return (three_vecs){vec_max(larger, rest), vec_min(larger, rest), vec_min(smaller, c)};
}

STEP three_vecs sort_cards(const zjh_terms *terms, three_vecs dealt) {
    if (terms->reorders_suits)
        dealt = (three_vecs){reorder_suit(terms, dealt.top), reorder_suit(terms, dealt.middle),
                             reorder_suit(terms, dealt.low)};
    return sorted_by_id(dealt);
}

STEP vec soundness_of(three_vecs sorted, uint8_t deck_size) {
    vec room_in_deck = vec_sub_saturating(vec_splat(deck_size), sorted.top);
    vec upper_gap = vec_sub(sorted.top, sorted.middle);
    vec lower_gap = vec_sub(sorted.middle, sorted.low);
    return vec_min(room_in_deck, vec_min(upper_gap, lower_gap));
}

STEP vec kind_of(const zjh_terms *terms, three_vecs cards, three_vecs ranks) {
    vec upper_code = look_up(terms->upper_gap_code, vec_sub(ranks.top, ranks.middle));
    vec lower_code = vec_min(vec_sub(ranks.middle, ranks.low), vec_splat(ZJH_APART));
    vec pattern = look_up(terms->pattern, vec_add(upper_code, lower_code));
    /* Ids of one suit differ by a multiple of four. */
    vec id_gaps = vec_or(vec_sub(cards.top, cards.middle), vec_sub(cards.middle, cards.low));
    return vec_or(pattern, look_up(terms->suited_flag, vec_and(id_gaps, vec_splat(3))));
}

STEP hands classify(const zjh_terms *terms, three_vecs dealt) {
    three_vecs cards = sort_cards(terms, dealt);
    three_vecs ranks = {vec_rank(cards.top), vec_rank(cards.middle), vec_rank(cards.low)};
    vec soundness = soundness_of(cards, ZJH_SUITED_CARDS);
    return (hands){cards, ranks, kind_of(terms, cards, ranks), soundness};
}

/* A hand's place within its kind can pass 255, so it comes in two parts. The coarse one counts the
 * loose hands with a lower top card, or else is the middle rank, which is always a pair's. */
STEP vec coarse_place(const zjh_terms *terms, hands hand) {
    return vec_select(look_up(terms->is_loose, hand.kind),
                      look_up(terms->loose_below_top, hand.ranks.top), hand.ranks.middle);
}

/* The low rank plus the upper gap is a pair's odd card, wherever it lies. It orders runs too. */
STEP vec fine_place(const zjh_terms *terms, hands hand) {
    vec addend = vec_select(look_up(terms->is_loose, hand.kind),
                            look_up(terms->pairs_below, hand.ranks.middle),
                            vec_sub(hand.ranks.top, hand.ranks.middle));
    if (terms->lifts_top_run)
        addend = vec_add(addend, vec_and(look_up(terms->is_run, hand.kind),
                                         look_up(terms->run_lift, hand.ranks.middle)));
    return vec_add(hand.ranks.low, addend);
}

STEP vec deciding_suit(const zjh_terms *terms, hands hand) {
    vec card = vec_select(look_up(terms->middle_suit_decides, hand.kind),
                          hand.cards.middle, hand.cards.top);
    return vec_and(card, look_up(terms->suit_mask, hand.kind));
}

STEP wide strength_of(const zjh_terms *terms, hands hand) {
    vec coarse = coarse_place(terms, hand), fine = fine_place(terms, hand);
    vec coarse_step = look_up(terms->coarse_step, hand.kind);
    vec step = look_up(terms->step, hand.kind);
    /* No ranking has a base whose low byte would carry when a suit is added. */
    vec base_low = vec_add(look_up(terms->base_low, hand.kind), deciding_suit(terms, hand));
    vec base_high = look_up(terms->base_high, hand.kind);
    return (wide){
        wide_add(vec_zip_first(base_low, base_high),
                 wide_dot(vec_zip_first(coarse, fine), vec_zip_first(coarse_step, step))),
        wide_add(vec_zip_second(base_low, base_high),
                 wide_dot(vec_zip_second(coarse, fine), vec_zip_second(coarse_step, step))),
    };
}

/* Orders hands as their strengths do, but leaves gaps, which takes half the steps. The high byte
 * holds the kind and the leading ranks, and the low byte the last rank and the deciding suit. */
STEP wide order_of(const zjh_terms *terms, hands hand) {
    vec pairs_below_top = vec_and(look_up(terms->is_loose, hand.kind),
                                  look_up(terms->pairs_below, hand.ranks.top));
    vec leading_ranks = vec_add(pairs_below_top, hand.ranks.middle);
    vec high = vec_add(look_up(terms->order_base, hand.kind), leading_ranks);
    vec last_card = vec_select(look_up(terms->top_is_odd_card, hand.kind),
                               hand.cards.top, hand.cards.low);
    vec low = vec_or(vec_and(last_card, vec_splat(~3)), deciding_suit(terms, hand));
    return (wide){vec_zip_first(low, high), vec_zip_second(low, high)};
}

STEP wide stronger(wide a, wide b) {
    return (wide){wide_max(a.first, b.first), wide_max(a.second, b.second)};
}

/* Ones in the byte lanes where the strengths are equal, else zeros. */
STEP vec equally_strong(wide a, wide b) {
    return wide_to_bytes(wide_equal(a.first, b.first), wide_equal(a.second, b.second));
}

/* The two halves of the 2-3-5 exception, each zero where it may hold. */
STEP vec not_leopard(hands hand) { return vec_sub(hand.ranks.top, hand.ranks.low); }

STEP vec not_five_three(hands hand) {
    enum { THREE = 1, FIVE = 3 };
    return vec_or(vec_xor(hand.ranks.top, vec_splat(FIVE)),
                  vec_xor(hand.ranks.middle, vec_splat(THREE)));
}

STEP ranked_hands rank_by_formula(const zjh_terms *terms, three_vecs dealt) {
    hands hand = classify(terms, dealt);
    return (ranked_hands){
        .cards = hand.cards,
        .strength = strength_of(terms, hand),
        .order = order_of(terms, hand),
        .category = look_up(terms->category, hand.kind),
        .soundness = hand.soundness,
        .not_prey = not_leopard(hand),
        .not_special = not_five_three(hand),
    };
}

/* Zero where the hand holds the card. */
STEP vec lacks_card(three_vecs hand, vec card) {
    return vec_min(vec_xor(hand.top, card),
                   vec_min(vec_xor(hand.middle, card), vec_xor(hand.low, card)));
}

/* Zero where the two hands have a card in common. */
STEP vec no_shared_card(three_vecs a, three_vecs b) {
    return vec_min(lacks_card(a, b.top), vec_min(lacks_card(a, b.middle), lacks_card(a, b.low)));
}

#endif
