"""Whole games without the GIL, on the compiled betting rules."""
