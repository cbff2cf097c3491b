import subprocess
import sys

import numpy as np
import pytest

import zjh

pettingzoo_test = pytest.importorskip("pettingzoo.test")
pettingzoo_env = zjh.pettingzoo_env

YIMU = zjh.Rules.preset("yimu")
ROOMS = {
    "classic": (zjh.Rules.preset("classic"), [1000, 500, 2000]),
    "short stacks": (YIMU, [1000, 10, 40, 90]),
    "house rules": (
        zjh.Rules.preset(
            "yimu",
            ranking=zjh.Ranking(jokers=2),
            stakes=(1, 2, 5),
            shove_from_round=2,
            direction="counterclockwise",
            look_out_of_turn=True,
            allow_show=True,
            rake_percent=5,
        ),
        [1000, 500, 300],
    ),
}


@pytest.mark.filterwarnings("ignore:Observation (is not a NumPy|space for each agent probably)")
@pytest.mark.parametrize("room", ROOMS)
def test_pettingzoos_own_checks(room):
    pettingzoo_test.api_test(pettingzoo_env(*ROOMS[room]), num_cycles=100)
    pettingzoo_test.seed_test(lambda: pettingzoo_env(*ROOMS[room]), num_cycles=100)
    pettingzoo_test.render_test(lambda **mode: pettingzoo_env(*ROOMS[room], **mode))


@pytest.mark.parametrize("room", ROOMS)
def test_masked_actions_are_refused_and_rewards_are_payoffs(room):
    env, rng = pettingzoo_env(*ROOMS[room]), np.random.default_rng(1)
    for seed in range(40):
        env.reset(seed=seed)
        rewards = {}
        for agent in env.agent_iter():
            observation, rewards[agent], over, _, _ = env.last()
            if over:
                env.step(None)
                continue
            mask = observation["action_mask"]
            kinds = {env.actions[action][0] for action in np.flatnonzero(mask)}
            # A raise that falls short of the next whole ante has no number.
            legal = env.game.legal_actions()
            assert kinds - {"raise_to"} == {action.kind for action in legal} - {"raise_to"}
            for action in (*np.flatnonzero(mask == 0), -1, len(mask)):
                with pytest.raises(zjh.IllegalActionError):
                    env.step(action)
            env.step(rng.choice(np.flatnonzero(mask)))
        payoffs = [rewards[agent] * env.game.ante for agent in env.possible_agents]
        assert payoffs == pytest.approx(env.game.payoffs)


def test_an_agent_observes_only_cards_that_it_has_looked_at():
    env = pettingzoo_env(YIMU, [1000] * 3)

    def observations(seed):
        env.reset(seed=seed, options={"dealer": 2})
        env.step(env.actions.index(("look", None)))
        return [env.observe(agent)["observation"].tolist() for agent in env.agents]

    one, other = observations(1), observations(2)
    assert one[1:] == other[1:] and one[0] != other[0]
    assert set(np.flatnonzero(other[0][:54])) == set(env.game.all_hands()[0])


@pytest.mark.parametrize(
    ("changes", "words"),
    [({"max_stake_antes": None}, "needs stakes"), ({"cap": 10}, "nothing to decide")],
)
def test_rules_without_a_fixed_set_of_actions(changes, words):
    with pytest.raises(zjh.RulesError, match=words):
        pettingzoo_env(zjh.Rules.preset("yimu", **changes), [1000, 1000])


def test_a_missing_pettingzoo_names_the_extra():
    code = "import sys; sys.modules['pettingzoo'] = None; import zjh; zjh.pettingzoo_env"
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "[pettingzoo] extra" in run.stderr
