"""Means, variances and probabilities under named laws: exact methods, and simulation."""
