"""Both witnesses accept honest games, and give the same answer to whatever is changed."""

import collections
import json
import random

import pytest
from seal_helpers import paths_in, put
from witness_helpers import deal, seated, told

import zjh
from both_verifiers import InPython, Witness, in_node


class Both:
    """Makes each call in both languages. Node is told the seeds that Python made."""

    def __init__(self, node):
        self.python, self.node = InPython(), node

    def call(self, witness, method, *arguments):
        answer = self.python.call(witness, method, *arguments)
        if method == "pledge":
            seeds = self.python._witnesses[witness]._secret_seeds
            assert self.node.call(witness, "pledgeOf", seeds[answer]) == answer
        else:
            assert self.node.call(witness, method, *arguments) == answer, arguments
        return answer


@pytest.fixture(scope="module")
def node():
    with in_node() as it:
        it.call(None, "hashInPlace")
        yield it


def random_rules(rng):
    choices = {
        "preset": ["classic", "yimu"],
        "direction": ["clockwise", "counterclockwise"],
        "max_rounds": [None, 1, 2],
        "shove_from_round": [None, 1],
        "all_in_wins": ["matched", "pot"],
        "rake_percent": [0, 2.5, 33.33],
        "rake_cap": [None, 3, 10**30],
        "rake_on": ["winnings", "pot"],
        "bonus": [{}, {"high_card": 3, "pair": 20, "leopard": 5}],
        "bonus_to": ["winner", "holders"],
        "bonus_unit": ["antes", "chips"],
        "bonus_matched": ["start", True, False],
        "show_at_end": ["compared", "in", "all"],
        "allow_show": [True],
    }
    rules = {name: rng.choice(values) for name, values in choices.items()}
    rules["reveal_compared"] = rules["show_at_end"] != "all" or rng.random() < 0.5
    rules["ranking"] = rng.choice(RANKINGS)
    if rng.random() < 0.15:
        rules |= {"credit": True, "ante": 3, "cap": None, "shove_from_round": None}
    return zjh.Rules.from_dict(rules)


RANKINGS = [
    zjh.Ranking.preset("classic"),
    zjh.Ranking.preset("yimu", lowest_rank="T"),
    zjh.Ranking.preset("teen_patti", jokers=2),
    zjh.Ranking.preset("yimu", wild_ranks="AK47", wild_ties="equal"),
]


def honest_games(language, rng, tables, games):
    """Yield each ended game with a witness and their seat."""
    for _ in range(tables):
        table = zjh.Table(rules := random_rules(rng), rng=rng)
        names = ["ann", 7, "张三", 2**40][: rng.randint(2, 4)]
        me = Witness(language, player := rng.choice(names), rules.to_dict())
        for _ in range(games):
            for name in names:
                if name in table.stacks:
                    table.leave(name)
                table.join(name, rng.choice([25, 31, 60, 500]))
            game = table.deal(
                seeds={player: me.reveal(table.seal({player: me.pledge()}).to_dict())}
            )
            while not game.is_over:
                luck, name = rng.random(), rng.choice(list(table.stacks))
                if luck < 0.01:
                    game.void()
                elif luck < 0.04:
                    table.leave(name, now=True)
                else:
                    actions = game.legal_actions()
                    weights = [0.3 if action.kind == "fold" else 1 for action in actions]
                    game.apply(game.actor, *rng.choices(actions, weights))
            if rng.random() < 0.1:
                game.show(table.seat_of(rng.choice(list(table.stacks))))
            yield game, me, names.index(player)
        assert me.dropped() == 0


@pytest.fixture
def seeded_decks(monkeypatch):
    rng = random.Random(0)
    monkeypatch.setattr("secrets.token_hex", lambda size: rng.randbytes(size).hex())


def test_thousands_of_honest_games(node, seeded_decks):
    seen = collections.Counter()
    for game, me, seat in honest_games(Both(node), random.Random(0), tables=250, games=8):
        proved = me.verify(*told(game, seat))
        assert proved == {"hands": game.view(seat).hands, "seeded": (game.players[seat],)}, (
            game.to_json()
        )
        seen.update({game.reason, len(game.winners), *(it.kind for it in game.events(None))})
    assert seen["end"] == 2000
    assert set(seen) >= {"fold", "compare", "all_in", "cap", "max_rounds", "shove", "void", 2}
    assert set(seen) >= {"refund", "rake", "bonus", "leave", "show"}


