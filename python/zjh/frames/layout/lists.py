"""Tells lists with an entry for each player from hands, which under a codec look the same."""

from __future__ import annotations

import re
from collections.abc import Sequence

from zjh.frames.layout.cells import Classifier, Row, fold

_PLAYERS = re.compile(r"player|seat|user|玩家|座")
_COMPOUND_ENTRY = re.compile(r'"[^"]*"|\[[^\[\]]*\]')


def lists_by_player(labels: Sequence[str], rows: Sequence[Row], classify: Classifier) -> set[int]:
    """The columns such as `players.uid`, whose lists are always as long as a list of hands.

    A banker's cards keep pace with three hands too, so the length must vary, or both columns
    must lie under a name for players.
    """
    lengths = {
        column: [_length(row.cell(column)) for row in rows]
        for column in range(len(labels))
        if any(row.cell(column).startswith("[") for row in rows)
    }
    of_hands = [
        column
        for column in lengths
        if any(
            0 < length < classify.count_cards(row.cell(column))
            for row, length in zip(rows, lengths[column], strict=True)
        )
    ]
    if len(of_hands) != 1:
        return set()
    seats, parent = lengths.pop(of_hands[0]), _parent(labels[of_hands[0]])
    found = set()
    for column, own in lengths.items():
        pairs = {pair for pair in zip(own, seats, strict=True) if all(pair)}
        of_players = _PLAYERS.search(parent) and _parent(labels[column]) == parent
        if all(first == second for first, second in pairs) and (len(pairs) > 1 or of_players):
            found.add(column)
    return found


def _length(cell: str) -> int:
    """The entries of a list; 0 of anything else."""
    if not cell.startswith("[") or cell == "[]":
        return 0
    return _COMPOUND_ENTRY.sub("", cell[1:-1]).count(",") + 1


def _parent(label: str) -> str:
    return fold(label).rpartition(".")[0]
