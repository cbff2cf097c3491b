"""Zha Jin Hua (炸金花): a fast hand evaluator, exact odds and a betting table.

The names in `__all__` are the public interface. The submodules are not.
"""

from importlib import import_module

from zjh.errors import (
    CardError,
    DuplicateCardError,
    FileFormatError,
    IllegalActionError,
    RulesError,
    ZjhError,
)
from zjh_fast.batch.runner import kernel
from zjh_fast.category import Category
from zjh_fast.evaluator import Evaluator
from zjh_fast.hand import Hand, format_card, parse_card, parse_cards
from zjh_fast.ranking import Ranking

__version__ = "1.0.0"

__all__ = [
    "BadDeal",
    "CardError",
    "Category",
    "Codec",
    "DealChunk",
    "DuplicateCardError",
    "Evaluator",
    "Event",
    "FileFormatError",
    "Game",
    "Hand",
    "IllegalActionError",
    "LegalAction",
    "Odds",
    "OddsBatch",
    "Ranking",
    "Rules",
    "RulesError",
    "SeatView",
    "Table",
    "View",
    "ZjhError",
    "format_card",
    "kernel",
    "odds",
    "odds_batch",
    "parse_card",
    "parse_cards",
    "parse_hands",
    "read_deals",
]

# These load on first use, so that a program pays only for the parts that it calls.
_LAZY_MODULES = {
    "zjh.equity.ranges": ("Range",),
    "zjh.fairness.auditing": ("audit",),
    "zjh.fairness.verifier": ("VerificationError", "verify"),
    "zjh.files.evaluating": ("evaluate",),
    "zjh.strategy.bot": ("Bot",),
    "zjh.strategy.simulation": ("simulate",),
    "zjh.strategy.solver": ("solve",),
    "zjh.table.seals": ("Seal", "pledge"),
    "zjh.codecs": ("Codec",),
    "zjh.equity.batch": ("OddsBatch", "odds_batch"),
    "zjh.equity.single": ("Odds", "odds"),
    "zjh.files.chunks": ("DealChunk", "read_deals"),
    "zjh.files.reader": ("BadDeal",),
    "zjh.frames.hands": ("parse_hands",),
    "zjh.table.actions": ("LegalAction",),
    "zjh.table.events": ("Event",),
    "zjh.table.game": ("Game",),
    "zjh.table.rules": ("Rules",),
    "zjh.table.table": ("Table",),
    "zjh.table.views": ("SeatView", "View"),
}

TYPE_CHECKING = False  # importing it from typing would cost more than all the rest
if TYPE_CHECKING:
    from zjh.codecs import Codec
    from zjh.equity.batch import OddsBatch, odds_batch
    from zjh.equity.single import Odds, odds
    from zjh.files.chunks import DealChunk, read_deals
    from zjh.files.reader import BadDeal
    from zjh.frames.hands import parse_hands
    from zjh.table.actions import LegalAction
    from zjh.table.events import Event
    from zjh.table.game import Game
    from zjh.table.rules import Rules
    from zjh.table.table import Table
    from zjh.table.views import SeatView, View
else:

    def __getattr__(name: str) -> object:
        for module, names in _LAZY_MODULES.items():
            if name in names:
                value = globals()[name] = getattr(import_module(module), name)
                return value
        raise AttributeError(f"module 'zjh' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
