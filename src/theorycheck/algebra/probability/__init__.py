"""Means, variances and probabilities in closed form. Start with `replace.py`, then `means.py`."""

from theorycheck.algebra.probability.replace import (
    Averaged,
    Context,
    Shared,
    has_averages,
    needs_finite_means,
    without_averages,
)
