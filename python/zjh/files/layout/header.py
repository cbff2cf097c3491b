"""Forwards to `zjh.files.header`."""

from zjh.files.header import divide, report, without_remarks

__all__ = ["divide", "report", "without_remarks"]