VALUES = [None, True, 0, 1, 2, -1, 2.0, 2.5, "x", "As", "win", "fold", "end", "void", [], {}, [0]]


def test_both_give_the_same_answer_to_every_changed_story(node, seeded_decks):
    rng, answers = random.Random(1), collections.Counter()
    for game, me, seat in honest_games(Both(node), rng, tables=20, games=1):
        true = json.dumps(told(game, seat))
        paths = [path for path in paths_in(json.loads(true), 99) if path[0] or len(path) == 1]
        for path in rng.sample(paths, 50):
            new = rng.choice([*VALUES, *[lambda it: it + 1 if type(it) is int else 1] * 9])
            put(story := json.loads(true), path, new)
            answer = me.verify(*story)
            answers[answer if isinstance(answer, str) else "valid"] += 1
    assert set(answers) >= {"valid", "malformed", "story", "shown", "closed", "winner", "payout"}


def test_both_give_the_same_answer_to_every_changed_seal(node):
    both, answers = Both(node), set()
    table, me = seated(both)
    (game := deal(table, me)).look(0)
    true, seed = json.dumps(game.receipt(0)), game.receipt(0)["seeds"][0]
    odd = [2**60, 1e-7, 1e300, "\ud800", {"é": 1}, "J", [[[[[[0]]]]]], "x" * 2**16]
    for path in paths_in(game.seal.to_dict(), 3):
        if len(path) == 2 and path[0] == "rules" and path[1] not in ("ranking", "ante"):
            continue
        for new in VALUES[:9] + VALUES[-3:] + odd:
            put((receipt := json.loads(true))["seal"], path, new)
            answers.add(str(both.call(None, "verify", receipt, receipt["seal"], seed)))
    assert answers >= {"malformed", "seat", "seed"}
    for text in (
        "",
        "[" * 10**5,
        true + " " * 2**20,
        '{"version": 1, ' + true[1:],
        "\ufeff" + true,
    ):
        answer = both.call(None, "verify", text, game.seal.to_dict(), seed.upper())
        assert (answer == "malformed") != text.startswith("\ufeff")


def test_javascript_ranks_hands_as_the_core_does(node):
    rng = random.Random(0)
    choices = {
        "suit_order": [None, "shcd", "dsch"],
        "a23": ["lowest", "second", "highest", None],
        "straight_beats_flush": [False, True],
        "special_235": ["offsuit", "rainbow", None],
        "cycle": ["knockout", "promote", "void"],
        "jokers": [0, 0, 1, 2],
        "wild_ranks": ["", "", "", "A", "K4", "5"],
        "wild_ties": ["natural", "equal"],
        "special_235_beats": ["any", "AAA"],
    }
    upsets = 0
    for _ in range(80):
        fields = {name: rng.choice(values) for name, values in choices.items()}
        if fields["wild_ranks"] in ("", "A") and rng.random() < 0.2:
            fields["lowest_rank"] = "9"
        evaluator, deals = zjh.Evaluator(ranking := zjh.Ranking(**fields)), []
        deck = [zjh.format_card(card, jokers=True) for card in ranking.deck]
        # Few ranks make ties, straights, leopards and the 2-3-5 common.
        for ranks in ("235A", "235K", "A23QK", "9TJA", "23456789TJQKA"):
            cards = [card for card in deck if card[0] in ranks + "BR"]
            for _ in range(20 * (len(cards) >= 9)):
                drawn = rng.sample(cards, 3 * rng.randint(2, 3))
                if rng.random() < 0.2:
                    drawn.sort(key=lambda card: card[0] not in "AK")
                deals.append([drawn[n : n + 3] for n in range(0, len(drawn), 3)])
        expected = [list(evaluator.showdown(hands)) for hands in deals]
        assert node.call(None, "showdowns", deals, vars(ranking)) == expected, ranking
        for hands, winners in zip(deals, expected, strict=True):
            upsets += evaluator.strength(hands[winners[0]]) < max(map(evaluator.strength, hands))
    assert upsets >= 10
