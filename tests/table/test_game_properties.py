"""Random rules, stacks and play."""

import copy
import json
import pickle
import random

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule
from msgspec.structs import replace
from table_helpers import everything, message_for, seen_by, viewers

import reference
import zjh


def optional(low, high):
    return st.none() | st.integers(low, high)


def playable_rules(**fields):
    """Rules from fields drawn one by one, changed where they can't go together."""
    if fields["stakes"]:
        rungs = [
            rung for rung in sorted(fields["stakes"]) if rung <= (fields["max_stake_antes"] or 6)
        ]
        fields["stakes"] = rungs or [1]
    if fields["credit"]:
        fields["ante"], fields["shove_from_round"] = fields["ante"] or 2, None
        fields["max_stake_antes"] = fields["max_stake_antes"] or 6
        fields["cap"] = None if fields["cap"] == "shortest" else fields["cap"]
    if not fields["stakes"]:
        fields["raise_by"] = "any"
    if not fields["shove_from_round"]:
        fields["shove_with"] = "any"
    return zjh.Rules(**fields)


rankings = st.sampled_from(
    [
        "classic",
        "yimu",
        "teen_patti",
        zjh.Ranking(cycle="void"),
        zjh.Ranking(jokers=2, special_235_beats="AAA"),
        zjh.Ranking(wild_ranks="9", wild_ties="equal", a23=None),
        zjh.Ranking(lowest_rank="T", jokers=1),
    ]
)
rule_sets = st.builds(
    playable_rules,
    ranking=rankings,
    max_players=st.just(6),
    ante=optional(1, 5),
    ante_percent=st.integers(1, 25),
    max_stake_antes=optional(1, 6),
    cap=optional(5, 80) | st.just("shortest"),
    max_bets=optional(1, 4),
    compare_from_round=st.integers(1, 4),
    compare_factor=st.integers(1, 3),
    final_compare_factor=st.integers(1, 3),
    blind_target_factor=st.integers(1, 3),
    all_in_wins=st.sampled_from(["matched", "pot"]),
    loser_sees_own_hand=st.booleans(),
    reveal_compared=st.booleans(),
    direction=st.sampled_from(["clockwise", "counterclockwise"]),
    blind_rounds=st.integers(0, 2),
    max_rounds=optional(1, 5),
    look_out_of_turn=st.booleans(),
    rake_percent=st.integers(0, 10_000).map(lambda hundredths: hundredths / 100),
    rake_cap=optional(1, 9),
    bonus=st.dictionaries(st.sampled_from(zjh.Category), st.integers(1, 9)),
    stakes=st.none() | st.sets(st.integers(1, 6), min_size=1),
    seen_factor=st.integers(1, 4),
    limit_prices=st.booleans(),
    blind_targets=st.sampled_from(["always", "last_two", "blind_only", "blind_or_last_two"]),
    last_two_compare_early=st.booleans(),
    shove_from_round=optional(1, 3),
    fold_out_of_turn=st.booleans(),
    credit=st.sampled_from([False, False, False, True]),
    show_at_end=st.sampled_from(["compared", "in", "all"]),
    allow_show=st.booleans(),
    rake_on=st.sampled_from(["pot", "winnings"]),
    bonus_unit=st.sampled_from(["antes", "chips"]),
    bonus_to=st.sampled_from(["winner", "holders"]),
    bonus_matched=st.sampled_from(["start", True, False]),
    raise_by=st.sampled_from(["any", "one_rung"]),
    blind_may_compare=st.booleans(),
    shove_with=st.sampled_from(["any", "any", "last_two"]),
)
stack_lists = st.lists(st.integers(5, 60), min_size=2, max_size=6)
seeds = st.integers(0, 2**32)
# Few ranks, so that ties, leopards and 2-3-5 are common.
SMALL_DECK = zjh.parse_cards([rank + suit for rank in "2359A" for suit in "dchs"])


