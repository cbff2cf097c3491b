/* Finds vectors of hands in the look-up, for the rankings that the formula can't compute.
 *
 * Only the loads are scalar. The hands are sorted first, since `by_hand` is a tenth of the size of
 * the cube. Indexing, loading and unpacking are separate passes, or each would wait on the last. */
#include "vector_rank.h"

/* Twice zjh_hand_index, for half of the lanes:
 *
 *     top (top - 1) (top - 2) / 3  +  middle (middle - 1)  +  2 low
 *
 * The division by 3 is exact, and so it is a multiplication by 3's inverse modulo 2^16. */
STEP vec entry_offset(vec top, vec middle_and_low, vec their_weights) {
    enum { INVERSE_OF_THREE = 0xAAAB };
    vec third_of_top = wide_product_bottom(top, wide_splat(INVERSE_OF_THREE));
    vec ordered_pairs = wide_product_bottom(wide_sub_saturating(top, wide_splat(1)),
                                            wide_sub_saturating(top, wide_splat(2)));
    return wide_add(wide_product_bottom(third_of_top, ordered_pairs),
                    wide_dot(middle_and_low, their_weights));
}

STEP void store_offsets(three_vecs dealt, uint16_t offsets[LANES]) {
    three_vecs cards = sorted_by_id(dealt);
    vec zero = vec_splat(0), two = vec_splat(2);
    /* The ids 54, 0 and 0 give ZJH_NO_HAND. */
    vec unsound = vec_equal(soundness_of(cards, ZJH_MAX_CARDS), zero);
    vec top = vec_select(unsound, vec_splat(ZJH_MAX_CARDS), cards.top);
    vec middle = vec_sub_saturating(cards.middle, unsound);
    vec low = vec_sub_saturating(cards.low, unsound);
    vec below_middle = vec_sub(middle, vec_splat(1));
    vec_store((uint8_t *)offsets, entry_offset(vec_zip_first(top, zero), vec_zip_first(middle, low),
                                               vec_zip_first(below_middle, two)));
    vec_store((uint8_t *)(offsets + LANES / 2),
              entry_offset(vec_zip_second(top, zero), vec_zip_second(middle, low),
                           vec_zip_second(below_middle, two)));
}

/* Volatile, or the compiler moves each lane out of a vector and back, which takes longer. */
STEP void offsets_to_entries(const zjh_job *job, volatile uint16_t *lanes, size_t vectors) {
    enum { UNROLLED = 16 };
    const char *by_hand = (const char *)job->ranked->by_hand;
    for (size_t done = 0; done < vectors * LANES; done += UNROLLED, lanes += UNROLLED)
        for (int lane = 0; lane < UNROLLED; lane++)
            lanes[lane] = *(const zjh_entry *)(by_hand + lanes[lane]);
}

/* The entries of every whole vector of packed hands, in the order of its lanes. */
STEP void find_packed(const zjh_job *job, const uint8_t *cards, size_t rows, zjh_entry *entries) {
    for (size_t row = 0; row + LANES <= rows; row += LANES) {
        prefetch(cards + 3 * row, 3 * LANES);
        store_offsets(load_hands(cards + 3 * row), entries + row);
    }
    offsets_to_entries(job, entries, rows / LANES);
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
    wide strength = {vec_and(entries.first, strength_bits), vec_and(entries.second, strength_bits)};
    return (ranked_hands){
        .cards = dealt,
        .strength = strength,
        .order = strength,
        .category = vec_min(vec_and(high_bits, vec_splat(SPECIAL - 1)), vec_splat(ZJH_LEOPARD)),
        .soundness = vec_xor(missing, vec_splat(255)),
        .not_prey = vec_xor(high_bits, vec_splat(ZJH_LEOPARD)),
        .not_special = vec_sub_saturating(vec_splat(SPECIAL), high_bits),
    };
}
