/* The vector operations in AVX-512 (F and BW): 64 hands at a time. avx2.c describes each. */
#include "kernel.h"

#ifdef ZJH_X86
#include <immintrin.h>

#ifndef STEP /* the tests also build this file on emulated intrinsics */
#define STEP static inline __attribute__((always_inline, target("avx512f,avx512bw")))
#endif

typedef __m512i vec;
enum { LANES = 64 };

STEP __m128i load_block(const uint8_t *at) { return _mm_loadu_si128((const __m128i *)at); }

STEP vec vec_load_blocks(const uint8_t *at, size_t stride) {
    vec blocks = _mm512_castsi128_si512(load_block(at));
    blocks = _mm512_inserti32x4(blocks, load_block(at + stride), 1);
    blocks = _mm512_inserti32x4(blocks, load_block(at + 2 * stride), 2);
    return _mm512_inserti32x4(blocks, load_block(at + 3 * stride), 3);
}

STEP vec vec_repeat(const uint8_t *block) { return _mm512_broadcast_i32x4(load_block(block)); }
STEP vec vec_splat(uint8_t byte) { return _mm512_set1_epi8((char)byte); }
STEP vec vec_load(const uint8_t *at) { return _mm512_loadu_si512(at); }
STEP void vec_store(uint8_t *at, vec bytes) { _mm512_storeu_si512(at, bytes); }

STEP vec vec_add(vec a, vec b) { return _mm512_add_epi8(a, b); }
STEP vec vec_sub(vec a, vec b) { return _mm512_sub_epi8(a, b); }
STEP vec vec_sub_saturating(vec a, vec b) { return _mm512_subs_epu8(a, b); }
STEP vec vec_min(vec a, vec b) { return _mm512_min_epu8(a, b); }
STEP vec vec_max(vec a, vec b) { return _mm512_max_epu8(a, b); }
STEP vec vec_and(vec a, vec b) { return _mm512_and_si512(a, b); }
STEP vec vec_or(vec a, vec b) { return _mm512_or_si512(a, b); }
STEP vec vec_xor(vec a, vec b) { return _mm512_xor_si512(a, b); }
STEP vec vec_equal(vec a, vec b) { return _mm512_movm_epi8(_mm512_cmpeq_epi8_mask(a, b)); }

STEP vec vec_bump_above(vec a, vec mark) {
    return _mm512_mask_add_epi8(a, _mm512_cmpgt_epi8_mask(a, mark), a, vec_splat(1));
}

STEP vec vec_rank(vec card) { return vec_and(_mm512_srli_epi16(card, 2), vec_splat(15)); }

STEP vec vec_select(vec flags, vec yes, vec no) {
    enum { FIRST_CHOOSES_SECOND_OR_THIRD = 0xCA };
    return _mm512_ternarylogic_epi32(flags, yes, no, FIRST_CHOOSES_SECOND_OR_THIRD);
}

STEP vec vec_shuffle(vec blocks, vec index) { return _mm512_shuffle_epi8(blocks, index); }

STEP vec vec_shuffle_or_zero(vec blocks, vec index) {
    return vec_shuffle(blocks, _mm512_adds_epu8(index, vec_splat(128 - 16)));
}

STEP vec vec_low_digit_as_index(vec bytes) { return bytes; }
STEP vec vec_zip_first(vec a, vec b) { return _mm512_unpacklo_epi8(a, b); }
STEP vec vec_zip_second(vec a, vec b) { return _mm512_unpackhi_epi8(a, b); }

STEP int vec_any_zero(vec bytes) { return _mm512_cmpeq_epi8_mask(bytes, vec_splat(0)) != 0; }

STEP vec wide_splat(uint16_t value) { return _mm512_set1_epi16((short)value); }
STEP vec wide_add(vec a, vec b) { return _mm512_add_epi16(a, b); }
STEP vec wide_sub_saturating(vec a, vec b) { return _mm512_subs_epu16(a, b); }
STEP vec wide_max(vec a, vec b) { return _mm512_max_epu16(a, b); }

/* AVX-512 compares into mask registers. This keeps the flags in a vector: the smaller of 1 and
 * the differing bits is 0 for equal lanes, and 0 - 1 is all ones. */
STEP vec wide_equal(vec a, vec b) {
    vec one = _mm512_set1_epi16(1);
    return _mm512_sub_epi16(_mm512_min_epu16(vec_xor(a, b), one), one);
}

