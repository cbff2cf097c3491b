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
STEP void vec_store(uint8_t *at, vec bytes) { vst1q_u8(at, bytes); }

STEP vec vec_add(vec a, vec b) { return vaddq_u8(a, b); }
STEP vec vec_sub(vec a, vec b) { return vsubq_u8(a, b); }
STEP vec vec_sub_saturating(vec a, vec b) { return vqsubq_u8(a, b); }
STEP vec vec_min(vec a, vec b) { return vminq_u8(a, b); }
STEP vec vec_max(vec a, vec b) { return vmaxq_u8(a, b); }
STEP vec vec_and(vec a, vec b) { return vandq_u8(a, b); }
STEP vec vec_or(vec a, vec b) { return vorrq_u8(a, b); }
STEP vec vec_xor(vec a, vec b) { return veorq_u8(a, b); }

STEP vec vec_rank(vec card) { return vshrq_n_u8(card, 2); }
STEP vec vec_select(vec flags, vec yes, vec no) { return vbslq_u8(flags, yes, no); }
STEP vec vec_shuffle(vec block, vec index) { return vqtbl1q_u8(block, index); }
STEP vec vec_zip_first(vec a, vec b) { return vzip1q_u8(a, b); }
STEP vec vec_zip_second(vec a, vec b) { return vzip2q_u8(a, b); }
STEP int vec_any_zero(vec bytes) { return vminvq_u8(bytes) == 0; }

STEP uint16x8_t as_wide(vec bytes) { return vreinterpretq_u16_u8(bytes); }
STEP vec as_bytes(uint16x8_t lanes) { return vreinterpretq_u8_u16(lanes); }

STEP vec wide_add(vec a, vec b) { return as_bytes(vaddq_u16(as_wide(a), as_wide(b))); }
STEP vec wide_max(vec a, vec b) { return as_bytes(vmaxq_u16(as_wide(a), as_wide(b))); }
STEP vec wide_equal(vec a, vec b) { return as_bytes(vceqq_u16(as_wide(a), as_wide(b))); }

STEP vec wide_dot(vec bytes, vec weights) {
    uint16x8_t first_products = vmull_u8(vget_low_u8(bytes), vget_low_u8(weights));
    return as_bytes(vpaddq_u16(first_products, vmull_high_u8(bytes, weights)));
}

STEP vec wide_to_bytes(vec first, vec second) { return vuzp1q_u8(first, second); }

STEP void wide_store(uint16_t *at, vec first, vec second) {
    vst1q_u16(at, as_wide(first));
    vst1q_u16(at + LANES / 2, as_wide(second));
}

#include "vector_operations.h"

const zjh_kernel zjh_neon_kernel = {
    "neon", {strengths, categories, comparisons, showdowns}, narrow};
#endif
