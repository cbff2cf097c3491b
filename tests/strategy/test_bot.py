"""The bot plays legally in any room, reads the betting, and is the same in the core."""

import pickle
import random

import numpy as np
import pytest

import zjh
from random_rooms import random_rules, random_stacks
from zjh.strategy.simulation import _Match
from zjh.table.moves import CODES

YIMU = zjh.Rules.preset("yimu")
ROOMS = {
    "classic": zjh.Rules(),
    "yimu": YIMU,
    "kept blind": zjh.Rules.preset("yimu", blind_rounds=2, max_bets=2, all_in_wins="pot"),
    "always blind": zjh.Rules.preset("yimu", blind_rounds=99, max_rounds=6, rake_percent=2.5),
    "ladder": zjh.Rules.preset("yimu", stakes=(1, 3, 5), seen_factor=3, limit_prices=True),
    "shove": zjh.Rules(shove_from_round=1, blind_targets="last_two", fold_out_of_turn=True),
    "credit": zjh.Rules.preset("yimu", credit=True, max_bets=None, blind_targets="blind_only"),
    "no limit": zjh.Rules.preset("yimu", max_stake_antes=None, max_bets=None, shove_from_round=3),
    "wild": zjh.Rules(ranking=zjh.Ranking(jokers=2, wild_ranks="2"), max_players=18),
    "short": zjh.Rules(ranking=zjh.Ranking(lowest_rank="9"), direction="counterclockwise"),
}
RIVALS = ["7c 6d 2s", "8c 4d 2h", "Jc 6h 3s"]


def ask(bot, game):
    return bot(game.view(game.actor), game.events(game.actor))


def part_folded(game):
    return sum(ask(zjh.Bot(game.rules, seed), game)["kind"] == "fold" for seed in range(40)) / 40


@pytest.mark.parametrize("rules", ROOMS.values(), ids=ROOMS)
def test_every_move_is_legal_and_every_game_ends(rules):
    rng, bot, kinds = random.Random(0), zjh.Bot(rules, seed=0), set()
    for number in range(80):
        stacks = [
            rng.choice([25, 60, 400, 10**20]) for _ in range(rng.randint(2, rules.max_players))
        ]
        game = zjh.Game(rules, stacks, rng=rng)
        while not game.is_over:
            assert game.turn < 2000
            if number % 2 and rng.random() < 0.02:
                game.forfeit(rng.randrange(len(stacks)))
            elif number % 2 and game.actor == 0:
                game.apply(0, rng.choice(game.legal_actions()))
            else:
                message = ask(bot, game)
                kinds.add(message["kind"])
                game.apply(game.actor, message)
    assert kinds >= {"call", "compare", "fold"}


def test_bad_hands_are_folded_and_good_ones_kept():
    for hand, folded in (("As Ah Ad", 0), ("7s 4h 2d", 1)):
        game = zjh.Game(YIMU, [1000] * 4, 3, hands=[hand, *RIVALS])
        game.look(0)
        assert part_folded(game) == folded


def test_a_raise_means_more_from_a_player_who_has_looked():
    def facing_a_raise(looked):
        game = zjh.Game(YIMU, [1000] * 2, 1, hands=[RIVALS[0], "5s 5h 9d"])
        if looked:
            game.look(0)
        game.raise_to(0, 100)
        game.look(1)
        return part_folded(game)

    assert facing_a_raise(looked=False) < 0.1
    assert facing_a_raise(looked=True) > 0.3


def test_a_seed_repeats_a_simulation():
    def run():
        return zjh.simulate(YIMU, [zjh.Bot(YIMU)] * 3, [1000] * 3, games=50, seed=4)

    assert run() == run()


def test_misuse_is_named():
    game, bot = zjh.Game(YIMU, [1000] * 3, 2, rng=1), zjh.Bot(YIMU)
    with pytest.raises(zjh.ZjhError, match="the viewer is 1 and the actor 0"):
        bot(game.view(1), game.events(1))
    with pytest.raises(zjh.ZjhError, match=r"all 4 events .* but got 2"):
        bot(game.view(0), game.events(0, 2))
    with pytest.raises(TypeError, match="Rules"):
        zjh.Bot("yimu")


def test_the_dicts_that_a_client_is_sent_are_refused():
    rules = zjh.Rules.preset("yimu")
    game, bot = zjh.Game(rules, [100, 100], dealer=1), zjh.Bot(rules)
    view, events = game.view(0), game.events(0)
    for given in ((view.to_dict(), events), (view, [e.to_dict() for e in events]), (view, None)):
        with pytest.raises(TypeError, match=r"needs game.view\(seat\)"):
            bot(*given)


