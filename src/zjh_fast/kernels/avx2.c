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
STEP void vec_store(uint8_t *at, vec bytes) { _mm256_storeu_si256((vec *)at, bytes); }

STEP vec vec_add(vec a, vec b) { return _mm256_add_epi8(a, b); }
STEP vec vec_sub(vec a, vec b) { return _mm256_sub_epi8(a, b); }
STEP vec vec_sub_saturating(vec a, vec b) { return _mm256_subs_epu8(a, b); }
STEP vec vec_min(vec a, vec b) { return _mm256_min_epu8(a, b); }
STEP vec vec_max(vec a, vec b) { return _mm256_max_epu8(a, b); }
STEP vec vec_and(vec a, vec b) { return _mm256_and_si256(a, b); }
STEP vec vec_or(vec a, vec b) { return _mm256_or_si256(a, b); }
STEP vec vec_xor(vec a, vec b) { return _mm256_xor_si256(a, b); }

/* id / 4. There is no byte shift, so the neighbour's bits are masked off. */
STEP vec vec_rank(vec card) { return vec_and(_mm256_srli_epi16(card, 2), vec_splat(15)); }

/* `flags` is all ones or all zeros in each lane. */
STEP vec vec_select(vec flags, vec yes, vec no) { return _mm256_blendv_epi8(no, yes, flags); }

/* block[index] in each lane. An index over 15 gives an unspecified byte. */
STEP vec vec_shuffle(vec blocks, vec index) { return _mm256_shuffle_epi8(blocks, index); }

/* a0 b0 a1 b1 ... from the first or the second half of each block. */
STEP vec vec_zip_first(vec a, vec b) { return _mm256_unpacklo_epi8(a, b); }
STEP vec vec_zip_second(vec a, vec b) { return _mm256_unpackhi_epi8(a, b); }

STEP int vec_any_zero(vec bytes) {
    return _mm256_movemask_epi8(_mm256_cmpeq_epi8(bytes, _mm256_setzero_si256())) != 0;
}

/* The wide_ operations take a vector as 16-bit lanes. */
STEP vec wide_add(vec a, vec b) { return _mm256_add_epi16(a, b); }
STEP vec wide_max(vec a, vec b) { return _mm256_max_epu16(a, b); }
STEP vec wide_equal(vec a, vec b) { return _mm256_cmpeq_epi16(a, b); }

/* The sum of each lane's two bytes times their small weights. */
STEP vec wide_dot(vec bytes, vec weights) { return _mm256_maddubs_epi16(bytes, weights); }

/* Undoes the zips: one byte a lane. Flags and values to 127 are kept; 128 to 255 stay over 63. */
STEP vec wide_to_bytes(vec first, vec second) { return _mm256_packs_epi16(first, second); }

/* Stores the two halves of every block in row order. */
STEP void wide_store(uint16_t *at, vec first, vec second) {
    _mm256_storeu_si256((vec *)at, _mm256_permute2x128_si256(first, second, 0x20));
    _mm256_storeu_si256((vec *)at + 1, _mm256_permute2x128_si256(first, second, 0x31));
}

#include "vector_operations.h"

const zjh_kernel zjh_avx2_kernel = {
    "avx2", {strengths, categories, comparisons, showdowns}, narrow};
#endif
