"""Zha Jin Hua (炸金花): a fast hand evaluator, exact odds and a betting table.

The public interface is the names in `__all__`, and `pettingzoo_env`, which needs an extra. The
submodules are not part of it.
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

__version__ = "2.0.0"

__all__ = [
    "BadDeal",
    "Bot",
    "CardError",
    "Category",
    "Codec",
    "DealChunk",
    "DuplicateCardError",
    "Estimate",
    "Evaluator",
    "Event",
    "Exploit",
    "FileFormatError",
    "Game",
    "Hand",
    "IllegalActionError",
    "LegalAction",
    "Odds",
    "OddsBatch",
    "PolicyError",
    "Range",
    "Ranking",
    "Rules",
    "RulesError",
    "Score",
    "Seal",
    "SeatView",
    "Simulation",
    "Strategy",
    "Style",
    "Table",
    "VectorEnv",
    "VerificationError",
    "View",
    "Witness",
    "ZjhError",
    "audit",
    "evaluate",
    "exploit",
    "format_card",
    "kernel",
    "odds",
    "odds_batch",
    "parse_card",
    "parse_cards",
    "parse_hands",
    "percentile",
    "pledge",
    "read_deals",
    "simulate",
    "solve",
    "train",
    "verify",
]

# These load on first use, so that a program pays only for the parts that it calls.
_LAZY_MODULES = {
    "zjh.codecs": ("Codec",),
    "zjh.equity.batch": ("OddsBatch", "odds_batch"),
    "zjh.equity.ranges": ("Range",),
    "zjh.equity.single": ("Odds", "odds", "percentile"),
    "zjh.fairness.auditing": ("audit",),
    "zjh.logs.sinks.chunks": ("BadDeal", "DealChunk", "read_deals"),
    "zjh.logs.sinks.frames": ("evaluate",),
    "zjh.hand_columns": ("parse_hands",),
    "zjh.seals.verifier": ("VerificationError", "verify"),
    "zjh.seals.witness": ("Witness",),
    "zjh.strategy.bot": ("Bot",),
    "zjh.strategy.environment": ("pettingzoo_env",),
    "zjh.strategy.figures": ("Estimate", "Simulation"),
    "zjh.strategy.simulation": ("PolicyError", "simulate"),
    "zjh.strategy.solved": ("Strategy",),
    "zjh.strategy.solver": ("solve",),
    "zjh.strategy.style": ("Style",),
    "zjh.strategy.training": ("Exploit", "exploit", "train"),
    "zjh.strategy.vector": ("VectorEnv",),
    "zjh.table.moves": ("LegalAction",),
    "zjh.table.events": ("Event",),
    "zjh.table.game": ("Game",),
    "zjh.table.rules": ("Rules",),
    "zjh.table.scores": ("Score",),
    "zjh.table.seals": ("Seal", "pledge"),
    "zjh.table.table": ("Table",),
    "zjh.table.views": ("SeatView", "View"),
}

TYPE_CHECKING = False  # importing it from typing would cost more than all the rest
if TYPE_CHECKING:
    from zjh.codecs import Codec
    from zjh.equity.batch import OddsBatch, odds_batch
    from zjh.equity.ranges import Range
    from zjh.equity.single import Odds, odds, percentile
    from zjh.fairness.auditing import audit
    from zjh.hand_columns import parse_hands
    from zjh.logs.sinks.chunks import BadDeal, DealChunk, read_deals
    from zjh.logs.sinks.frames import evaluate
    from zjh.seals.verifier import VerificationError, verify
    from zjh.seals.witness import Witness
    from zjh.strategy.bot import Bot
    from zjh.strategy.environment import pettingzoo_env as pettingzoo_env
    from zjh.strategy.figures import Estimate, Simulation
    from zjh.strategy.simulation import PolicyError, simulate
    from zjh.strategy.solved import Strategy
    from zjh.strategy.solver import solve
    from zjh.strategy.style import Style
    from zjh.strategy.training import Exploit, exploit, train
    from zjh.strategy.vector import VectorEnv
    from zjh.table.events import Event
    from zjh.table.game import Game
    from zjh.table.moves import LegalAction
    from zjh.table.rules import Rules
    from zjh.table.scores import Score
    from zjh.table.seals import Seal, pledge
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
