/* Narrows packed 16-, 32- and 64-bit ids to bytes. These are plain loops, which the compiler
 * vectorizes for whichever kernel includes them. Signed values are read as unsigned, so a
 * negative one is simply too large. The including file defines STEP. */
#include <string.h>

#include "kernel.h"

STEP uint64_t load_unsigned(const char *at, size_t item_size) {
    /* NumPy arrays need not be aligned. */
    uint16_t two_bytes;
    uint32_t four_bytes;
    uint64_t eight_bytes;
    switch (item_size) {
    case 1: return (uint8_t)*at;
    case 2: return memcpy(&two_bytes, at, 2), two_bytes;
    case 4: return memcpy(&four_bytes, at, 4), four_bytes;
    default: return memcpy(&eight_bytes, at, 8), eight_bytes;
    }
}

STEP int narrow_items(const char *wide, size_t item_size, size_t count, uint8_t *ids) {
    uint64_t bits_seen = 0;
    for (size_t item = 0; item < count; item++) {
        uint64_t value = load_unsigned(wide + item * item_size, item_size);
        bits_seen |= value;
        ids[item] = (uint8_t)value;
    }
    return bits_seen <= UINT8_MAX;
}

/* A constant size in each branch gives each its own loop. */
STEP int narrow(const char *wide, size_t item_size, size_t count, uint8_t *ids) {
    if (item_size == 2) return narrow_items(wide, 2, count, ids);
    if (item_size == 4) return narrow_items(wide, 4, count, ids);
    return narrow_items(wide, 8, count, ids);
}
