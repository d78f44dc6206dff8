"""Sampled functions against the definitions of their classes."""

import numpy as np
import pytest
import solver_claims as S
from support import claim

from theorycheck import terms as T
from theorycheck.budget import Budget
from theorycheck.claims import Claim
from theorycheck.evaluate import Floats
from theorycheck.refute.sampler import Sampler
from theorycheck.rigorous import matrices
from theorycheck.rigorous.numbers import Unknown

p = T.natural("p")
f = T.function("f", p)
CLASSES = {
    "any": (),
    "convex": S.CONVEX,
    "concave": (r"assume f \text{ is concave}",),
    "smooth": S.SMOOTH,
    "strong and smooth": S.STRONG + S.SMOOTH + S.STATIONARY,
    "Lipschitz": S.LIPSCHITZ,
    "convex Lipschitz": S.LIPSCHITZ + S.CONVEX + S.SMOOTH + S.STATIONARY,
    "increasing": S.CONVEX,
    "increasing Lipschitz": S.LIPSCHITZ,
}


def drawn(name, size, count=200):
    stated = claim("f(x) = f(y)", *S.F, *CLASSES[name]).unfolded()
    monotone = (T.HAS_PROPERTY(f, data="increasing"),) * name.startswith("increasing")
    sampler = Sampler(Claim(stated.statement, stated.hypotheses + monotone))
    return sampler, sampler.draw({p: size}, count, Budget(1e9), tame=True)


def length(v):
    return np.linalg.norm(v, axis=-2, keepdims=True)


def definitions(function, x, y, c):
    """For each property, a quantity that it keeps from being negative."""
    fx, fy = function.floats(x, 0), function.floats(y, 0)
    bulge = (fx + fy) / 2 - function.floats((x + y) / 2, 0)
    rise = function.floats(x + abs(y), 0) - fx
    return {
        "convex": bulge,
        "concave": -bulge,
        "strongly convex": bulge - c * length(x - y) ** 2 / 8,
        "smooth": c * length(x - y) - length(function.floats(x, 1) - function.floats(y, 1)),
        "Lipschitz": c * length(x - y) - abs(fx - fy),
        "increasing": rise,
        "decreasing": -rise,
    }


@pytest.mark.parametrize("size", [1, 3])
@pytest.mark.parametrize("name", CLASSES)
def test_a_property_that_the_parameters_show_is_true(name, size):
    _, batch = drawn(name, size)
    assert batch.met.mean() > 0.2
    rng = np.random.default_rng(1)
    x, y = rng.normal(size=(2, 100, 1, size, 1)) * 10 ** rng.uniform(-1, 1.5, (100, 1, 1, 1))
    for constant in (1, 3):
        for word, margin in definitions(batch.values[f], x, y, constant).items():
            constants = [constant] * (word in ("smooth", "strongly convex", "Lipschitz"))
            shown = batch.each(batch.scope.value(T.HAS_PROPERTY(f, *constants, data=word))) == 1
            assert (margin[:, shown] >= -1e-6).all(), word


@pytest.mark.parametrize("name", CLASSES)
def test_derivatives_match_differences(name):
    function = drawn(name, 1)[1].values[f]
    x, step = np.full((1, 1), 0.7183), 1e-6
    for order in range(3):
        difference = (function.floats(x + step, order) - function.floats(x - step, order)) / (
            2 * step
        )
        np.testing.assert_allclose(function.floats(x, order + 1), difference, rtol=1e-4, atol=1e-3)


@pytest.mark.parametrize("name", CLASSES)
def test_the_certified_function_is_the_sampled_one(name):
    sampler, batch = drawn(name, 2, 40)
    x = np.array([[0.71875], [-1.15625]])
    for k in np.flatnonzero(batch.met)[:8]:
        function = sampler.verified(batch.point(k), Budget(1e9)).values[f]
        for order in range(3):
            exact = matrices.to_floats(function.exact(matrices.from_numbers(x), order))
            np.testing.assert_allclose(exact, batch.values[f].floats(x, order)[k], atol=1e-8)


def test_a_property_outside_the_class_is_never_certified():
    sampler, batch = drawn("concave", 1)
    x = T.real("x", p)
    bent = Floats({f: batch.values[f], x: np.full((1, 1), 0.7183)}).value(T.APPLY(f, x, data=2))
    for k in np.flatnonzero(batch.each(bent) < -1e-3)[:10]:
        scope = sampler.verified(batch.point(k), Budget(1e9)).scope
        with pytest.raises(Unknown):
            scope.value(T.HAS_PROPERTY(f, data="convex"))
