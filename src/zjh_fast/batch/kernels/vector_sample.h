/* Random deals, LANES at a time, for any instruction set. sample.c does the same steps plainly.
 *
 * A deal that the 2-3-5 exception may decide is judged again by the table. */
#include <string.h>

#include "vector_rank.h"

/* The generators that serve one vector of a group, a 64-bit lane each. */
typedef struct { vec a, b, c, counter; } generators;

STEP generators load_generators(const zjh_random *random, size_t first_deal) {
    return (generators){
        vec_load((const uint8_t *)random->a + first_deal),
        vec_load((const uint8_t *)random->b + first_deal),
        vec_load((const uint8_t *)random->c + first_deal),
        word_splat(random->counter),
    };
}

STEP void store_generators(zjh_random *random, size_t first_deal, generators state) {
    vec_store((uint8_t *)random->a + first_deal, state.a);
    vec_store((uint8_t *)random->b + first_deal, state.b);
    vec_store((uint8_t *)random->c + first_deal, state.c);
}

STEP vec next_noise(generators *state) {
    static const zjh_lut rotated_by_24 = {5, 6, 7, 0, 1, 2, 3, 4, 13, 14, 15, 8, 9, 10, 11, 12};
    vec noise = word_add(state->b, word_add(state->a, state->counter));
    *state = (generators){
        vec_xor(state->b, word_shift_right(state->b, 11)),
        word_add(state->c, word_shift_left(state->c, 3)),
        word_add(vec_shuffle(state->c, vec_repeat(rotated_by_24)), noise),
        word_add(state->counter, word_splat(1)),
    };
    return noise;
}

/* What one draw of every deal is scaled to. */
typedef struct { vec left, lowest_fair; } draw_range;

/* Half a vector of draws, in 16-bit lanes. `bias` becomes nonzero where one is unfair. */
STEP vec scale_noise(vec noise, draw_range range, vec *bias) {
    vec bottom = wide_product_bottom(noise, range.left);
    *bias = vec_or(*bias, wide_sub_saturating(range.lowest_fair, bottom));
    return wide_product_top(noise, range.left);
}

/* Makes every draw of a vector of deals. Returns ones in the lanes of the deals that are fair. */
STEP vec make_draws(generators *state, const draw_range *ranges, size_t count, vec *draws) {
    wide zero = {vec_splat(0), vec_splat(0)}, bias = zero;
    for (size_t draw = 0; draw < count; draw++) {
        vec first = scale_noise(next_noise(state), ranges[draw], &bias.first);
        vec second = scale_noise(next_noise(state), ranges[draw], &bias.second);
        draws[draw] = wide_to_bytes(first, second);
    }
    return equally_strong(bias, zero);
}

STEP three_vecs put_back(three_vecs places, vec card) {
    return (three_vecs){vec_bump_above(places.top, card), vec_bump_above(places.middle, card),
                        vec_bump_above(places.low, card)};
}

/* The hand that three draws make. Places count from 1 here, as vectors have > but not always >=. */
STEP three_vecs find_hand(const long_lut *card_at, const vec *draws, size_t first) {
    vec a = draws[first], b = draws[first + 1], c = draws[first + 2], one = vec_splat(1);
    three_vecs places = {
        vec_add(a, one),
        vec_bump_above(vec_add(b, one), a),
        vec_bump_above(vec_bump_above(vec_add(c, one), b), a),
    };
    while (first--) places = put_back(places, draws[first]);
    return (three_vecs){long_look_up(card_at, places.top), long_look_up(card_at, places.middle),
                        long_look_up(card_at, places.low)};
}

/* What the hands met so far mean for the player. */
typedef struct {
    wide own, best;
    vec equals; /* how many hands are as strong as the player's, which is one of them */
    vec no_leopard, no_five_three;
} contest;

STEP void meet_strength(contest *so_far, wide strength, vec no_leopard, vec no_five_three) {
    so_far->best = stronger(so_far->best, strength);
    so_far->equals = vec_sub(so_far->equals, equally_strong(strength, so_far->own));
    so_far->no_leopard = vec_min(so_far->no_leopard, no_leopard);
    so_far->no_five_three = vec_min(so_far->no_five_three, no_five_three);
}

