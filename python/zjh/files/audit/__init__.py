"""Was this log dealt and judged fairly? One pass over the files, and a report."""

from zjh.files.audit.auditor import Auditor, Settings
from zjh.files.audit.report import Report

__all__ = ["Auditor", "Report", "Settings"]
