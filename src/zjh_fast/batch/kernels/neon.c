/* The vector operations in NEON, which every aarch64 CPU has: 16 hands at a time, in one block.
 * avx2.c describes each. */
#include "kernel.h"

#ifdef ZJH_ARM
#include <arm_neon.h>

#define STEP static inline __attribute__((always_inline))

typedef uint8x16_t vec;
enum { LANES = 16 };

STEP vec vec_load_blocks(const uint8_t *at, size_t stride) {
    (void)stride;
    return vld1q_u8(at);
}

STEP vec vec_repeat(const uint8_t *block) { return vld1q_u8(block); }
STEP vec vec_splat(uint8_t byte) { return vdupq_n_u8(byte); }
STEP vec vec_load(const uint8_t *at) { return vld1q_u8(at); }
STEP void vec_store(uint8_t *at, vec bytes) { vst1q_u8(at, bytes); }

STEP vec vec_add(vec a, vec b) { return vaddq_u8(a, b); }
STEP vec vec_sub(vec a, vec b) { return vsubq_u8(a, b); }
STEP vec vec_sub_saturating(vec a, vec b) { return vqsubq_u8(a, b); }
STEP vec vec_min(vec a, vec b) { return vminq_u8(a, b); }
STEP vec vec_max(vec a, vec b) { return vmaxq_u8(a, b); }
STEP vec vec_and(vec a, vec b) { return vandq_u8(a, b); }
STEP vec vec_or(vec a, vec b) { return vorrq_u8(a, b); }
STEP vec vec_xor(vec a, vec b) { return veorq_u8(a, b); }
STEP vec vec_equal(vec a, vec b) { return vceqq_u8(a, b); }

STEP vec vec_bump_above(vec a, vec mark) { return vec_sub(a, vcgtq_u8(a, mark)); }
STEP vec vec_rank(vec card) { return vshrq_n_u8(card, 2); }
STEP vec vec_select(vec flags, vec yes, vec no) { return vbslq_u8(flags, yes, no); }
STEP vec vec_shuffle(vec block, vec index) { return vqtbl1q_u8(block, index); }
STEP vec vec_shuffle_or_zero(vec block, vec index) { return vec_shuffle(block, index); }
STEP vec vec_low_digit_as_index(vec bytes) { return vec_and(bytes, vec_splat(15)); }
STEP vec vec_zip_first(vec a, vec b) { return vzip1q_u8(a, b); }
STEP vec vec_zip_second(vec a, vec b) { return vzip2q_u8(a, b); }
STEP int vec_any_zero(vec bytes) { return vminvq_u8(bytes) == 0; }

STEP uint16x8_t as_wide(vec bytes) { return vreinterpretq_u16_u8(bytes); }
STEP vec as_bytes(uint16x8_t lanes) { return vreinterpretq_u8_u16(lanes); }

STEP vec wide_splat(uint16_t value) { return as_bytes(vdupq_n_u16(value)); }
STEP vec wide_add(vec a, vec b) { return as_bytes(vaddq_u16(as_wide(a), as_wide(b))); }
STEP vec wide_sub_saturating(vec a, vec b) { return as_bytes(vqsubq_u16(as_wide(a), as_wide(b))); }
STEP vec wide_max(vec a, vec b) { return as_bytes(vmaxq_u16(as_wide(a), as_wide(b))); }
STEP vec wide_equal(vec a, vec b) { return as_bytes(vceqq_u16(as_wide(a), as_wide(b))); }

STEP vec wide_product_top(vec a, vec b) {
    uint32x4_t first = vmull_u16(vget_low_u16(as_wide(a)), vget_low_u16(as_wide(b)));
    uint32x4_t second = vmull_high_u16(as_wide(a), as_wide(b));
    return as_bytes(vuzp2q_u16(vreinterpretq_u16_u32(first), vreinterpretq_u16_u32(second)));
}

STEP vec wide_product_bottom(vec a, vec b) { return as_bytes(vmulq_u16(as_wide(a), as_wide(b))); }

STEP vec wide_dot(vec bytes, vec weights) {
    uint16x8_t first_products = vmull_u8(vget_low_u8(bytes), vget_low_u8(weights));
    return as_bytes(vpaddq_u16(first_products, vmull_high_u8(bytes, weights)));
}

STEP vec wide_to_bytes(vec first, vec second) { return vuzp1q_u8(first, second); }

STEP uint64x2_t as_words(vec bytes) { return vreinterpretq_u64_u8(bytes); }
STEP vec from_words(uint64x2_t words) { return vreinterpretq_u8_u64(words); }

STEP vec word_splat(uint64_t value) { return from_words(vdupq_n_u64(value)); }
STEP vec word_add(vec a, vec b) { return from_words(vaddq_u64(as_words(a), as_words(b))); }
STEP vec word_shift_left(vec a, int bits) { return from_words(as_words(a) << bits); }
STEP vec word_shift_right(vec a, int bits) { return from_words(as_words(a) >> bits); }

typedef uint8x16x4_t long_lut;

STEP long_lut long_lut_of(const uint8_t bytes[64]) { return vld1q_u8_x4(bytes); }
STEP vec long_look_up(const long_lut *table, vec index) { return vqtbl4q_u8(*table, index); }

STEP void vec_load_cards(const uint8_t *packed, vec cards[3]) {
    uint8x16x3_t split = vld3q_u8(packed);
    for (int card = 0; card < 3; card++) cards[card] = split.val[card];
}

STEP void vec_store_by_hand(uint8_t *at, vec bytes) { vec_store(at, bytes); }

STEP void wide_store_by_hand(uint16_t *at, vec first, vec second) {
    vst1q_u16(at, as_wide(first));
    vst1q_u16(at + LANES / 2, as_wide(second));
}

#include "vector_operations.h"
#include "vector_sample.h"

const zjh_kernel zjh_neon_kernel = {
    "neon", {strengths, categories, comparisons, showdowns}, sample, decode, narrow};
#endif
