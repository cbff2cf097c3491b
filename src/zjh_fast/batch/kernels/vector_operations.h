/* The four batch operations, LANES rows at a time, for any instruction set.
 *
 * A bad row, or one that the 2-3-5 exception may decide, is done again by rowwise.c.
 * Both are rare, and so the vector code needs to know no rule about either. */
#include "vector_narrow.h"
#include "vector_decode.h"
#include "vector_lookup.h"

/* Marked cold so that the vector loops keep their constants in registers. */
__attribute__((cold, noinline))
static size_t by_row(int operation, const zjh_job *job, const uint8_t *cards,
                     const uint8_t *rivals, size_t rows, void *results) {
    return zjh_rowwise[operation](job, cards, rivals, rows, results);
}

/* Each operation is compiled once for each method, so that no loop has to choose. */
typedef enum { BY_FORMULA, BY_LOOKUP } method;

STEP ranked_hands rank_hands(method how, const zjh_terms *terms, three_vecs dealt,
                             const zjh_entry *found) {
    return how == BY_FORMULA ? rank_by_formula(terms, dealt) : rank_by_entries(dealt, found);
}

STEP size_t strengths_by(method how, const zjh_job *job, const uint8_t *cards, size_t rows,
                         uint16_t *strength) {
    const zjh_terms terms = *job->terms; /* no store can change a copy, so it stays in registers */
    zjh_entry entries[ZJH_BLOCK_HANDS], *found = entries;
    size_t bad = 0;
    if (how == BY_LOOKUP) find_packed(job, cards, rows, entries);
    /* Two vectors at a time: each step waits on the last, and the other fills the waits. */
    for (; rows >= 2 * LANES; rows -= 2 * LANES, cards += 6 * LANES, strength += 2 * LANES) {
        prefetch(cards, 6 * LANES);
        ranked_hands early = rank_hands(how, &terms, load_hands(cards), found);
        ranked_hands late = rank_hands(how, &terms, load_hands(cards + 3 * LANES), found + LANES);
        wide_store_by_hand(strength, early.strength.first, early.strength.second);
        wide_store_by_hand(strength + LANES, late.strength.first, late.strength.second);
        if (vec_any_zero(vec_min(early.soundness, late.soundness)))
            bad += by_row(ZJH_STRENGTH, job, cards, NULL, 2 * LANES, strength);
        found += 2 * LANES;
    }
    return bad + by_row(ZJH_STRENGTH, job, cards, NULL, rows, strength);
}

STEP size_t categories_by(method how, const zjh_job *job, const uint8_t *cards, size_t rows,
                          uint8_t *category) {
    zjh_entry entries[ZJH_BLOCK_HANDS], *found = entries;
    size_t bad = 0;
    if (how == BY_LOOKUP) find_packed(job, cards, rows, entries);
    for (; rows >= LANES; rows -= LANES, cards += 3 * LANES, category += LANES, found += LANES) {
        prefetch(cards, 3 * LANES);
        ranked_hands hand = rank_hands(how, job->terms, load_hands(cards), found);
        vec_store_by_hand(category, hand.category);
        if (vec_any_zero(hand.soundness))
            bad += by_row(ZJH_CATEGORY, job, cards, NULL, LANES, category);
    }
    return bad + by_row(ZJH_CATEGORY, job, cards, NULL, rows, category);
}

/* Stores a vector of comparisons, and returns its soundness. */
STEP vec compare_vector(const zjh_job *job, ranked_hands ours, ranked_hands theirs,
                        uint8_t *outcome) {
    vec no_exception = vec_or(vec_min(ours.not_prey, theirs.not_prey),
                              vec_min(ours.not_special, theirs.not_special));
    vec soundness = vec_min(no_exception, vec_min(ours.soundness, theirs.soundness));
    if (!job->shared_cards)
        soundness = vec_min(soundness, no_shared_card(ours.cards, theirs.cards));

    wide best = stronger(ours.strength, theirs.strength);
    /* A byte of ones is -1, so this is 1 where we alone are the best. */
    vec verdict =
        vec_sub(equally_strong(theirs.strength, best), equally_strong(ours.strength, best));
    vec_store_by_hand(outcome, verdict);
    return soundness;
}