def small_deck(ranking):
    if ranking.lowest_rank != "2":
        return ranking.deck
    return SMALL_DECK + ranking.deck[52:]


def deal(rules, stacks, rng):
    stacks = [stack - 30 for stack in stacks] if rules.credit else stacks
    cards = rng.sample(small_deck(rules.ranking), 3 * len(stacks))
    hands = [cards[seat :: len(stacks)] for seat in range(len(stacks))]
    return zjh.Game(rules, stacks, rng.randrange(len(stacks)), hands=hands)


def listed_messages(game, seat):
    """Each message that the seat's view allows, with every stake of a raise."""
    return [
        message_for(action, stake)
        for action in game.view(seat).legal_actions
        for stake in range(action.min_stake or 0, (action.max_stake or 0) + 1)
    ]


def conceivable_messages(game):
    highest = max(game.view(None).max_stake or 0, *game.stacks)
    return [
        *({"kind": kind} for kind in ("look", "call", "all_in", "shove", "fold", "show")),
        *({"kind": kind} for kind in ("forfeit", "leave", "void")),
        *({"kind": "compare", "target": seat} for seat in range(-1, len(game.stacks) + 1)),
        *({"kind": "raise_to", "stake": stake} for stake in range(highest + 2)),
    ]


def random_step(game, rng):
    """A seat and a message, or the name of a server's act. Ends are rare, so games run long."""
    seat = rng.randrange(len(game.stacks))
    if not game.is_over and rng.random() < 0.06 and not game.view(None).seats[seat].has_left:
        return seat, rng.choice(["forfeit"] * 3 + ["leave"] * 3 + ["void"])
    actions = game.view(seat).legal_actions
    if game.is_over:
        return seat, {"kind": "show"} if actions else "forfeit"
    if not actions or (seat != game.actor and rng.random() < 0.7):
        seat, actions = game.actor, game.legal_actions()
    [action] = rng.choices(actions, [{"call": 12, "fold": 1}.get(a.kind, 3) for a in actions])
    return seat, message_for(action, action.min_stake and rng.randint(*stake_range(action)))


def stake_range(action):
    return action.min_stake, action.max_stake


def take(game, seat, message):
    if message == "forfeit":
        game.forfeit(seat)
    elif message == "leave":
        game._act(seat, "leave")  # as Table.leave does
    elif message == "void":
        game.void()
    else:
        game.apply(seat, message)


