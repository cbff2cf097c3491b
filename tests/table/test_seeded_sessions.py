"""Under the rules of version 1.0, a seed gives the deals, views and events that it gave."""

import hashlib
import json
import random

import pytest

import zjh

RULES = {"rake_percent": 5, "rake_on": "pot", "bonus": {"pair": 2}, "bonus_matched": False}


def without_added_keys(view):
    values = view.to_dict()
    del values["game"]
    for seat in values["seats"]:
        del seat["category"]
    return values


def digest_of_sessions(preset):
    digest = hashlib.sha256()
    for seed in range(30):
        rng = random.Random(seed)
        table = zjh.Table(zjh.Rules.preset(preset, **RULES), rng=rng)
        for player in range(2 + seed % 4):
            table.join(player, rng.randint(25, 200))
        while table.can_deal and table.games_dealt < 3:
            game = table.deal()
            while not game.is_over:
                action = rng.choice(game.legal_actions())
                game.apply(game.actor, {**action.to_dict(), "stake": action.max_stake})
                for viewer in (None, 0):
                    digest.update(json.dumps(without_added_keys(game.view(viewer))).encode())
            digest.update(json.dumps([event.to_dict() for event in game.events(0)]).encode())
    return digest.hexdigest()[:16]


@pytest.mark.parametrize(
    ("preset", "digest"), [("classic", "d05f809e7143515f"), ("yimu", "76ca159f77ac3d64")]
)
def test_seeded_sessions_are_unchanged(preset, digest):
    assert digest_of_sessions(preset) == digest
