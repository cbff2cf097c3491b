/* From a server's number to a card id. codec.pyx fills it in. */
#ifndef ZJH_NUMBERING_H
#define ZJH_NUMBERING_H

#include <stdint.h>

enum { ZJH_NO_CARD = 255, ZJH_SLOT_BITS = 10 };

typedef struct {
    uint8_t card_by_byte[256]; /* a short cut for small numbers */
    /* A perfect hash, since numbers run to 32 bits: `multiplier` gives each card its own slot. */
    uint8_t card_by_slot[1 << ZJH_SLOT_BITS];
    uint32_t number_by_card[256];
    uint64_t multiplier;
    uint32_t largest;
    /* Most servers put the suit in one hexadecimal digit and the rank in the other. An id is then
     * the sum of a part for each digit, and the sum is over 63 where there is no card. */
    int splits_by_digit;
    uint8_t part_by_high_digit[16], part_by_low_digit[16];
} zjh_numbering;

static inline unsigned zjh_slot_of(const zjh_numbering *numbering, uint64_t number) {
    return (unsigned)(number * numbering->multiplier >> (64 - ZJH_SLOT_BITS));
}

/* The id of the card with this number, or ZJH_NO_CARD. */
static inline unsigned zjh_card_of(const zjh_numbering *numbering, uint64_t number) {
    unsigned card = numbering->card_by_slot[zjh_slot_of(numbering, number)];
    return numbering->number_by_card[card] == number ? card : ZJH_NO_CARD;
}

/* Finds the digits' parts from `card_by_byte`, and whether they give every byte's card. */
static inline void zjh_split_by_digit(zjh_numbering *numbering) {
    enum { NO_PART = 64 };
    uint8_t *high = numbering->part_by_high_digit, *low = numbering->part_by_low_digit;
    const uint8_t *card = numbering->card_by_byte;
    for (int digit = 0; digit < 16; digit++) high[digit] = low[digit] = NO_PART;
    for (int byte = 0; byte < 256; byte++)
        if (card[byte] < high[byte / 16]) high[byte / 16] = card[byte];
    for (int byte = 0; byte < 256; byte++)
        if (card[byte] != ZJH_NO_CARD) low[byte % 16] = card[byte] - high[byte / 16];

    numbering->splits_by_digit = 1;
    for (int byte = 0; byte < 256; byte++) {
        int sum = high[byte / 16] + low[byte % 16];
        numbering->splits_by_digit &= card[byte] == (sum < NO_PART ? sum : ZJH_NO_CARD);
    }
}

#endif