class Play(RuleBasedStateMachine):
    game = None

    @initialize(rules=rule_sets, stacks=stack_lists, seed=seeds)
    def start(self, rules, stacks, seed):
        self.rng = random.Random(seed)
        self.game = deal(rules, stacks, self.rng)

    @rule(steps=st.integers(1, 4))
    def play(self, steps):
        if self.game.is_over:
            self.game = deal(self.game.rules, self.game.starting_stacks, self.rng)
        for _ in range(steps):
            before = [self.game.events(viewer) for viewer in viewers(self.game)]
            take(self.game, *random_step(self.game, self.rng))
            for viewer, told in zip(viewers(self.game), before, strict=True):
                assert self.game.events(viewer)[: len(told)] == told

    @rule()
    def saving_and_loading_changes_nothing(self):
        before = everything(self.game)
        self.game = zjh.Game.from_json(self.game.to_json())
        assert everything(self.game) == before

    @invariant()
    def each_listed_action_is_accepted_at_its_cost(self):
        before = pickle.dumps(self.game)
        for seat in range(len(self.game.stacks)):
            for action in self.game.view(seat).legal_actions:
                trial = copy.copy(self.game)
                trial.apply(seat, action)
                paid = [game.view(None).seats[seat].paid for game in (self.game, trial)]
                assert paid[1] - paid[0] == action.cost
                if action.kind == "raise_to":
                    copy.copy(self.game).raise_to(seat, action.max_stake)
        assert pickle.dumps(self.game) == before

    @invariant()
    def all_others_are_refused(self):
        before = pickle.dumps(self.game)
        for seat in (self.game.actor or 0, self.rng.randrange(len(self.game.stacks))):
            listed = listed_messages(self.game, seat)
            for message in conceivable_messages(self.game):
                if message not in listed:
                    with pytest.raises(zjh.IllegalActionError):
                        self.game.apply(seat, message)
        assert pickle.dumps(self.game) == before

    @invariant()
    def chips_are_conserved_and_no_limit_is_passed(self):
        game, view = self.game, self.game.view(None)
        assert sum(game.stacks) + game.pot + game.rake == sum(game.starting_stacks)
        assert sum(game.payoffs) + game.rake == 0
        assert min(game.stacks) >= 0 or game.rules.credit
        assert view.cap is None or max(seat.paid for seat in view.seats) <= view.cap
        assert view.max_stake is None or game.stake <= view.max_stake
        last_round = (game.rules.max_rounds or game.round) + bool(view.shove_price)
        assert game.round <= last_round
        for seat in view.seats:
            if game.is_over and (seat.has_left or game.reason == "void"):
                assert game.payoffs[seat.seat] == (-seat.paid if seat.has_left else 0)

    @invariant()
    def events_account_for_every_chip(self):
        stacks = list(self.game.starting_stacks)
        for event in self.game.events(None):
            if event.seat is not None:
                stacks[event.seat] += event.amount * (1 if event.kind in ("win", "refund") else -1)
            if event.kind == "bonus":
                stacks[event.target] += event.amount
        assert tuple(stacks) == self.game.stacks

    @invariant()
    def the_actor_is_in_and_on_their_nth_turn_in_round_n(self):
        game = self.game
        if not game.is_over:
            assert game.view(None).seats[game.actor].is_in
            paying = ("call", "raise_to", "compare", "shove")
            turns = [e for e in game.events(None) if e.seat == game.actor and e.kind in paying]
            assert game.round == len(turns) + 1

    @invariant()
    def the_better_hands_win(self):
        game, hands = self.game, [hand.cards for hand in self.game.all_hands()]
        for event in game.events(None):
            if event.loser is not None:
                won = reference.compare(hands[event.seat], hands[event.target], game.rules.ranking)
                assert event.loser == (event.target if won == 1 else event.seat)
        if game.is_over and game.reason != "void":
            seats = [seat.seat for seat in game.view(None).seats if seat.is_in]
            places = reference.showdown([hands[seat] for seat in seats], game.rules.ranking)
            assert game.winners == tuple(seats[place] for place in places)

    def teardown(self):
        """Every game ends, even among players who fold only when they must."""
        game = self.game
        if game is not None and not game.rules.credit:  # scores never run out
            # Each action is a look, puts a player out, or pays at least a chip.
            for _ in range(sum(game.stacks) + 2 * len(game.stacks)):
                if not game.is_over:
                    game.apply(game.actor, message_for(game.legal_actions()[0]))
            assert game.is_over


TestPlay = Play.TestCase
TestPlay.settings = settings(max_examples=80, stateful_step_count=15)


@pytest.mark.parametrize("changes", [{}, {"max_stake_antes": None}, {"cap": 30}])
def test_the_listed_actions_are_the_accepted_ones_where_stacks_run_short(changes):
    """Random rules seldom make the stack, rather than a limit, the thing that bounds a raise."""
    play, rules = Play(), zjh.Rules.preset("yimu", ante=2, **changes)
    for seed in range(25):
        play.start(rules, [15 + seed, 40, 25], seed)
        while not play.game.is_over:
            play.each_listed_action_is_accepted_at_its_cost()
            play.all_others_are_refused()
            take(play.game, *random_step(play.game, play.rng))


