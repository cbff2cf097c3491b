"""Sealing and dealing, as a server does it."""

import collections
import copy
import doctest
import hashlib
import itertools
import json
import pickle
import random
import re
from pathlib import Path

import pytest
from scipy.stats import chisquare
from seal_helpers import NAMES, SAVED, dealt, dealt_without_ann, folded, seal_for, table_of

import zjh
from zjh.table import commitments

SEED = bytes(range(32))


def refusal(call, *arguments, **options):
    with pytest.raises(zjh.IllegalActionError) as caught:
        call(*arguments, **options)
    assert caught.value.text("zh") != str(caught.value)
    return caught.value.code


def test_a_pledge_is_the_hash_that_the_manual_gives():
    expected = hashlib.sha256(f'["zjh/1/pledge","{SEED.hex()}"]'.encode()).hexdigest()
    assert zjh.pledge(SEED) == zjh.pledge(SEED.hex()) == zjh.pledge(SEED.hex().upper()) == expected
    for bad in (b"", SEED[1:], SEED.hex().encode(), SEED.hex() + "\n", "g" * 64):
        with pytest.raises(zjh.ZjhError, match="32 bytes or 64 hex digits"):
            zjh.pledge(bad)
    with pytest.raises(TypeError):
        zjh.pledge(32)


