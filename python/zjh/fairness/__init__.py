"""Was this log dealt and judged fairly? One pass over the files, and a report."""

from zjh.fairness.auditor import Auditor, Settings
from zjh.fairness.report import Report

__all__ = ["Auditor", "Report", "Settings"]
