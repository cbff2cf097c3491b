import pickle
from pathlib import Path

import zjh


def test_the_pickles_of_the_first_release_load():
    stored = Path(__file__).with_name("pickles") / "1.0.0.pickle"
    hand, ranking, evaluator, preset, custom = pickle.loads(stored.read_bytes())
    expected = zjh.Ranking.preset("yimu", a23="second")
    assert hand == zjh.Hand("As Kh Qd")
    assert (ranking, hash(ranking), ranking.deck) == (expected, hash(expected), tuple(range(52)))
    assert evaluator == zjh.Evaluator(expected)
    assert evaluator.compare("As 2d 3c", "Ks Qd Jc") == 1
    assert (preset, preset.name) == (zjh.Codec.preset("wanghu"), "wanghu")
    assert preset.jokers == (0x4E, 0x4F)
    assert (custom.name, custom.decode(1051)) == ("ours", 51)
