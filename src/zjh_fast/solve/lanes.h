/* Eight floats at a time, where the compiler has vectors, and else one. */
#ifndef ZJH_LANES_H
#define ZJH_LANES_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* A row holds a float for each class of hand. It is aligned and padded to this many. */
enum { ZJH_ROW_UNIT = 8 };

#if defined(__has_builtin) && !defined(ZJH_NO_VECTORS)
#if __has_builtin(__builtin_shufflevector)
#define ZJH_VECTORS 1
#endif
#endif

/* The loader picks the version that suits the CPU: with AVX2 and FMA, or without. */
#if defined(ZJH_VECTORS) && defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#define HOT static __attribute__((target_clones("arch=x86-64-v3", "default")))
#else
#define HOT static
#endif

#ifdef ZJH_VECTORS
#define STEP static inline __attribute__((always_inline))
enum { LANES = 8 };
typedef float lanes __attribute__((vector_size(32), may_alias));
typedef int32_t lane_bits __attribute__((vector_size(32)));

/* `x` in the lanes where `test` holds, and zero in the others. */
#define WHERE(test, x) ((lanes)((test) & (lane_bits)(x)))

#define MIX __builtin_shufflevector

/* Turns a square of floats about its diagonal. The steps are from one line to the next. */
STEP void transpose(lanes *to, size_t to_step, const lanes *from, size_t from_step) {
    lanes a[LANES], b[LANES];
    for (int i = 0; i < 8; i += 2) {
        lanes x = from[i * from_step], y = from[(i + 1) * from_step];
        a[i] = MIX(x, y, 0, 8, 1, 9, 4, 12, 5, 13);
        a[i + 1] = MIX(x, y, 2, 10, 3, 11, 6, 14, 7, 15);
    }
    for (int i = 0; i < 8; i += 2) {
        lanes x = a[(i & 4) + (i >> 1 & 1)], y = a[(i & 4) + (i >> 1 & 1) + 2];
        b[i] = MIX(x, y, 0, 1, 8, 9, 4, 5, 12, 13);
        b[i + 1] = MIX(x, y, 2, 3, 10, 11, 6, 7, 14, 15);
    }
    for (int i = 0; i < 4; i++) {
        to[i * to_step] = MIX(b[i], b[i + 4], 0, 1, 2, 3, 8, 9, 10, 11);
        to[(i + 4) * to_step] = MIX(b[i], b[i + 4], 4, 5, 6, 7, 12, 13, 14, 15);
    }
}
#else
#define STEP static inline
enum { LANES = 1 };
typedef float lanes;

#define WHERE(test, x) ((test) ? (x) : 0.0f)

STEP void transpose(lanes *to, size_t to_step, const lanes *from, size_t from_step) {
    *to = *from;
}
#endif

#define SPLAT(x) ((lanes){0} + (float)(x))

#endif
