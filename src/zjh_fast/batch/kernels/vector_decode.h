/* Turns a server's one-byte numbers into ids, for any instruction set.
 *
 * Where the suit and the rank are one hexadecimal digit each, an id is the sum of two shuffles,
 * done in registers as the hands are ranked. Other numbers take a separate pass over each block. */
#include "kernel.h"

typedef struct { vec by_high_digit, by_low_digit; } digit_parts;

STEP digit_parts digit_parts_of(const zjh_numbering *numbering) {
    return (digit_parts){vec_repeat(numbering->part_by_high_digit),
                         vec_repeat(numbering->part_by_low_digit)};
}

STEP vec id_by_digits(digit_parts parts, vec number, vec low_digit) {
    vec high_digit = vec_and(word_shift_right(number, 4), vec_splat(15));
    return vec_add(vec_shuffle(parts.by_high_digit, high_digit),
                   vec_shuffle(parts.by_low_digit, low_digit));
}

/* For a numbering that stays under 128. A larger number is no card by its high digit alone. */
STEP vec id_under_128(digit_parts parts, vec number) {
    return id_by_digits(parts, number, vec_low_digit_as_index(number));
}

STEP size_t decode_by_digit(const zjh_numbering *numbering, const uint8_t *numbers, size_t count,
                            uint8_t *ids) {
    const digit_parts parts = digit_parts_of(numbering);
    size_t done = 0;
    for (; done + LANES <= count; done += LANES) {
        prefetch(numbers + done, LANES);
        vec number = vec_load(numbers + done);
        vec_store(ids + done, id_by_digits(parts, number, vec_and(number, vec_splat(15))));
    }
    return done;
}

/* Small numbers fit one long look-up. One past it keeps its high bits, and so is no id. */
STEP size_t decode_under_64(const zjh_numbering *numbering, const uint8_t *numbers, size_t count,
                            uint8_t *ids) {
    const long_lut cards = long_lut_of(numbering->card_by_byte);
    size_t done = 0;
    for (; done + LANES <= count; done += LANES) {
        prefetch(numbers + done, LANES);
        vec number = vec_load(numbers + done), high_bits = vec_and(number, vec_splat(0xC0));
        vec_store(ids + done, vec_or(long_look_up(&cards, number), high_bits));
    }
    return done;
}

/* A shuffle looks in sixteen bytes, so other numbers are taken a page of sixteen at a time. Pages
 * hold each id plus one, which leaves zero for a number on no page, and so ZJH_NO_CARD. */
STEP size_t decode_by_page(const zjh_numbering *numbering, size_t page_count,
                           const uint8_t *numbers, size_t count, uint8_t *ids) {
    vec pages[16];
    for (size_t page = 0; page < page_count; page++)
        pages[page] = vec_add(vec_repeat(numbering->card_by_byte + 16 * page), vec_splat(1));

    size_t done = 0;
    for (; done + LANES <= count; done += LANES) {
        prefetch(numbers + done, LANES);
        vec on_page = vec_load(numbers + done), found = vec_splat(0);
        for (size_t page = 0; page < page_count; page++) {
            found = vec_or(found, vec_shuffle_or_zero(pages[page], on_page));
            on_page = vec_sub(on_page, vec_splat(16));
        }
        vec_store(ids + done, vec_sub(found, vec_splat(1)));
    }
    return done;
}

/* A constant count of pages lets the compiler unroll over them. */
STEP void decode(const zjh_numbering *numbering, const uint8_t *numbers, size_t count,
                 uint8_t *ids) {
    size_t done = numbering->splits_by_digit ? decode_by_digit(numbering, numbers, count, ids)
                  : numbering->largest < 64  ? decode_under_64(numbering, numbers, count, ids)
                  : numbering->largest < 80  ? decode_by_page(numbering, 5, numbers, count, ids)
                                             : decode_by_page(numbering, 16, numbers, count, ids);
    zjh_scalar_kernel.decode(numbering, numbers + done, count - done, ids + done);
}
