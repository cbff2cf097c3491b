/* The arithmetic of the bot's network. Every layer is a square matrix, with a row for each input.
 * The loops have fixed lengths, so that the compiler turns them into vector instructions. */
#ifndef ZJH_BOT_KERNELS_H
#define ZJH_BOT_KERNELS_H

#include "solve/lanes.h"

enum { ZJH_WIDTH = 64, ZJH_LEVELS = 32, PARTS = ZJH_WIDTH / LANES };

#define KERNEL HOT inline /* each module uses only some of them */

#ifdef ZJH_VECTORS
typedef float anywhere __attribute__((vector_size(32), aligned(4), may_alias));
#else
typedef float anywhere;
#endif

/* The inputs of a layer that are not zero. Most are zero, and their rows are skipped. */
typedef struct {
    int count;
    uint8_t rows[ZJH_WIDTH];
    float values[ZJH_WIDTH];
} zjh_active;

STEP float total_of(const lanes *sums) {
    const float *each = (const float *)sums;
#ifdef ZJH_VECTORS
    return ((each[0] + each[4]) + (each[2] + each[6])) + ((each[1] + each[5]) + (each[3] + each[7]));
#else
    return *each;
#endif
}

/* The natural logarithm of a positive number, to within 0.0001. */
STEP float quick_log(float x) {
    int32_t bits, whole;
    memcpy(&bits, &x, 4);
    whole = (bits >> 23) - 127;
    bits = (bits & 0x7FFFFF) | 0x3F800000;
    memcpy(&x, &bits, 4);
    x = (x - 1) / (x + 1);
    return whole * 0.69314718f + 2 * x * (1 + x * x * (0.3322f + x * x * 0.2267f));
}

/* The exponential of a number that is not positive. It stays above 1e-13. */
STEP float quick_exp(float x) {
    /* A comparison of floats would become a branch, and the loop would not be vectorized. */
    const uint32_t minus_29 = 0xC1E80000;
    uint32_t size;
    memcpy(&size, &x, 4);
    size = size < minus_29 ? size : minus_29;
    memcpy(&x, &size, 4);
    x = x * 1.44269504f + 127;
    int32_t bits = (int32_t)x;
    float rest = x - bits, power;
    bits <<= 23;
    memcpy(&power, &bits, 4);
    return power * (1 + rest * (0.695502f + rest * (0.226270f + rest * 0.078024f)));
}

/* Keeps the positive values, which is the rectifier too. */
static inline void zjh_activate(const float *values, zjh_active *active) {
    size_t count = 0;
    for (size_t i = 0; i < ZJH_WIDTH; i++) {
        int32_t bits; /* positive just where the float is, and quicker to test */
        memcpy(&bits, values + i, 4);
        active->rows[count] = (uint8_t)i;
        memcpy(active->values + count, &bits, 4);
        count += bits > 0;
    }
    active->count = (int)count;
}

/* Puts inputs of any size on a logarithmic scale, on which zero stays zero. */
KERNEL void zjh_compress(float *inputs) {
    for (int i = 0; i < ZJH_WIDTH; i++)
        inputs[i] = 0.7f * quick_log(1 + inputs[i]);
}

KERNEL void zjh_forward(const float *matrix, const zjh_active *in, float *out) {
    lanes sums[PARTS];
    for (int part = 0; part < PARTS; part++)
        sums[part] = SPLAT(0);
    for (int i = 0; i < in->count; i++) {
        const anywhere *row = (const anywhere *)(matrix + in->rows[i] * ZJH_WIDTH);
        for (int part = 0; part < PARTS; part++)
            sums[part] += in->values[i] * row[part];
    }
    for (int part = 0; part < PARTS; part++)
        ((anywhere *)out)[part] = sums[part];
}

/* Adds to the gradient of a matrix, and to that of its inputs unless `in_slopes` is NULL. */
KERNEL void zjh_backward(const float *matrix, float *gradient, const zjh_active *in,
                      const float *out_slopes, float *in_slopes) {
    lanes slopes[PARTS];
    for (int part = 0; part < PARTS; part++)
        slopes[part] = ((const anywhere *)out_slopes)[part];
    for (int i = 0, count = in->count; i < count; i++) {
        int index = in->rows[i];
        float value = in->values[i];
        anywhere *sums = (anywhere *)(gradient + index * ZJH_WIDTH);
        for (int part = 0; part < PARTS; part++)
            sums[part] += value * slopes[part];
        if (in_slopes) {
            const anywhere *row = (const anywhere *)(matrix + index * ZJH_WIDTH);
            lanes dot = {0};
            for (int part = 0; part < PARTS; part++)
                dot += row[part] * slopes[part];
            in_slopes[index] += total_of(&dot);
        }
    }
}

/* The sum over the levels of a product. */
KERNEL float zjh_dot(const float *a, const float *b) {
    lanes dot = {0};
    for (int part = 0; part < ZJH_LEVELS / LANES; part++)
        dot += ((const anywhere *)a)[part] * ((const anywhere *)b)[part];
    return total_of(&dot);
}

/* Turns logits, by choice and level, into the logarithms of chances, and writes those chances. */
KERNEL void zjh_softmax(size_t count, float *__restrict logits, float *__restrict chances) {
    float top[ZJH_LEVELS], sums[ZJH_LEVELS] = {0};
    memcpy(top, logits, sizeof top);
    for (size_t at = ZJH_LEVELS; at < count * ZJH_LEVELS; at += ZJH_LEVELS)
        for (int i = 0; i < ZJH_LEVELS; i++)
            top[i] = logits[at + i] > top[i] ? logits[at + i] : top[i];
    for (size_t at = 0; at < count * ZJH_LEVELS; at += ZJH_LEVELS)
        for (int i = 0; i < ZJH_LEVELS; i++)
            sums[i] += chances[at + i] = quick_exp(logits[at + i] - top[i]);
    for (int i = 0; i < ZJH_LEVELS; i++) {
        top[i] += quick_log(sums[i]);
        sums[i] = 1 / sums[i];
    }
    for (size_t at = 0; at < count * ZJH_LEVELS; at += ZJH_LEVELS)
        for (int i = 0; i < ZJH_LEVELS; i++) {
            logits[at + i] -= top[i];
            chances[at + i] *= sums[i];
        }
}

#endif
