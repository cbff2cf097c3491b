"""Decides from the first rows of a log what each of its columns is for."""
