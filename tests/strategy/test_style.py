"""A `Style` as a plain policy, in the core's `simulate`, and on a `VectorEnv`."""

import _thread
import json
import math
import pickle
import random
import statistics
import threading
import tracemalloc

import pytest
from test_vector_env import game_of, message, random_envs

import zjh
from random_rooms import random_rules, random_stacks
from zjh.cli import main
from zjh.strategy.simulation import _Match, simulate_rooms

YIMU = zjh.Rules.preset("yimu")
STYLES = [zjh.Style.preset(name) for name in ("tight", "loose", "aggressive", "blind")]


class Plain(zjh.Style):
    """A subclass with its own `__call__` does not run in the core."""

    def __call__(self, view, events):
        return super().__call__(view, events)


def figures(result):
    won = map(zjh.Estimate, result.mean, result.stderr)
    shares = (*result.endings.values(), *result.winning_hands.values())
    return [*won, *result.places, result.rake, result.pot, result.turns, *shares]


def test_the_cores_figures_are_those_of_its_games_played_in_game():
    for seed in range(40):
        rng = random.Random(seed)
        rules = random_rules(rng)
        stacks = random_stacks(rules, rng)
        styles = rng.choices(STYLES, k=len(stacks))
        result = zjh.simulate(rules, styles, stacks, games=11, seed=seed)
        games = list(map(_Match(rules, styles, stacks, seed).replay, range(11)))
        evaluator = zjh.Evaluator(rules.ranking)
        held = [evaluator.category(game.all_hands()[game.winners[0]]).name for game in games]
        pots = [sum(seat.paid for seat in game.view(None).seats) for game in games]
        for figure, values in [
            (result.rake, [game.rake for game in games]),
            (result.pot, pots),
            (result.turns, [game.turn for game in games]),
            (result.places[-1], [game.payoffs[game.dealer] for game in games]),
            ((result.mean[1], result.stderr[1]), [game.payoffs[1] for game in games]),
            *((it, [g.reason == name for g in games]) for name, it in result.endings.items()),
            *((it, [h == n.upper() for h in held]) for n, it in result.winning_hands.items()),
        ]:
            expected = statistics.fmean(values), statistics.stdev(values) / math.sqrt(11)
            assert tuple(figure) == pytest.approx(expected)


def test_without_chance_the_core_and_the_plain_policy_give_the_same_result():
    for seed in range(60):
        rng = random.Random(seed)
        rules = random_rules(rng)
        stacks = random_stacks(rules, rng)[:2]  # with more, the target is drawn
        switches = ("blind", "compares", "blind_raises", "shoves")
        fields = [
            {name: rng.random() for name in ("plays", "raises", "bluffs")}
            | {name: int(rng.random() < 0.3) for name in switches}
            | {"patience": 4}
            for _ in stacks
        ]
        core, plain = (
            zjh.simulate(rules, [kind(**it) for it in fields], stacks, games=20, seed=seed)
            for kind in (zjh.Style, Plain)
        )
        assert core == plain


def test_with_chance_they_give_the_same_result_within_its_error():
    rules = zjh.Rules.preset("yimu", ranking=zjh.Ranking(lowest_rank="9"), shove_from_round=2)
    core = zjh.simulate(rules, STYLES, [500] * 4, games=100_000, seed=1)
    plain = [Plain(**style.__getstate__()) for style in STYLES]
    sampled = zjh.simulate(rules, plain, [500] * 4, games=1500, seed=2)
    for exact, figure in zip(figures(core), figures(sampled), strict=True):
        assert figure.mean == pytest.approx(exact.mean, abs=4 * figure.stderr + 0.002)


def test_it_acts_on_a_vector_env_as_it_does_on_a_view():
    style = zjh.Style(blind=0, plays=0.8, raises=0.5, compares=0, shoves=0, patience=5)
    for rules, stacks, env in random_envs(40, 1):
        game = game_of(env, 0, rules, stacks)
        while not game.is_over:
            [action], answer = style.act(env), style(game.view(game.actor))
            sent = message(env, game, action)
            assert (sent["kind"], sent.get("stake")) == (answer["kind"], answer.get("stake"))
            game.apply(game.actor, sent)
            env.step([action])


@pytest.mark.parametrize("ranking", [zjh.Ranking(), zjh.Ranking(lowest_rank="9", jokers=1)])
def test_it_plays_the_top_share_of_the_rooms_own_deck(ranking):
    rules, top = zjh.Rules(ranking=ranking), zjh.Range.top(0.3, ranking=ranking)
    style = zjh.Style(plays=0.3, bluffs=0)
    for seed in range(150):
        game = zjh.Game(rules, [1000] * 2, rng=seed)
        game.look(1)
        view = game.view(1)
        sent = zjh.View.from_dict(view.to_dict())
        remote = zjh.Style(plays=0.3, bluffs=0, ranking=ranking)(sent)
        for answer in (style(view), remote):
            assert (answer["kind"] != "fold") == (game.all_hands()[1] in top)


