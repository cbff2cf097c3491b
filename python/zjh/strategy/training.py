"""Trains a bot for one room, and measures how much can be won from a bot."""

from __future__ import annotations

import random
from collections.abc import Iterable
from dataclasses import dataclass

from zjh.errors import quote
from zjh.strategy import learning
from zjh.strategy.bot import Bot
from zjh.strategy.bot_file import shipped_weights
from zjh.strategy.core import core_policy, core_seed
from zjh.strategy.learning import Budget, Room
from zjh.strategy.progress import progress_bar
from zjh.strategy.simulation import simulate_rooms
from zjh.table.checks import checked_switch, number_within
from zjh.table.forms import checked_stacks, compiled_form
from zjh.table.rules import Rules, checked_rules

_OTHER_TABLES, _GIVEN_TABLES = 200, 1000  # how often `train` plays each kind
_LEAST_CHANCE_OF_AN_ANSWER = 0.3  # a best answer has no need to mix its choices


@dataclass(frozen=True, slots=True)
class Exploit:
    """The result of `exploit`.

    Attributes:
        gain: What the answer wins above what the bot wins in the same seat, in antes a game. It is
            a lower bound: a better answer may exist. It is negative if the answer is the weaker.
        stderr: The standard error of `gain`.
    """

    gain: float
    stderr: float


def train(
    rules: Rules,
    stacks: Iterable[int],
    *,
    seconds: float | None = None,
    iterations: int | None = None,
    seed: int | None = None,
    progress: bool = True,
) -> Bot:
    """Return a bot that has learned this room by self-play, starting from the shipped network.

    It learns on one core, for `seconds` of that core's time (by default 60) or for `iterations`
    of 256 games. With `iterations`, a `seed` gives the same bot again on the same machine. One game
    in six has other stacks and seats, since those change at a real table.

    Raises:
        RulesError: The stacks don't fit the rules, or the amounts could overflow in the core.
    """
    stacks, budget = _checked(rules, stacks), Budget.of(seconds, iterations, 60)
    rng = random.Random(core_seed(seed))
    rooms = [_varied(rules, stacks, rng) for _ in range(_OTHER_TABLES)]
    rooms += [(rules, stacks)] * _GIVEN_TABLES
    with progress_bar(checked_switch("progress", progress)) as report:
        learned = learning.learn(shipped_weights(), [rooms], learning.ONE_ROOM, budget, rng, report)
    return Bot(rules, seed)._equip(rules, learned[0])


def exploit(
    bot: Bot,
    rules: Rules,
    stacks: Iterable[int],
    *,
    seconds: float | None = None,
    iterations: int | None = None,
    games: int = 200_000,
    seed: int | None = None,
    progress: bool = True,
) -> Exploit:
    """Learn the best answer that can be found to a table of this bot, and measure what it gains.

    The answer takes the first of `stacks`, the bot takes all others, and the dealer rotates. It
    learns as `train` does, by default for 15 `seconds`. Then it plays `games` fresh deals, and so
    does the bot in its place.

    Raises:
        RulesError: As for `train`; or the bot was trained for another ranking.
    """
    stacks, budget = _checked(rules, stacks), Budget.of(seconds, iterations, 15)
    games, rng = number_within("games", games, 2), random.Random(core_seed(seed))
    if not isinstance(bot, Bot) or core_policy(bot, rules) is None:
        raise TypeError(f"exploit needs a Bot that plays by its network, not {quote(bot)}")
    with progress_bar(checked_switch("progress", progress)) as report:
        _, partner = learning.learn(
            bot._weights, [[(rules, stacks)]], learning.ATTACK, budget, rng, report
        )
    answer = Bot(rules)
    answer._least_chance = _LEAST_CHANCE_OF_AN_ANSWER
    answer._equip(rules, partner)
    others = [bot] * (len(stacks) - 1)
    tables = [(rules, [bot, *others]), (rules, [answer, *others])]
    *_, gained = simulate_rooms(tables, stacks, games, rng.getrandbits(63), None, progress)
    ante = compiled_form(rules, stacks).start(stacks, 0).ante
    return Exploit(gained.mean[0] / ante, gained.stderr[0] / ante)


def _checked(rules: Rules, stacks: Iterable[int]) -> tuple[int, ...]:
    checked = checked_stacks(checked_rules(rules), stacks)
    compiled_form(rules, checked)
    return checked


def _varied(rules: Rules, stacks: tuple[int, ...], rng: random.Random) -> Room:
    """Return the room with any number of seats, and stacks from a tenth to thrice the given."""
    least, most = rules.ante or 1, compiled_form(rules, stacks).largest_stack
    seats = rng.randint(2, rules.max_players)
    drawn = (round(rng.choice(stacks) * rng.uniform(0.3, 1.7) ** 2) for _ in range(seats))
    return rules, tuple(min(max(stack, least), most) for stack in drawn)
