"""A hand's chances in one showdown against random and known hands."""

from zjh.equity.batch import OddsBatch, odds_batch
from zjh.equity.single import Odds, odds

__all__ = ["Odds", "OddsBatch", "odds", "odds_batch"]
