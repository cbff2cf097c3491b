import multiprocessing
import random

import numpy as np
import pytest

import zjh
from random_rooms import random_rules, random_stacks
from zjh.strategy import vector

YIMU, STACKS = zjh.Rules.preset("yimu"), [1000, 300, 60, 1000]
ARRAYS = ("actor", "observation", "action_mask", "done", "payoffs", "hands", "dealer")


def at_random(env, rng):
    return (rng.random(env.action_mask.shape) * env.action_mask).argmax(1)


def snapshot(env):
    return [getattr(env, name).tobytes() for name in ARRAYS]


def random_envs(count, games):
    for seed in range(count):
        rng = random.Random(seed)
        rules = random_rules(rng)
        stacks = random_stacks(rules, rng)
        try:
            yield rules, stacks, zjh.VectorEnv(rules, stacks, games, seed=seed)
        except zjh.RulesError as error:
            assert "needs stakes" in str(error) or "nothing to decide" in str(error)


def game_of(env, row, rules, stacks):
    return zjh.Game(rules, stacks, env.dealer[row], hands=env.hands[row])


def message(env, game, action):
    kind, argument = env.actions[action]
    if kind == "compare":
        step = 1 if game.rules.direction == "clockwise" else -1
        return {"kind": kind, "target": (game.actor + step * argument) % len(game.stacks)}
    return {"kind": kind, "stake": argument}


def is_offered(game, sent):
    return any(
        it.kind == sent["kind"]
        and it.target == sent.get("target")
        and (it.min_stake or 0) <= (sent.get("stake") or 0) <= (it.max_stake or 0)
        for it in game.legal_actions()
    )


def expected_observation(game):
    """The manual's list of columns, from the actor's view and events alone."""
    view, events = game.view(game.actor), game.events(game.actor)
    count, step = len(view.seats), 1 if game.rules.direction == "clockwise" else -1
    seats = [view.seats[(view.actor + step * place) % count] for place in range(count)]
    row = [card in (seats[0].hand or ()) for card in range(54)]
    row += [view.round, view.stake / view.ante, view.pot / view.ante]
    for it in seats:
        row += [it.is_in, it.looked, it.seat == view.dealer, it.seat == view.actor]
        row += [it.paid / view.ante, it.stack / view.ante]
        row += [-1 if it.bets_left is None else it.bets_left]
    looks = {event.seat: event.index for event in events if event.kind == "look"}
    for it in seats:
        later = events[looks.get(it.seat, len(events)) :]
        row.append(sum(event.amount for event in later if event.seat == it.seat) / view.ante)
    wins = {(e.seat + e.target - e.loser, e.loser) for e in events if e.loser is not None}
    return row + [(winner.seat, loser.seat) in wins for winner in seats for loser in seats]


def test_every_row_is_a_game_under_any_rules():
    rng, ended = np.random.default_rng(0), 0
    for rules, stacks, env in random_envs(60, 3):
        games = [game_of(env, row, rules, stacks) for row in range(3)]
        for _ in range(25):
            actions = at_random(env, rng)
            for row, game in enumerate(games):
                sent = [message(env, game, action) for action in range(len(env.actions))]
                assert env.actor[row] == game.actor
                assert env.action_mask[row].tolist() == [is_offered(game, it) for it in sent]
                assert np.allclose(env.observation[row], expected_observation(game))
                game.apply(game.actor, sent[actions[row]])
            env.step(actions)
            for row, game in enumerate(games):
                assert env.done[row] == game.is_over
                assert env.payoffs[row].tolist() == list(game.payoffs or [0] * len(stacks))
                if game.is_over:
                    games[row], ended = game_of(env, row, rules, stacks), ended + 1
    assert ended > 200


def test_hidden_cards_change_no_observation():
    """Games with one dealer get the same actions, so they differ only in their cards."""
    env = zjh.VectorEnv(YIMU, [1000] * 4, 400, seed=1)
    rows = np.flatnonzero(env.dealer == 0)
    for kind in ["call", "look", "call", "look", "fold", "call", "call"]:
        env.step([env.actions.index((kind, None))] * 400)
        assert len(np.unique(env.observation[rows, 54:], axis=0)) == 1
        assert len(np.unique(env.action_mask[rows], axis=0)) == 1
        for row in rows:
            own = env.hands[row, env.actor[row]] if env.observation[row, 58] else []
            assert set(np.flatnonzero(env.observation[row, :54])) == set(own)


@pytest.mark.parametrize(
    ("action", "code"),
    [(3, "all_in_not_needed"), (5, "too_early"), (-1, "unknown_action"), (2**70, "unknown_action")],
)
def test_a_bad_action_is_refused_with_its_row_and_no_game_moves(action, code):
    env, twin = (zjh.VectorEnv(YIMU, STACKS, 8, seed=1) for _ in range(2))
    env.action_mask[:] = twin.action_mask[:] = 1  # what the caller writes there changes no rule
    with pytest.raises(zjh.IllegalActionError, match=f"row 6, action {action}: ") as caught:
        env.step([0] * 6 + [action, action])
    assert (caught.value.code, caught.value.details["row"]) == (code, 6)
    assert snapshot(env) == snapshot(twin)
    env.step(np.full(8, 2, np.uint8))
    twin.step(np.full(16, 2)[::2])
    assert snapshot(env) == snapshot(twin)


