"""Means, variances, probabilities, and statements about laws.

A mean binds every random symbol inside it. Its value comes from `algebra` or from `refute`.
"""

from __future__ import annotations

from typing import Any

from theorycheck.terms import shapes
from theorycheck.terms.laws import RANDOM
from theorycheck.terms.logic import AND, INDICATOR
from theorycheck.terms.node import Binds, Kind, Operator, Shape, Term, TermError


def _averaged_out(term: Term) -> frozenset[Term]:
    return frozenset(s for arg in term.args for s in arg.free if s.op is not RANDOM)


def _covariance_shape(x: Term, y: Term) -> Shape:
    return Shape(shapes.vector(x).rows, shapes.vector(y).rows)


MEAN = Operator("mean", shapes.of_first, r"\mathbb{E}[#0]", free=_averaged_out)
COVARIANCE = Operator(
    "covariance",
    _covariance_shape,
    lambda x, y: r"\operatorname{Cov}(#0)" if x is y else r"\operatorname{Cov}(#0, #1)",
    free=_averaged_out,
)


def _variance_shape(x: Term) -> Shape:
    if x.is_vector and not x.is_scalar:
        raise TermError(
            f"the variance of the vector {x} has two readings: write Cov for the matrix, "
            "or its trace for the total"
        )
    return shapes.scalars(x)


VARIANCE = Operator("variance", _variance_shape, r"\operatorname{Var}(#0)", free=_averaged_out)
PROBABILITY = Operator(
    "probability", shapes.always_scalar, r"\Pr(#0)", takes=Kind.STATEMENT, free=_averaged_out
)
AVERAGES = frozenset({MEAN, COVARIANCE, VARIANCE, PROBABILITY})


def _given_latex(body: Term, *given: Term) -> str:
    return r"\mathbb{E}[#0 \mid " + ", ".join(f"#{k + 1}" for k in range(len(given))) + "]"


CONDITIONAL_MEAN = Operator(
    "conditional mean",
    shapes.of_first,
    _given_latex,
    free=lambda term: _averaged_out(term).union(*(given.free for given in term.args[1:])),
)
"""(body, *given): a random quantity, which is a function of the random quantities `given`."""


def _all_of(events: tuple[Term, ...]) -> Term:
    return events[0] if len(events) == 1 else AND(*events)


def conditional_mean(body: Term, *given: Term) -> Term:
    """E[body | given], where `given` is all random quantities, or all events."""
    if all(condition.kind is Kind.STATEMENT for condition in given):
        return MEAN(INDICATOR(_all_of(given)) * body) / PROBABILITY(_all_of(given))
    return CONDITIONAL_MEAN(body, *given)


def conditional_covariance(x: Term, y: Term, *given: Term) -> Term:
    product = conditional_mean(x * y if y.is_scalar else x * y.T, *given)
    first, second = conditional_mean(x, *given), conditional_mean(y, *given)
    return product - first * (second if y.is_scalar else second.T)


def conditional_probability(event: Term, *given: Term) -> Term:
    if all(condition.kind is Kind.STATEMENT for condition in given):
        return PROBABILITY(AND(event, *given)) / PROBABILITY(_all_of(given))
    return CONDITIONAL_MEAN(INDICATOR(event), *given)


def _about_laws(name: str, shape: Any, latex: str, takes: Any) -> Operator:
    return Operator(
        name, shape, latex, Binds.RELATION, kind=Kind.STATEMENT, takes=takes, free=_averaged_out
    )


INDEPENDENT = _about_laws("independent", shapes.always_scalar, r"#0 \perp #1", Kind.VALUE)
DISTRIBUTED = _about_laws(
    "distributed as", shapes.scalar_after(shapes.alike), r"#0 \sim #1", (Kind.VALUE, Kind.LAW)
)
