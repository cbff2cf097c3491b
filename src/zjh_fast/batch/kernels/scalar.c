/* The look-up kernel, which runs on any CPU and under any ranking.
 *
 * It works on a block of rows in passes. The first looks the hands up, and the others are plain
 * loops without branches, which a compiler vectorises. Whatever is doubtful goes to rowwise.c. */
#include "kernel.h"
#include "unaligned.h"

enum { BLOCK = 128, STRIDE = 8, FEWEST_WORTH_A_BLOCK = STRIDE + 2 };

/* The CPU's own prefetching stops while a block's later passes run. */
static inline void prefetch(const uint8_t *at) {
#ifdef __GNUC__
    __builtin_prefetch((const void *)((uintptr_t)at + 1024));
#else
    (void)at;
#endif
}

/* Eight bytes, the first lowest. */
static inline uint64_t word_at(const uint8_t *at) {
#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    return __builtin_bswap64(zjh_load_unsigned(at, 8));
#else
    return zjh_load_unsigned(at, 8);
#endif
}

/* Looks up the two hands in a word's low six bytes, and closes up the ids of both at once. An id
 * over 63 is cut short, so the caller must test the word. The stores are volatile, or the compiler
 * collects the entries in a vector first, which takes longer. */
static inline void look_up_two(const zjh_entry *by_cards, uint64_t word,
                               volatile zjh_entry *first, volatile zjh_entry *second) {
    const uint64_t one_id_of_each = 63 | 63 << 24;
    uint64_t places = (word & one_id_of_each) | (word >> 2 & one_id_of_each << 6) |
                      (word >> 4 & one_id_of_each << 12);
    *first = by_cards[places & 0xFFFFFF];
    *second = by_cards[places >> 24];
}

static inline int all_under_64(uint64_t words) { return !(words & 0xC0C0C0C0C0C0); }

/* Whether every id is under 64. Reads two bytes past the hands. */
static inline int look_up(const zjh_job *job, const uint8_t *cards, size_t hands,
                          zjh_entry *entries) {
    const zjh_entry *by_cards = job->ranked->by_cards;
    uint64_t words = 0;
    for (zjh_entry *end = entries + hands; entries < end; entries += STRIDE, cards += 3 * STRIDE) {
        prefetch(cards);
        for (size_t hand = 0; hand < STRIDE; hand += 2) {
            uint64_t word = word_at(cards + 3 * hand);
            words |= word;
            look_up_two(by_cards, word, entries + hand, entries + hand + 1);
        }
    }
    return all_under_64(words);
}

/* Each of these does one block, or returns zero to have it done row by row. */
typedef int block_operation(const zjh_job *job, const uint8_t *cards, const uint8_t *rivals,
                            size_t rows, void *results);

static int strength_block(const zjh_job *job, const uint8_t *cards, const uint8_t *rivals,
                          size_t rows, void *results) {
    zjh_entry entries[BLOCK];
    uint16_t *strength = results;
    int16_t weakest = 1;
    (void)rivals;
    if (!look_up(job, cards, rows, entries)) return 0;
    for (size_t row = 0; row < rows; row++) {
        int16_t found = (int16_t)zjh_strength(entries[row]);
        weakest = found < weakest ? found : weakest;
        strength[row] = found;
    }
    return weakest;
}

static int category_block(const zjh_job *job, const uint8_t *cards, const uint8_t *rivals,
                          size_t rows, void *results) {
    zjh_entry entries[BLOCK], missing = 0;
    uint8_t *category = results;
    (void)rivals;
    if (!look_up(job, cards, rows, entries)) return 0;
    for (size_t row = 0; row < rows; row++) {
        missing |= -(entries[row] == 0);
        category[row] = zjh_category(entries[row]);
    }
    return !missing;
}

#define EIGHT(...) __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, \
                   __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__

/* Whether any hand shares a card with its rival. Every byte meets the rival bytes at its own place
 * and at the next two, and a mask drops the meetings that cross into the next hand. */
static int share_a_card(const uint8_t *ours, const uint8_t *theirs, size_t rows) {
    static const uint8_t opens_hand[3 * BLOCK + 1] = {EIGHT(EIGHT(255, 0, 0, 255, 0, 0)), 255};
    uint8_t shared = 0;
    for (size_t at = 0; at < 3 * rows; at++) {
        uint8_t one_apart = -(ours[at] == theirs[at + 1]) | -(theirs[at] == ours[at + 1]);
        uint8_t two_apart = -(ours[at] == theirs[at + 2]) | -(theirs[at] == ours[at + 2]);
        shared |= -(ours[at] == theirs[at]) | (one_apart & ~opens_hand[at + 1]) |
                  (two_apart & opens_hand[at]);
    }
    return shared;
}

