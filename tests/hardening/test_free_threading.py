"""On a free-threaded Python the GIL stays off, and threads that share objects agree."""

import io
import os
import pkgutil
import subprocess
import sys
import sysconfig
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import zjh
import zjh_fast

THREADS = 4


@pytest.mark.skipif(not sysconfig.get_config_var("Py_GIL_DISABLED"), reason="built with a GIL")
def test_no_module_turns_the_gil_on():
    names = [module.name for module in pkgutil.walk_packages(zjh_fast.__path__, "zjh_fast.")]
    assert "zjh_fast.evaluator" in names
    code = f"import sys, {', '.join(names)}; from zjh import *; print(sys._is_gil_enabled())"
    unforced = {name: value for name, value in os.environ.items() if name != "PYTHON_GIL"}
    assert subprocess.check_output([sys.executable, "-c", code], env=unforced).strip() == b"False"


def test_threads_that_start_together_on_shared_objects_agree():
    decks = np.random.default_rng(1).permuted(np.tile(np.arange(52), (200, 1)), axis=1)
    deals = decks[:, :9].reshape(-1, 3, 3)
    rows = deals.tolist()
    # Fresh strings, whose UTF-8 Python makes and keeps when it is first asked for.
    texts = [zjh.Hand(row[0]).format("chinese") for row in rows]
    together = threading.Barrier(THREADS)

    def work(ranking):
        evaluator = zjh.Evaluator(ranking)
        [chunk] = zjh.read_deals(io.BytesIO("\n".join([*texts, ""]).encode("gb18030")))
        return (
            [evaluator.strength(text) for text in texts],
            [evaluator.showdown(row) for row in rows],
            evaluator.showdown_batch(deals).tolist(),
            zjh.parse_hands(texts).tolist(),
            chunk.cards.tolist(),
            zjh.odds(texts[0], 2, ranking=ranking),
            zjh.odds(texts[0], 8, ranking=ranking, samples=1000, seed=1),
        )

    def work_at_once(ranking):
        together.wait()
        return work(ranking)

    with ThreadPoolExecutor(THREADS) as pool:
        for suit_order in ("hdcs", "cshd", "dshc", "sdch"):
            ranking = zjh.Ranking(suit_order=suit_order, a23="highest", cycle="void")
            assert list(pool.map(work_at_once, [ranking] * THREADS)) == [work(ranking)] * THREADS
