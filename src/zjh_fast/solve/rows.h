/* The arithmetic of one node, for all classes of hand at once.
 *
 * A node has a row of `weights` for each action: its regrets, or the sums of its strategies.
 * Either way it takes each action in proportion to its weight, or evenly if all are zero.
 * Those rows are `width` floats apart, and rows of reach or value are `stride` apart. */
#ifndef ZJH_ROWS_H
#define ZJH_ROWS_H

#include "showdown.h"

#define AT(rows, index, step) (*(lanes *)((rows) + (index) * (step) + i))
#define EACH_LANES(width) for (size_t i = 0; i < (width); i += LANES)

/* Far below any weight that matters, and far above the floats that are slow or overflow. */
#define TINY 1e-30f

/* An action's chance is (its weight + even) * scale. */
STEP void proportions(const float *weights, size_t actions, size_t width, size_t i, lanes *even,
                      lanes *scale) {
    lanes total = SPLAT(0);
    for (size_t a = 0; a < actions; a++) total += AT(weights, a, width);
    *even = WHERE(total < TINY, SPLAT(1));
    *scale = 1 / (total + *even * (float)actions);
}

/* A constant count lets the compiler unroll the loops over actions, and keep them in registers. */
#define WITH_CONSTANT(actions, call)                   \
    switch (actions) {                                 \
    case 2: { const size_t actions = 2; call; } break; \
    case 3: { const size_t actions = 3; call; } break; \
    case 4: { const size_t actions = 4; call; } break; \
    default: call;                                     \
    }

STEP void split(const float *weights, size_t actions, size_t width, const float *reach,
                float *parts, size_t stride, float *sums, float importance) {
    EACH_LANES(width) {
        lanes even, scale;
        proportions(weights, actions, width, i, &even, &scale);
        scale *= AT(reach, 0, 0);
        for (size_t a = 0; a < actions; a++) {
            lanes part = (AT(weights, a, width) + even) * scale;
            AT(parts, a, stride) = part;
            if (sums) AT(sums, a, width) += part * importance;
        }
    }
}

/* Divides a range among the actions, and adds the parts to `sums` unless that is NULL. */
HOT void zjh_split(const float *weights, size_t actions, size_t width, const float *reach,
                   float *parts, size_t stride, float *sums, float importance) {
    WITH_CONSTANT(actions, split(weights, actions, width, reach, parts, stride, sums, importance))
}

STEP void mix(float *weights, size_t actions, size_t width, const float *values, size_t stride,
              float *out, int adds, float discount) {
    EACH_LANES(width) {
        lanes even, scale, value = SPLAT(0);
        proportions(weights, actions, width, i, &even, &scale);
        for (size_t a = 0; a < actions; a++)
            value += (AT(weights, a, width) + even) * AT(values, a, stride);
        value *= scale;
        for (size_t a = 0; discount > 0 && a < actions; a++) {
            lanes regret = AT(weights, a, width) * discount + (AT(values, a, stride) - value);
            AT(weights, a, width) = WHERE(regret > 0, regret);
        }
        if (adds) value += AT(out, 0, 0);
        AT(out, 0, 0) = value;
    }
}

/* The node's value from those of its actions. With a `discount` above zero, the weights are
 * regrets, and take in this iteration's. */
HOT void zjh_mix(float *weights, size_t actions, size_t width, const float *values, size_t stride,
                 float *out, int adds, float discount) {
    WITH_CONSTANT(actions, mix(weights, actions, width, values, stride, out, adds, discount))
}

/* The value of the best action. */
HOT void zjh_best(size_t actions, size_t width, const float *values, size_t stride, float *out,
                  int adds) {
    EACH_LANES(width) {
        lanes best = AT(values, 0, 0);
        for (size_t a = 1; a < actions; a++) {
            lanes value = AT(values, a, stride);
            best = WHERE(value > best, value) + WHERE(value <= best, best);
        }
        if (adds) best += AT(out, 0, 0);
        AT(out, 0, 0) = best;
    }
}

/* Prices the outcomes of the classes from `start` to `stop`. */
HOT void zjh_price(const float *__restrict outcomes, size_t stride, const float *prices, float scale,
                   size_t start, size_t stop, float *__restrict out, int adds) {
    const float beaten = scale * prices[ZJH_BEATEN], held = scale * prices[ZJH_HELD];
    const float met = scale * prices[ZJH_MET];
    for (size_t i = start; i < stop; i++) {
        float value = met * outcomes[ZJH_MET * stride + i];
        if (beaten != 0) value += beaten * outcomes[ZJH_BEATEN * stride + i];
        if (held != 0) value += held * outcomes[ZJH_HELD * stride + i];
        out[i] = adds ? out[i] + value : value;
    }
}

/* The sum of the products of three rows. */
HOT double zjh_total(const float *a, const float *b, const float *c, size_t width) {
    enum { RUN = 256 }; /* a float sums this many well, and a double takes over from there */
    double total = 0;
    for (size_t start = 0; start < width; start += RUN) {
        lanes run = SPLAT(0);
        for (size_t i = start; i < width && i < start + RUN; i += LANES)
            run += AT(a, 0, 0) * AT(b, 0, 0) * AT(c, 0, 0);
        float each[LANES], sum = 0;
        memcpy(each, &run, sizeof(run));
        for (int lane = 0; lane < LANES; lane++) sum += each[lane];
        total += sum;
    }
    return total;
}

/* Whether a range holds no hand. Most have the weakest or one of the strongest. */
HOT int zjh_is_empty(const float *reach, size_t width) {
    if (reach[0] > 0) return 0;
    for (size_t stop = width; stop > 0; stop -= ZJH_ROW_UNIT) {
        int found = 0;
        for (size_t i = stop - ZJH_ROW_UNIT; i < stop; i++) found |= reach[i] > 0;
        if (found) return 0;
    }
    return 1;
}

#endif
