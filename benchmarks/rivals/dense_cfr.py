"""The solver's algorithm with dense float32 matrices in NumPy, for rules without a bonus.

It has the core's savings: classes of hand, one number for a blind player, and no work below an
action that the rival never takes. A pass gathers the ranges that meet each matrix, so that BLAS
multiplies them all at once, and merges those whose results would only be added.
"""

from collections import defaultdict
from functools import partial
from itertools import combinations

import numpy as np

import zjh

# Every ending pays for meeting at all, and for winning with a tie counted as 0, 1/2 or 1.
MEET = None


def dense_matrices(classes, ranking):
    """By what a tie counts, the chance that a hand of one class meets and beats another class."""
    hands = np.array(list(combinations(classes.deck, 3)), np.uint8)
    hands = hands[np.argsort(classes.index(hands), kind="stable")]
    masks, own_masks = ((1 << cards.astype(np.int64)).sum(1) for cards in (hands, classes.cards))
    apart = own_masks[:, None] & masks == 0
    meet = np.add.reduceat(apart, np.cumsum(classes.sizes) - classes.sizes, 1, np.float32)
    meet /= meet[0].sum()
    count = len(classes)
    order = (
        zjh.Evaluator(ranking)
        .compare_batch(
            np.repeat(classes.cards, count, 0),
            np.tile(classes.cards, (count, 1)),
            shared_cards=True,
        )
        .reshape(count, count)
    )
    wins, ties = meet * (order > 0), meet * (order == 0)
    return {MEET: meet, **{tie: wins + tie * ties for tie in (0, 0.5, 1)}}


def terms(win, tie, lose):
    """An ending as multiples of the matrices."""
    if win == lose:
        return [(MEET, lose)]
    return [(MEET, lose), ((tie - lose) / (win - lose), win - lose)]


class Node:
    def __init__(self, tree, matrices, index=0):
        self.actor, size, looked, ending = tree.nodes[index].tolist()
        self.looked = looked & 1, looked >> 1
        self.children = []
        child = index + 1
        while child < index + size:
            self.children.append(Node(tree, matrices, child))
            child += int(tree.nodes[child, 1])
        if self.children:
            shape = len(self.children), len(tree.classes) if self.looked[self.actor] else 1
            self.regrets, self.sums = np.zeros(shape, np.float32), np.zeros(shape, np.float32)
            self.kept = 1.0
        else:
            win, tie, lose = tree.payoffs[ending, 0, 0].tolist()
            self.terms = terms(win, tie, lose), terms(-lose, -tie, -win)
            self.against_blind = [
                sum(times * matrices[kind] for kind, times in each) for each in self.terms
            ]


def proportions(weights):
    total = weights.sum(0)
    unused = total < 1e-30
    if unused.any():
        weights = weights + unused
        total += unused * np.float32(len(weights))
    return weights / total


class DenseSolver:
    def __init__(self, tree, matrices):
        self.matrices = matrices
        self.shares = (tree.classes.sizes / tree.classes.sizes.sum()).astype(np.float32)
        self.root = Node(tree, {kind: matrix.sum(1) for kind, matrix in matrices.items()})
        self.iterations, self.kept = 0, 1.0

    def iterate(self):
        if self.iterations:
            self.kept *= self.iterations**1.5 / (self.iterations**1.5 + 1)
        self.iterations += 1
        self.run(0, learns=True)
        self.run(1, learns=True)

    def fill_in(self):
        nodes = [self.root]
        for node in nodes:
            node.sums += 0.01 * self.iterations**4.0 * proportions(node.regrets)
            nodes += [child for child in node.children if child.children]

    def best_response(self, player):
        return self.run(player, learns=False)

    def run(self, hero, learns):
        self.hero, self.learns = hero, learns
        self.ranges, self.uses, self.steps = defaultdict(list), [], []
        value = np.zeros(1, np.float32)
        self.descend(self.root, np.ones(1, np.float32), value, {})
        products = {k: np.stack(rows) @ self.matrices[k].T for k, rows in self.ranges.items()}
        for out, kind, row, times in self.uses:
            out += products[kind][row] if times == 1 else times * products[kind][row]
        for step in self.steps:
            step()
        return float(value[0])

    def gather(self, kind, reach):
        self.ranges[kind].append(reach)
        return len(self.ranges[kind]) - 1

    def descend(self, node, reach, out, rows):
        """Arranges for the hero's values to be added to `out`. `rows` are those of this range."""
        hero = self.hero
        if node.actor == hero:
            values = np.zeros_like(node.regrets)
            for child, value in zip(node.children, values, strict=True):
                self.descend(child, reach, value, rows)
            self.steps.append(partial(self.decide, node, values, out))
        elif node.children:
            self.follow_rival(node, reach, out)
        elif not node.looked[hero]:
            out -= (node.against_blind[1 - hero] * reach) @ self.shares
        elif not node.looked[1 - hero]:
            out += node.against_blind[hero] * reach
        else:
            for kind, times in node.terms[hero]:
                if kind not in rows:
                    rows[kind] = self.gather(kind, reach)
                self.uses.append((out, kind, rows[kind], times))

    def follow_rival(self, node, reach, out):
        parts = proportions(node.regrets if self.learns else node.sums)
        parts *= reach
        if self.learns:
            node.sums += self.iterations**4.0 * parts
        merged = {}
        for child, part, taken in zip(node.children, parts, parts.any(1), strict=True):
            if taken and not child.children and all(child.looked):
                for kind, times in child.terms[self.hero]:
                    merged[kind] = merged[kind] + times * part if kind in merged else times * part
            elif taken:
                self.descend(child, part, out, {})
        self.uses += [(out, kind, self.gather(kind, part), 1) for kind, part in merged.items()]

    def decide(self, node, values, out):
        if self.learns:
            regrets = node.regrets
            value = np.einsum("ac,ac->c", proportions(regrets), values)
            regrets *= self.kept / node.kept
            node.kept = self.kept
            values -= value
            regrets += values
            np.maximum(regrets, 0, out=regrets)
        else:
            value = values.max(0)
        out += value if len(value) == len(out) else value @ self.shares
