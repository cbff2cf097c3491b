"""What `make demo` runs: `zjh eval`, then a log and a server's numbers on the vector kernel."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import zjh

SAMPLE = Path(__file__).with_name("deals.txt")
DEALS, SEATS = 100_000, 6


def write_log(path: Path) -> None:
    """A night's worth of six-player deals, one to a line."""
    decks = np.random.default_rng().permuted(np.tile(np.arange(52), (DEALS, 1)), axis=1)
    deals = decks[:, : 3 * SEATS].reshape(DEALS, SEATS, 3).tolist()
    lines = (", ".join(str(zjh.Hand(hand)) for hand in deal) + "\n" for deal in deals)
    path.write_text("".join(lines), "utf-8")


def timed_showdowns(evaluator: zjh.Evaluator, deals: NDArray[np.uint8]) -> NDArray[np.uint32]:
    start = time.perf_counter()
    winners = evaluator.showdown_batch(deals)
    milliseconds = 1000 * (time.perf_counter() - start)
    cards = f"{evaluator.codec.name} numbers" if evaluator.codec else "card ids"
    print(f"\n{len(deals):,} showdowns in {cards}: {milliseconds:.1f} ms on {zjh.kernel()}")
    return winners


def judge_log(path: Path) -> None:
    deals = np.concatenate([chunk.cards for chunk in zjh.read_deals(path)]).reshape(-1, SEATS, 3)
    evaluator = zjh.Evaluator("classic")
    categories = evaluator.category_batch(deals)
    winners = timed_showdowns(evaluator, deals)
    won = (winners[:, None] >> np.arange(SEATS) & 1).astype(bool)
    for category in reversed(zjh.Category):
        held = categories == category
        print(
            f"{category.english:>15}: {held.sum():>7,} dealt, {won[held].mean():6.1%} of them won"
        )


def judge_server_numbers() -> None:
    """A server's own card numbers go in as they are, one showdown or many."""
    evaluator = zjh.Evaluator("classic", codec="wanghu")
    packets = [b"\x31\x2d\x0c", b"\x0d\x19\x39"]
    (winner,) = evaluator.showdown(packets)
    print(f"\nIn wanghu numbers, seat {winner} of {[packet.hex(' ') for packet in packets]} wins:")
    print(evaluator.explain(*packets))

    decks = np.tile(np.uint8(zjh.Codec.preset("wanghu").numbers), (DEALS, 1))
    shuffled = np.random.default_rng().permuted(decks, axis=1)
    timed_showdowns(evaluator, shuffled[:, : 3 * SEATS].copy().reshape(DEALS, SEATS, 3))


def main() -> None:
    print(f"$ zjh eval examples/{SAMPLE.name}", flush=True)
    subprocess.run([sys.executable, "-m", "zjh", "eval", str(SAMPLE)], check=True)
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "log.txt")
        write_log(log)
        judge_log(log)
    judge_server_numbers()


if __name__ == "__main__":
    main()
