/* The vector operations in AVX2: 32 hands at a time. The other kernels define the same names. */
#include "kernel.h"

#ifdef ZJH_X86
#include <immintrin.h>

#define STEP static inline __attribute__((always_inline, target("avx2")))

typedef __m256i vec;
enum { LANES = 32 };

STEP __m128i load_block(const uint8_t *at) { return _mm_loadu_si128((const __m128i *)at); }

/* Each 16-byte block of the result comes from `stride` bytes after the one before. */
STEP vec vec_load_blocks(const uint8_t *at, size_t stride) {
    return _mm256_set_m128i(load_block(at + stride), load_block(at));
}

/* The same sixteen bytes in every block. */
STEP vec vec_repeat(const uint8_t *block) { return _mm256_broadcastsi128_si256(load_block(block)); }
STEP vec vec_splat(uint8_t byte) { return _mm256_set1_epi8((char)byte); }
STEP vec vec_load(const uint8_t *at) { return _mm256_loadu_si256((const vec *)at); }
STEP void vec_store(uint8_t *at, vec bytes) { _mm256_storeu_si256((vec *)at, bytes); }

STEP vec vec_add(vec a, vec b) { return _mm256_add_epi8(a, b); }
STEP vec vec_sub(vec a, vec b) { return _mm256_sub_epi8(a, b); }
STEP vec vec_sub_saturating(vec a, vec b) { return _mm256_subs_epu8(a, b); }
STEP vec vec_min(vec a, vec b) { return _mm256_min_epu8(a, b); }
STEP vec vec_max(vec a, vec b) { return _mm256_max_epu8(a, b); }
STEP vec vec_and(vec a, vec b) { return _mm256_and_si256(a, b); }
STEP vec vec_or(vec a, vec b) { return _mm256_or_si256(a, b); }
STEP vec vec_xor(vec a, vec b) { return _mm256_xor_si256(a, b); }

/* A byte of ones in the lanes that are equal, and of zeros in the others. */
STEP vec vec_equal(vec a, vec b) { return _mm256_cmpeq_epi8(a, b); }

/* Adds 1 in the lanes that are above `mark`. Both are under 128. */
STEP vec vec_bump_above(vec a, vec mark) { return vec_sub(a, _mm256_cmpgt_epi8(a, mark)); }

/* id / 4. There is no byte shift, so the neighbour's bits are masked off. */
STEP vec vec_rank(vec card) { return vec_and(_mm256_srli_epi16(card, 2), vec_splat(15)); }

/* `flags` is all ones or all zeros in each lane. */
STEP vec vec_select(vec flags, vec yes, vec no) { return _mm256_blendv_epi8(no, yes, flags); }

/* block[index] in each lane. An index over 15 gives an unspecified byte. */
STEP vec vec_shuffle(vec blocks, vec index) { return _mm256_shuffle_epi8(blocks, index); }

/* The same, but zero for an index over 15: the addition sets the bit that asks for zero. */
STEP vec vec_shuffle_or_zero(vec blocks, vec index) {
    return vec_shuffle(blocks, _mm256_adds_epu8(index, vec_splat(128 - 16)));
}

/* The index of a byte's low four bits, if it is under 128. This shuffle ignores the rest. */
STEP vec vec_low_digit_as_index(vec bytes) { return bytes; }

/* a0 b0 a1 b1 ... from the first or the second half of each block. */
STEP vec vec_zip_first(vec a, vec b) { return _mm256_unpacklo_epi8(a, b); }
STEP vec vec_zip_second(vec a, vec b) { return _mm256_unpackhi_epi8(a, b); }

STEP int vec_any_zero(vec bytes) {
    return _mm256_movemask_epi8(_mm256_cmpeq_epi8(bytes, _mm256_setzero_si256())) != 0;
}

/* The wide_ operations take a vector as 16-bit lanes. */
STEP vec wide_splat(uint16_t value) { return _mm256_set1_epi16((short)value); }
STEP vec wide_add(vec a, vec b) { return _mm256_add_epi16(a, b); }
STEP vec wide_sub_saturating(vec a, vec b) { return _mm256_subs_epu16(a, b); }
STEP vec wide_max(vec a, vec b) { return _mm256_max_epu16(a, b); }
STEP vec wide_equal(vec a, vec b) { return _mm256_cmpeq_epi16(a, b); }

