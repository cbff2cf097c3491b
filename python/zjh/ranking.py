"""The options that order the hands, and their presets."""

from zjh_fast.ranking import PRESETS, Ranking

__all__ = ["PRESETS", "Ranking"]