static int comparison_block(const zjh_job *job, const uint8_t *cards, const uint8_t *rivals,
                            size_t rows, void *results) {
    zjh_entry ours[BLOCK], theirs[BLOCK], missing = 0;
    int8_t *outcome = results;
    if (!look_up(job, cards, rows, ours) || !look_up(job, rivals, rows, theirs)) return 0;
    if (!job->shared_cards && share_a_card(cards, rivals, rows)) return 0;
    for (size_t row = 0; row < rows; row++) {
        missing |= -(ours[row] == 0) | -(theirs[row] == 0);
        outcome[row] = zjh_compare(ours[row], theirs[row]);
    }
    return !missing;
}

#define FOUR_BITS(first) 1ull << (first), 2ull << (first), 4ull << (first), 8ull << (first)
#define SIXTEEN_BITS(first) \
    FOUR_BITS(first), FOUR_BITS(first + 4), FOUR_BITS(first + 8), FOUR_BITS(first + 12)

/* 1 << id, since a shift by a variable takes several steps on x86 without BMI2. */
static const uint64_t BIT_OF[256] = {SIXTEEN_BITS(0), SIXTEEN_BITS(16), SIXTEEN_BITS(32),
                                     SIXTEEN_BITS(48)};

/* Looks each deal up into a column for each seat. Returns whether every id is under 64 and, if
 * that is asked, no deal has one twice. Reads five bytes past the rows. */
static inline int look_up_deals(const zjh_job *job, size_t seats, const uint8_t *cards,
                                size_t rows, zjh_entry entries[][BLOCK]) {
    const zjh_entry *by_cards = job->ranked->by_cards;
    uint64_t words = 0, carried = 0;
    for (size_t row = 0; row < rows; row++, cards += 3 * seats) {
        for (size_t seat = 0; seat < seats; seat += 2) {
            uint64_t word = word_at(cards + 3 * seat);
            words |= word;
            look_up_two(by_cards, word, &entries[seat][row], &entries[seat + 1][row]);
        }
        /* Adding bits is the same as joining them, unless one comes twice. */
        uint64_t joined = 0, added = 0;
        for (size_t at = 0; at < 3 * seats; at += 3) {
            uint64_t held = BIT_OF[cards[at]] | BIT_OF[cards[at + 1]] | BIT_OF[cards[at + 2]];
            joined |= held;
            added += held;
        }
        carried |= joined ^ added;
    }
    return all_under_64(words) && (job->shared_cards || !carried);
}

/* A constant size lets the compiler unroll over the seats. */
static int look_up_deals_unrolled(const zjh_job *job, const uint8_t *cards, size_t rows,
                                  zjh_entry entries[][BLOCK]) {
    switch (job->seats) {
    case 2: return look_up_deals(job, 2, cards, rows, entries);
    case 3: return look_up_deals(job, 3, cards, rows, entries);
    case 4: return look_up_deals(job, 4, cards, rows, entries);
    case 5: return look_up_deals(job, 5, cards, rows, entries);
    case 6: return look_up_deals(job, 6, cards, rows, entries);
    default: return look_up_deals(job, job->seats, cards, rows, entries);
    }
}

/* Sixteen seats at a time, since 16-bit lanes go twice as fast as 32-bit ones. */
static void mark_winners(zjh_entry entries[][BLOCK], size_t seats, const int16_t *best,
                         size_t rows, uint32_t *winners) {
    uint16_t halves[2][BLOCK] = {{0}};
    for (size_t seat = 0; seat < seats; seat++) {
        uint16_t *half = halves[seat / 16], bit = (uint16_t)(1 << seat % 16);
        for (size_t row = 0; row < rows; row++)
            half[row] |= (int16_t)zjh_strength(entries[seat][row]) == best[row] ? bit : 0;
    }
    for (size_t row = 0; row < rows; row++)
        winners[row] = halves[0][row] | (uint32_t)halves[1][row] << 16;
}

