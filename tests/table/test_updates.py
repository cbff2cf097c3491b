"""What a server sends and receives: updates, cursors, timeouts, and its own card numbers."""

import json
import pickle
import random
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from hypothesis import given, settings
from table_helpers import HANDS, new_game
from test_game_properties import entitled, random_step, rule_sets, seeds, small_deck, take, twin

import zjh

PLAYERS = ("ann", 7, "张三")
WANGHU = zjh.Codec.preset("wanghu")


def dealt_table(hands=HANDS[:3], codec=None, **changes):
    """Ann acts first."""
    table = zjh.Table(zjh.Rules.preset("yimu", **changes), codec=codec)
    for player in PLAYERS:
        table.join(player, 1000)
    table.deal(dealer=2, hands=hands)
    return table


def refusal(table, call, *arguments):
    before = table.to_json()
    with pytest.raises(zjh.IllegalActionError) as caught:
        call(*arguments)
    assert table.to_json() == before
    return caught.value.code


def told(table, player, since=None):
    return json.loads(table.updates(since)[player])


def table_with(game, steps):
    """A table whose game has the same cards and steps. "late" has a chair, but no seat."""
    table = zjh.Table(game.rules)
    for seat, stack in enumerate(game.starting_stacks):
        table.join(seat, stack)
    table.deal(dealer=game.dealer, hands=game.all_hands())
    table.join("late", 50)
    for step in steps:
        take(table.game, *step)
    return table


def test_an_update_holds_the_hands_that_its_viewer_may_see_and_no_trace_of_others():
    compared = []

    @settings(max_examples=60)
    @given(rule_sets, seeds)
    def check(rules, seed):
        rng, steps, since = random.Random(seed), [], None
        cards = rng.sample(small_deck(rules.ranking), 12)
        game = zjh.Game(rules, [60] * 4, hands=[cards[seat::4] for seat in range(4)])
        table = table_with(game, steps)
        while True:
            updates = table.updates(since)
            assert list(updates) == [0, 1, 2, 3, "late", None]
            assert updates["late"] == updates[None]
            for viewer in (0, 1, 2, 3, None):
                message, may_see = json.loads(updates[viewer]), entitled(game, viewer)
                assert message["view"] == table.view(viewer).to_dict()
                assert message["events"] == [it.to_dict() for it in table.events(viewer, since)]
                for key in ("hand", "category"):
                    assert [it["seat"] for it in message["view"]["seats"] if it[key]] == may_see
                for seat, hand in enumerate(game.all_hands()):
                    for card in str(hand).split():
                        assert (f'"{card}"' in updates[viewer]) == (seat in may_see)
            viewer = rng.choice([0, 1, 2, 3, None])
            if other := twin(game, steps, entitled(game, viewer), rng):
                assert table_with(other, steps).updates()[viewer] == table.updates()[viewer]
                compared.append(game.is_over)
            if game.is_over and rng.random() < 0.7:
                break
            since = table.cursor
            steps.append(random_step(game, rng))
            take(game, *steps[-1]), take(table.game, *steps[-1])

    check()
    assert min(compared.count(True), compared.count(False)) > 20


def test_whoever_takes_a_leavers_chair_or_name_sees_no_hand():
    table = dealt_table()
    table.game.look(0)
    table.leave("ann", now=True)
    assert "ann" not in table.updates()
    table.join("ann", 100)
    assert table.updates()["ann"] == table.updates()[None]


def test_before_the_first_deal_there_is_nothing_to_tell():
    table = zjh.Table(zjh.Rules())
    table.join("ann", 100)
    assert table.cursor == (0, 0)
    assert told(table, "ann", table.cursor) == told(table, None) == {"view": None, "events": []}


