/* The four batch operations, LANES rows at a time, for any instruction set.
 *
 * The loops only note which rows are unsound: bad, or perhaps decided by the 2-3-5 exception.
 * Both are rare, so rowwise.c does them again, and the vector code knows no rule about either. */
#include <string.h>

#include "vector_narrow.h"
#include "vector_decode.h"
#include "vector_lookup.h"
#include "vector_transpose.h"

/* Each operation is compiled once for each method, so that no loop has to choose. */
typedef enum { BY_FORMULA, BY_LOOKUP } method;

/* What an operation reads and writes. No store can change a copy, so it stays in registers. */
typedef struct {
    method how;
    zjh_terms terms;
    int reads_digits;
    digit_parts digits;
    uint8_t *soundness; /* of every row, in the order of its vector's lanes */
    vec least_sound;
} pass;

STEP void start_pass(pass *now, method how, const zjh_job *job, uint8_t *soundness) {
    now->how = how;
    if (how == BY_FORMULA) now->terms = *job->terms;
    now->reads_digits = how == BY_FORMULA && job->digits;
    now->digits = now->reads_digits ? digit_parts_of(job->digits) : (digit_parts){0};
    now->soundness = soundness;
    now->least_sound = vec_splat(255);
}

STEP three_vecs load_ids(const pass *now, const uint8_t *packed) {
    three_vecs dealt = load_hands(packed);
    if (!now->reads_digits) return dealt;
    return (three_vecs){id_under_128(now->digits, dealt.top),
                        id_under_128(now->digits, dealt.middle),
                        id_under_128(now->digits, dealt.low)};
}

/* `found` holds the hands' entries if they were looked up. */
STEP ranked_hands rank_hands(const pass *now, three_vecs dealt, const zjh_entry *found) {
    return now->how == BY_LOOKUP ? rank_by_entries(dealt, found)
                                 : rank_by_formula(&now->terms, dealt);
}

STEP void note_soundness(pass *now, size_t row, vec soundness) {
    vec_store(now->soundness + row, soundness);
    now->least_sound = vec_min(now->least_sound, soundness);
}

/* Does `rows` rows from `first` on by rowwise.c, which takes only ids. */
__attribute__((noinline))
static size_t by_row(int operation, const zjh_job *job, const uint8_t *cards,
                     const uint8_t *rivals, size_t first, size_t rows, char *results) {
    uint8_t card_ids[3 * ZJH_BLOCK_HANDS], rival_ids[3 * 2 * LANES];
    cards += 3 * job->seats * first;
    if (rivals) rivals += 3 * first;
    if (job->digits) {
        zjh_scalar_kernel.decode(job->digits, cards, 3 * job->seats * rows, card_ids);
        if (rivals) zjh_scalar_kernel.decode(job->digits, rivals, 3 * rows, rival_ids);
        cards = card_ids, rivals = rivals ? rival_ids : NULL;
    }
    results += first * zjh_result_size(operation);
    return zjh_rowwise[operation](job, cards, rivals, rows, results);
}

/* Does the unsound rows among the first `done`, and all rows after them. Returns the bad rows. */
STEP size_t finish_pass(const pass *now, int operation, const zjh_job *job, const uint8_t *cards,
                        const uint8_t *rivals, size_t done, size_t rows, void *results) {
    uint8_t *soundness = now->soundness, *unsound = soundness;
    size_t bad = 0;
    if (vec_any_zero(now->least_sound)) {
        /* Only a showdown keeps its rows in the order of the lanes. */
        for (size_t row = 0; operation != ZJH_SHOWDOWN && row < done; row += LANES)
            vec_store_by_hand(soundness + row, vec_load(soundness + row));
        for (; (unsound = memchr(unsound, 0, soundness + done - unsound)); unsound++)
            bad += by_row(operation, job, cards, rivals, unsound - soundness, 1, results);
    }
    if (done < rows) bad += by_row(operation, job, cards, rivals, done, rows - done, results);
    return bad;
}

