"""Saved games and tables: a FileFormatError, or one that saves again and plays on soundly."""

import copy
import json
import random
from pathlib import Path

import zjh

ODD_VALUES = [
    *[None, True, False, -1, 0, 1, 2, 3, 5, 17, 18, 100, 101, 2**63, 10**400, 10**4299, 1.0],
    *[float("nan"), "", "\ud800", "As", "shortest", "pot", "counterclockwise", "void", [], {}],
    *["look", "call", "raise_to", "compare", "all_in", "fold", "forfeit", {"pair": 3}],
    *["shove", "show", "leave", "none", "RJ", "rotate", "holders", "T", "AK47", 2.5, [1, 2]],
    *[{"kind": "void"}, {"seat": 0, "kind": "leave"}, {"seat": 1, "kind": "show"}],
]
WORDS = ["null", "true", "-0", "1e999", "Infinity", "\\ud800", "\ufeff", "[" * 60, '"kind"']


def play(game, rng, turns):
    for _ in range(turns):
        if game.is_over:
            return
        game.apply(game.actor, rng.choice(game.legal_actions()))


def saved_at(preset, turns, **changes):
    rng = random.Random(turns)
    table = zjh.Table(zjh.Rules.preset(preset, **changes), rng=rng)
    for player, chips in {"ann": 45, 7: 500, "波": 300}.items():
        table.join(player, chips)
    play(table.deal(), rng, turns)
    return [table.to_json().encode(), table.game.to_json().encode()]


SEEDS = [
    *saved_at("classic", 0),
    *saved_at("classic", 3, blind_rounds=1, max_rounds=2, look_out_of_turn=True),
    *saved_at("yimu", 4),
    *saved_at("yimu", 50, rake_percent=5, bonus={"high_card": 2}),
    *saved_at("yimu", 5, credit=True, stakes=(1, 2, 5), games=2, next_dealer="rotate"),
    *saved_at("yimu", 2, shove_from_round=1, allow_show=True, ranking=zjh.Ranking(jokers=2)),
    # Every version, with seals, scores, a leaver and a void game.
    *map(Path.read_bytes, sorted(Path(__file__).parent.parent.glob("tests/table/saved/*.json"))),
]


def places_in(value):
    """Each (container, key) of a JSON value."""
    keys = (
        range(len(value)) if isinstance(value, list) else value if isinstance(value, dict) else ()
    )
    return [place for key in keys for place in [(value, key), *places_in(value[key])]]


def mutate(data, seed):
    """Changes one value and keeps the JSON valid, as changes to bytes seldom do."""
    rng = random.Random(seed)
    try:
        places = places_in(document := json.loads(data))
    except (ValueError, RecursionError):
        return None
    if not places or rng.random() < 0.2:
        return None
    (container, key), (donor, donor_key) = rng.choice(places), rng.choice(places)
    change = rng.random()
    if change < 0.1:
        del container[key]
    elif change < 0.3 and isinstance(container, list):
        container.insert(key, copy.deepcopy(rng.choice(container)))
    elif change < 0.4:
        container[key] = copy.deepcopy(donor[donor_key])
    else:
        container[key] = rng.choice(ODD_VALUES)
    return json.dumps(document, separators=(",", ":")).encode()


def load(kind, data):
    try:
        loaded = kind.from_json(data)
    except zjh.FileFormatError as error:
        assert 0 < len(str(error).encode()) < 2000
        return None
    assert kind.from_json(loaded.to_json()).to_json() == loaded.to_json()
    return loaded


def check_game(game):
    play(game, random.Random(0), turns=20)
    assert min(game.stacks) >= 0 or game.rules.credit
    assert sum(game.stacks) + game.pot + game.rake == sum(game.starting_stacks)
    for viewer in (None, 0):
        shown = [game.view(viewer), *game.events(viewer)]
        json.dumps([item.to_dict() for item in shown], allow_nan=False)
        if game.seal:
            receipt = game.receipt(viewer)
            if (seed := receipt["seeds"][0]) and receipt["hands"][0] and not receipt["without"]:
                assert zjh.verify(receipt, seal=game.seal, seed=seed).hands == shown[0].hands
    assert zjh.Game.from_json(game.to_json()).stacks == game.stacks


def deal(table):
    try:
        return table.deal(seeds={"ann": bytes(32)})  # the seed of the stored seal
    except zjh.IllegalActionError:
        table.unseal()
        return table.deal(rng=0)


def check_table(table):
    if table.game:
        check_game(table.game)
    if table.can_deal:
        chips = sum(table.stacks.values())
        game = deal(table)
        check_game(game)
        assert sum(table.stacks.values()) + game.rake == chips
    loaded = zjh.Table.from_json(table.to_json())
    assert (loaded.stacks, loaded.scoreboard()) == (table.stacks, table.scoreboard())


def check(data):
    if game := load(zjh.Game, data):
        check_game(game)
    if table := load(zjh.Table, data):
        check_table(table)
