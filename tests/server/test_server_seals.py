"""Sealed tables, with real clients who check their receipts with both verifiers."""

import random
import secrets

from server_harness import play_out

import zjh
from both_verifiers import Witness, language  # noqa: F401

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


def test_witnesses_accept_what_the_server_tells_them(server, language):
    players, rng = sit_down(server), random.Random(0)
    rules, spectator = players[0].frames[0]["rules"], server.watch()
    witnesses = [Witness(language, name, rules) for name in NAMES]
    for game in (1, 2):
        for client, me in zip(players, witnesses, strict=True):
            client.ok(type="pledge", pledge=me.pledge())
        players[0].deal()
        seal = spectator.catch_up()["seal"]
        assert (seal["serial"], seal["game"], spectator.state["game"]) == (game, game, game - 1)
        for client, me in zip(players, witnesses, strict=True):
            client.ok(type="seed", seed=me.reveal(client.catch_up()["seal"]))
        play_out(players, rng)

        for client, me in zip(players, witnesses, strict=True):
            events, proved = [], None
            for state in states_of(client, game):
                events += state["events"]
                shown = [seat["hand"] for seat in state["view"]["seats"]]
                if "receipt" in state and any(shown):
                    proved = me.verify(state["receipt"], state["view"], events)
                hands = tuple(it and zjh.Hand(it, jokers=True) for it in shown)
                assert proved == ({"hands": hands, "seeded": NAMES} if any(shown) else None)
            assert (proved is not None, me.dropped()) == (True, 0)


def test_no_deal_until_a_player_has_pledged(server):
    ann, bo, cy = sit_down(server)
    [seed] = pledge_all([cy])
    cy.ok(type="sit_out")
    assert ann.refused(type="deal", game=1) == "not_pledged"
    cy.ok(type="sit_in")
    bo.deal()
    assert bo.state["seal"]["pledges"] == [None, None, zjh.pledge(seed)]
    assert 0 < bo.state["seconds_left"] <= 30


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
    bo.ok(type="sit_out"), ann.ok(type="sit_out")
    assert zjh.verify(bo.catch_up()["receipt"], seal=seal, seed=seed).seeded == ("bo",)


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
