"""Builds the C checker in this directory, and writes the tables that it reads.

The checker needs no Python. It compares each usable kernel with the lookup table, for all four
batch operations. Its arrays lie next to unmapped pages, so a read out of bounds crashes it.
It tries:

- all 132,600 card orders, and random deals of 1 to 32 hands, under each ranking. It runs the last
  ranking again by lookup, which is how wild cards are ranked;
- every length up to two vectors and one row;
- every byte as an id, and a repeated card at every pair of places, each alone among valid rows;
- ids of 8 to 64 bits, with each high bit set in turn, in forward and backward arrays.

It also compares each kernel's random deals with the scalar kernel's, and its decoding of a server's
numbers with the codec.
"""

import struct
import subprocess
from functools import cache
from pathlib import Path

import zjh

HERE = Path(__file__).parent
KERNELS = HERE.parents[1] / "src" / "zjh_fast" / "batch" / "kernels"
KERNEL_SOURCES = sorted(KERNELS.glob("*.c"))
CHECKER_SOURCES = [HERE / "trials.c", HERE / "verify.c", HERE / "samples.c"]
FLAGS = [
    "-O3",
    "-Wall",
    "-Wextra",
    "-Werror",
    f"-I{KERNELS}",
    f"-I{KERNELS.parents[1]}",
    f"-I{HERE}",
]

# Between them: every value of every option, and each place for A-2-3 with and without suits.
RANKINGS = [
    zjh.Ranking.preset("yimu"),
    zjh.Ranking.preset("teen_patti"),
    zjh.Ranking(suit_order=None, a23="highest", special_235="rainbow", cycle="void"),
    zjh.Ranking(suit_order="dchs", a23="second", special_235="rainbow", cycle="promote"),
    zjh.Ranking(suit_order="hsdc", a23="highest", straight_beats_flush=True, cycle="void"),
    zjh.Ranking(suit_order="cdsh", straight_beats_flush=True),
    zjh.Ranking.preset("classic"),
]


def run(*command, **options):
    """The command's output; a failure shows all that it printed."""
    done = subprocess.run(list(map(str, command)), capture_output=True, timeout=900, **options)
    assert done.returncode == 0, (done.stdout + done.stderr).decode(errors="replace")
    return done.stdout.decode()


def build(compiler, program, sources=KERNEL_SOURCES, flags=()):
    run(compiler, *FLAGS, *flags, "-o", program, *sources, *CHECKER_SOURCES, HERE / "hosted.c")
    return program


@cache
def saved_table(ranking):
    """A `saved_table` of checker.h, read out through the single-hand calls, which use no kernel."""
    evaluator = zjh.Evaluator(ranking)
    entries = []
    for cards in ((a, b, c) for a in range(52) for b in range(a) for c in range(b)):
        hand = zjh.Hand(cards)
        beats_twos = evaluator.compare(hand, "2s 2h 2c", shared_cards=True) == 1
        special = beats_twos and hand.category is not zjh.Category.LEOPARD
        entries.append(evaluator.strength(hand) | hand.category << 12 | special << 15)
    priorities = [(ranking.suit_order or "shcd")[::-1].index(suit) for suit in "dchs"]
    cycle = ["knockout", "promote", "void"].index(ranking.cycle)
    return struct.pack("<22100H5B?", *entries, *priorities, cycle, ranking.suit_order is not None)


def saved_tables(rankings=RANKINGS):
    return b"".join(map(saved_table, rankings))


def table_with_one_wrong_strength():
    """A kernel that computes must disagree with this, which shows that the checker can fail."""
    table = bytearray(saved_table(zjh.Ranking()))
    table[2 * 12345] ^= 1
    return bytes(table)
