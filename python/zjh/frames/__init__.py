"""Dataframes and their columns: typed columns in, typed columns out."""
