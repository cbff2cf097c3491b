/* A program that holds every usable kernel to the table. It needs no Python,
 * so it can run under any emulator. */
#ifndef CHECKER_H
#define CHECKER_H

#include "feed.h"

enum { SUITED_HANDS = 22100 };

/* One ranking, as checker.py writes it. */
typedef struct {
    zjh_entry by_hand[SUITED_HANDS];
    uint8_t suit_priority[4];
    uint8_t cycle, suits_count;
} saved_table;

enum { CARD_ORDERS = 52 * 51 * 50, MAX_IDS = 6 * CARD_ORDERS, FENCED_SIZE = 1 << 21 };

/* Ids by row, seat and card. A comparison has two seats. */
typedef struct {
    const char *name;
    const zjh_ranked_hands *ranked;
    int operation, shared_cards;
    size_t rows, seats;
    uint64_t ids[MAX_IDS];
} trial;

/* How the ids lie in memory. */
typedef struct {
    size_t item_size;
    enum { AGAINST_END, AGAINST_START, BACKWARDS } placing;
    int numbered; /* as a server's numbers, with a digit for the suit; for packed bytes only */
} layout;

/* trials.c */
void check_tables(const saved_table *tables, size_t count);

/* samples.c */
void check_samples(const zjh_ranked_hands *ranked);

/* verify.c: ends the program at the first wrong answer. */
void verify(const trial *trial, layout layout);
void verify_decoding(unsigned largest);

/* The platform's, in hosted.c. */
const zjh_kernel *kernel_to_check(size_t position); /* NULL past the last */
char *fenced_memory(void); /* FENCED_SIZE bytes; touching a byte on either side is fatal */
void say(const char *text);
_Noreturn void give_up(void);

#endif
