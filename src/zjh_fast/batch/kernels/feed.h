/* Feeds arrays of any integer width and any strides to a kernel, which takes only packed ids. */
#ifndef ZJH_FEED_H
#define ZJH_FEED_H

#include "kernel.h"

/* Cards indexed by row, seat and card. Strides are in bytes. */
typedef struct {
    const char *data;
    size_t item_size;
    int is_signed;
    ptrdiff_t row_stride, seat_stride, card_stride;
} zjh_array;

typedef struct {
    const zjh_kernel *kernel;
    int operation;
    zjh_job job;
    const zjh_numbering *numbering; /* NULL where the cards are ids */
    zjh_array cards, rivals; /* only a comparison has rivals */
    char *results;           /* packed and aligned; NULL to check the rows and keep nothing */
} zjh_batch;

/* Does rows `start` up to `stop`, and returns how many were bad. */
size_t zjh_run_batch(const zjh_batch *batch, size_t start, size_t stop);

#endif
