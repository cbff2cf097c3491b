"""The betting table, as a server and a simulation use it. Every run plays the same games."""

import json
import random

import zjh
from hot_paths.registry import Run, hot_path

STACKS = [1000] * 6


@hot_path("random_play_classic", 30, "classic")
@hot_path("random_play_yimu", 30, "yimu")
def random_play(preset: str, games: int) -> Run:
    rules = zjh.Rules.preset(preset, max_players=len(STACKS))

    def play(rng: random.Random) -> bool:
        game = zjh.Game(rules, STACKS, rng=rng)
        while (seat := game.actor) is not None:
            game.apply(seat, rng.choice(game.legal_actions()))
        return game.is_over

    return lambda: sum(map(play, [random.Random(1)] * games))


def game_in_its_fourth_round() -> zjh.Game:
    game = zjh.Game(zjh.Rules.preset("yimu"), STACKS, rng=random.Random(1))
    for _ in range(3 * len(STACKS)):
        game.call(game.actor)
    return game


@hot_path("view_as_json", 60)
def views(count: int) -> Run:
    game, seats = game_in_its_fourth_round(), [viewer % len(STACKS) for viewer in range(count)]
    return lambda: len([json.dumps(game.view(seat).to_dict()) for seat in seats])


@hot_path("save_and_load_game", 10)
def saves(count: int) -> Run:
    game = game_in_its_fourth_round()
    return lambda: len([zjh.Game.from_json(game.to_json()) for _ in range(count)])


def full_table(rules: zjh.Rules) -> zjh.Table:
    table = zjh.Table(rules, rng=random.Random(1))
    for chair in range(len(STACKS)):
        table.join(f"player {chair}", 10**6)
    return table


@hot_path("table_messages", 200)
def table_messages(count: int) -> Run:
    rules = zjh.Rules.preset("yimu")

    def run() -> int:
        table, applied = full_table(rules), 0
        while applied < count:
            if table.actor is None:
                table.deal()
            kind = "call" if applied % 3 else "fold"
            when = {"game": table.games_dealt, "turn": table.game.turn}
            table.apply(table.actor, {"kind": kind, **when})
            applied += 1
        return applied

    return run


def messages_since(table: zjh.Table, game: int, event_count: int) -> list[str]:
    """Return every player's message, in the way that this build offers."""
    if hasattr(table, "updates"):
        return list(table.updates((game, event_count)).values())
    return [
        json.dumps(
            {
                "view": table.view(player).to_dict(),
                "events": [event.to_dict() for event in table.events(player, event_count)],
            }
        )
        for player in table.stacks
    ]


@hot_path("action_with_six_messages", 40)
def actions_told(count: int) -> Run:
    rules = zjh.Rules.preset("yimu")

    def run() -> int:
        table, sent = full_table(rules), 0
        game, told = table.deal(), 0
        for _ in range(count):
            table.apply(table.actor, {"kind": "call", "game": 1, "turn": game.turn})
            sent += len(messages_since(table, 1, told)[: len(STACKS)])
            told = len(STACKS) + 1 + game.turn  # the deal, the antes and the calls
        return sent // len(STACKS)

    return run


@hot_path("simulate_with_bots", 400)
def simulate(games: int) -> Run:
    rules = zjh.Rules.preset("yimu")
    bots = [zjh.Bot(rules)] * 4
    options = {"games": games, "seed": 1, "threads": 1, "progress": False}
    return lambda: zjh.simulate(rules, bots, STACKS[:4], **options).games


@hot_path("bot_decision", 200)
def decisions(count: int) -> Run:
    game = game_in_its_fourth_round()
    bot, view, events = zjh.Bot(game.rules, 1), game.view(game.actor), game.events(game.actor)
    return lambda: len([bot(view, events) for _ in range(count)])


@hot_path("load_finished_game", 20)
def loads(count: int) -> Run:
    game = game_in_its_fourth_round()
    while not game.is_over:
        game.fold(game.actor)
    record = json.loads(game.to_json())
    return lambda: len([zjh.Game.from_dict(record) for _ in range(count)])


@hot_path("simulate_with_styles", 3000)
def simulate_in_core(games: int) -> Run:
    rules = zjh.Rules.preset("yimu")
    styles = [zjh.Style.preset(name) for name in ("tight", "loose", "aggressive")] * 2
    options = {"games": games, "seed": 1, "threads": 1, "progress": False}
    return lambda: zjh.simulate(rules, styles, STACKS, **options).games


@hot_path("vector_env_step", 10_000)
def vector_steps(count: int) -> Run:
    steps, style = 25, zjh.Style.preset("loose")
    env = zjh.VectorEnv(zjh.Rules.preset("yimu"), STACKS, count // steps, seed=1, threads=1)

    def run() -> int:
        env.reset(seed=1)
        for _ in range(steps):
            env.step(style.act(env))
        return steps * len(env.actor)

    return run
