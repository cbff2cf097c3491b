/* The four batch operations, a row at a time, with every rule. The kernels hand over their tails,
 * their bad rows and the rare rows in which the 2-3-5 exception may apply. */
#include "kernel.h"

static inline zjh_entry entry_at(const zjh_job *job, const uint8_t *hand) {
    return zjh_entry_of(job->ranked, hand[0], hand[1], hand[2]);
}

static inline uint64_t cards_at(const uint8_t *hand) {
    const uint64_t one = 1;
    return one << (hand[0] & 63) | one << (hand[1] & 63) | one << (hand[2] & 63);
}

static size_t strengths(const zjh_job *job, const uint8_t *cards, const uint8_t *rivals,
                        size_t rows, void *results) {
    uint16_t *strength = results;
    size_t bad = 0;
    (void)rivals;
    for (size_t row = 0; row < rows; row++) {
        zjh_entry entry = entry_at(job, cards + 3 * row);
        strength[row] = zjh_strength(entry);
        bad += !entry;
    }
    return bad;
}

static size_t categories(const zjh_job *job, const uint8_t *cards, const uint8_t *rivals,
                         size_t rows, void *results) {
    uint8_t *category = results;
    size_t bad = 0;
    (void)rivals;
    for (size_t row = 0; row < rows; row++) {
        zjh_entry entry = entry_at(job, cards + 3 * row);
        category[row] = entry ? zjh_category(entry) : ZJH_BAD_CATEGORY;
        bad += !entry;
    }
    return bad;
}

static size_t comparisons(const zjh_job *job, const uint8_t *cards, const uint8_t *rivals,
                          size_t rows, void *results) {
    int8_t *outcome = results;
    size_t bad = 0;
    for (size_t row = 0; row < rows; row++, cards += 3, rivals += 3) {
        zjh_entry ours = entry_at(job, cards), theirs = entry_at(job, rivals);
        int sound = ours && theirs && (job->shared_cards || !(cards_at(cards) & cards_at(rivals)));
        outcome[row] = sound ? zjh_compare(ours, theirs) : ZJH_BAD_COMPARISON;
        bad += !sound;
    }
    return bad;
}

static size_t showdowns(const zjh_job *job, const uint8_t *cards, const uint8_t *rivals,
                        size_t rows, void *results) {
    uint32_t *winners = results;
    size_t bad = 0;
    (void)rivals;
    for (size_t row = 0; row < rows; row++) {
        zjh_entry entries[ZJH_MAX_BATCH_SEATS];
        uint64_t dealt = 0, dealt_twice = 0;
        int sound = 1;
        for (size_t seat = 0; seat < job->seats; seat++, cards += 3) {
            uint64_t held = cards_at(cards);
            entries[seat] = entry_at(job, cards);
            sound &= entries[seat] != 0;
            dealt_twice |= dealt & held;
            dealt |= held;
        }
        sound &= job->shared_cards || !dealt_twice;
        winners[row] = sound ? zjh_showdown(entries, job->seats, job->ranked->cycle) : 0;
        bad += !sound;
    }
    return bad;
}

zjh_operation *const zjh_rowwise[] = {strengths, categories, comparisons, showdowns};
