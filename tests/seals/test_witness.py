"""A witness against houses that cheat, in Python and in JavaScript."""

import copy
import json
import pickle
import shutil
import subprocess
from functools import partial
from pathlib import Path
from unittest.mock import Mock

import pytest
from seal_helpers import NAMES, put, table_of
from witness_helpers import OTHERS, deal, seal_with, seated, told

import zjh
from both_verifiers import NODE_ENV, Witness, in_node, language  # noqa: F401
from zjh.table.seals import SealedDeck

# ruff: noqa: F811

SEED = "ab" * 32


def compared(language, **changes):
    """Ann meets seat 1, and whoever loses that, seat 2 then folds."""
    table, me = seated(language, compare_from_round=1, **changes)
    game = deal(table, me)
    game.compare(0, 1)
    game.forfeit(2)
    return game, me


def first(events, kind):
    return next(event for event in events if event["kind"] == kind)


# Houses that cheat at the seal


def test_a_house_that_swaps_the_pledge(language):
    table, me = seated(language)
    pledge = me.pledge()
    assert me.reveal(seal_with(table, zjh.pledge(SEED))) == "pledge"
    assert me.reveal(table.seal({7: pledge}).to_dict()) == "seat"
    assert me.reveal(table.seal({"ann": pledge, 7: pledge}).to_dict()) == "pledge"
    assert me.reveal({**seal_with(table, pledge), "players": ["ann", "ann", 7]}) == "seat"
    assert zjh.pledge(me.reveal(seal_with(table, pledge))) == pledge  # the refusals cost nothing
    assert me.dropped() == 0


def test_a_house_that_seals_twice_and_deals_the_seal_that_it_likes(language):
    table, me = seated(language)
    pledge, twin = me.pledge(), copy.copy(table)
    seal, other = seal_with(table, pledge), seal_with(twin, pledge)
    seed = me.reveal(seal)
    assert me.reveal(other) == me.reveal(seal) == "pledge"
    (game := twin.deal(seeds={"ann": seed, **OTHERS})).look(0)
    assert me.verify(*told(game)) == "seal"
    assert me.reveal(seal_with(table_of(), me.pledge())) == "serial"


def test_a_house_that_seals_again_on_a_seed_that_it_knows(language):
    table, me = seated(language)
    seed = me.reveal(seal_with(table, pledge := me.pledge()))
    assert me.reveal(seal_with(table, pledge)) == "pledge"
    (game := table.deal(seeds={"ann": seed, **OTHERS})).look(0)
    assert me.verify(*told(game)) == "seal"


def test_a_house_that_collects_two_seeds_can_deal_only_the_later_seal(language):
    table, me = seated(language)
    seed = me.reveal(seal_with(table, me.pledge()))
    (game := copy.copy(table).deal(seeds={"ann": seed, **OTHERS})).look(0)
    me.reveal(seal_with(table, me.pledge()))
    assert (me.verify(*told(game)), me.dropped()) == ("seal", 1)


def test_dropped_seals_are_counted_however_the_house_numbers_them(language):
    table, me = seated(language)
    seal_with(table, me.pledge())  # no seed went out for this one
    me.reveal(seal_with(table, me.pledge()))
    assert me.dropped() == 0
    me.reveal({**seal_with(table, me.pledge()), "game": 2})
    assert me.dropped() == 1
    (game := deal(table, me)).void()
    assert me.verify(*told(game))["hands"][0] == game.all_hands()[0]
    (game := deal(table, me)).void()
    assert (me.verify(*told(game))["seeded"], me.dropped()) == (("ann", "张三"), 2)
    me.reveal({**seal_with(table, me.pledge()), "game": 2})  # a game that is played again
    assert me.dropped() == 3


def test_a_seal_may_cross_a_newer_pledge(language):
    table, me = seated(language)
    older, newer = me.pledge(), me.pledge()
    for pledge in (older, newer):
        assert zjh.pledge(me.reveal(json.dumps(seal_with(table, pledge)))) == pledge


