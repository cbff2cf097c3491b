"""Zha Jin Hua (炸金花): a fast hand evaluator, exact odds and a betting table.

The names in `__all__` are the public interface. The submodules are not.
"""

from importlib import import_module

from zjh.cards import Category, Hand, format_card, parse_card, parse_cards
from zjh.errors import (
    CardError,
    DuplicateCardError,
    FileFormatError,
    IllegalActionError,
    RulesError,
    ZjhError,
)
from zjh.evaluator import Evaluator, kernel
from zjh.ranking import Ranking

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
    "zjh.codecs": ("Codec",),
    "zjh.equity": ("Odds", "OddsBatch", "odds", "odds_batch"),
    "zjh.files": ("BadDeal", "DealChunk", "read_deals"),
    "zjh.frames.hands": ("parse_hands",),
    "zjh.table": ("Event", "Game", "LegalAction", "Rules", "SeatView", "Table", "View"),
}

TYPE_CHECKING = False  # importing it from typing would cost more than all the rest
if TYPE_CHECKING:
    from zjh.codecs import Codec
    from zjh.equity import Odds, OddsBatch, odds, odds_batch
    from zjh.files import BadDeal, DealChunk, read_deals
    from zjh.frames.hands import parse_hands
    from zjh.table import Event, Game, LegalAction, Rules, SeatView, Table, View
else:

    def __getattr__(name: str) -> object:
        for module, names in _LAZY_MODULES.items():
            if name in names:
                value = globals()[name] = getattr(import_module(module), name)
                return value
        raise AttributeError(f"module 'zjh' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
