"""Forwards to `zjh.frames.layout.cells`."""

from zjh.frames.layout.cells import Classifier, Kind, Row

__all__ = ["Classifier", "Kind", "Row"]
