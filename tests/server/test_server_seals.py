"""Sealed tables, with real clients who check their receipts with both verifiers."""

import random
import secrets

from server_harness import play_out

import zjh
from both_verifiers import verifier  # noqa: F401

# ruff: noqa: F811

NAMES = ("ann", "bo", "张三")


def sit_down(server, names=NAMES, rules="jokers"):
    players = [server.connect() for _ in names]
    for client, name in zip(players, names, strict=True):
        reply = client.ok(type="join", table="t", name=name, rules=rules, sealed=True)
        assert reply["sealed"]
        client.token = reply["token"]
    return players


def pledge_all(players):
    seeds = [secrets.token_hex(32) for _ in players]
    for client, seed in zip(players, seeds, strict=True):
        client.ok(type="pledge", pledge=zjh.pledge(seed))
    return seeds


def states_of(client, game):
    client.catch_up()
    return [it for it in client.frames if it["type"] == "state" and it["game"] == game]


def test_every_card_that_a_client_is_shown_comes_with_its_proof(server, verifier):
    players, rng = sit_down(server), random.Random(0)
    spectator = server.watch()
    for game in (1, 2):
        seeds = pledge_all(players)
        players[0].deal()
        seal = spectator.catch_up()["seal"]
        assert (seal["serial"], seal["game"], spectator.state["game"]) == (game, game, game - 1)
        assert not any(seed in str(spectator.frames) for seed in seeds)
        for client, seed in zip(players, seeds, strict=True):
            assert client.catch_up()["seal"] == seal
            client.ok(type="seed", seed=seed)
        play_out(players, rng)

        for client, seed in zip([spectator, *players], [None, *seeds], strict=True):
            proved = None
            for state in states_of(client, game):
                if "receipt" in state:
                    proved = verifier(state["receipt"], seal, seed)
                shown = [seat["hand"] for seat in state["view"]["seats"]]
                assert proved["hands"] == tuple(it and zjh.Hand(it, jokers=True) for it in shown)
            assert (proved["seeded"], proved["without"]) == (NAMES, ())
            assert any(proved["hands"])


def test_a_seal_and_its_seeds_outlast_a_kill_and_a_player_whose_seed_is_late_sits_out(server):
    players = sit_down(server)
    seeds = pledge_all(players)
    players[0].deal()
    players[0].ok(type="seed", seed=seeds[0])
    seal = players[0].state["seal"]
    assert players[0].state["awaited"] == ["bo", "张三"]
    server.kill()
    server.start("--turn-seconds", "0.05")
    ann = server.resume(players[0])
    while ann.state.get("seal", seal) == seal:
        ann.receive()
    assert (ann.state["seal"], ann.state["game"]) == (None, 0)
    assert [chair["sitting_out"] for chair in ann.state["chairs"] if chair] == [False, True, True]


def test_a_newcomer_voids_the_seal_and_no_pledge_serves_twice(server):
    ann, bo = sit_down(server, NAMES[:2])
    seeds = pledge_all([ann, bo])
    ann.deal()
    ann.ok(type="seed", seed=seeds[0])
    ann.ok(type="add_bot", name="bot")
    assert ann.state["seal"] is None
    assert bo.refused(type="seed", seed=seeds[1]) == "not_sealed"
    [seed] = pledge_all([bo])
    ann.deal()
    seal = ann.state["seal"]
    assert (seal["serial"], seal["game"], seal["pledges"]) == (2, 1, [None, zjh.pledge(seed), None])
    bo.ok(type="seed", seed=seed)
    assert zjh.verify(bo.state["receipt"], seal=seal, seed=seed).seeded == ("bo",)


def test_refusals_at_a_sealed_table(server):
    ann, bo = sit_down(server, NAMES[:2])
    seeds = pledge_all([ann, bo])
    assert ann.refused(type="seed", seed=seeds[0]) == "not_sealed"
    ann.deal()
    before = ann.state
    assert bo.refused(type="deal", game=1) == "sealed"
    assert ann.refused(type="seed", seed=seeds[1]) == "bad_seed"
    for bad in (None, 7, "", "z" * 64, seeds[0] + "\n"):
        assert ann.refused(type="seed", seed=bad) == "bad_message"
        assert ann.refused(type="pledge", pledge=bad) == "bad_message"
    assert server.watch().refused(type="pledge", pledge=seeds[0]) == "not_a_player"
    refusal = server.connect().refused(type="join", table="t", name="cy", sealed=False)
    assert refusal == "against_the_rules"
    assert server.join("cy", "plain").refused(type="pledge", pledge=seeds[0]) == "not_sealed"
    assert ann.catch_up() == before