def test_a_cursor_from_an_earlier_game_gives_all_of_this_games_events():
    table = dealt_table()
    table.game.fold(0), table.game.fold(1)
    view, since = table.view("ann"), table.cursor
    assert since == (view.game, view.event_count) == (1, 9)
    assert table.events("ann", since) == []
    table.deal()
    assert table.events("ann", list(since)) == table.events("ann") != []
    assert told(table, "ann", since) == told(table, "ann")
    for bad in (9, -1, (2, 5), (3, 0), (1,), (1, "2"), [True, 0], (-1, 0), (10**5000, 0)):
        assert refusal(table, table.events, "ann", bad) == "bad_cursor"
        assert refusal(table, table.updates, bad) == "bad_cursor"


def test_a_message_needs_its_game_and_turn_so_a_repeat_is_never_played():
    table, message = dealt_table(), {"kind": "call", "game": 1, "turn": 0}
    for key in ("game", "turn"):
        for kind in ("call", "look", "fold"):
            partial = {name: value for name, value in message.items() if name != key}
            assert refusal(table, table.apply, "ann", {**partial, "kind": kind}) == "bad_message"
    assert refusal(table, table.apply, 7, {"kind": "fold", "game": 1}) == "not_your_turn"
    table.apply("ann", message)
    table.game.call(1), table.game.call(2)
    assert refusal(table, table.apply, "ann", message) == "stale_turn"


def test_what_needs_no_turn():
    table = dealt_table(look_out_of_turn=True, fold_out_of_turn=True, allow_show=True)
    table.game.call(0)
    assert refusal(table, table.apply, "张三", {"kind": "look"}) == "bad_message"
    table.apply("张三", {"kind": "look", "game": 1, "turn": 0})
    table.apply(7, {"kind": "look", "game": 1})  # the turn came while the message travelled
    table.apply("张三", {"kind": "fold", "game": 1})
    table.apply("ann", {"kind": "fold", "game": 1})
    table.apply("ann", {"kind": "show"})
    assert table.events(None)[-1].kind == "show"


def test_an_action_whose_price_has_changed_is_refused():
    table = dealt_table()
    call = table.view("ann").legal_actions[1]
    table.apply("ann", call)
    table.game.raise_to(1, 100), table.game.call(2)
    assert refusal(table, table.apply, "ann", call) == "stale_action"
    assert refusal(table, table.game.apply, 0, call) == "stale_action"
    table.apply("ann", zjh.LegalAction("call", 100))


def test_a_timeout_does_nothing_once_its_turn_has_passed():
    table = dealt_table()
    table.game.call(0)
    before = table.to_json()
    for player, game, turn in [("ann", 1, 0), ("ann", 1, 1), (7, 1, 0), (7, 2, 1), ("eve", 1, 1)]:
        assert table.timeout(player, game=game, turn=turn) is False
    assert table.to_json() == before
    table.game.look(1)  # which buys no time
    assert table.timeout(7, game=1, turn=1) is True
    assert table.timeout(7, game=1, turn=1) is False
    event = table.events(None)[-1]
    assert (event.kind, event.seat, event.reason) == ("forfeit", 1, "timeout")
    assert zjh.Table.from_json(table.to_json()).updates() == table.updates()


def test_threads_neither_make_nor_lose_chips():
    table = pickle.loads(pickle.dumps(dealt_table(credit=True)))

    def serve(role):
        rng = random.Random(role)
        while table.games_dealt < 400:
            with suppress(zjh.IllegalActionError):
                game, view = table.game, table.view(None)
                if view.is_over:
                    assert sum(view.payoffs) == 0
                    table.deal()
                elif role == 0:
                    game.forfeit(view.actor)
                elif role == 1:
                    table.timeout(PLAYERS[view.actor], game=view.game, turn=view.turn)
                elif actions := game.legal_actions():
                    table.apply(PLAYERS[view.actor], rng.choice(actions))
            assert sum(table.stacks.values()) == 3000

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(serve, range(4)))
    finally:
        sys.setswitchinterval(interval)
    assert sum(score.net for score in table.scoreboard().values()) == 0
    assert zjh.Table.from_json(table.to_json()).stacks == table.stacks


