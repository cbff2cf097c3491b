/* Bit scanning, which each compiler spells its own way. */
#ifndef ZJH_BITS_H
#define ZJH_BITS_H

#include <stdint.h>

/* The position of the lowest set bit. There must be one. */
static inline int zjh_lowest_bit(uint64_t bits) {
#ifdef __GNUC__
    return __builtin_ctzll(bits);
#else
    int position = 0;
    while (!(bits >> position & 1)) position++;
    return position;
#endif
}

#endif
