"""The bot plays legally in any room, reads the betting, and beats simple strategies."""

import importlib.util
import random
from pathlib import Path

import pytest

import zjh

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
    assert ("shove" in kinds) == (rules.shove_from_round is not None)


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

    assert (facing_a_raise(looked=False), facing_a_raise(looked=True)) == (0, 1)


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


@pytest.mark.parametrize(
    ("preset", "name"),
    [
        ("classic", "never look, raise the most"),
        ("classic", "look, always compare"),
        ("yimu", "never look, always call"),
        ("yimu", "look, always raise the most"),
    ],
)
def test_reckless_strategies_lose(preset, name):
    path = Path(__file__).parents[2] / "benchmarks" / "bot_matches.py"
    spec = importlib.util.spec_from_file_location("bot_matches", path)
    spec.loader.exec_module(matches := importlib.util.module_from_spec(spec))
    rules = zjh.Rules.preset(preset)
    mean, error = matches.match(rules, matches.policies(rules, 1)[name], games=400)
    assert mean + 2 * error < 0


def test_the_dicts_that_a_client_is_sent_are_refused():
    rules = zjh.Rules.preset("yimu")
    game, bot = zjh.Game(rules, [100, 100], dealer=1), zjh.Bot(rules)
    view, events = game.view(0), game.events(0)
    for given in ((view.to_dict(), events), (view, [e.to_dict() for e in events]), (view, None)):
        with pytest.raises(TypeError, match=r"needs game.view\(seat\)"):
            bot(*given)
