/* What a batch kernel is. There is one for each instruction set, and all give the same answers. */
#ifndef ZJH_KERNEL_H
#define ZJH_KERNEL_H

#include "lookup.h"
#include "numbering.h"
#include "sample.h"
#include "terms.h"

#if defined(__GNUC__) && defined(__x86_64__)
#define ZJH_X86 1
#elif defined(__GNUC__) && defined(__aarch64__) && !defined(__AARCH64EB__)
#define ZJH_ARM 1
#endif

enum { ZJH_STRENGTH, ZJH_CATEGORY, ZJH_COMPARE, ZJH_SHOWDOWN, ZJH_OPERATION_COUNT };

static inline size_t zjh_result_size(int operation) {
    return operation == ZJH_SHOWDOWN ? 4 : operation == ZJH_STRENGTH ? 2 : 1;
}

/* What a bad row gets, where that is not zero. */
enum { ZJH_BAD_CATEGORY = 255, ZJH_BAD_COMPARISON = -128 };

enum { ZJH_MAX_BATCH_SEATS = 32, ZJH_WIDEST_VECTOR = 64 };

/* The most that one operation is given, so that its work stays in the first-level cache. */
enum { ZJH_BLOCK_HANDS = ZJH_WIDEST_VECTOR * ZJH_MAX_BATCH_SEATS };

typedef struct {
    const zjh_ranked_hands *ranked;
    const zjh_terms *terms; /* the look-up kernel needs none */
    size_t seats; /* hands in a row of `cards` */
    int shared_cards;
    /* If set, the cards are not ids but its numbers, which a vector kernel decodes as it ranks. */
    const zjh_numbering *digits;
} zjh_job;

/* Writes one result for each row of packed ids, and returns how many rows were bad. `rivals`
 * holds a comparison's second hands. No value in the input can lead to a read out of bounds. */
typedef size_t zjh_operation(const zjh_job *job, const uint8_t *cards, const uint8_t *rivals,
                             size_t rows, void *results);

/* Copies the low byte of each wide integer. Returns zero, and leaves the work to the caller,
 * if a value is over 127 or the count is not a whole number of vectors. */
typedef int zjh_narrower(const char *wide, size_t item_size, size_t count, uint8_t *ids);

/* Turns numbers of one byte into ids, which are over 63 where there is no card.
 * `ids` may be `numbers`. */
typedef void zjh_decoder(const zjh_numbering *numbering, const uint8_t *numbers, size_t count,
                         uint8_t *ids);

typedef struct {
    const char *name;
    zjh_operation *operations[ZJH_OPERATION_COUNT];
    zjh_sampler *sample;
    zjh_decoder *decode;
    zjh_narrower *narrow;
} zjh_kernel;

extern zjh_operation *const zjh_rowwise[ZJH_OPERATION_COUNT];
extern const zjh_kernel zjh_scalar_kernel, zjh_avx2_kernel, zjh_avx512_kernel, zjh_neon_kernel;

/* The kernels that this CPU can run, fastest first; NULL past the last. */
const zjh_kernel *zjh_usable_kernel(size_t position);

#endif