def collectors(game):
    rules, evaluator = game.rules, zjh.Evaluator(game.rules.ranking)
    return {
        seat.seat
        for seat, hand in zip(game.view(None).seats, game.all_hands(), strict=True)
        if evaluator.category(hand) in rules.bonus and game.winners and not seat.has_left
        if rules.bonus_to == "holders" or game.winners == (seat.seat,)
    }


def entitled(game, viewer):
    """The seats whose hands the rules show to the viewer, worked out from the game's events."""
    events, rules = game.events(None), game.rules
    if not game.is_over:
        looked = any(e.kind == "look" and e.seat == viewer for e in events)
        lost = viewer is not None and any(e.loser == viewer for e in events)
        return [viewer] if looked or (lost and rules.loser_sees_own_hand) else []
    met = [{e.seat, e.target} for e in events if e.loser is not None]
    seats = {viewer} - {None}
    seats |= {e.seat for e in events if e.kind == "show"}
    show_at_end = None if game.reason == "void" else rules.show_at_end
    if show_at_end == "all":
        seats |= set(range(len(game.stacks)))
    if game.reason in ("cap", "max_rounds", "shove") or show_at_end == "in":
        seats |= {seat.seat for seat in game.view(None).seats if seat.is_in}
    if game.reason in ("compare", "all_in"):
        seats |= met[-1]
    seats |= collectors(game)
    if rules.reveal_compared:
        seats = seats.union(*(pair for pair in met if viewer in pair))
    return sorted(seats)


def all_that_reaches(game, viewer):
    """Views, events, reprs, legal actions and refusals."""
    view, events = game.view(viewer), game.events(viewer)
    texts = [repr(game), repr(view), repr(events), repr(game.legal_actions())]
    texts.append(json.dumps([view.to_dict(), *(event.to_dict() for event in events)]))
    if viewer is not None:
        listed = listed_messages(game, viewer)
        for message in conceivable_messages(game):
            if message not in listed:
                with pytest.raises(zjh.IllegalActionError) as caught:
                    game.apply(viewer, message)
                texts += [repr(caught.value), caught.value.text("zh"), caught.value.details]
    return texts


def outcomes(game):
    return collectors(game), [replace(event, hands=()) for event in game.events(None)]


def twin(game, steps, keep, rng):
    """The same play and public outcomes with other cards in the hands outside `keep`, if found."""
    held = {card for seat in keep for card in game.all_hands()[seat].cards}
    free = [card for card in small_deck(game.rules.ranking) if card not in held]
    for _ in range(30):
        cards = iter(rng.sample(free, len(free)))
        hands = [
            hand if seat in keep else [next(cards) for _ in range(3)]
            for seat, hand in enumerate(game.all_hands())
        ]
        other = zjh.Game(game.rules, game.starting_stacks, game.dealer, hands=hands)
        try:
            for step in steps:
                take(other, *step)
        except zjh.IllegalActionError:
            continue
        if outcomes(other) == outcomes(game) and other.all_hands() != game.all_hands():
            return other
    return None


def test_games_that_differ_only_in_hidden_cards_look_the_same():
    compared = []

    @settings(max_examples=160)
    @example(zjh.Rules(ante=5, cap=10), [50] * 5, 1)
    @given(rule_sets, stack_lists, seeds)
    def check(rules, stacks, seed):
        rng = random.Random(seed)
        game, steps = deal(rules, stacks, rng), []
        while True:
            for viewer in viewers(game):
                assert seen_by(game, viewer) == entitled(game, viewer)
            viewer = rng.choice(viewers(game))
            if other := twin(game, steps, entitled(game, viewer), rng):
                assert all_that_reaches(other, viewer) == all_that_reaches(game, viewer)
                compared.append(game.reason)
            if game.is_over and rng.random() < 0.7:
                break
            steps.append(random_step(game, rng))
            take(game, *steps[-1])

    check()
    assert len(compared) > 300
    assert set(compared) >= {None, "fold", "compare", "all_in", "cap", "shove", "void"}
