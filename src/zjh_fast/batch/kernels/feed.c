#include "feed.h"

#include "unaligned.h"

/* A block's ids stay in the first-level cache between narrowing and ranking. */
enum { WIDEST_VECTOR = 64, BLOCK_HANDS = WIDEST_VECTOR * ZJH_MAX_BATCH_SEATS };
enum { SHORT_BLOCK_HANDS = 128 };

static const size_t RESULT_SIZES[ZJH_OPERATION_COUNT] = {
    [ZJH_STRENGTH] = 2, [ZJH_CATEGORY] = 1, [ZJH_COMPARE] = 1, [ZJH_SHOWDOWN] = 4};

static int is_packed(const zjh_array *array, size_t seats) {
    ptrdiff_t hand_size = 3 * (ptrdiff_t)array->item_size;
    return array->card_stride == (ptrdiff_t)array->item_size &&
           (seats == 1 || array->seat_stride == hand_size) &&
           array->row_stride == (ptrdiff_t)seats * hand_size;
}

/* Ids too large for a byte become 255, which is still out of range. */
static inline void gather_items(zjh_array array, size_t item_size, size_t rows, size_t seats,
                                uint8_t *ids) {
    for (ptrdiff_t seat = 0; seat < (ptrdiff_t)seats; seat++) {
        for (ptrdiff_t row = 0; row < (ptrdiff_t)rows; row++) {
            const char *hand = array.data + row * array.row_stride + seat * array.seat_stride;
            for (ptrdiff_t card = 0; card < 3; card++) {
                uint64_t id = zjh_load_unsigned(hand + card * array.card_stride, item_size);
                ids[3 * (row * seats + seat) + card] = id < UINT8_MAX ? (uint8_t)id : UINT8_MAX;
            }
        }
    }
}

static void gather(zjh_array array, size_t rows, size_t seats, uint8_t *ids) {
    switch (array.item_size) {
    case 1: gather_items(array, 1, rows, seats, ids); break;
    case 2: gather_items(array, 2, rows, seats, ids); break;
    case 4: gather_items(array, 4, rows, seats, ids); break;
    default: gather_items(array, 8, rows, seats, ids);
    }
}

/* These rows as packed bytes: where they are if they can be, else in `buffer`. */
static const uint8_t *packed_ids(const zjh_batch *batch, zjh_array array, size_t start,
                                 size_t rows, uint8_t *buffer) {
    size_t seats = batch->job.seats;
    if (!array.data) return NULL;
    array.data += (ptrdiff_t)start * array.row_stride;
    if (is_packed(&array, seats)) {
        if (array.item_size == 1) return (const uint8_t *)array.data;
        zjh_narrower *narrow = batch->kernel->narrow;
        if (narrow && narrow(array.data, array.item_size, 3 * seats * rows, buffer)) return buffer;
    }
    gather(array, rows, seats, buffer);
    return buffer;
}

/* Whole vectors. 64-bit ids are bound by memory, which keeps busy only if the pauses to rank
 * are short. */
static size_t rows_in_a_block(const zjh_batch *batch) {
    size_t hands = batch->cards.item_size == 8 ? SHORT_BLOCK_HANDS : BLOCK_HANDS;
    size_t vectors = hands / batch->job.seats / WIDEST_VECTOR;
    return (vectors ? vectors : 1) * WIDEST_VECTOR;
}

size_t zjh_run_batch(const zjh_batch *batch, size_t start, size_t stop) {
    uint8_t card_buffer[3 * BLOCK_HANDS], rival_buffer[3 * BLOCK_HANDS];
    uint32_t discarded[BLOCK_HANDS];
    /* Categories find the same bad rows as strengths, and sooner. */
    int only_checking = !batch->results && batch->operation == ZJH_STRENGTH;
    zjh_operation *operate =
        batch->kernel->operations[only_checking ? ZJH_CATEGORY : batch->operation];
    size_t block_rows = rows_in_a_block(batch);
    size_t bad = 0;
    for (; start < stop; start += block_rows) {
        size_t rows = stop - start < block_rows ? stop - start : block_rows;
        const uint8_t *cards = packed_ids(batch, batch->cards, start, rows, card_buffer);
        const uint8_t *rivals = packed_ids(batch, batch->rivals, start, rows, rival_buffer);
        void *results = discarded;
        if (batch->results) results = batch->results + start * RESULT_SIZES[batch->operation];
        bad += operate(&batch->job, cards, rivals, rows, results);
    }
    return bad;
}
