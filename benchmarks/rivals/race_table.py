"""Random six-player play against rlcard's limit hold'em, and a server's work against json.dumps.

No other library plays this game, so the answers can't be compared: the two do the same kind of
work. Each deals, lists the legal actions before every action, and takes one at random. zjh also
checks each action, records it, ranks the hands and pays the pot. rlcard does none of that.
"""

import json
import random

import pytest
from rlcard.games.limitholdem.game import LimitHoldemGame

import zjh

PLAYERS = 6


def play_zjh(rules, actions, rng):
    """The cards come from the operating system's randomness, as they would on a server."""
    games = 1
    game = zjh.Game(rules, [1000] * PLAYERS)
    for _ in range(actions):
        if game.is_over:
            game = zjh.Game(rules, [1000] * PLAYERS, dealer=games % PLAYERS)
            games += 1
        game.apply(game.actor, rng.choice(game.legal_actions()))
    return games


def play_rlcard(actions, rng):
    games = 1
    game = LimitHoldemGame(num_players=PLAYERS)
    state, _ = game.init_game()
    for _ in range(actions):
        if game.is_over():
            state, _ = game.init_game()
            games += 1
        state, _ = game.step(rng.choice(state["legal_actions"]))
    return games


@pytest.mark.parametrize("preset", [pytest.param("classic", marks=pytest.mark.detail), "yimu"])
def test_random_play(race, size, preset):
    rules, actions = zjh.Rules.preset(preset, max_players=PLAYERS), max(size(5000), 300)
    rng = random.Random(0)  # never reset, so that no round repeats the games of the last
    ours, theirs = race(
        f"an action in random play under `{preset}`",
        lambda: play_zjh(rules, actions, rng),
        {"rlcard's limit hold'em, with no payouts": lambda: play_rlcard(actions, rng)},
        items=actions,
        rounds=31,
    )
    for games in (ours, *theirs):
        assert actions / 60 < games < actions / 5  # whole games, of a plausible length


def serve(rules, script):
    """Deal, apply each client's message, and make everyone's update as JSON."""
    table, sent, since = zjh.Table(rules, rng=1), [], None
    for player in range(PLAYERS):
        table.join(player, 10**6)
    for player, message in script(table):
        if player is None:
            table.deal()  # whose events go out with the next action's
            continue
        table.apply(player, message)
        sent.append(table.updates(since))
        since = table.cursor
    return sent


def test_an_action_with_its_messages(race, size):
    """The baseline only encodes the players' six messages, which it is given as dicts."""
    rules, actions, steps = zjh.Rules.preset("yimu"), max(size(1000), 100), []

    def at_random(table):
        rng = random.Random(0)
        for _ in range(actions):
            if table.actor is None:
                steps.append((None, None))
                yield steps[-1]
            action = rng.choice(table.game.legal_actions())
            when = {"game": table.games_dealt, "turn": table.game.turn}
            steps.append((table.actor, {**action.to_dict(), "stake": action.min_stake, **when}))
            yield steps[-1]

    sent = serve(rules, at_random)
    messages = [json.loads(updates[player]) for updates in sent for player in range(PLAYERS)]
    ours, [theirs] = race(
        "an action at six seats, with all six messages as JSON",
        lambda: serve(rules, lambda _: steps),
        {"`json.dumps` of those messages alone": lambda: list(map(json.dumps, messages))},
        items=actions,
        rounds=31,
    )
    texts = [updates[player] for updates in ours for player in range(PLAYERS)]
    assert list(map(json.loads, texts)) == list(map(json.loads, theirs))