def test_the_chances_are_what_the_fields_say():
    def shares(style, looked):
        env = zjh.VectorEnv(zjh.Rules(), [1000] * 3, 20_000, seed=1)
        if looked:
            env.step([1] * 20_000)
        kinds = [env.actions[action][0] for action in style.act(env)]
        return {kind: kinds.count(kind) / len(kinds) for kind in set(kinds)}

    blind = zjh.Style(blind=0.8, compares=0.25, blind_raises=0.5)
    expected = {"look": 0.2, "compare": 0.2, "raise_to": 0.3, "call": 0.3}
    assert shares(blind, False) == pytest.approx(expected, abs=0.015)
    seen = zjh.Style(plays=0.5, raises=0.2, compares=0, bluffs=0.2)
    expected = {"raise_to": 0.3, "call": 0.3, "fold": 0.4}
    assert shares(seen, True) == pytest.approx(expected, abs=0.015)


def test_it_plays_at_a_table_and_a_seeded_one_survives_a_pickle():
    table, style = zjh.Table(YIMU, rng=1), STYLES[1].seeded(1)
    for player in "abc":
        table.join(player, 1000)
    game = table.deal()
    while not game.is_over:
        view = table.view(table.actor)
        twin = pickle.loads(pickle.dumps(style))
        answer = style(view)
        assert twin(view) == answer
        table.apply(table.actor, answer)
    with pytest.raises(zjh.ZjhError, match="the actor's view"):
        style(game.view(0))


@pytest.mark.parametrize(
    ("fields", "error"),
    [
        ({"plays": 30}, zjh.RulesError),
        ({"blind": math.nan}, zjh.RulesError),
        ({"bluffs": "0.1"}, TypeError),
        ({"patience": -1}, zjh.RulesError),
    ],
)
def test_a_bad_field_is_named(fields, error):
    with pytest.raises(error, match=next(iter(fields))):
        zjh.Style(**fields)


def test_the_result_does_not_depend_on_the_threads():
    rules = zjh.Rules.preset("yimu", ante=10**9 + 7, rake_percent=2.5)  # whose squares are rounded
    one, three = (
        zjh.simulate(rules, STYLES, [10**11] * 4, games=30_001, seed=3, threads=n) for n in (1, 3)
    )
    assert one == three and sum(one.mean) == pytest.approx(-one.rake.mean)


def test_memory_does_not_grow_with_the_games_and_ctrl_c_stops_them():
    timer = threading.Timer(0.3, _thread.interrupt_main)
    tracemalloc.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            timer.start()
            zjh.simulate(YIMU, STYLES, [1000] * 4, games=10**15, threads=2)
        assert tracemalloc.get_traced_memory()[1] < 6 * 2**20
    finally:
        tracemalloc.stop()


def test_a_game_without_end_is_stopped_in_the_core_too():
    caller = zjh.Style(blind=1, compares=0, patience=10**6)
    rules = zjh.Rules.preset("yimu", max_bets=None)
    with pytest.raises(zjh.PolicyError, match=r"game 1 of seed 1.*max_rounds") as caught:
        zjh.simulate(rules, [caller] * 2, [10**9] * 2, games=10**6, seed=1, threads=2)
    assert caught.value.game.turn == 10_000


def test_only_the_core_refuses_huge_stacks():
    with pytest.raises(zjh.RulesError, match="could overflow"):
        zjh.simulate(YIMU, STYLES[:2], [10**18] * 2)
    assert sum(zjh.simulate(YIMU, [Plain()] * 2, [10**18] * 2, games=8).mean) == 0


def test_two_rooms_play_the_same_deals():
    raked = zjh.Rules.preset("yimu", rake_percent=5)
    plain, other, change = simulate_rooms(
        [(YIMU, STYLES), (raked, STYLES)], [1000] * 4, 5000, 1, 1, False
    )
    assert other == zjh.simulate(raked, STYLES, [1000] * 4, games=5000, seed=1)
    assert (change.rake, change.turns, change.pot) == (other.rake, (0, 0), (0, 0))
    assert change.mean[0] == pytest.approx(other.mean[0] - plain.mean[0])
    assert 0 < change.stderr[0] < other.stderr[0] / 10


def test_the_command_prints_the_figures_of_simulate(capsys):
    arguments = ["simulate", "--rules", "yimu", "--games", "2000", "--seed", "1"]
    arguments += ["--players", "tight,宽松, aggressive"]
    result = zjh.simulate(YIMU, STYLES[:3], [1000] * 3, games=2000, seed=1)
    assert main([*arguments, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["rules"] == result.to_dict()
    for lang, label in [("en", "pot"), ("zh", "底池")]:
        assert main([*arguments, "--vs", "classic", "--lang", lang]) == 0
        text = capsys.readouterr().out
        [words] = [line.split() for line in text.splitlines() if label in line]
        assert words[1:4] == [f"{result.pot.mean:,.2f}", "±", f"{result.pot.stderr:.2f}"]
        assert float(words[7]) == pytest.approx(float(words[4]) - float(words[1]), abs=0.011)
        assert "█" in text


@pytest.mark.parametrize(("lang", "more"), [("en", []), ("zh", []), ("en", ["--json"])])
def test_the_command_copes_with_one_game(lang, more, capsys):
    assert main(["simulate", "--games", "1", "--lang", lang, *more]) == 0
    assert "nan" not in capsys.readouterr().out.lower()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--players", "tight,wild"], "no style 'wild'"),
        (["--players", "tight"], "2 to 5 players"),
        (["--games", "0"], "games must be at least 1"),
        (["--threads", "0"], "at least 1"),
        (["--vs", "missing.toml"], "missing.toml"),
    ],
)
def test_the_command_names_a_bad_argument(arguments, words, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["simulate", *arguments])
    assert words in capsys.readouterr().err