STEP size_t comparisons_by(method how, const zjh_job *job, const uint8_t *cards,
                           const uint8_t *rivals, size_t rows, uint8_t *outcome) {
    zjh_entry our_entries[ZJH_BLOCK_HANDS], their_entries[ZJH_BLOCK_HANDS];
    size_t bad = 0;
    if (how == BY_LOOKUP) {
        find_packed(job, cards, rows, our_entries);
        find_packed(job, rivals, rows, their_entries);
    }
    for (size_t row = 0; rows >= LANES; rows -= LANES, row += LANES) {
        prefetch(cards, 3 * LANES);
        prefetch(rivals, 3 * LANES);
        ranked_hands ours = rank_hands(how, job->terms, load_hands(cards), our_entries + row);
        ranked_hands theirs = rank_hands(how, job->terms, load_hands(rivals), their_entries + row);
        if (vec_any_zero(compare_vector(job, ours, theirs, outcome)))
            bad += by_row(ZJH_COMPARE, job, cards, rivals, LANES, outcome);
        cards += 3 * LANES, rivals += 3 * LANES, outcome += LANES;
    }
    return bad + by_row(ZJH_COMPARE, job, cards, rivals, rows, outcome);
}

/* Turns sixteen bytes from each row into sixteen vectors, one a column. Four rounds of zipping
 * the first half with the second transpose a 16 x 16 block. */
STEP void load_columns(const uint8_t *cards, size_t row_size, vec *columns) {
    vec before[16], after[16];
    for (size_t row = 0; row < 16; row++)
        before[row] = vec_load_blocks(cards + row * row_size, 16 * row_size);
    for (int round = 0; round < 4; round++) {
        for (int pair = 0; pair < 8; pair++) {
            after[2 * pair] = vec_zip_first(before[pair], before[pair + 8]);
            after[2 * pair + 1] = vec_zip_second(before[pair], before[pair + 8]);
        }
        for (int column = 0; column < 16; column++) before[column] = after[column];
    }
    for (int column = 0; column < 16; column++) columns[column] = before[column];
}

STEP three_vecs hand_at(const vec *columns, size_t seat) {
    return (three_vecs){columns[3 * seat], columns[3 * seat + 1], columns[3 * seat + 2]};
}

STEP vec no_card_in_two_hands(const vec *columns, size_t seats) {
    vec soundness = vec_splat(255);
    for (size_t seat = 1; seat < seats; seat++)
        for (size_t earlier = 0; earlier < seat; earlier++)
            soundness = vec_min(
                soundness, no_shared_card(hand_at(columns, seat), hand_at(columns, earlier)));
    return soundness;
}

/* Each row's winners are collected eight seats to a byte, and the four bytes then joined. */
STEP void store_winners(const wide *strength, size_t seats, wide best, uint32_t *winners) {
    uint8_t bytes[4][LANES];
    for (size_t byte = 0; byte < 4; byte++) {
        vec bits = vec_splat(0);
        for (size_t seat = 8 * byte; seat < seats && seat < 8 * byte + 8; seat++)
            bits = vec_or(bits, vec_and(equally_strong(strength[seat], best),
                                        vec_splat(1 << seat % 8)));
        vec_store(bytes[byte], bits);
    }
    for (size_t row = 0; row < LANES; row++)
        winners[row] = bytes[0][row] | bytes[1][row] << 8 | bytes[2][row] << 16 |
                       (uint32_t)bytes[3][row] << 24;
}

/* Stores a vector of showdowns, and returns its soundness. Reads up to 15 bytes past the rows. */
STEP vec showdown_vector(method how, const zjh_job *job, size_t seats, const uint8_t *cards,
                         uint32_t *winners) {
    vec columns[3 * ZJH_MAX_BATCH_SEATS];
    wide strength[ZJH_MAX_BATCH_SEATS];
    zjh_entry entries[ZJH_MAX_BATCH_SEATS * LANES];
    for (size_t column = 0; column < 3 * seats; column += 16)
        load_columns(cards + column, 3 * seats, columns + column);
    if (how == BY_LOOKUP) {
        for (size_t seat = 0; seat < seats; seat++)
            store_indexes(hand_at(columns, seat), entries + seat * LANES);
        indexes_to_entries(job, entries, seats);
    }

    vec soundness = job->shared_cards ? vec_splat(255) : no_card_in_two_hands(columns, seats);
    vec no_prey = vec_splat(255), no_special = vec_splat(255);
    wide best = {vec_splat(0), vec_splat(0)};
    for (size_t seat = 0; seat < seats; seat++) {
        ranked_hands hand =
            rank_hands(how, job->terms, hand_at(columns, seat), entries + seat * LANES);
        soundness = vec_min(soundness, hand.soundness);
        no_prey = vec_min(no_prey, hand.not_prey);
        no_special = vec_min(no_special, hand.not_special);
        strength[seat] = hand.strength;
        best = stronger(best, strength[seat]);
    }
    store_winners(strength, seats, best, winners);
    return vec_min(soundness, vec_or(no_prey, no_special));
}

