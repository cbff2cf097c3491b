"""Forwards to `zjh.frames.layout.columns`."""

from zjh.frames.layout.cells import fold
from zjh.frames.layout.columns import Layout, check_decoded, check_width, lay_out, no_hands_message

__all__ = ["Layout", "check_decoded", "check_width", "fold", "lay_out", "no_hands_message"]