@pytest.mark.parametrize(
    ("actions", "error"),
    [
        ([2] * 3, zjh.ZjhError),
        (2, zjh.ZjhError),
        ([2.0, 2.0], TypeError),
        ([True, True], TypeError),
        ([2, None], TypeError),
        (np.ma.array([2, 2], mask=[0, 1]), TypeError),
    ],
)
def test_actions_must_be_an_integer_for_each_game(actions, error):
    with pytest.raises(error, match="actions must"):
        zjh.VectorEnv(YIMU, STACKS, 2).step(actions)


def test_a_seed_gives_the_same_games_on_any_number_of_threads_and_after_a_reset():
    def run(env):
        style, observation = zjh.Style.preset("loose"), env.observation
        for _ in range(20):
            env.step(style.act(env))
        assert env.observation is observation
        return snapshot(env)

    one, three = (zjh.VectorEnv(YIMU, STACKS, 7000, seed=5, threads=n) for n in (1, 3))
    first = run(one)
    assert run(three) == first != run(one)
    one.reset(seed=5)
    assert run(one) == first


def test_an_interrupted_step_still_moves_every_game(monkeypatch):
    def interrupted(run, count, threads):
        run(0)
        raise KeyboardInterrupt

    env, twin = (zjh.VectorEnv(YIMU, STACKS, 5000, seed=1, threads=2) for _ in range(2))
    twin.step([2] * 5000)
    monkeypatch.setattr(vector, "run_tasks", interrupted)
    with pytest.raises(KeyboardInterrupt):
        env.step([2] * 5000)
    assert snapshot(env) == snapshot(twin)


def test_the_deal_is_fair():
    rules = zjh.Rules(ranking=zjh.Ranking(lowest_rank="9", jokers=2))
    env = zjh.VectorEnv(rules, [100] * 5, 26_000, seed=1)
    assert (np.diff(np.sort(env.hands.reshape(-1, 15).astype(int))) > 0).all()
    counts = np.array([np.bincount(cards, minlength=54) for cards in env.hands.reshape(-1, 15).T])
    assert not counts[:, :28].any()
    assert ((counts[:, 28:] - 1000) ** 2 / 1000).sum() == pytest.approx(15 * 25, rel=0.3)
    assert np.bincount(env.dealer) == pytest.approx([5200] * 5, abs=300)


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("seed", [None, 1])
def test_forked_workers_get_different_games_unless_there_is_a_seed(seed):
    pytest.importorskip("pettingzoo")
    context = multiprocessing.get_context("fork")
    env, single = zjh.VectorEnv(YIMU, STACKS, 4, seed=seed), zjh.pettingzoo_env(YIMU, STACKS)
    single.reset(seed=seed)
    queue = context.SimpleQueue()

    def work():
        single.reset()
        queue.put((env.hands.tolist(), single.game.all_hands()))

    for _ in range(2):
        worker = context.Process(target=work)
        worker.start()
        worker.join()
        assert worker.exitcode == 0
    for one, other in zip(queue.get(), queue.get(), strict=True):
        assert (one == other) == (seed is not None)


def test_amounts_that_could_overflow_are_refused():
    with pytest.raises(zjh.RulesError, match="at most 1,000,000,000,000"):
        zjh.VectorEnv(YIMU, [10**18, 100])
    with pytest.raises(zjh.RulesError, match="could overflow"):
        zjh.VectorEnv(zjh.Rules.preset("yimu", seen_factor=10**18), STACKS)


def test_pettingzoo_has_the_same_actions_and_observations():
    pytest.importorskip("pettingzoo")
    rng = np.random.default_rng(0)
    for rules, stacks, env in random_envs(20, 1):
        single = zjh.pettingzoo_env(rules, stacks)
        single.reset(options={"dealer": env.dealer[0], "hands": env.hands[0]})
        assert single.actions == env.actions
        while not env.done[0]:
            seen, actions = single.last()[0], at_random(env, rng)
            assert seen["observation"].tolist() == env.observation[0].tolist()
            assert seen["action_mask"].tolist() == env.action_mask[0].tolist()
            single.step(actions[0])
            env.step(actions)
        assert list(single.game.payoffs) == env.payoffs[0].tolist()


def test_its_hands_are_never_read_as_a_servers_numbers():
    env = zjh.VectorEnv(YIMU, STACKS, games=2, seed=1)
    with pytest.raises(zjh.CardError, match="zjh's card ids"):
        zjh.Game(YIMU, STACKS, hands=env.hands[0], codec="phevaluator")
