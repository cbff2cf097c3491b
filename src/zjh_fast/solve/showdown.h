/* What every class of hand meets in a range, in time linear in the classes.
 *
 * The hands of a range that share no card with abc weigh
 *     all - with a - with b - with c + with ab + with ac + with bc - abc itself.
 * A sweep from the weakest class to the strongest keeps those sums for the hands passed so far.
 * Each lane sweeps a range of its own. */
#ifndef ZJH_SHOWDOWN_H
#define ZJH_SHOWDOWN_H

#include "lanes.h"

/* The weight of the range's hands that a class beats, does not lose to, and can meet at all. */
enum { ZJH_BEATEN, ZJH_HELD, ZJH_MET, ZJH_OUTCOMES };

enum { ZJH_PARTS = 6, ZJH_BATCH = 8 };

typedef struct {
    float size;
    float shares[ZJH_PARTS];   /* negative for the cards, positive for the pairs of cards */
    uint16_t parts[ZJH_PARTS]; /* the offsets of their sums, a unit to each kind of part */
} zjh_class;

typedef struct {
    const zjh_class *classes;      /* weakest first */
    const int32_t *tie_ends;       /* where each run of equal strength ends */
    const int32_t *specials, *prey;
    size_t count, special_count, prey_count, part_count, width;
    float *scratch;                /* ZJH_ROW_UNIT * (3 * width + part_count) floats, zeroed */
} zjh_deck;

/* Offsets count floats, which an address can scale for nothing. */
#define PART(sums, hand, part) (*(lanes *)((float *)(sums) + (hand).parts[part]))

#define OVERLAP(sums, hand)                         \
    ((PART(sums, hand, 0) + PART(sums, hand, 1)) +  \
     (PART(sums, hand, 2) + PART(sums, hand, 3)) +  \
     (PART(sums, hand, 4) + PART(sums, hand, 5)))

STEP void add_parts(lanes *sums, const zjh_class *hand, const lanes *weight) {
    const lanes each = *weight;
    for (int part = 0; part < ZJH_PARTS; part++)
        PART(sums, *hand, part) += each * hand->shares[part];
}

/* Corrects the order of strength for `hands`, which win (1) or lose (-1) against all `rivals`. */
STEP void upset(const zjh_deck *deck, const int32_t *hands, size_t hand_count,
                const int32_t *rivals, size_t rival_count, float sign) {
    lanes *range = (lanes *)deck->scratch, *beaten = range + deck->width;
    lanes *held = beaten + deck->width, *sums = held + deck->width;
    lanes total = SPLAT(0);
    memset(sums, 0, deck->part_count * ZJH_ROW_UNIT * sizeof(float));
    for (const int32_t *rival = rivals; rival < rivals + rival_count; rival++) {
        add_parts(sums, &deck->classes[*rival], &range[*rival]);
        total += range[*rival] * deck->classes[*rival].size;
    }
    for (const int32_t *hand = hands; hand < hands + hand_count; hand++) {
        lanes change = sign * (total + OVERLAP(sums, deck->classes[*hand]));
        beaten[*hand] += change;
        held[*hand] += change;
    }
}

/* Turns `count` rows of `ranges` into ZJH_OUTCOMES rows each. Both have room for ZJH_BATCH. */
HOT void zjh_sweep(const zjh_deck *deck, const float *ranges, size_t count, float *outcomes) {
    const zjh_class *classes = deck->classes;
    const size_t width = deck->width, row = width / LANES, class_count = deck->count;
    lanes *range = (lanes *)deck->scratch, *beaten = range + width;
    lanes *held = beaten + width, *sums = held + width;

    for (size_t first = 0; first < count; first += LANES) {
        for (size_t block = 0; block < row; block++)
            transpose(range + block * LANES, 1, (const lanes *)ranges + first * row + block, row);

        lanes total = SPLAT(0);
        memset(sums, 0, deck->part_count * ZJH_ROW_UNIT * sizeof(float));
        const int32_t *tie_end = deck->tie_ends;
        for (size_t start = 0, end; start < class_count; start = end) {
            end = (size_t)*tie_end++;
            for (size_t i = start; i < end; i++) beaten[i] = total + OVERLAP(sums, classes[i]);
            lanes tied = SPLAT(0); /* summed apart, which keeps rounding small */
            for (size_t i = start; i < end; i++) {
                tied += range[i] * classes[i].size;
                add_parts(sums, &classes[i], &range[i]);
            }
            total += tied;
            for (size_t i = start; i < end; i++)
                held[i] = total - range[i] + OVERLAP(sums, classes[i]);
        }

        const size_t step = ZJH_OUTCOMES * row;
        lanes *out = (lanes *)outcomes + first * step;
        for (size_t block = 0; block < row; block++) {
            lanes met[LANES];
            for (size_t lane = 0, i = block * LANES; lane < LANES; lane++, i++)
                met[lane] = total - range[i] + OVERLAP(sums, classes[i]);
            transpose(out + ZJH_MET * row + block, step, met, 1);
        }
        if (deck->special_count) {
            upset(deck, deck->specials, deck->special_count, deck->prey, deck->prey_count, 1);
            upset(deck, deck->prey, deck->prey_count, deck->specials, deck->special_count, -1);
        }
        for (size_t block = 0; block < row; block++) {
            transpose(out + ZJH_BEATEN * row + block, step, beaten + block * LANES, 1);
            transpose(out + ZJH_HELD * row + block, step, held + block * LANES, 1);
        }
    }
}

#endif