def test_the_core_and_python_give_the_same_chances_in_random_rooms():
    rng, kinds = random.Random(1), set()
    for _ in range(250):
        rules = random_rules(rng)
        game, bot = zjh.Game(rules, random_stacks(rules, rng), rng=rng), zjh.Bot(rules)
        while not game.is_over:
            view = game.view(game.actor)
            chances = bot.probabilities(view, game.events(game.actor))
            assert tuple(chances) == view.legal_actions
            in_core = dict.fromkeys(chances, 0)
            for chance, kind, number in bot._network.chances(
                game._betting, bot._deck, view.hands[game.actor]
            ):
                [action] = [it for it in chances if is_move(it, kind, number)]
                in_core[action] += chance
                kinds.add(action.kind)
            assert chances == pytest.approx(in_core, abs=1e-6)
            assert sum(chances.values()) == pytest.approx(1)
            game.apply(game.actor, rng.choice(view.legal_actions[:-1] or view.legal_actions))
    assert kinds == {"look", "call", "raise_to", "compare", "all_in", "shove", "fold"}


def is_move(action, kind, number):
    if action.min_stake:
        return kind == CODES["raise_to"] and action.min_stake <= number <= action.max_stake
    return (kind, number) == (CODES[action.kind], action.target or 0)


def test_whole_games_in_the_core_are_legal_in_random_rooms():
    rng = random.Random(2)
    for _ in range(150):
        rules = random_rules(rng)
        stacks = random_stacks(rules, rng)
        match = _Match(rules, [zjh.Bot(rules)] * len(stacks), stacks, 1)
        assert match.simulator is not None
        assert all(match.replay(number).is_over for number in range(3))


def test_act_draws_by_the_same_chances():
    env, bot = zjh.VectorEnv(YIMU, [1000] * 3, 4000, seed=1), zjh.Bot(YIMU, seed=1)
    env.step(np.full(4000, env.actions.index(("look", None))))
    expected = 0
    for hands, dealer in zip(env.hands.tolist(), env.dealer.tolist(), strict=True):
        game = zjh.Game(YIMU, [1000] * 3, dealer, hands=hands)
        game.look(game.actor)
        chances = bot.probabilities(game.view(game.actor), game.events(game.actor))
        expected += chances[zjh.LegalAction("fold")] / 4000
    assert 0.1 < expected < 0.9
    assert (bot.act(env) == env.actions.index(("fold", None))).mean() == pytest.approx(
        expected, abs=0.02
    )
    for _ in range(30):
        env.step(bot.act(env))  # which refuses an illegal action


def test_it_plays_alike_from_json_and_whatever_the_others_hold():
    def chances(rivals, sent=lambda it: it):
        game = zjh.Game(YIMU, [1000] * 3, 2, hands=["Ks Kh 5d", *rivals])
        for seat in range(3):
            game.look(seat)
            game.call(seat)
        return zjh.Bot(YIMU).probabilities(sent(game.view(0)), list(map(sent, game.events(0))))

    assert chances(RIVALS[:2]) == chances(["As Ah Ad", "Qs Qh Qd"])
    assert chances(RIVALS[:2]) == chances(RIVALS[:2], lambda it: type(it).from_dict(it.to_dict()))


def test_a_pickled_bot_goes_on_as_the_original():
    game, bot = zjh.Game(YIMU, [1000] * 2, rng=1), zjh.train(YIMU, [1000] * 2, iterations=2, seed=1)
    twin = pickle.loads(pickle.dumps(bot))
    assert [ask(twin, game) for _ in range(50)] == [ask(bot, game) for _ in range(50)]
    assert repr(twin) == "<Bot with a trained network>"


def test_a_copy_of_an_answer_still_leaves_out_its_rarer_choices():
    answer = zjh.Bot(YIMU)
    answer._least_chance = 0.3
    twin, rarest = answer.seeded(1).with_rules(zjh.Rules.preset("yimu")), []
    for seed in range(30):
        game = zjh.Game(YIMU, [1000] * 2, rng=seed)
        while not game.is_over:
            chances = twin.probabilities(game.view(game.actor), game.events(game.actor))
            rarest.append(min(filter(None, chances.values())))
            game.apply(game.actor, ask(twin, game))
    assert min(rarest) >= 0.3
