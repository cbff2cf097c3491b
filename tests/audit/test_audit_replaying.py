"""The audit's quick replay of a save gives what `Game.from_json` does, or leaves the save to it."""

import copy
import json
import random
from unittest import mock

import pytest

import zjh
from zjh.fairness import replayed
from zjh.fairness.auditor import Auditor
from zjh_fast.audit.replaying import Replayer

ROOMS = [
    zjh.Rules.preset("classic"),
    zjh.Rules.preset("yimu", rake_percent=2.5, bonus={"pair": 2}, allow_show=True),
    zjh.Rules.preset("yimu", shove_from_round=2, direction="counterclockwise", max_rounds=3),
    zjh.Rules.preset("yimu", credit=True, bonus={"flush": 3}, bonus_to="holders"),
    zjh.Rules.preset("classic", ranking=zjh.Ranking(jokers=2, lowest_rank="9"), cap=None),
]
ODD_VALUES = [None, True, -1, 0, 1, 2, 1.0, 10**13, 10**30, "", "As", "void", "fold", [], {}, [1]]


def saves(rng, count):
    for number in range(count):
        rules, seats = rng.choice(ROOMS), rng.randint(2, 5)
        stacks = [rng.randint(25, 400) for _ in range(seats)]
        players = rng.choice([None, rng.sample(["ann", "张三", 7, None, "e"], seats)])
        meta = rng.choice([None, {"id": number, "at": [1.5]}])
        game = zjh.Game(rules, stacks, rng.randrange(seats), rng=rng, players=players, meta=meta)
        while not game.is_over:
            if rng.random() < 0.03:
                game.forfeit(rng.randrange(seats))
            else:
                game.apply(game.actor, rng.choice(game.legal_actions()))
        if rules.allow_show:
            game.show(0)
        save = json.loads(game.to_json())
        yield rng.choice([save, save | {"room": 3}, {"time": 5, "game": save}])


def damaged(rng, record):
    """Change, drop or add one value somewhere, but seldom among the many of the rules."""
    record = parent = copy.deepcopy(record)
    while True:
        key = rng.choice(list(parent) if isinstance(parent, dict) else range(len(parent)))
        if not (isinstance(parent[key], (dict, list)) and parent[key]) or rng.random() < 0.15:
            break
        parent = parent[key]
    if (luck := rng.random()) < 0.15:
        del parent[key]
    elif luck < 0.3 and isinstance(parent, dict):
        parent[rng.choice(["stake", "target", "seal", "format"])] = rng.choice(ODD_VALUES)
    else:
        parent[key] = rng.choice(ODD_VALUES)
    return record


class NoReplayer:
    def __init__(self, *_):
        self.replay = lambda row: None


def entries(path, replayer):
    found = []
    with (
        mock.patch.object(replayed, "Replayer", replayer),
        mock.patch.object(Auditor, "add_games", lambda self, file, games: found.extend(games)),
    ):
        zjh.audit(path, codec="id")
    return found


@pytest.fixture
def write(tmp_path):
    def to_file(records):
        (tmp_path / "log.jsonl").write_text("\n".join(map(json.dumps, records)))
        return tmp_path / "log.jsonl"

    return to_file


def test_sound_saves_need_no_game(write):
    path = write(saves(random.Random(1), 1_000))
    expected = entries(path, NoReplayer)
    with mock.patch.object(zjh.Game, "from_dict", side_effect=AssertionError):
        assert entries(path, Replayer) == expected
    assert len(expected) == 1_000


def test_damaged_saves_are_judged_alike(write):
    rng = random.Random(2)
    sound = list(saves(rng, 200))
    records = [damaged(rng, rng.choice(sound)) for _ in range(4_000)]
    # A save from a newer version would stop the audit.
    path = write([sound[0], *(r for r in records if '"version": 1000' not in json.dumps(r))])
    expected = entries(path, NoReplayer)
    assert entries(path, Replayer) == expected
    assert 200 < sum(isinstance(entry, replayed.Played) for entry in expected) < 2_000
