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
} zjh_numbering;

static inline unsigned zjh_slot_of(const zjh_numbering *numbering, uint64_t number) {
    return (unsigned)(number * numbering->multiplier >> (64 - ZJH_SLOT_BITS));
}

/* The id of the card with this number, or ZJH_NO_CARD. */
static inline unsigned zjh_card_of(const zjh_numbering *numbering, uint64_t number) {
    unsigned card = numbering->card_by_slot[zjh_slot_of(numbering, number)];
    return numbering->number_by_card[card] == number ? card : ZJH_NO_CARD;
}

#endif
