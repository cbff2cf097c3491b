import pickle
from pathlib import Path

import zjh


def test_the_releases_pickle_of_a_strategy_loads_and_plays():
    strategy = pickle.loads((Path(__file__).parent / "pickles" / "strategy.pickle").read_bytes())
    ranking = zjh.Ranking.preset("yimu", lowest_rank="T")
    rules = zjh.Rules.preset("yimu", stakes=(1,), max_rounds=1, ranking=ranking)
    game = zjh.Game(rules, [100, 100], 1, hands=["As Ah Kd", "Ts Jh Kc"])
    game.look(0)
    chances = strategy.probabilities(game.view(0))
    assert {action.kind: chance for action, chance in chances.items()} == {
        "call": 1,
        "compare": 0,
        "fold": 0,
    }
    assert round(strategy.value, 7) == -0.0000824
    game.apply(0, pickle.loads(pickle.dumps(strategy))(game.view(0)))
