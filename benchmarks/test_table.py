"""Random six-player play, in actions a second, against two poker engines.

No other library plays this game, so the answers can't be compared: the contenders do the same kind
of work. Each deals, lists the legal actions before every action, takes one at random, and works out
the payoffs. zjh also checks each action and keeps its events, and rlcard does neither.
"""

import random

import pytest
from rlcard.games.limitholdem.game import LimitHoldemGame

import zjh

PLAYERS = 6
ACTIONS = 3000
YIMU = zjh.Rules.preset("yimu")


def call_a_method(game, rng):
    action = rng.choice(game.legal_actions())
    if action.kind == "raise_to":
        game.raise_to(game.actor, action.min_stake)
    elif action.kind == "compare":
        game.compare(game.actor, action.target)
    else:
        getattr(game, action.kind)(game.actor)


def answer_a_view(game, rng):
    """As on a server: build the actor's whole view, and check an untrusted message."""
    action = rng.choice(game.view(game.actor).legal_actions)
    message = {"kind": action.kind, "target": action.target, "stake": action.min_stake}
    game.apply(game.actor, message)


def play_zjh(rules, actions, act=call_a_method):
    """The cards come from the operating system's randomness, as they would on a server."""
    rng, games = random.Random(0), 1
    game = zjh.Game(rules, [1000] * PLAYERS)
    for _ in range(actions):
        if game.is_over:
            game = zjh.Game(rules, [1000] * PLAYERS, dealer=games % PLAYERS)
            games += 1
        act(game, rng)
    return games


def play_rlcard(actions, settle=True):
    rng, games = random.Random(0), 1
    game = LimitHoldemGame(num_players=PLAYERS)
    state, _ = game.init_game()
    for _ in range(actions):
        if game.is_over():
            if settle:
                game.get_payoffs()
            state, _ = game.init_game()
            games += 1
        state, _ = game.step(rng.choice(state["legal_actions"]))
    return games


def play_pokerkit(pokerkit, actions):
    rng, state, games = random.Random(0), None, 0
    deal = pokerkit.FixedLimitTexasHoldem(tuple(pokerkit.Automation), True, 0, (1, 2), 2, 4)
    for _ in range(actions):
        if state is None or not state.status:
            state = deal(1000, PLAYERS)
            games += 1
        legal = [state.check_or_call]
        if state.can_fold():
            legal.append(state.fold)
        if state.can_complete_bet_or_raise_to():
            legal.append(state.complete_bet_or_raise_to)
        rng.choice(legal)()
    return games


def measure(benchmark, actions, play):
    benchmark.extra_info["items"] = actions
    games = benchmark(play)
    assert actions / 60 < games < actions / 5  # whole games were played, of a plausible length


@pytest.mark.benchmark(group="table")
def test_table_yimu(benchmark):
    measure(benchmark, ACTIONS, lambda: play_zjh(YIMU, ACTIONS))


@pytest.mark.benchmark(group="table")
def test_table_classic(benchmark):
    rules = zjh.Rules.preset("classic", max_players=PLAYERS)
    measure(benchmark, ACTIONS, lambda: play_zjh(rules, ACTIONS))


@pytest.mark.benchmark(group="table")
def test_table_with_views(benchmark):
    measure(benchmark, ACTIONS, lambda: play_zjh(YIMU, ACTIONS, answer_a_view))


@pytest.mark.benchmark(group="table")
def test_table_rlcard(benchmark):
    measure(benchmark, ACTIONS, lambda: play_rlcard(ACTIONS))


@pytest.mark.benchmark(group="table")
def test_table_rlcard_unsettled(benchmark):
    """The hardest baseline: rlcard never ranks a hand or pays a pot, though zjh still does."""
    measure(benchmark, ACTIONS, lambda: play_rlcard(ACTIONS, settle=False))


@pytest.mark.benchmark(group="table")
def test_table_pokerkit(benchmark):
    pokerkit = pytest.importorskip("pokerkit")  # it needs Python 3.11
    measure(benchmark, ACTIONS // 10, lambda: play_pokerkit(pokerkit, ACTIONS // 10))


@pytest.mark.benchmark(group="table")
def test_scaling_table_ten_times_the_games(benchmark):
    measure(benchmark, 10 * ACTIONS, lambda: play_zjh(YIMU, 10 * ACTIONS))


def measure_one_game(benchmark, actions):
    """One game of nothing but calls, each followed by a view and the news, as on a server."""

    def play():
        game = zjh.Game(zjh.Rules(ante=1, max_players=PLAYERS), [10**6] * PLAYERS)
        since = 0
        for _ in range(actions):
            game.call(game.actor)
            game.events(0, since)
            since = game.view(0).event_count
        return game.turn

    benchmark.extra_info["items"] = actions
    assert benchmark(play) == actions


@pytest.mark.benchmark(group="table: the length of a game")
def test_table_short_game(benchmark):
    measure_one_game(benchmark, 100)


@pytest.mark.benchmark(group="table: the length of a game")
def test_table_long_game(benchmark):
    measure_one_game(benchmark, 10_000)