/* The two halves of each lane's 32-bit product. */
STEP vec wide_product_top(vec a, vec b) { return _mm256_mulhi_epu16(a, b); }
STEP vec wide_product_bottom(vec a, vec b) { return _mm256_mullo_epi16(a, b); }

/* The sum of each lane's two bytes times their small weights. */
STEP vec wide_dot(vec bytes, vec weights) { return _mm256_maddubs_epi16(bytes, weights); }

/* Undoes the zips: one byte a lane. Flags and values to 127 are kept; 128 to 255 stay over 63. */
STEP vec wide_to_bytes(vec first, vec second) { return _mm256_packs_epi16(first, second); }

/* The word_ operations take a vector as 64-bit lanes. */
STEP vec word_splat(uint64_t value) { return _mm256_set1_epi64x((long long)value); }
STEP vec word_add(vec a, vec b) { return _mm256_add_epi64(a, b); }
STEP vec word_shift_left(vec a, int bits) { return _mm256_slli_epi64(a, bits); }
STEP vec word_shift_right(vec a, int bits) { return _mm256_srli_epi64(a, bits); }

/* A look-up in 64 bytes. A shuffle gives zero for a negative index, so each quarter of the table
 * can hold its difference from the one before, and the quarters that an index reaches add up. */
typedef struct { vec quarters[4]; } long_lut;

STEP long_lut long_lut_of(const uint8_t bytes[64]) {
    long_lut table = {{vec_repeat(bytes)}};
    for (int quarter = 1; quarter < 4; quarter++, bytes += 16)
        table.quarters[quarter] = vec_sub(vec_repeat(bytes + 16), vec_repeat(bytes));
    return table;
}

STEP vec long_look_up(const long_lut *table, vec index) {
    vec sum = vec_splat(0);
    for (int quarter = 0; quarter < 4; quarter++) {
        vec index_in_quarter = vec_sub(index, vec_splat(16 * quarter));
        sum = vec_add(sum, _mm256_shuffle_epi8(table->quarters[quarter], index_in_quarter));
    }
    return sum;
}

/* Splits LANES packed hands into a vector for each card. A kernel may put the hands in its lanes
 * in any order, which the two stores below then undo. This one keeps them as they come.
 *
 * Three blocks hold sixteen hands. Each byte position holds a first card in one of them, a second
 * card in another and a third card in the last, so selecting by position collects one card of
 * every hand, and a shuffle puts those in order. */
STEP void vec_load_cards(const uint8_t *packed, vec cards[3]) {
    static const zjh_lut every_third[3] = {
        {255, 0, 0, 255, 0, 0, 255, 0, 0, 255, 0, 0, 255, 0, 0, 255},
        {0, 255, 0, 0, 255, 0, 0, 255, 0, 0, 255, 0, 0, 255, 0, 0},
        {0, 0, 255, 0, 0, 255, 0, 0, 255, 0, 0, 255, 0, 0, 255, 0},
    };
    static const zjh_lut hand_order[3] = {
        {0, 3, 6, 9, 12, 15, 2, 5, 8, 11, 14, 1, 4, 7, 10, 13},
        {1, 4, 7, 10, 13, 0, 3, 6, 9, 12, 15, 2, 5, 8, 11, 14},
        {2, 5, 8, 11, 14, 1, 4, 7, 10, 13, 0, 3, 6, 9, 12, 15},
    };
    vec start = vec_load_blocks(packed, 48);
    vec centre = vec_load_blocks(packed + 16, 48);
    vec end = vec_load_blocks(packed + 32, 48);
    for (int card = 0; card < 3; card++) {
        vec later = vec_select(vec_repeat(every_third[(card + 2) % 3]), centre, end);
        vec collected = vec_select(vec_repeat(every_third[card]), start, later);
        cards[card] = vec_shuffle(collected, vec_repeat(hand_order[card]));
    }
}

/* Store a result for each of those hands: a byte, or 16 bits from the two halves of every block. */
STEP void vec_store_by_hand(uint8_t *at, vec bytes) { vec_store(at, bytes); }

STEP void wide_store_by_hand(uint16_t *at, vec first, vec second) {
    _mm256_storeu_si256((vec *)at, _mm256_permute2x128_si256(first, second, 0x20));
    _mm256_storeu_si256((vec *)at + 1, _mm256_permute2x128_si256(first, second, 0x31));
}

#include "vector_operations.h"
#include "vector_sample.h"

const zjh_kernel zjh_avx2_kernel = {
    "avx2", {strengths, categories, comparisons, showdowns}, sample, decode, narrow};
#endif
