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
STEP void vec_store(uint8_t *at, vec bytes) { _mm512_storeu_si512(at, bytes); }

STEP vec vec_add(vec a, vec b) { return _mm512_add_epi8(a, b); }
STEP vec vec_sub(vec a, vec b) { return _mm512_sub_epi8(a, b); }
STEP vec vec_sub_saturating(vec a, vec b) { return _mm512_subs_epu8(a, b); }
STEP vec vec_min(vec a, vec b) { return _mm512_min_epu8(a, b); }
STEP vec vec_max(vec a, vec b) { return _mm512_max_epu8(a, b); }
STEP vec vec_and(vec a, vec b) { return _mm512_and_si512(a, b); }
STEP vec vec_or(vec a, vec b) { return _mm512_or_si512(a, b); }
STEP vec vec_xor(vec a, vec b) { return _mm512_xor_si512(a, b); }

STEP vec vec_rank(vec card) { return vec_and(_mm512_srli_epi16(card, 2), vec_splat(15)); }

STEP vec vec_select(vec flags, vec yes, vec no) {
    enum { FIRST_CHOOSES_SECOND_OR_THIRD = 0xCA };
    return _mm512_ternarylogic_epi32(flags, yes, no, FIRST_CHOOSES_SECOND_OR_THIRD);
}

STEP vec vec_shuffle(vec blocks, vec index) { return _mm512_shuffle_epi8(blocks, index); }
STEP vec vec_zip_first(vec a, vec b) { return _mm512_unpacklo_epi8(a, b); }
STEP vec vec_zip_second(vec a, vec b) { return _mm512_unpackhi_epi8(a, b); }

STEP int vec_any_zero(vec bytes) { return _mm512_cmpeq_epi8_mask(bytes, vec_splat(0)) != 0; }

STEP vec wide_add(vec a, vec b) { return _mm512_add_epi16(a, b); }
STEP vec wide_max(vec a, vec b) { return _mm512_max_epu16(a, b); }

/* AVX-512 compares into mask registers. This keeps the flags in a vector: the smaller of 1 and
 * the differing bits is 0 for equal lanes, and 0 - 1 is all ones. */
STEP vec wide_equal(vec a, vec b) {
    vec one = _mm512_set1_epi16(1);
    return _mm512_sub_epi16(_mm512_min_epu16(vec_xor(a, b), one), one);
}

STEP vec wide_dot(vec bytes, vec weights) { return _mm512_maddubs_epi16(bytes, weights); }
STEP vec wide_to_bytes(vec first, vec second) { return _mm512_packs_epi16(first, second); }

STEP void wide_store(uint16_t *at, vec first, vec second) {
    /* In 8-byte units, where 0-7 are of `first` and 8-15 of `second`; listed last to first. */
    vec early_blocks = _mm512_set_epi64(11, 10, 3, 2, 9, 8, 1, 0);
    vec late_blocks = _mm512_set_epi64(15, 14, 7, 6, 13, 12, 5, 4);
    _mm512_storeu_si512(at, _mm512_permutex2var_epi64(first, early_blocks, second));
    _mm512_storeu_si512(at + LANES / 2, _mm512_permutex2var_epi64(first, late_blocks, second));
}

#include "vector_operations.h"

const zjh_kernel zjh_avx512_kernel = {
    "avx512", {strengths, categories, comparisons, showdowns}, narrow};
#endif
