"""Typed columns, from Arrow, NumPy or Python lists, as card ids."""
