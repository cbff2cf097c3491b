/* Random deals, for estimating odds. Every kernel makes the same deals from the same generators.
 *
 * There is no deck to shuffle. A deal is a list of *draws*, each a position among the cards then
 * left, and comparing a draw with the earlier ones turns it into a card. Those steps are the same
 * for every deal, so a vector takes many deals through them at once.
 *
 * A draw scales 16 random bits. The few values that would bias it make their deal void, and another
 * deal takes its place. */
#ifndef ZJH_SAMPLE_H
#define ZJH_SAMPLE_H

#include "lookup.h"
#include "terms.h"

enum { ZJH_MAX_DRAWS = 3 * (ZJH_MAX_SEATS - 1) };

/* All that one player knows of a table. */
typedef struct {
    const zjh_ranked_hands *ranked;
    zjh_terms terms;
    size_t random_hands, seated_count, live_count;
    zjh_entry seated[ZJH_MAX_SEATS]; /* the player's hand, then the other known ones */
    uint8_t live[ZJH_MAX_CARDS];     /* the cards that can be dealt */
} zjh_position;

/* Deals come in groups, as many as the widest vector holds. */
enum { ZJH_GROUP_DEALS = 64, ZJH_GENERATORS = 8 };

/* SFC64 generators that step together. Two steps give each deal of a group sixteen bits. */
typedef struct {
    uint64_t a[ZJH_GENERATORS], b[ZJH_GENERATORS], c[ZJH_GENERATORS], counter;
} zjh_random;

/* A draw is the top half of sixteen random bits times the cards left. Bottom halves under this
 * would make some cards likelier than others, and so make the deal void. */
static inline uint16_t zjh_lowest_fair_bottom(unsigned left) { return 0x10000 % left; }

enum { ZJH_VOID_DEAL = 255 };

/* Writes for each deal how many share the pot with the player among them: 0 for a loss, or
 * ZJH_VOID_DEAL. The position must leave enough cards. Only zjh_sample_by_lookup takes a
 * ranking that is not `by_formula`. */
typedef void zjh_sampler(const zjh_position *position, zjh_random *random, size_t groups,
                         uint8_t *winners);

zjh_sampler zjh_sample_by_lookup;

/* The same count for one deal, whose ids lie `stride` bytes apart. */
uint8_t zjh_winners_of_deal(const zjh_position *position, const uint8_t *cards, size_t stride);

#endif