@pytest.mark.parametrize("codec", [None, "wanghu"])
def test_a_bot_can_play_from_the_json_alone(codec):
    table = dealt_table(hands=None, codec=codec, ranking=zjh.Ranking(jokers=2), show_at_end="all")
    bot = zjh.Bot(table.rules, 1)
    while True:
        player = table.actor or "ann"
        message = told(table, player)
        view = zjh.View.from_dict(message["view"], codec)
        events = [zjh.Event.from_dict(event, codec) for event in message["events"]]
        assert (view, events) == (table.view(player), table.events(player))
        assert json.loads(view.to_json()) == message["view"]
        if view.is_over:
            break
        table.apply(player, bot(view, events))


def test_a_view_that_is_damaged_or_lacks_its_codec_is_refused():
    table = dealt_table(codec="wanghu")
    table.game.look(0)
    view = table.view("ann").to_dict()
    with pytest.raises(zjh.FileFormatError, match=r"seats\[0\]\.hand: .*pass its codec"):
        zjh.View.from_dict(view)
    for bad in (None, [], {**view, "pot": "30"}, {**view, "seats": [1]}, {**view, "version": 2}):
        with pytest.raises(zjh.FileFormatError, match="not a valid View"):
            zjh.View.from_dict(bad, "wanghu")
    assert zjh.View.from_dict({**view, "added_later": 1}, "wanghu") == table.view("ann")
    with pytest.raises(zjh.FileFormatError, match="there is no category 'trips'"):
        zjh.View.from_dict({**view, "seats": [{**view["seats"][1], "category": "trips"}]})
    event = table.events("ann")[0]
    assert zjh.Event.from_dict({**event.to_dict(), "codec": "a server's own key"}) == event


@pytest.mark.parametrize("since", ["1", "", 1.0, True, {"game": 1}, [1], [1, "0"], [1, -1]])
def test_whatever_a_client_sends_as_its_cursor_is_a_refusal(since):
    table = dealt_table()
    assert refusal(table, table.updates, since) == "bad_cursor"
    assert refusal(table, table.events, "ann", since) == "bad_cursor"


def test_a_seat_has_its_category_under_the_rooms_ranking():
    game = new_game(hands=["9s 9h 2c", *HANDS[:2]], ranking=zjh.Ranking(wild_ranks="2"))
    game.look(0)
    assert [seat.category for seat in game.view(0).seats] == [zjh.Category.LEOPARD, None, None]


def test_every_integer_card_is_the_servers_but_a_save_holds_text():
    hands = [[0x31, 0x21, 0x01], bytes([0x3D, 0x3C, 0x3B]), zjh.parse_cards(HANDS[2])]
    table = dealt_table(hands, codec="wanghu")
    assert table.game.all_hands() == tuple(map(zjh.Hand, HANDS[:3]))
    table.game.look(0)
    message = told(table, "ann")
    assert message["view"]["seats"][0]["hand"] == message["events"][-1]["hands"][0] == hands[0]
    assert table.view("ann").seats[0].to_dict()["hand"] == hands[0]
    assert table.view("ann").to_dict(codec="id")["seats"][0]["hand"] == [51, 50, 48]
    text = table.to_json()
    assert json.loads(text)["game"]["hands"][0] == ["As", "Ah", "Ad"]
    assert zjh.Table.from_json(text, codec=WANGHU).updates() == table.updates()
    assert zjh.Game.from_json(table.game.to_json(), codec="wanghu").view(0) == table.view("ann")
    with pytest.raises(zjh.RulesError, match="add BJ and RJ"):
        zjh.Table(zjh.Rules(ranking=zjh.Ranking(jokers=1)), codec="hundreds")


def test_chips_of_any_size_and_any_name_survive():
    table = zjh.Table(zjh.Rules.preset("yimu"))
    table.join("\ud800", 10**400), table.join("张三", 2**64)
    table.deal()
    assert [seat["stack"] + 10 for seat in told(table, None)["view"]["seats"]] == [10**400, 2**64]
    assert table.to_json().isascii()
    assert zjh.Table.from_json(table.to_json()).stacks == table.stacks
