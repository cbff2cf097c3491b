#include "feed.h"

#include "unaligned.h"

enum { LOOKED_UP_BLOCK_HANDS = 256, DECODED_BLOCK_HANDS = 512, NARROWED_BLOCK_HANDS = 128 };

static int is_packed(const zjh_array *array, size_t seats) {
    ptrdiff_t hand_size = 3 * (ptrdiff_t)array->item_size;
    return array->card_stride == (ptrdiff_t)array->item_size &&
           (seats == 1 || array->seat_stride == hand_size) &&
           array->row_stride == (ptrdiff_t)seats * hand_size;
}

/* Negative and large values become ZJH_NO_CARD, like every other number that is no card. */
static inline uint8_t id_at(const zjh_numbering *numbering, const char *item, size_t item_size,
                            uint64_t sign_bit) {
    uint64_t value = zjh_load_unsigned(item, item_size);
    if (!numbering) return value < ZJH_NO_CARD ? (uint8_t)value : ZJH_NO_CARD;
    return value & sign_bit ? ZJH_NO_CARD : (uint8_t)zjh_card_of(numbering, value);
}

static inline void gather_items(const zjh_numbering *numbering, zjh_array array, size_t item_size,
                                size_t rows, size_t seats, uint8_t *ids) {
    uint64_t sign_bit = (uint64_t)array.is_signed << (8 * item_size - 1);
    for (ptrdiff_t seat = 0; seat < (ptrdiff_t)seats; seat++) {
        for (ptrdiff_t row = 0; row < (ptrdiff_t)rows; row++) {
            const char *hand = array.data + row * array.row_stride + seat * array.seat_stride;
            for (ptrdiff_t card = 0; card < 3; card++)
                ids[3 * (row * seats + seat) + card] =
                    id_at(numbering, hand + card * array.card_stride, item_size, sign_bit);
        }
    }
}

static void gather(const zjh_numbering *numbering, zjh_array array, size_t rows, size_t seats,
                   uint8_t *ids) {
    switch (array.item_size) {
    case 1: gather_items(numbering, array, 1, rows, seats, ids); break;
    case 2: gather_items(numbering, array, 2, rows, seats, ids); break;
    case 4: gather_items(numbering, array, 4, rows, seats, ids); break;
    default: gather_items(numbering, array, 8, rows, seats, ids);
    }
}

/* The array's own values as packed bytes, if that is quick and keeps their meaning; else NULL. */
static const uint8_t *packed_bytes(const zjh_batch *batch, zjh_array array, size_t count,
                                   uint8_t *buffer) {
    int has_high_numbers = batch->numbering && batch->numbering->largest > INT8_MAX;
    if (!is_packed(&array, batch->job.seats)) return NULL;
    if (array.item_size == 1)
        return array.is_signed && has_high_numbers ? NULL : (const uint8_t *)array.data;
    if (has_high_numbers) return NULL;
    return batch->kernel->narrow(array.data, array.item_size, count, buffer) ? buffer : NULL;
}

/* A vector kernel decodes the commonest numbers in its registers, which saves a pass over them. */
static int kernel_reads_digits(const zjh_batch *batch) {
    const zjh_numbering *numbering = batch->numbering;
    const zjh_array *cards = &batch->cards, *rivals = &batch->rivals;
    return numbering && numbering->splits_by_digit && numbering->largest <= INT8_MAX &&
           batch->kernel != &zjh_scalar_kernel && batch->job.ranked->by_formula &&
           cards->item_size == 1 && is_packed(cards, batch->job.seats) &&
           (!rivals->data || (rivals->item_size == 1 && is_packed(rivals, 1)));
}

/* These rows as packed ids: where they are if they can be, else in `buffer`. */
static const uint8_t *packed_ids(const zjh_batch *batch, zjh_array array, size_t start,
                                 size_t rows, uint8_t *buffer) {
    size_t count = 3 * batch->job.seats * rows;
    if (!array.data) return NULL;
    array.data += (ptrdiff_t)start * array.row_stride;
    const uint8_t *bytes = packed_bytes(batch, array, count, buffer);
    if (bytes && !batch->numbering) return bytes;
    if (bytes)
        batch->kernel->decode(batch->numbering, bytes, count, buffer);
    else
        gather(batch->numbering, array, rows, batch->job.seats, buffer);
    return buffer;
}

/* Whole vectors. Narrowing, indexing and decoding are bound by memory, which keeps busy only if
 * the pauses to rank are short. */
static size_t rows_in_a_block(const zjh_batch *batch) {
    int indexes_first = !batch->job.ranked->by_formula && batch->operation != ZJH_SHOWDOWN;
    size_t hands = batch->cards.item_size == 8 ? NARROWED_BLOCK_HANDS
                   : indexes_first             ? LOOKED_UP_BLOCK_HANDS
                   : batch->numbering          ? DECODED_BLOCK_HANDS
                                               : ZJH_BLOCK_HANDS;
    size_t vectors = hands / batch->job.seats / ZJH_WIDEST_VECTOR;
    return (vectors ? vectors : 1) * ZJH_WIDEST_VECTOR;
}

static size_t run_blocks(const zjh_batch *batch, size_t start, size_t stop) {
    uint8_t card_buffer[3 * ZJH_BLOCK_HANDS], rival_buffer[3 * ZJH_BLOCK_HANDS];
    uint32_t discarded[ZJH_BLOCK_HANDS];
    /* Categories find the same bad rows as strengths, and sooner. */
    int only_checking = !batch->results && batch->operation == ZJH_STRENGTH;
    int operation = only_checking ? ZJH_CATEGORY : batch->operation;
    zjh_operation *operate = batch->kernel->operations[operation];
    size_t block_rows = rows_in_a_block(batch);
    size_t bad = 0;
    for (; start < stop; start += block_rows) {
        size_t rows = stop - start < block_rows ? stop - start : block_rows;
        const uint8_t *cards = packed_ids(batch, batch->cards, start, rows, card_buffer);
        const uint8_t *rivals = packed_ids(batch, batch->rivals, start, rows, rival_buffer);
        void *results = discarded;
        if (batch->results) results = batch->results + start * zjh_result_size(batch->operation);
        bad += operate(&batch->job, cards, rivals, rows, results);
    }
    return bad;
}

size_t zjh_run_batch(const zjh_batch *batch, size_t start, size_t stop) {
    if (!kernel_reads_digits(batch)) return run_blocks(batch, start, stop);
    zjh_batch undecoded = *batch;
    undecoded.job.digits = batch->numbering;
    undecoded.numbering = NULL;
    return run_blocks(&undecoded, start, stop);
}
