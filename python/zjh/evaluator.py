"""The evaluator. It is the core's own class: a wrapper or a subclass would slow every call."""

from zjh_fast.batch.runner import kernel
from zjh_fast.evaluator import Evaluator

__all__ = ["Evaluator", "kernel"]
