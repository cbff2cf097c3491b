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


@hot_path("table_messages", 200)
def table_messages(count: int) -> Run:
    rules = zjh.Rules.preset("yimu")

    def run() -> int:
        table, applied = zjh.Table(rules, rng=random.Random(1)), 0
        for chair in range(len(STACKS)):
            table.join(f"player {chair}", 10**6)
        while applied < count:
            if table.actor is None:
                table.deal()
            kind = "call" if applied % 3 else "fold"
            table.apply(table.actor, {"kind": kind})
            applied += 1
        return applied

    return run


@hot_path("simulate_with_bots", 2)
def simulate(games: int) -> Run:
    rules = zjh.Rules.preset("yimu")
    bots = [zjh.Bot(rules)] * 4
    return lambda: zjh.simulate(rules, bots, STACKS[:4], games=games, seed=1, progress=False).games
