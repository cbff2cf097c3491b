"""Measures the bot: run `python -m strength` in this folder, with the parts that you want."""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path

import zjh
from strength.exact import ExactGame
from strength.simple import STRATEGIES, winnings
from zjh.documents import read_settings
from zjh.strategy.style import STYLE_NAMES

classic, yimu = partial(zjh.Rules.preset, "classic"), partial(zjh.Rules.preset, "yimu")
USUAL = {
    f"{name}, {seats} seats": (zjh.Rules.preset(name), [1000] * seats)
    for name, seats in (("classic", 2), ("classic", 4), ("yimu", 2), ("yimu", 4), ("yimu", 6))
}
SMALL_GAME = yimu(stakes=(1, 2), max_rounds=4), [1000] * 2


def other_rooms() -> dict[str, tuple[zjh.Rules, list[int]]]:
    rooms = {
        path.stem: (zjh.Rules.from_dict(read_settings(str(path))), 1000)
        for path in sorted((Path(__file__).parents[2] / "examples" / "rooms").glob("*.toml"))
    }
    rooms |= {
        "classic with shoves": (classic(shove_from_round=1), 1000),
        "yimu with shoves": (yimu(shove_from_round=1), 1000),
        "short stacks": (yimu(), 80),
        "classic, three rounds": (classic(max_rounds=3), 1000),
        "yimu, three rounds": (yimu(max_rounds=3), 1000),
        "wild twos and jokers": (yimu(ranking=zjh.Ranking(jokers=2, wild_ranks="2")), 1000),
        "rake and bonuses": (
            yimu(rake_percent=5, bonus={"leopard": 20, "straight_flush": 10}),
            1000,
        ),
    }
    return {
        **{
            f"{name}, {n} seats": (rules, [chips] * n)
            for name, (rules, chips) in rooms.items()
            for n in (2, 5)
        },
        "classic, 9 seats": (classic(max_players=9), [1000] * 9),
        "yimu, 9 seats": (yimu(max_players=9), [1000] * 9),
    }


def exploited(bot: zjh.Bot, rules: zjh.Rules, stacks: list[int], games: int = 200_000) -> str:
    found = zjh.exploit(bot, rules, stacks, games=games, seed=1)
    return f"{found.gain:.3f} ± {found.stderr:.3f}"


def shipped() -> None:
    for name, (rules, stacks) in USUAL.items():
        print(f"{name}: exploit gains {exploited(zjh.Bot(rules), rules, stacks)}", flush=True)


def trained() -> None:
    for name, room in USUAL.items():
        print(f"{name}: exploit gains {exploited(zjh.train(*room, seed=2), *room)}", flush=True)


def solved() -> None:
    for name, bot in {
        "shipped": zjh.Bot(SMALL_GAME[0]),
        "trained": zjh.train(*SMALL_GAME, seed=2),
    }.items():
        game = ExactGame(bot, *SMALL_GAME)
        print(
            f"{name}: it loses {game.loss_to_the_solver():.4f} to the solver. "
            f"The best answer gains {game.best_gain():.4f}, "
            f"and exploit {exploited(bot, *SMALL_GAME, 2_000_000)}",
            flush=True,
        )


def simple() -> None:
    for name, (rules, stacks) in (USUAL | other_rooms()).items():
        bot, ante = zjh.Bot(rules), zjh.Game(rules, stacks).view(None).ante
        styles = {
            it: partial(styled, zjh.Style.preset(it), bot, rules, stacks) for it in STYLE_NAMES
        }
        others = {
            it: partial(winnings, player, bot, rules, stacks) for it, player in STRATEGIES.items()
        }
        cells = []
        for matches in (styles, others):
            (mean, stderr), best = max((settled(match), it) for it, match in matches.items())
            cells.append(f"{mean / ante:+.2f} ± {stderr / ante:.2f} ({best})")
        print(f"{name}: the best style wins {cells[0]}, and the best other {cells[1]}", flush=True)


def styled(
    style: zjh.Style, bot: zjh.Bot, rules: zjh.Rules, stacks: list[int], games: int
) -> zjh.Estimate:
    players = [style, *[bot] * (len(stacks) - 1)]
    result = zjh.simulate(rules, players, stacks, games=games, seed=1, threads=1, progress=False)
    return zjh.Estimate(result.mean[0], result.stderr[0])


def settled(match: Callable[[int], zjh.Estimate]) -> zjh.Estimate:
    """Play more games until the result is three standard errors from zero, or up to a limit."""
    for games in (1000, 6000, 40_000, 150_000):
        if abs((won := match(games)).mean) > 3 * won.stderr:
            break
    return won


if __name__ == "__main__":
    parts = {part.__name__: part for part in (shipped, trained, solved, simple)}
    parser = argparse.ArgumentParser(
        "python -m strength", description="Results are in antes a game."
    )
    parser.add_argument("parts", nargs="+", choices=parts)
    for part in parser.parse_args().parts:
        parts[part]()
