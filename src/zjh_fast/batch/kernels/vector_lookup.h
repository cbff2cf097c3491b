/* Finds vectors of hands in the look-up, for the rankings that the formula can't compute.
 *
 * Only the loads are scalar. The hands are sorted first, since `by_hand` is a tenth of the size of
 * the cube. Indexing, loading and unpacking are separate passes, or each would wait on the last. */
#include "vector_rank.h"

/* n (n - 1) / 2, in 16-bit lanes. */
STEP vec pairs_among(vec n) {
    vec ordered_pairs = wide_product_bottom(n, wide_sub_saturating(n, wide_splat(1)));
    return wide_product_top(ordered_pairs, wide_splat(1 << 15));
}

/* n (n - 1) (n - 2) / 6. The product overflows, but the division by 3 is exact, and so it is a
 * multiplication by 3's inverse modulo 2^16. */
STEP vec triples_among(vec n) {
    enum { INVERSE_OF_THREE = 0xAAAB };
    vec thrice = wide_product_bottom(pairs_among(n), wide_sub_saturating(n, wide_splat(2)));
    return wide_product_bottom(thrice, wide_splat(INVERSE_OF_THREE));
}

/* As zjh_hand_index, but ZJH_NO_HAND where the soundness is zero. */
STEP vec hand_index(vec top, vec middle, vec low, vec soundness) {
    vec index = wide_add(triples_among(top), wide_add(pairs_among(middle), low));
    return vec_select(wide_equal(soundness, wide_splat(0)), wide_splat(ZJH_NO_HAND), index);
}

STEP vec widen_first(vec bytes) { return vec_zip_first(bytes, vec_splat(0)); }
STEP vec widen_second(vec bytes) { return vec_zip_second(bytes, vec_splat(0)); }

STEP void store_indexes(three_vecs dealt, uint16_t indexes[LANES]) {
    three_vecs cards = sorted_by_id(dealt);
    vec soundness = soundness_of(cards, ZJH_MAX_CARDS);
    vec first = hand_index(widen_first(cards.top), widen_first(cards.middle),
                           widen_first(cards.low), widen_first(soundness));
    vec second = hand_index(widen_second(cards.top), widen_second(cards.middle),
                            widen_second(cards.low), widen_second(soundness));
    vec_store((uint8_t *)indexes, first);
    vec_store((uint8_t *)(indexes + LANES / 2), second);
}

/* Volatile, or the compiler moves each lane out of a vector and back, which takes longer. */
STEP void indexes_to_entries(const zjh_job *job, volatile uint16_t *lanes, size_t vectors) {
    enum { UNROLLED = 16 };
    const zjh_entry *by_hand = job->ranked->by_hand;
    for (size_t done = 0; done < vectors * LANES; done += UNROLLED, lanes += UNROLLED)
        for (int lane = 0; lane < UNROLLED; lane++) lanes[lane] = by_hand[lanes[lane]];
}

/* The entries of every whole vector of packed hands, in the order of its lanes. */
STEP void find_packed(const zjh_job *job, const uint8_t *cards, size_t rows, zjh_entry *entries) {
    for (size_t row = 0; row + LANES <= rows; row += LANES) {
        prefetch(cards + 3 * row, 3 * LANES);
        store_indexes(load_hands(cards + 3 * row), entries + row);
    }
    indexes_to_entries(job, entries, rows / LANES);
}

STEP ranked_hands rank_by_entries(three_vecs dealt, const zjh_entry found[LANES]) {
    enum { SPECIAL = ZJH_SPECIAL_BIT >> ZJH_CATEGORY_SHIFT };
    wide entries = {vec_load((const uint8_t *)found),
                    vec_load((const uint8_t *)(found + LANES / 2))};
    vec strength_bits = wide_splat(ZJH_MAX_STRENGTH);
    vec shift_down = wide_splat(1 << (16 - ZJH_CATEGORY_SHIFT));
    vec high_bits = wide_to_bytes(wide_product_top(entries.first, shift_down),
                                  wide_product_top(entries.second, shift_down));
    vec missing = equally_strong(entries, (wide){vec_splat(0), vec_splat(0)});
    return (ranked_hands){
        .cards = dealt,
        .strength = {vec_and(entries.first, strength_bits), vec_and(entries.second, strength_bits)},
        .category = vec_min(vec_and(high_bits, vec_splat(SPECIAL - 1)), vec_splat(ZJH_LEOPARD)),
        .soundness = vec_xor(missing, vec_splat(255)),
        .not_prey = vec_xor(high_bits, vec_splat(ZJH_LEOPARD)),
        .not_special = vec_sub_saturating(vec_splat(SPECIAL), high_bits),
    };
}
