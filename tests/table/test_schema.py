"""The JSON Schema that ships in the package describes what the package reads and writes."""

import dataclasses
import functools
import json
import random
import runpy
from importlib import resources

import pytest
from hypothesis import given, settings
from jsonschema import Draft202012Validator
from table_helpers import HERE, new_game
from test_client_messages import near_misses
from test_game_properties import random_step, rule_sets, seeds, take

import zjh

SCHEMA = json.loads((resources.files("zjh") / "schema.json").read_text("utf-8"))
DEFINITIONS = SCHEMA["$defs"]


@functools.cache
def validator(name):
    return Draft202012Validator({"$defs": DEFINITIONS, "$ref": f"#/$defs/{name}"})


def test_it_is_a_schema_and_is_the_one_that_the_types_give():
    Draft202012Validator.check_schema(SCHEMA)
    writer = runpy.run_path(str(HERE.parents[1] / "docs" / "tools" / "write_schema.py"))
    assert writer["schema"]() == SCHEMA, "run docs/tools/write_schema.py"


def test_random_games_fit():
    kinds = set()

    @settings(max_examples=30)
    @given(rule_sets, seeds)
    def check(rules, seed):
        rng = random.Random(seed)
        if not rules.credit and seed % 2:
            rules = dataclasses.replace(rules, shove_from_round=1)
        table, codec = zjh.Table(rules, rng=rng), rng.choice([None, "wanghu"])
        for player in ("ann", 7, "张三"):
            table.join(player, rng.randint(25, 90))
        if sealed := rules.reveal_compared:
            table.seal({7: zjh.pledge(bytes(32))})
        validator("saved_table").validate(json.loads(table.to_json()))
        game = table.deal(meta={"seed": seed}, seeds={7: bytes(32)} if sealed else None)
        while not game.is_over:
            seat, message = random_step(game, rng)
            validator("view").validate(game.view(seat).to_dict(codec=codec))
            if isinstance(message, dict):
                validator("message").validate(message)
            take(game, seat, message)
        for action in game.view(0).legal_actions:
            game.apply(0, action)
        validator("view").validate(game.view(0).to_dict(codec=codec))
        for event in game.events(0):
            validator("event").validate(event.to_dict(codec=codec))
            kinds.add(event.kind)
        validator("update").validate(json.loads(table.updates()[7]))
        if game.seal:
            validator("receipt").validate(game.receipt(0))
        validator("saved_game").validate(json.loads(game.to_json()))

    check()
    assert kinds >= {"shove", "show", "leave", "bonus", "rake", "compare", "showdown"}


@pytest.mark.parametrize("path", sorted(HERE.glob("saved/*.json")), ids=lambda path: path.name)
def test_stored_saves_fit_and_do_not_without_any_one_field(path):
    document, whole = json.loads(path.read_text("utf-8")), Draft202012Validator(SCHEMA)
    whole.validate(document)
    for name in document:
        assert not whole.is_valid({key: value for key, value in document.items() if key != name})


@given(near_misses)
def test_it_refuses_the_messages_that_a_game_calls_bad(message):
    try:
        new_game().apply(0, message)
        code = None
    except zjh.IllegalActionError as error:
        code = error.code
    if not any(isinstance(value, float) for value in message.values()):  # to JSON, 2.0 is 2
        assert validator("message").is_valid(message) == (code != "bad_message")
