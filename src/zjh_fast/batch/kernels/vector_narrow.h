/* Narrows packed 16-, 32- and 64-bit ids to bytes, for any instruction set. */
#include "kernel.h"
#include "unaligned.h"

/* How far ahead of the loads to ask for input, in bytes. */
enum { LOOK_AHEAD = 4096, CACHE_LINE = 64 };

STEP void prefetch(const uint8_t *at, size_t size) {
    for (size_t line = 0; line < size; line += CACHE_LINE)
        __builtin_prefetch((const void *)((uintptr_t)at + LOOK_AHEAD + line));
}

/* LANES ids, halved in width until they are bytes. Every bit met is added to `seen`. */
STEP vec narrow_vector(const uint8_t *wide_ids, size_t item_size, vec *seen) {
    vec parts[8];
    for (size_t part = 0; part < item_size; part++) {
        parts[part] = vec_load_blocks(wide_ids + 16 * part, 16 * item_size);
        *seen = vec_or(*seen, parts[part]);
    }
    for (size_t width = item_size; width > 1; width /= 2)
        for (size_t part = 0; part < width / 2; part++)
            parts[part] = wide_to_bytes(parts[2 * part], parts[2 * part + 1]);
    return parts[0];
}

STEP int narrow_items(const uint8_t *wide_ids, size_t item_size, size_t count, uint8_t *ids) {
    vec seen = vec_splat(0);
    size_t item = 0;
    for (; item + LANES <= count; item += LANES) {
        prefetch(wide_ids + item * item_size, LANES * item_size);
        vec_store(ids + item, narrow_vector(wide_ids + item * item_size, item_size, &seen));
    }

    uint8_t seen_bytes[LANES];
    uint64_t bits_seen = 0;
    vec_store(seen_bytes, seen);
    for (size_t byte = 0; byte < LANES; byte += item_size)
        bits_seen |= zjh_load_unsigned(seen_bytes + byte, item_size);
    return item == count && bits_seen <= INT8_MAX;
}

/* A constant size in each branch lets the compiler unroll it. */
STEP int narrow(const char *wide_ids, size_t item_size, size_t count, uint8_t *ids) {
    if (item_size == 2) return narrow_items((const uint8_t *)wide_ids, 2, count, ids);
    if (item_size == 4) return narrow_items((const uint8_t *)wide_ids, 4, count, ids);
    return narrow_items((const uint8_t *)wide_ids, 8, count, ids);
}
