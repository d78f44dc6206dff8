"""Means, variances and probabilities in closed form. Start with `replace.py`, then `means.py`."""

from theorycheck.algebra.probability.replace import Averaged, has_averages, without_averages
