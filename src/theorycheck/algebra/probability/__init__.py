"""Means, variances and probabilities in closed form.

`replace` walks a term, and `means` lists the methods for one average in the order that they are
tried. `statistics` finds the law of a quantity, whose means are in `univariate` and whose
probabilities are in `tails`. `growth` says whether a mean exists, and `limits` where it tends.
"""

from theorycheck.algebra.probability.replace import (
    Averaged,
    Context,
    Shared,
    has_averages,
    needs_finite_means,
    without_averages,
)
