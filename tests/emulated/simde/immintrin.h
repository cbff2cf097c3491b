/* Stands in for the compiler's header, so that avx512.c builds on SIMDe's portable intrinsics. */
#define SIMDE_NO_NATIVE
#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512.h>

#define STEP static inline

/* Debian 12's SIMDe lacks these two. */
#ifndef _mm512_mask_loadu_epi8
static inline __m512i _mm512_mask_loadu_epi8(__m512i kept, uint64_t mask, const uint8_t *at) {
    simde__m512i_private result = simde__m512i_to_private(kept);
    for (int lane = 0; lane < 64; lane++)
        if (mask >> lane & 1) result.u8[lane] = at[lane];
    return simde__m512i_from_private(result);
}
#endif

#ifndef _mm512_mulhi_epu16
static inline __m512i _mm512_mulhi_epu16(__m512i a, __m512i b) {
    simde__m512i_private result = simde__m512i_to_private(a), other = simde__m512i_to_private(b);
    for (int lane = 0; lane < 32; lane++)
        result.u16[lane] = (uint32_t)result.u16[lane] * other.u16[lane] >> 16;
    return simde__m512i_from_private(result);
}
#endif
