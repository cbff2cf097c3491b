/* The four batch operations, LANES rows at a time, for any instruction set.
 *
 * A bad row, or one that the 2-3-5 exception may decide, is done again by rowwise.c.
 * Both are rare, and so the vector code needs to know no rule about either. */
#include "vector_narrow.h"
#include "vector_decode.h"
#include "vector_rank.h"

/* Marked cold so that the vector loops keep their constants in registers. */
__attribute__((cold, noinline))
static size_t by_row(int operation, const zjh_job *job, const uint8_t *cards,
                     const uint8_t *rivals, size_t rows, void *results) {
    return zjh_rowwise[operation](job, cards, rivals, rows, results);
}

STEP size_t strengths(const zjh_job *job, const uint8_t *cards, const uint8_t *rivals,
                      size_t rows, void *results) {
    const zjh_terms terms = *job->terms; /* no store can change a copy, so it stays in registers */
    uint16_t *strength = results;
    size_t bad = 0;
    /* Two vectors at a time: each step waits on the last, and the other fills the waits. */
    for (; rows >= 2 * LANES; rows -= 2 * LANES, cards += 6 * LANES, strength += 2 * LANES) {
        prefetch(cards, 6 * LANES);
        hands early = classify(&terms, load_hands(cards));
        hands late = classify(&terms, load_hands(cards + 3 * LANES));
        wide early_strength = strength_of(&terms, early);
        wide late_strength = strength_of(&terms, late);
        wide_store_by_hand(strength, early_strength.first, early_strength.second);
        wide_store_by_hand(strength + LANES, late_strength.first, late_strength.second);
        if (vec_any_zero(vec_min(early.soundness, late.soundness)))
            bad += by_row(ZJH_STRENGTH, job, cards, rivals, 2 * LANES, strength);
    }
    return bad + by_row(ZJH_STRENGTH, job, cards, rivals, rows, strength);
}

STEP size_t categories(const zjh_job *job, const uint8_t *cards, const uint8_t *rivals,
                       size_t rows, void *results) {
    uint8_t *category = results;
    size_t bad = 0;
    for (; rows >= LANES; rows -= LANES, cards += 3 * LANES, category += LANES) {
        prefetch(cards, 3 * LANES);
        hands hand = classify(job->terms, load_hands(cards));
        vec_store_by_hand(category, look_up(job->terms->category, hand.kind));
        if (vec_any_zero(hand.soundness))
            bad += by_row(ZJH_CATEGORY, job, cards, rivals, LANES, category);
    }
    return bad + by_row(ZJH_CATEGORY, job, cards, rivals, rows, category);
}

/* Stores a vector of comparisons, and returns its soundness. */
STEP vec compare_vector(const zjh_job *job, const uint8_t *cards, const uint8_t *rivals,
                        uint8_t *outcome) {
    hands ours = classify(job->terms, load_hands(cards));
    hands theirs = classify(job->terms, load_hands(rivals));
    vec no_exception = vec_or(vec_min(not_leopard(ours), not_leopard(theirs)),
                              vec_min(not_five_three(ours), not_five_three(theirs)));
    vec soundness = vec_min(no_exception, vec_min(ours.soundness, theirs.soundness));
    if (!job->shared_cards)
        soundness = vec_min(soundness, no_shared_card(ours.cards, theirs.cards));

    wide our_strength = strength_of(job->terms, ours);
    wide their_strength = strength_of(job->terms, theirs);
    wide best = stronger(our_strength, their_strength);
    /* A byte of ones is -1, so this is 1 where we alone are the best. */
    vec verdict = vec_sub(equally_strong(their_strength, best), equally_strong(our_strength, best));
    vec_store_by_hand(outcome, verdict);
    return soundness;
}

STEP size_t comparisons(const zjh_job *job, const uint8_t *cards, const uint8_t *rivals,
                        size_t rows, void *results) {
    uint8_t *outcome = results;
    size_t bad = 0;
    for (; rows >= LANES; rows -= LANES, cards += 3 * LANES, rivals += 3 * LANES) {
        prefetch(cards, 3 * LANES);
        prefetch(rivals, 3 * LANES);
        if (vec_any_zero(compare_vector(job, cards, rivals, outcome)))
            bad += by_row(ZJH_COMPARE, job, cards, rivals, LANES, outcome);
        outcome += LANES;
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
STEP vec showdown_vector(const zjh_job *job, size_t seats, const uint8_t *cards,
                         uint32_t *winners) {
    vec columns[3 * ZJH_MAX_BATCH_SEATS];
    wide strength[ZJH_MAX_BATCH_SEATS];
    for (size_t column = 0; column < 3 * seats; column += 16)
        load_columns(cards + column, 3 * seats, columns + column);

    vec soundness = job->shared_cards ? vec_splat(255) : no_card_in_two_hands(columns, seats);
    vec no_leopard = vec_splat(255), no_five_three = vec_splat(255);
    wide best = {vec_splat(0), vec_splat(0)};
    for (size_t seat = 0; seat < seats; seat++) {
        hands hand = classify(job->terms, hand_at(columns, seat));
        soundness = vec_min(soundness, hand.soundness);
        no_leopard = vec_min(no_leopard, not_leopard(hand));
        no_five_three = vec_min(no_five_three, not_five_three(hand));
        strength[seat] = strength_of(job->terms, hand);
        best = stronger(best, strength[seat]);
    }
    store_winners(strength, seats, best, winners);
    return vec_min(soundness, vec_or(no_leopard, no_five_three));
}

/* A constant size lets the compiler drop the unused columns and unroll over the seats. */
STEP vec showdown_vector_unrolled(const zjh_job *job, const uint8_t *cards, uint32_t *winners) {
    switch (job->seats) {
    case 2: return showdown_vector(job, 2, cards, winners);
    case 3: return showdown_vector(job, 3, cards, winners);
    case 4: return showdown_vector(job, 4, cards, winners);
    case 5: return showdown_vector(job, 5, cards, winners);
    case 6: return showdown_vector(job, 6, cards, winners);
    default: return showdown_vector(job, job->seats, cards, winners);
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

STEP size_t showdowns(const zjh_job *job, const uint8_t *cards, const uint8_t *rivals,
                      size_t rows, void *results) {
    uint8_t padded[3 * ZJH_MAX_BATCH_SEATS * LANES + 16];
    uint32_t *winners = results;
    size_t row_size = 3 * job->seats, vector_size = LANES * row_size, bad = 0;
    for (; rows >= LANES; rows -= LANES, cards += vector_size, winners += LANES) {
        const uint8_t *readable = cards;
        if ((rows - LANES) * row_size < 16) { /* too near the end to read past these rows */
            readable = memcpy(padded, cards, vector_size);
            memset(padded + vector_size, 0, 16);
        }
        prefetch(cards, vector_size);
        vec soundness = showdown_vector_unrolled(job, readable, winners);
        if (vec_any_zero(soundness)) bad += redo_unsound_rows(job, cards, soundness, winners);
    }
    return bad + by_row(ZJH_SHOWDOWN, job, cards, rivals, rows, winners);
}