/* A constant size lets the compiler drop the unused columns and unroll over the seats. */
STEP vec showdown_vector_unrolled(method how, const zjh_job *job, const uint8_t *cards,
                                  uint32_t *winners) {
    switch (job->seats) {
    case 2: return showdown_vector(how, job, 2, cards, winners);
    case 3: return showdown_vector(how, job, 3, cards, winners);
    case 4: return showdown_vector(how, job, 4, cards, winners);
    case 5: return showdown_vector(how, job, 5, cards, winners);
    case 6: return showdown_vector(how, job, 6, cards, winners);
    default: return showdown_vector(how, job, job->seats, cards, winners);
    }
}

/* With many seats the exception is too common, and a row too slow, to redo the whole vector. */
STEP size_t redo_unsound_rows(const zjh_job *job, const uint8_t *cards, vec soundness,
                              uint32_t *winners) {
    uint8_t sound[LANES];
    size_t bad = 0;
    vec_store(sound, soundness);
    for (size_t row = 0; row < LANES; row++, cards += 3 * job->seats)
        if (!sound[row]) bad += by_row(ZJH_SHOWDOWN, job, cards, NULL, 1, winners + row);
    return bad;
}

STEP size_t showdowns_by(method how, const zjh_job *job, const uint8_t *cards, size_t rows,
                         uint32_t *winners) {
    uint8_t padded[3 * ZJH_MAX_BATCH_SEATS * LANES + 16];
    size_t row_size = 3 * job->seats, vector_size = LANES * row_size, bad = 0;
    for (; rows >= LANES; rows -= LANES, cards += vector_size, winners += LANES) {
        const uint8_t *readable = cards;
        if ((rows - LANES) * row_size < 16) { /* too near the end to read past these rows */
            readable = memcpy(padded, cards, vector_size);
            memset(padded + vector_size, 0, 16);
        }
        prefetch(cards, vector_size);
        vec soundness = showdown_vector_unrolled(how, job, readable, winners);
        if (vec_any_zero(soundness)) bad += redo_unsound_rows(job, cards, soundness, winners);
    }
    return bad + by_row(ZJH_SHOWDOWN, job, cards, NULL, rows, winners);
}

STEP size_t strengths(const zjh_job *job, const uint8_t *cards, const uint8_t *rivals,
                      size_t rows, void *results) {
    (void)rivals;
    return job->ranked->by_formula ? strengths_by(BY_FORMULA, job, cards, rows, results)
                                   : strengths_by(BY_LOOKUP, job, cards, rows, results);
}

STEP size_t categories(const zjh_job *job, const uint8_t *cards, const uint8_t *rivals,
                       size_t rows, void *results) {
    (void)rivals;
    return job->ranked->by_formula ? categories_by(BY_FORMULA, job, cards, rows, results)
                                   : categories_by(BY_LOOKUP, job, cards, rows, results);
}

STEP size_t comparisons(const zjh_job *job, const uint8_t *cards, const uint8_t *rivals,
                        size_t rows, void *results) {
    return job->ranked->by_formula ? comparisons_by(BY_FORMULA, job, cards, rivals, rows, results)
                                   : comparisons_by(BY_LOOKUP, job, cards, rivals, rows, results);
}

STEP size_t showdowns(const zjh_job *job, const uint8_t *cards, const uint8_t *rivals,
                      size_t rows, void *results) {
    (void)rivals;
    return job->ranked->by_formula ? showdowns_by(BY_FORMULA, job, cards, rows, results)
                                   : showdowns_by(BY_LOOKUP, job, cards, rows, results);
}
