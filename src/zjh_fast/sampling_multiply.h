/* A product wider than 64 bits, which only some compilers have a type for. */
#ifndef ZJH_SAMPLING_MULTIPLY_H
#define ZJH_SAMPLING_MULTIPLY_H

#include <stdint.h>

/* Multiplies *low by a factor below 2^32, and returns the bits that overflow it. */
static inline uint64_t zjh_multiply_wide(uint64_t *low, uint64_t factor) {
#ifdef __SIZEOF_INT128__
    unsigned __int128 product = (unsigned __int128)*low * factor;
    *low = (uint64_t)product;
    return (uint64_t)(product >> 64);
#else
    uint64_t high = ((*low >> 32) * factor + ((*low & 0xFFFFFFFF) * factor >> 32)) >> 32;
    *low *= factor;
    return high;
#endif
}

#endif
