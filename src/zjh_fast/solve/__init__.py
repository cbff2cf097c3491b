"""Counterfactual regret minimization for two players, over a flat tree."""
