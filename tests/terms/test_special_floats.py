"""A few values of Φ or Γ come from `math`, and many from SciPy. The two must agree."""

import numpy as np
import pytest

from theorycheck import terms as T
from theorycheck.terms.functions import FEW


@pytest.mark.parametrize("op", [T.PHI, T.GAMMA])
def test_few_values_agree_with_many(op):
    edges = [-37, -20.5, -0.5, 1e-320, 1e-9, 171.5, 172, 1e300, np.inf, np.nan]
    few = np.concatenate([edges, np.random.default_rng(0).normal(0, 5, 200)])
    many = np.resize(few, FEW + 1)
    np.testing.assert_allclose(op.floats(few), op.floats(many)[: len(few)], rtol=1e-12)
