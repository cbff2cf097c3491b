"""Seeded random rules, stacks and deals, with every option. They are small, so limits are met."""

import zjh

RANKINGS = [
    *map(zjh.Ranking.preset, ("classic", "yimu", "teen_patti")),
    zjh.Ranking(cycle="void"),
    zjh.Ranking(jokers=2, special_235_beats="AAA"),
    zjh.Ranking(wild_ranks="9", wild_ties="equal", a23=None),
    zjh.Ranking.preset("yimu", lowest_rank="T", jokers=1),
]
CHOICES = {
    "ranking": RANKINGS,
    "ante": [None, 1, 2, 5],
    "ante_percent": range(1, 26),
    "max_stake_antes": [None, 1, 2, 4, 6, 6],
    "cap": [None, None, None, "shortest", "shortest", 5, 17, 40, 80],
    "max_bets": [None, None, 1, 2, 4],
    "compare_from_round": range(1, 5),
    "all_in_wins": ["matched", "pot"],
    "direction": ["clockwise", "counterclockwise"],
    "blind_rounds": [0, 0, 1, 2],
    "max_rounds": [None, None, 1, 3, 5],
    "rake_percent": [0, 0, 2.5, 5, 33.33, 100],
    "rake_cap": [None, 1, 9],
    "blind_targets": ["always", "last_two", "blind_only", "blind_or_last_two"],
    "shove_from_round": [None, None, 1, 2, 3],
    "shove_with": ["any", "any", "last_two"],
    "credit": [False, False, False, True],
    "show_at_end": ["compared", "in", "all"],
    "rake_on": ["pot", "winnings"],
    "bonus_unit": ["antes", "chips"],
    "bonus_to": ["winner", "holders"],
    "bonus_matched": ["start", True, False],
    "raise_by": ["any", "one_rung"],
    "stakes": [None, None, (1,), (2,), (1, 2, 4), (2, 3, 5, 6)],
}
FACTORS = ["seen_factor", "compare_factor", "final_compare_factor", "blind_target_factor"]
SWITCHES = [
    *("loser_sees_own_hand", "reveal_compared", "look_out_of_turn", "fold_out_of_turn"),
    *("limit_prices", "last_two_compare_early", "allow_show", "blind_may_compare"),
]


def random_rules(rng, **fixed):
    while True:
        fields = {name: rng.choice(values) for name, values in CHOICES.items()}
        fields |= {name: rng.randint(1, 3) for name in FACTORS}
        fields |= {name: rng.random() < 0.5 for name in SWITCHES}
        fields["bonus"] = {it: rng.randint(1, 9) for it in zjh.Category if rng.random() < 0.2}
        fields["max_players"] = min(rng.choice([6, 6, 6, 18]), len(fields["ranking"].deck) // 3)
        try:
            return zjh.Rules(**fields | fixed)
        except zjh.RulesError:  # some options can't go together
            continue


def random_stacks(rules, rng):
    lowest, highest = -30 if rules.credit else 5, rng.choice([20, 60, 300])
    return [rng.randint(lowest, highest) for _ in range(rng.randint(2, rules.max_players))]


def random_hands(rules, seats, rng):
    """Where the seats allow it, there are few ranks, so ties, leopards and 2-3-5 are common."""
    deck = rules.ranking.deck
    few = [card for card in deck if card >> 2 in (0, 1, 3, 7, 12, 13)]
    cards = rng.sample(few if len(few) >= 3 * seats else deck, 3 * seats)
    return [cards[seat::seats] for seat in range(seats)]
