"""What `make demo` runs: a file of deals through `zjh eval`, then through the vector kernel."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import zjh

SAMPLE = Path(__file__).with_name("deals.txt")
DEALS, SEATS = 100_000, 6


def write_log(path: Path) -> None:
    """A night's worth of six-player deals, one to a line."""
    decks = np.random.default_rng().permuted(np.tile(np.arange(52), (DEALS, 1)), axis=1)
    deals = decks[:, : 3 * SEATS].reshape(DEALS, SEATS, 3).tolist()
    lines = (", ".join(str(zjh.Hand(hand)) for hand in deal) + "\n" for deal in deals)
    path.write_text("".join(lines), "utf-8")


def judge_log(path: Path) -> None:
    deals = np.concatenate([chunk.cards for chunk in zjh.read_deals(path)]).reshape(-1, SEATS, 3)
    evaluator = zjh.Evaluator("classic")
    categories = evaluator.category_batch(deals)
    start = time.perf_counter()
    winners = evaluator.showdown_batch(deals)
    milliseconds = 1000 * (time.perf_counter() - start)

    print(f"\n{len(deals):,} showdowns in {milliseconds:.1f} ms on the {zjh.kernel()} kernel\n")
    won = (winners[:, None] >> np.arange(SEATS) & 1).astype(bool)
    for category in reversed(zjh.Category):
        held = categories == category
        print(
            f"{category.english:>15}: {held.sum():>7,} dealt, {won[held].mean():6.1%} of them won"
        )


def main() -> None:
    print(f"$ zjh eval examples/{SAMPLE.name}", flush=True)
    subprocess.run([sys.executable, "-m", "zjh", "eval", str(SAMPLE)], check=True)
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "log.txt")
        write_log(log)
        judge_log(log)


if __name__ == "__main__":
    main()