/* Whether some hand is a special 2-3-5, and some hand a straight flush or a leopard. */
static inline int may_hold_exception(zjh_entry joined_entries) {
    return joined_entries >= (ZJH_SPECIAL_BIT | ZJH_STRAIGHT_FLUSH << ZJH_CATEGORY_SHIFT);
}

static int showdown_block(const zjh_job *job, const uint8_t *cards, const uint8_t *rivals,
                          size_t rows, void *results) {
    zjh_entry entries[ZJH_MAX_BATCH_SEATS][BLOCK], any_exception = 0;
    zjh_entry joined[BLOCK] = {0};
    int16_t best[BLOCK] = {0}, weakest = 1;
    uint32_t *winners = results;
    if (!look_up_deals_unrolled(job, cards, rows, entries)) return 0;

    for (size_t seat = 0; seat < job->seats; seat++) {
        for (size_t row = 0; row < rows; row++) {
            zjh_entry entry = entries[seat][row];
            int16_t strength = zjh_strength(entry);
            best[row] = strength > best[row] ? strength : best[row];
            weakest = strength < weakest ? strength : weakest;
            joined[row] |= entry;
        }
    }
    if (!weakest) return 0;
    mark_winners(entries, job->seats, best, rows, winners);

    for (size_t row = 0; row < rows; row++) any_exception |= may_hold_exception(joined[row]);
    for (size_t row = 0; any_exception && row < rows; row++, cards += 3 * job->seats)
        if (may_hold_exception(joined[row]))
            zjh_rowwise[ZJH_SHOWDOWN](job, cards, rivals, 1, winners + row);
    return 1;
}

/* Blocks are whole strides, and stop short of the last two rows, since they read past them. */
static inline size_t in_blocks(int operation, block_operation *do_block, const zjh_job *job,
                               const uint8_t *cards, const uint8_t *rivals, size_t rows,
                               char *results) {
    size_t bad = 0;
    while (rows >= FEWEST_WORTH_A_BLOCK) {
        size_t block = rows - 2 < BLOCK ? (rows - 2) / STRIDE * STRIDE : BLOCK;
        if (!do_block(job, cards, rivals, block, results))
            bad += zjh_rowwise[operation](job, cards, rivals, block, results);
        rows -= block;
        cards += 3 * job->seats * block;
        if (rivals) rivals += 3 * block;
        results += zjh_result_size(operation) * block;
    }
    return bad + zjh_rowwise[operation](job, cards, rivals, rows, results);
}

static size_t strengths(const zjh_job *job, const uint8_t *cards, const uint8_t *rivals,
                        size_t rows, void *results) {
    return in_blocks(ZJH_STRENGTH, strength_block, job, cards, rivals, rows, results);
}

static size_t categories(const zjh_job *job, const uint8_t *cards, const uint8_t *rivals,
                         size_t rows, void *results) {
    return in_blocks(ZJH_CATEGORY, category_block, job, cards, rivals, rows, results);
}

static size_t comparisons(const zjh_job *job, const uint8_t *cards, const uint8_t *rivals,
                          size_t rows, void *results) {
    return in_blocks(ZJH_COMPARE, comparison_block, job, cards, rivals, rows, results);
}

static size_t showdowns(const zjh_job *job, const uint8_t *cards, const uint8_t *rivals,
                        size_t rows, void *results) {
    return in_blocks(ZJH_SHOWDOWN, showdown_block, job, cards, rivals, rows, results);
}

static void decode(const zjh_numbering *numbering, const uint8_t *numbers, size_t count,
                   uint8_t *ids) {
    for (size_t card = 0; card < count; card++) ids[card] = numbering->card_by_byte[numbers[card]];
}

static inline int narrow_items(const char *wide, size_t item_size, size_t count, uint8_t *ids) {
    uint64_t bits_seen = 0;
    for (size_t item = 0; item < count; item++) {
        uint64_t value = zjh_load_unsigned(wide + item * item_size, item_size);
        bits_seen |= value;
        ids[item] = (uint8_t)value;
    }
    return bits_seen <= INT8_MAX;
}

static int narrow(const char *wide, size_t item_size, size_t count, uint8_t *ids) {
    if (item_size == 2) return narrow_items(wide, 2, count, ids);
    if (item_size == 4) return narrow_items(wide, 4, count, ids);
    return narrow_items(wide, 8, count, ids);
}

const zjh_kernel zjh_scalar_kernel = {
    "scalar", {strengths, categories, comparisons, showdowns}, zjh_sample_by_lookup, decode, narrow};