STEP void meet_hand(const zjh_terms *terms, contest *so_far, three_vecs cards) {
    hands hand = classify(terms, cards);
    meet_strength(so_far, strength_of(terms, hand), not_leopard(hand), not_five_three(hand));
}

STEP wide strength_in_every_lane(zjh_entry entry) {
    return (wide){wide_splat(zjh_strength(entry)), wide_splat(zjh_strength(entry))};
}

STEP contest meet_seated_hands(const zjh_position *position) {
    wide own = strength_in_every_lane(position->seated[0]);
    contest seated = {own, own, vec_splat(0), vec_splat(255), vec_splat(255)};
    for (size_t seat = 0; seat < position->seated_count; seat++) {
        zjh_entry entry = position->seated[seat];
        meet_strength(&seated, strength_in_every_lane(entry), vec_splat(!zjh_is_prey(entry)),
                      vec_splat(!zjh_is_special(entry)));
    }
    return seated;
}

STEP void judge_by_lookup(const zjh_position *position, const three_vecs *dealt, vec soundness,
                         uint8_t *winners) {
    uint8_t sound[LANES];
    vec_store(sound, soundness);
    for (size_t lane = 0; lane < LANES; lane++)
        if (!sound[lane] && winners[lane] != ZJH_VOID_DEAL)
            winners[lane] = zjh_winners_of_deal(position, (const uint8_t *)dealt + lane, LANES);
}

/* A position in vectors: all that is the same for every deal. */
typedef struct {
    draw_range ranges[ZJH_MAX_DRAWS];
    long_lut card_at; /* by place, from 1 */
    contest seated;
} dealer;

STEP void prepare_dealer(const zjh_position *position, dealer *ready) {
    uint8_t by_place[64] = {0};
    for (size_t draw = 0; draw < 3 * position->random_hands; draw++) {
        uint16_t left = position->live_count - draw;
        ready->ranges[draw].left = wide_splat(left);
        ready->ranges[draw].lowest_fair = wide_splat(zjh_lowest_fair_bottom(left));
    }
    memcpy(by_place + 1, position->live, position->live_count);
    ready->card_at = long_lut_of(by_place);
    ready->seated = meet_seated_hands(position);
}

STEP void sample_vector(const zjh_position *position, const dealer *ready, generators *state,
                        uint8_t *winners) {
    vec draws[ZJH_MAX_DRAWS];
    three_vecs dealt[ZJH_MAX_DRAWS / 3];
    size_t seats = position->random_hands;
    contest all = ready->seated;
    vec fair = make_draws(state, ready->ranges, 3 * seats, draws);
    for (size_t seat = 0; seat < seats; seat++)
        dealt[seat] = find_hand(&ready->card_at, draws, 3 * seat);
    for (size_t seat = 0; seat < seats; seat++) meet_hand(&position->terms, &all, dealt[seat]);

    vec sharing = vec_and(all.equals, equally_strong(all.own, all.best));
    vec_store(winners, vec_select(fair, sharing, vec_splat(ZJH_VOID_DEAL)));
    vec soundness = vec_or(all.no_leopard, all.no_five_three);
    if (vec_any_zero(soundness)) judge_by_lookup(position, dealt, soundness, winners);
}

STEP void sample(const zjh_position *position, zjh_random *random, size_t groups,
                 uint8_t *winners) {
    dealer ready;
    prepare_dealer(position, &ready);
    for (size_t first = 0; first < ZJH_GROUP_DEALS; first += LANES) {
        generators state = load_generators(random, first);
        for (size_t group = 0; group < groups; group++)
            sample_vector(position, &ready, &state, winners + group * ZJH_GROUP_DEALS + first);
        store_generators(random, first, state);
    }
    random->counter += groups * 3 * position->random_hands * 2; /* two steps a draw */
}
