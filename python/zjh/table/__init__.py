"""The betting table: rules, games, what each viewer sees of them, and play from game to game.

Nothing here does I/O, reads a clock or keeps global state, and nothing here ranks a hand.
"""

from zjh.table.actions import LegalAction
from zjh.table.events import Event
from zjh.table.game import Game
from zjh.table.rules import Rules
from zjh.table.table import Table
from zjh.table.views import SeatView, View

__all__ = ["Event", "Game", "LegalAction", "Rules", "SeatView", "Table", "View"]