STEP vec wide_product_top(vec a, vec b) { return _mm512_mulhi_epu16(a, b); }
STEP vec wide_product_bottom(vec a, vec b) { return _mm512_mullo_epi16(a, b); }
STEP vec wide_dot(vec bytes, vec weights) { return _mm512_maddubs_epi16(bytes, weights); }
STEP vec wide_to_bytes(vec first, vec second) { return _mm512_packs_epi16(first, second); }

STEP vec word_splat(uint64_t value) { return _mm512_set1_epi64((long long)value); }
STEP vec word_add(vec a, vec b) { return _mm512_add_epi64(a, b); }
STEP vec word_shift_left(vec a, int bits) { return _mm512_slli_epi64(a, bits); }
STEP vec word_shift_right(vec a, int bits) { return _mm512_srli_epi64(a, bits); }

/* Only 16-bit lanes can cross blocks, so each holds a byte of the table twice. */
typedef struct { vec first, second; } long_lut;

STEP long_lut long_lut_of(const uint8_t bytes[64]) {
    /* Each block takes eight bytes: from its start for the first 32, and then from its end. */
    vec early = vec_load_blocks(bytes, 8), late = vec_load_blocks(bytes + 24, 8);
    return (long_lut){vec_zip_first(early, early), vec_zip_second(late, late)};
}

STEP vec long_look_up(const long_lut *table, vec index) {
    vec even = _mm512_permutex2var_epi16(table->first, index, table->second);
    vec odd = _mm512_permutex2var_epi16(table->first, _mm512_srli_epi16(index, 8), table->second);
    return vec_select(wide_splat(0x00FF), even, odd);
}

/* Of three vectors, every third byte falls in a different lane, so masked loads collect one card
 * of every hand with no shuffle. That leaves hand h in lane 3h mod 64. A masked load reads only
 * the lanes that it keeps, and so nothing past the last hand. */
STEP void vec_load_cards(const uint8_t *packed, vec cards[3]) {
    const uint64_t every_third = 0x9249249249249249;
    for (int card = 0; card < 3; card++) {
        const uint8_t *at = packed + card;
        vec collected = _mm512_mask_loadu_epi8(vec_load(at), every_third << 2, at + LANES);
        cards[card] = _mm512_mask_loadu_epi8(collected, every_third << 1, at + 2 * LANES);
    }
}

/* The lanes of 32 hands, as 16-bit numbers: `first_hand`, and every `step`-th hand after it. */
STEP vec lanes_of_hands(uint16_t first_hand, uint16_t step) {
    static const uint16_t counting[LANES / 2] = {
        0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15,
        16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31,
    };
    vec offsets = wide_product_bottom(vec_load((const uint8_t *)counting), wide_splat(3 * step));
    return vec_and(wide_add(offsets, wide_splat(3 * first_hand)), wide_splat(LANES - 1));
}

/* An even hand lies in the low byte of a 16-bit lane, and an odd one in the high byte. */
STEP void vec_store_by_hand(uint8_t *at, vec bytes) {
    vec even = _mm512_permutexvar_epi16(_mm512_srli_epi16(lanes_of_hands(0, 2), 1), bytes);
    vec odd = _mm512_permutexvar_epi16(_mm512_srli_epi16(lanes_of_hands(1, 2), 1), bytes);
    vec_store(at, vec_select(wide_splat(0x00FF), even, odd));
}

/* Where the zips put a byte lane, counting the 16-bit lanes of `first` and then of `second`. */
STEP vec zipped_lanes(vec lanes) {
    vec in_half = vec_and(lanes, wide_splat(7));
    vec block = _mm512_srli_epi16(vec_and(lanes, wide_splat(48)), 1);
    vec half = _mm512_slli_epi16(vec_and(lanes, wide_splat(8)), 2);
    return vec_or(half, vec_or(block, in_half));
}

STEP void wide_store_by_hand(uint16_t *at, vec first, vec second) {
    for (uint16_t hand = 0; hand < LANES; hand += LANES / 2) {
        vec places = zipped_lanes(lanes_of_hands(hand, 1));
        _mm512_storeu_si512(at + hand, _mm512_permutex2var_epi16(first, places, second));
    }
}

#include "vector_operations.h"
#include "vector_sample.h"

const zjh_kernel zjh_avx512_kernel = {
    "avx512", {strengths, categories, comparisons, showdowns}, sample, decode, narrow};
#endif