@pytest.mark.parametrize("dropped", ["ann", "张三"])
def test_a_house_that_drops_a_seed(language, monkeypatch, dropped):
    table, me = seated(language)
    seeds = {"ann": me.reveal(seal_with(table, me.pledge())), **OTHERS}
    del seeds[dropped]
    monkeypatch.setattr(SealedDeck, "deal", SealedDeck._dealt_by)
    (game := table.deal(seeds=seeds)).look(0)
    story = told(game)
    assert me.verify(*story) == "left_out"
    story.receipt["without"] = []
    assert me.verify(*story) == "seed"


@pytest.mark.parametrize(
    "change", [{"rake_percent": 5}, {"ranking": "classic"}, {"rake_cap": 10**30}], ids=str
)
def test_a_house_that_changes_the_rules(language, change):
    table, me = seated(language)
    assert me.reveal(seal_with(table.with_rules(**change), me.pledge())) == "rules"
    seal = seal_with(table, me.pledge())
    assert me.reveal({**seal, "rules": {**seal["rules"], "house_wins_ties": True}}) == "rules"
    del seal["rules"]["rake_on"]
    assert me.reveal(seal) == "rules"


def test_no_seed_goes_out_under_rules_that_could_hide_a_winning_hand(language):
    me = Witness(language, "ann", rules := zjh.Rules().to_dict())
    assert me.reveal({**seal_with(table_of(), me.pledge()), "rules": rules}) == "rules"


# Houses that cheat in the game


def test_a_house_that_gives_another_seats_receipt(language):
    table, me = seated(language, show_at_end="all")
    (game := deal(table, me)).call(0)
    game.look(1)
    assert me.verify(*told(game, 1)) == "closed"
    game.fold(1), game.fold(2)
    assert me.verify(*told(game, 1)) == "story"  # although that receipt opens every hand


def test_a_house_that_leaves_a_hand_closed(language):
    game, me = compared(language)
    for seat in (0, 1):
        receipt, view, events = told(game)
        receipt["hands"][seat] = None
        assert me.verify(receipt, view, events) == "closed"
        view["seats"][seat] |= {"hand": None, "category": None}
        for event in events:
            event["hands"][seat] = None
        assert me.verify(receipt, view, events) == "closed"


def test_a_house_that_shows_other_cards_than_were_dealt(language):
    game, me = compared(language)
    other = [zjh.format_card(card) for card in game.all_hands()[2]]
    for path in [(1, "seats", 0, "hand"), (1, "seats", 1, "hand"), (2, 0, "hands", 0)]:
        put(story := told(game), path, other)
        assert me.verify(*story) == "shown"
    put(story := told(game), (1, "seats", 0, "hand"), lambda hand: [*hand, hand[0]])
    assert me.verify(*story) == "shown"
    put(story := told(game), (1, "seats", 0, "category"), lambda it: "flush" * (it != "flush"))
    assert me.verify(*story) == "shown"
    put(story := told(game), (1, "seats", 2, "hand"), other)
    assert me.verify(*story) == "closed"


def judge_wrongly(monkeypatch, **methods):
    """Games then pass these methods an honest evaluator. A witness has one of its own."""

    def crooked(rules):
        honest = zjh.Evaluator(rules.ranking)
        return Mock(wraps=honest, **{name: partial(of, honest) for name, of in methods.items()})

    monkeypatch.setattr(zjh.Rules, "_evaluator", property(crooked))


def test_a_house_that_names_the_wrong_loser_and_pays_accordingly(language, monkeypatch):
    judge_wrongly(monkeypatch, compare=lambda honest, a, b: honest.compare(b, a))
    game, me = compared(language)
    assert me.verify(*told(game)) == "loser"


def test_a_house_that_pays_the_wrong_winner_of_a_showdown(language, monkeypatch):
    def first_loser(honest, hands):
        return [min(set(range(len(hands))) - set(honest.showdown(hands)))]

    judge_wrongly(monkeypatch, showdown=first_loser)
    table, me = seated(language, cap=10, ranking="classic")
    assert me.verify(*told(deal(table, me))) == "winner"