STEP size_t strengths_by(method how, const zjh_job *job, const uint8_t *cards, size_t rows,
                         uint16_t *strength) {
    zjh_entry entries[ZJH_BLOCK_HANDS];
    size_t row = 0;
    uint8_t soundness[ZJH_BLOCK_HANDS];
    pass now;
    start_pass(&now, how, job, soundness);
    if (how == BY_LOOKUP) find_packed(job, cards, rows, entries);
    /* Two vectors at a time: each step waits on the last, and the other fills the waits. */
    for (; row + 2 * LANES <= rows; row += 2 * LANES) {
        size_t later = row + LANES;
        prefetch(cards + 3 * row, 6 * LANES);
        ranked_hands early = rank_hands(&now, load_ids(&now, cards + 3 * row), entries + row);
        ranked_hands late = rank_hands(&now, load_ids(&now, cards + 3 * later), entries + later);
        wide_store_by_hand(strength + row, early.strength.first, early.strength.second);
        wide_store_by_hand(strength + later, late.strength.first, late.strength.second);
        note_soundness(&now, row, early.soundness);
        note_soundness(&now, later, late.soundness);
    }
    return finish_pass(&now, ZJH_STRENGTH, job, cards, NULL, row, rows, strength);
}

STEP size_t categories_by(method how, const zjh_job *job, const uint8_t *cards, size_t rows,
                          uint8_t *category) {
    zjh_entry entries[ZJH_BLOCK_HANDS];
    size_t row = 0;
    uint8_t soundness[ZJH_BLOCK_HANDS];
    pass now;
    start_pass(&now, how, job, soundness);
    if (how == BY_LOOKUP) find_packed(job, cards, rows, entries);
    for (; row + LANES <= rows; row += LANES) {
        prefetch(cards + 3 * row, 3 * LANES);
        ranked_hands hand = rank_hands(&now, load_ids(&now, cards + 3 * row), entries + row);
        vec_store_by_hand(category + row, hand.category);
        note_soundness(&now, row, hand.soundness);
    }
    return finish_pass(&now, ZJH_CATEGORY, job, cards, NULL, row, rows, category);
}

STEP vec soundness_of_comparison(const zjh_job *job, ranked_hands ours, ranked_hands theirs) {
    vec no_exception = vec_or(vec_min(ours.not_prey, theirs.not_prey),
                              vec_min(ours.not_special, theirs.not_special));
    vec soundness = vec_min(no_exception, vec_min(ours.soundness, theirs.soundness));
    if (job->shared_cards) return soundness;
    return vec_min(soundness, no_shared_card(ours.cards, theirs.cards));
}

