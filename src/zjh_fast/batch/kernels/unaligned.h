/* Reads an id of any width from any address: NumPy arrays need not be aligned. */
#ifndef ZJH_UNALIGNED_H
#define ZJH_UNALIGNED_H

#include <stdint.h>
#include <string.h>

/* Signed values are read as unsigned, so a negative one is simply too large. */
static inline uint64_t zjh_load_unsigned(const void *at, size_t item_size) {
    uint8_t one_byte;
    uint16_t two_bytes;
    uint32_t four_bytes;
    uint64_t eight_bytes;
    switch (item_size) {
    case 1: return memcpy(&one_byte, at, 1), one_byte;
    case 2: return memcpy(&two_bytes, at, 2), two_bytes;
    case 4: return memcpy(&four_bytes, at, 4), four_bytes;
    default: return memcpy(&eight_bytes, at, 8), eight_bytes;
    }
}

#endif