def test_a_house_that_names_the_right_winner_and_pays_another(language):
    game, me = compared(language, rake_percent=10)
    _, view, events = story = told(game)
    first(events, "win")["seat"] = 2
    assert me.verify(*story) == "winner"
    _, view, events = story = told(game)
    view["payoffs"][game.winners[0]] -= 5
    view["payoffs"][2] += 5
    assert me.verify(*story) == "payout"
    for kind, seat in [("refund", 2), ("rake", None), ("bonus", 0)]:
        _, view, events = story = told(game)
        first(events, "rake").update(
            kind=kind, seat=seat, amount=9, target=2 if seat == 0 else None
        )
        assert me.verify(*story) == "payout"


def test_a_house_that_keeps_a_bonus(language):
    bonus = {category.name.lower(): 1 for category in zjh.Category}
    game, me = compared(language, bonus=bonus)
    assert isinstance(me.verify(*told(game)), dict)
    _, view, events = story = told(game)
    paid = first(events, "bonus")
    view["payoffs"][paid["seat"]] += 10
    view["payoffs"][paid["target"]] -= 10
    paid["amount"] = 0
    assert me.verify(*story) == "payout"


def test_a_story_must_be_whole(language):
    game, me = compared(language)
    receipt, view, events = told(game)
    for part in ([], events[1:], events[:-1], events + events, events[:4] + events[5:]):
        assert me.verify(receipt, view, part) == "story"
    assert me.verify(receipt, {**view, "is_over": False, "payoffs": []}, events) == "story"
    assert (
        Witness(language, "ann", game.rules.to_dict()).verify(receipt, view, events) == "left_out"
    )
    assert me.verify(*map(json.dumps, (receipt, view, events)))["hands"] == game.view(0).hands


def test_a_servers_own_card_numbers(language):
    table = zjh.Table(rules := zjh.Rules.preset("yimu"), codec="wanghu")
    for name in NAMES:
        table.join(name, 100)
    me = Witness(language, "ann", rules.to_dict(), "wanghu")
    (game := deal(table, me)).look(0)
    assert me.verify(*told(game))["hands"] == game.view(0).hands
    put(story := told(game), (1, "seats", 0, "hand", 0), lambda number: number ^ 0x10)
    assert me.verify(*story) == "shown"
    game.void()
    me = Witness(language, "ann", rules.to_dict())
    (game := deal(table, me)).look(0)
    assert me.verify(*told(game)) == "malformed"


# One language each


def test_two_seals_at_once_get_one_seed_in_javascript():
    with in_node() as node:
        table, me = seated(node)
        pledge = me.pledge()
        seals = [seal_with(table, pledge) for _ in range(2)]
        assert me.revealAtOnce(*seals) == ["revealed", "pledge"]


@pytest.mark.skipif(shutil.which("node") is None, reason="needs Node")
def test_javascript_says_that_a_page_needs_https():
    module = json.dumps((Path(__file__).parents[2] / "examples" / "verify.mjs").as_uri())
    script = f"""Object.defineProperty(globalThis, "crypto", {{ value: {{}} }});
        import({module}).then((it) => it.newSeed()).catch((error) => console.log(error.message));"""
    assert "HTTPS" in subprocess.check_output(["node", "-e", script], text=True, env=NODE_ENV)


def test_python_takes_objects_keeps_its_own_seal_and_can_be_stored():
    table = zjh.Table(zjh.Rules.preset("yimu"), codec="wanghu")
    table.join(2**60, 100), table.join("bo", 100)
    me = zjh.Witness(2**60, table.rules)
    seal = table.seal({2**60: me.pledge()}, dealer=1)
    seed = me.reveal(sent := seal.to_dict())
    sent["rules"].clear()
    assert seed not in repr(me)
    (game := table.deal(seeds={2**60: seed})).fold(0)
    proved = pickle.loads(pickle.dumps(me)).verify(game.receipt(0), game.view(0), game.events(0))
    assert proved == zjh.verify(game.receipt(0), seal=seal, seed=seed)
    with pytest.raises(zjh.VerificationError, match=r"^view: rake: expected `int`, not '0'$"):
        me.verify(game.receipt(0), {**game.view(0).to_dict(), "rake": "0"}, [])