STEP size_t comparisons_by(method how, const zjh_job *job, const uint8_t *cards,
                           const uint8_t *rivals, size_t rows, uint8_t *outcome) {
    zjh_entry our_entries[ZJH_BLOCK_HANDS], their_entries[ZJH_BLOCK_HANDS];
    size_t row = 0;
    uint8_t soundness[ZJH_BLOCK_HANDS];
    pass now;
    start_pass(&now, how, job, soundness);
    if (how == BY_LOOKUP) {
        find_packed(job, cards, rows, our_entries);
        find_packed(job, rivals, rows, their_entries);
    }
    for (; row + LANES <= rows; row += LANES) {
        prefetch(cards + 3 * row, 3 * LANES);
        prefetch(rivals + 3 * row, 3 * LANES);
        ranked_hands ours = rank_hands(&now, load_ids(&now, cards + 3 * row), our_entries + row);
        ranked_hands theirs =
            rank_hands(&now, load_ids(&now, rivals + 3 * row), their_entries + row);
        wide best = stronger(ours.order, theirs.order);
        /* A byte of ones is -1, so this is 1 where we alone are the best. */
        vec_store_by_hand(outcome + row, vec_sub(equally_strong(theirs.order, best),
                                             equally_strong(ours.order, best)));
        note_soundness(&now, row, soundness_of_comparison(job, ours, theirs));
    }
    return finish_pass(&now, ZJH_COMPARE, job, cards, rivals, row, rows, outcome);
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

/* A bit for each of the eight seats from `first` on that has the best strength. */
STEP vec eight_winners(const wide *order, size_t first, size_t seats, wide best) {
    vec bits = vec_splat(0);
    /* A byte of ones is -1, so each step shifts a bit in. */
    for (size_t seat = seats < first + 8 ? seats : first + 8; seat > first; seat--)
        bits = vec_sub(vec_add(bits, bits), equally_strong(order[seat - 1], best));
    return bits;
}

STEP void store_winners(const wide *order, size_t seats, wide best, uint32_t *winners) {
    uint8_t bits[LANES];
    vec_store(bits, eight_winners(order, 0, seats, best));
    for (size_t row = 0; row < LANES; row++) winners[row] = bits[row];
    for (size_t first = 8; first < seats; first += 8) {
        vec_store(bits, eight_winners(order, first, seats, best));
        for (size_t row = 0; row < LANES; row++) winners[row] |= (uint32_t)bits[row] << first;
    }
}

/* Stores a vector of showdowns, and returns its soundness. */
STEP vec showdown_vector(const pass *now, const zjh_job *job, size_t seats, const vec *columns,
                         uint32_t *winners) {
    wide order[ZJH_MAX_BATCH_SEATS];
    zjh_entry entries[ZJH_MAX_BATCH_SEATS * LANES];
    if (now->how == BY_LOOKUP) {
        for (size_t seat = 0; seat < seats; seat++)
            store_offsets(hand_at(columns, seat), entries + seat * LANES);
        offsets_to_entries(job, entries, seats);
    }

    vec soundness = job->shared_cards ? vec_splat(255) : no_card_in_two_hands(columns, seats);
    vec no_prey = vec_splat(255), no_special = vec_splat(255);
    wide best = {vec_splat(0), vec_splat(0)};
    for (size_t seat = 0; seat < seats; seat++) {
        ranked_hands hand = rank_hands(now, hand_at(columns, seat), entries + seat * LANES);
        soundness = vec_min(soundness, hand.soundness);
        no_prey = vec_min(no_prey, hand.not_prey);
        no_special = vec_min(no_special, hand.not_special);
        order[seat] = hand.order;
        best = stronger(best, order[seat]);
    }
    store_winners(order, seats, best, winners);
    return vec_min(soundness, vec_or(no_prey, no_special));
}

/* Returns how many rows it did. */
STEP size_t showdowns_among(size_t seats, pass *now, const zjh_job *job, const uint8_t *cards,
                            size_t rows, uint32_t *winners) {
    uint8_t padded[3 * ZJH_MAX_BATCH_SEATS * LANES + 16];
    vec columns[3 * ZJH_MAX_BATCH_SEATS];
    size_t row_size = 3 * seats, vector_size = LANES * row_size, row = 0;
    for (; row + LANES <= rows; row += LANES, cards += vector_size) {
        const uint8_t *readable = cards;
        if ((rows - row - LANES) * row_size < 16) { /* too near the end to read past these rows */
            readable = memcpy(padded, cards, vector_size);
            memset(padded + vector_size, 0, 16);
        }
        prefetch(cards, vector_size);
        transpose(readable, row_size, columns);
        if (now->reads_digits)
            for (size_t column = 0; column < row_size; column++)
                columns[column] = id_under_128(now->digits, columns[column]);
        note_soundness(now, row, showdown_vector(now, job, seats, columns, winners + row));
    }
    return row;
}

/* A constant size lets the compiler drop the unused columns and unroll over the seats. */
STEP size_t showdowns_by(method how, const zjh_job *job, const uint8_t *cards, size_t rows,
                         uint32_t *winners) {
    size_t done;
    uint8_t soundness[ZJH_BLOCK_HANDS];
    pass now;
    start_pass(&now, how, job, soundness);
    switch (job->seats) {
    case 2: done = showdowns_among(2, &now, job, cards, rows, winners); break;
    case 3: done = showdowns_among(3, &now, job, cards, rows, winners); break;
    case 4: done = showdowns_among(4, &now, job, cards, rows, winners); break;
    case 5: done = showdowns_among(5, &now, job, cards, rows, winners); break;
    case 6: done = showdowns_among(6, &now, job, cards, rows, winners); break;
    default: done = showdowns_among(job->seats, &now, job, cards, rows, winners);
    }
    return finish_pass(&now, ZJH_SHOWDOWN, job, cards, NULL, done, rows, winners);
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