@pytest.mark.parametrize("size", [20, 21, 24, 52, 53, 54])
def test_the_draw_gives_each_choice_the_same_number_of_bytes(size, monkeypatch):
    picks = collections.Counter()
    for byte in range(256):
        stream = iter([byte])
        monkeypatch.setattr(commitments, "_stream", lambda key, stream=stream: stream)
        try:
            picks.update(commitments.draw("", size, 1))
        except StopIteration:
            assert byte >= 256 - 256 % size
    assert picks == dict.fromkeys(range(size), 256 // size)


def test_every_order_is_drawn_equally_often():
    orders = collections.Counter(tuple(commitments.draw(str(key), 5, 5)) for key in range(6000))
    assert orders.keys() == set(itertools.permutations(range(5)))
    assert chisquare(list(orders.values())).pvalue > 0.01


def test_the_deck_comes_from_the_system_even_at_a_seeded_table():
    decks = set()
    for _ in range(2):
        table = zjh.Table(zjh.Rules.preset("yimu"), rng=random.Random(0))
        table.join("ann", 100), table.join("bo", 100)
        decks.add(table.seal({"ann": zjh.pledge(SEED)}).deck)
    assert len(decks) == 2


def test_the_seal_names_the_game_that_follows():
    table = table_of()
    seal = table.seal({7: zjh.pledge(SEED)})
    assert (seal.serial, seal.game, seal.players) == (1, 1, NAMES)
    assert seal.pledges == (None, zjh.pledge(SEED), None)
    assert zjh.Rules.from_dict(seal.rules) == table.rules
    assert zjh.Seal.from_dict(json.loads(json.dumps(seal.to_dict()))) == seal == table.pending_seal
    game = table.deal(seeds={7: SEED})
    assert (game.dealer, game.seal, table.pending_seal) == (seal.dealer, seal, None)
    game.void()
    assert zjh.verify(game.receipt(1), seal=seal, seed=SEED).seeded == (7,)


def test_nothing_that_is_sent_holds_the_secret_or_a_closed_card():
    _, game, seal, _ = folded()
    secret = json.loads(game.to_json())["seal"]["secret"]
    assert secret not in json.dumps([seal, game.receipt(0), repr(game.seal)])
    for viewer in (None, 0, 1, 2):
        text = json.dumps(game.receipt(viewer))
        own = () if viewer is None else game.all_hands()[viewer].cards
        assert set(map(zjh.parse_card, re.findall(r'"([2-9TJQKA][shdc])"', text))) == set(own)
        salts = [commitments.digest("salt", secret, place) for place in range(52)]
        assert sum(salt in text for salt in salts) == len(own)


def test_a_caller_cannot_change_the_table_through_what_it_was_given():
    table = table_of()
    seal, seeds = seal_for(table, NAMES)
    sent = seal.to_dict()
    seal.to_dict()["rules"]["ranking"].clear()
    game = table.deal(seeds=seeds)
    for value in game.receipt(0).values():
        if isinstance(value, list | dict):
            value.clear()
    game.void()
    assert zjh.verify(game.receipt(0), seal=sent, seed=seeds["ann"]).seeded == NAMES


def test_refusals_change_nothing():
    table = table_of()
    assert refusal(table.deal, seeds={"ann": SEED}) == "not_sealed"
    assert refusal(table.seal, {}) == "not_pledged"
    _, seeds = seal_for(table, NAMES[:2])
    before = table.to_json()
    for bad in ("", "x" * 64, None, 5, ["a"]):
        assert refusal(table.seal, {"ann": bad}) == "bad_pledge"
        assert refusal(table.deal, seeds={**seeds, "ann": bad}) == "bad_seed"
    for stranger in ("eve", "7"):
        assert refusal(table.seal, {stranger: zjh.pledge(SEED)}) == "not_dealt_in"
    assert refusal(table.deal, seeds={**seeds, "ann": seeds[7]}) == "bad_seed"
    assert refusal(table.deal, seeds={7: seeds[7]}) == refusal(table.deal) == "missing_seed"
    assert refusal(table.deal, seeds={**seeds, "张三": SEED}) == "not_pledged"
    for known in ({"dealer": 0}, {"rng": random.Random(0)}, {"hands": ["As Ah Ad"] * 3}):
        assert refusal(table.deal, seeds=seeds, **known) == "sealed"
    for mistyped in ({"seeds": [SEED]}, {"seeds": seeds, "without": ["ann"]}):
        with pytest.raises(TypeError):
            table.deal(**mistyped)
    assert table.to_json() == before
    table.deal(seeds=seeds)
    assert refusal(table.seal, {}) == "game_running"
    assert refusal(table_of().deal().receipt, 0) == "not_sealed"


@pytest.mark.parametrize("name", ["\ud800", "x" * 70_000], ids=["surrogate", "long"])
def test_a_seal_that_no_verifier_would_read_is_not_made(name):
    with pytest.raises(zjh.RulesError, match="can't be sealed"):
        table_of(["ann", name]).seal({"ann": zjh.pledge(SEED)})


@pytest.mark.parametrize(
    "change",
    [
        lambda table: table.join("eve", 1000),
        lambda table: table.leave("张三"),
        lambda table: table.sit_in("idle"),
        lambda table: table.top_up("poor", 1000),
        lambda table: (table.sit_out("张三"), table.sit_in("张三")),
        lambda table: (table.leave("张三"), table.join("张三", 1000)),
    ],
)
def test_a_change_of_players_voids_the_seal_and_the_serial_shows_it(change):
    table = table_of([*NAMES, "idle"])
    table.sit_out("idle"), table.join("poor", 1)
    first, seeds = seal_for(table, ["ann"])
    table.top_up("ann", 5)
    assert table.pending_seal == first
    change(table)
    assert refusal(table.deal, seeds=seeds) == "not_sealed"
    for voided in (table, zjh.Table.from_json(table.to_json()), table.with_rules(ante=5)):
        assert refusal(voided.deal) == "seal_voided"
        (plain := copy.copy(voided)).unseal()
        assert plain.deal().seal is None
    second, _ = seal_for(zjh.Table.from_json(table.to_json()), ["ann"])
    assert (second.serial, second.game) == (2, 1)
    assert second.deck != first.deck


@pytest.mark.parametrize(
    "clone",
    [
        lambda it: type(it).from_json(it.to_json()),
        lambda it: pickle.loads(pickle.dumps(it)),
        copy.copy,
        copy.deepcopy,
    ],
)
def test_a_seal_survives_saving_and_copying(clone):
    table = table_of([*NAMES, 2**60], ranking={"jokers": 2})
    seal, seeds = seal_for(table, ["ann", 2**60])
    loaded = clone(table)
    assert loaded.pending_seal == seal
    game, twin = (it.deal(seeds=seeds) for it in (table, loaded))
    for each in (game, twin):
        each.void()
    receipt = game.receipt(0)
    assert zjh.verify(receipt, seal=seal, seed=seeds["ann"]).hands == game.view(0).hands
    for each in (twin, clone(game), clone(table).game):
        assert each.receipt(0) == receipt


@pytest.mark.parametrize(
    "damage",
    [
        lambda saved: saved["seal"].update(secret="0" * 64),
        lambda saved: saved["seal"]["seeds"].reverse(),
        lambda saved: saved["seal"]["seal"].update(serial=9),
        lambda saved: saved["hands"].reverse(),
        lambda saved: saved["players"].reverse(),
        lambda saved: saved["rules"].update(ante=11),
        lambda saved: saved.update(dealer=(saved["dealer"] + 1) % 3),
        lambda saved: saved.update(players=None),
    ],
)
def test_a_saved_game_must_agree_with_its_seal(damage):
    damage(saved := json.loads(dealt().game.to_json()))
    with pytest.raises(zjh.FileFormatError):
        zjh.Game.from_json(json.dumps(saved))


def test_the_manuals_vectors_are_the_librarys():
    manual = (Path(__file__).parents[2] / "docs" / "seals.md").read_text("utf-8")
    vectors = manual[manual.index(">>> seed, salt") :].partition("```")[0]
    names = {"H": commitments.digest, "draw": commitments.draw}
    test = doctest.DocTestParser().get_doctest(vectors, names, "vectors", None, 0)
    assert tuple(doctest.DocTestRunner().run(test)) == (0, 9)


def test_a_late_seed_costs_a_seal_and_its_player_sits_out():
    table = table_of()
    _, seeds = seal_for(table, NAMES)
    assert refusal(table.with_rules, ante=5) == "sealed"
    table.unseal()
    assert refusal(table.deal, seeds=seeds) == "not_sealed"
    table.sit_out("ann")
    seal, seeds = seal_for(table, table.ready)
    assert (table.deal(seeds=seeds).players, seal.serial, seal.game) == (NAMES[1:], 2, 1)


def test_no_seal_where_a_player_could_lose_to_a_hand_that_stays_closed():
    table = table_of(reveal_compared=False, show_at_end="in")
    before = table.to_json()
    with pytest.raises(zjh.RulesError, match="reveal_compared=True or show_at_end='all'"):
        seal_for(table, NAMES)
    assert table.to_json() == before
    for changes in ({"reveal_compared": True}, {"show_at_end": "all"}):
        assert seal_for(table.with_rules(**changes), NAMES)[0].serial == 1
    table.sit_out(7)
    assert seal_for(table, ["ann"])[0].players == ("ann", "张三")


def test_a_game_dealt_without_a_seed_still_gives_the_same_receipts():
    game = dealt_without_ann().game
    stored = (SAVED / "without-receipts-v1.jsonl").read_text("utf-8").splitlines()
    for each in (game, zjh.Game.from_json(game.to_json())):
        receipts = [each.receipt(viewer) for viewer in (None, 0)]
        assert [json.dumps(receipt, separators=(",", ":")) for receipt in receipts] == stored


def test_a_stored_seal_still_deals_under_rules_that_could_not_be_sealed_now():
    text = (SAVED / "waiting-table-v2.json").read_text("utf-8")
    table = zjh.Table.from_json(zjh.Table.from_json(text).to_json())
    assert table.pending_seal.to_dict() == json.loads(text)["seal"]["seal"]
    game = table.deal(seeds={"ann": bytes(32)})
    assert list(map(str, game.all_hands())) == ["Ah Qs 4h", "5s 5c 3s", "Ts 8d 2c"]


def test_a_seal_that_was_voided_in_a_version_2_save_allows_no_plain_deal():
    saved = json.loads((SAVED / "waiting-table-v2.json").read_text("utf-8"))
    assert refusal(zjh.Table.from_json(json.dumps({**saved, "seal": None})).deal) == "seal_voided"
