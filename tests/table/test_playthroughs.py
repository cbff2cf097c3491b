"""Recorded games of each preset and example room, so that a change of the rules shows as a diff.

To record them again, run this file.
"""

import random
from pathlib import Path

import pytest

import zjh
from zjh.documents import read_settings

FOLDER = Path(__file__).with_name("playthroughs")
ROOMS = {
    **{name: {"preset": name} for name in ("classic", "yimu")},
    **{it.stem: read_settings(it) for it in FOLDER.parents[2].glob("examples/rooms/*.toml")},
}
WEIGHTS = {"call": 6, "look": 3, "all_in": 9}
GAMES = 5


def offer(action):
    stakes = sorted({action.min_stake, action.max_stake} - {None})
    number = "-".join(map(str, stakes or {action.target} - {None}))
    return f"{action.kind} {number}".strip() + (f" ({action.cost})" if action.cost else "")


def told(event):
    values = event.to_dict()
    fields = [f"{key}={values[key]}" for key in ("seat", "amount", "target", "loser", "reason")]
    hands = [f"{seat}:{hand}" for seat, hand in enumerate(event.hands) if hand]
    return " ".join(["   ", event.kind, *(f for f in fields if not f.endswith("None")), *hands])


def playthrough(name):
    rules, rng = zjh.Rules.from_dict(ROOMS[name]), random.Random(name)
    for number in range(GAMES):
        stacks = [rng.choice([100, 150, 400, 1000]) for _ in range(2 + number % 4)]
        game = zjh.Game(rules, stacks, number % len(stacks), rng=rng)
        yield f"stacks {stacks}, dealer {game.dealer}: {', '.join(map(str, game.all_hands()))}"
        while not game.is_over:
            legal, since = game.legal_actions(), len(game.events(None))
            yield f"  round {game.round}, seat {game.actor}: {', '.join(map(offer, legal))}"
            [action] = rng.choices(legal, [WEIGHTS.get(action.kind, 1) for action in legal])
            game.apply(game.actor, action)
            yield from map(told, game.events(None, since))
        yield f"  payoffs {list(game.payoffs)}"


@pytest.mark.parametrize("name", sorted(ROOMS))
def test_a_room_plays_as_recorded(name):
    assert list(playthrough(name)) == (FOLDER / f"{name}.txt").read_text("utf-8").splitlines()


if __name__ == "__main__":
    for name in ROOMS:
        (FOLDER / f"{name}.txt").write_text("\n".join([*playthrough(name), ""]), "utf-8")
