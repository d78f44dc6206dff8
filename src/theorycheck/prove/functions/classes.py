"""The inequalities that hold in each class of functions.

Where f has no gradient, a claim that takes one is undefined and says nothing. So we may give ∇f any
value there, and we choose a subgradient in Clarke's sense, which is 0 at a minimiser. Every lemma
here then holds at every point. Likewise, where f has no Hessian, ∇²f is its value at some point
where it has one.

A `curvature` argument is a statement that bounds the curvature, such as "f is L-smooth". No lemma
divides by a constant, so L = 0 and μ = L need no care.
"""

from __future__ import annotations

from theorycheck import terms as T
from theorycheck.prove.lemma import Provided, lemma, provided, within
from theorycheck.terms import Term


def value(f: Term, x: Term) -> Term:
    return T.APPLY(f, x, data=0)


def gradient(f: Term, x: Term) -> Term:
    return T.APPLY(f, x, data=1)


def squared(v: Term) -> Term:
    return T.INNER(v, v)


def least_curvature(curvature: Term) -> Term:
    """An m for which f - m‖x‖²/2 is convex."""
    if curvature.data == "convex":
        return T.as_term(0)
    if curvature.data not in ("strongly convex", "smooth"):
        raise T.TermError(f"{curvature} does not bound the curvature from below")
    return -curvature.args[1] if curvature.data == "smooth" else curvature.args[1]


def greatest_curvature(curvature: Term) -> Term:
    """An M for which f - M‖x‖²/2 is concave."""
    if curvature.data not in ("concave", "smooth"):
        raise T.TermError(f"{curvature} does not bound the curvature from above")
    return curvature.args[1] if curvature.data == "smooth" else T.as_term(0)


def _has(f: Term, name: T.Property, *constant: Term) -> Term:
    return T.HAS_PROPERTY(f, *constant, data=name)


def _both(below: Term, above: Term) -> tuple[Term, Term, Term]:
    if below.args[0] is not above.args[0]:
        raise T.TermError("the two bounds are on different functions")
    return below.args[0], least_curvature(below), greatest_curvature(above)


def _above_tangent(f: Term, x: Term, y: Term) -> Term:
    """How far f(y) lies above the tangent at x."""
    return value(f, y) - value(f, x) - T.INNER(gradient(f, x), y - x)


@lemma("equal points have equal values")
def same_point(f: Term, x: Term, y: Term) -> Term:
    return T.OR(T.NE(x, y), T.AND(*(T.EQ(each(f, x), each(f, y)) for each in (value, gradient))))


@lemma("the lower bound by a tangent")
def lower_bound(below: Term, x: Term, y: Term) -> Provided:
    bound = least_curvature(below) / 2 * squared(y - x)
    return provided(_above_tangent(below.args[0], x, y) >= bound, below)


@lemma("the descent lemma")
def upper_bound(above: Term, x: Term, y: Term) -> Provided:
    bound = greatest_curvature(above) / 2 * squared(y - x)
    return provided(_above_tangent(above.args[0], x, y) <= bound, above)


@lemma("co-coercivity")
def cocoercive(below: Term, above: Term, x: Term, y: Term) -> Provided:
    f, least, greatest = _both(below, above)
    change, step = gradient(f, y) - gradient(f, x), y - x
    return provided(T.INNER(change - least * step, greatest * step - change) >= 0, below, above)


@lemma("the interpolation inequality of Taylor, Hendrickx and Glineur")
def interpolation(below: Term, above: Term, x: Term, y: Term) -> Provided:
    f, least, greatest = _both(below, above)
    excess = _above_tangent(f, x, y) - least / 2 * squared(y - x)
    change = gradient(f, y) - gradient(f, x) - least * (y - x)
    return provided(2 * (greatest - least) * excess >= squared(change), below, above)


@lemma("the bounds on the curvature are in order")
def in_order(below: Term, above: Term) -> Provided:
    _, least, greatest = _both(below, above)
    return provided(least <= greatest, below, above)


@lemma("the lower bound on the Hessian")
def hessian_above(below: Term, x: Term) -> Provided:
    hessian = T.APPLY(below.args[0], x, data=2)
    return provided(T.SUCCEQ(hessian, least_curvature(below) * T.identity_like(hessian)), below)


@lemma("the upper bound on the Hessian")
def hessian_below(above: Term, x: Term) -> Provided:
    hessian = T.APPLY(above.args[0], x, data=2)
    return provided(T.PRECEQ(hessian, greatest_curvature(above) * T.identity_like(hessian)), above)


@lemma("the bounds on the Hessian")
def hessian_norm(f: Term, constant: Term, x: Term) -> Provided:
    return provided(T.SPECTRAL(T.APPLY(f, x, data=2)) <= constant, _has(f, "smooth", constant))


@lemma("the definition of smoothness")
def lipschitz_gradient(f: Term, constant: Term, x: Term, y: Term) -> Provided:
    change = T.FROBENIUS(gradient(f, x) - gradient(f, y))
    return provided(change <= constant * T.FROBENIUS(x - y), _has(f, "smooth", constant))


@lemma("the definition of a Lipschitz function")
def lipschitz(f: Term, constant: Term, x: Term, y: Term) -> Provided:
    bound = within(value(f, x) - value(f, y), constant * T.FROBENIUS(x - y))
    return provided(bound, _has(f, "Lipschitz", constant))


@lemma("a Lipschitz function has a bounded gradient")
def bounded_gradient(f: Term, constant: Term, x: Term) -> Provided:
    return provided(T.FROBENIUS(gradient(f, x)) <= constant, _has(f, "Lipschitz", constant))


@lemma("a Lipschitz constant is not negative")
def nonnegative_constant(f: Term, constant: Term) -> Provided:
    return provided(constant >= 0, _has(f, "Lipschitz", constant))


def _direction(monotone: Term) -> int:
    if monotone.data not in ("increasing", "decreasing"):
        raise T.TermError(f"{monotone} gives no direction")
    return 1 if monotone.data == "increasing" else -1


@lemma("monotonicity")
def keeps_order(monotone: Term, x: Term, y: Term) -> Provided:
    f = monotone.args[0]
    return provided(T.OR(x > y, _direction(monotone) * (value(f, y) - value(f, x)) >= 0), monotone)


@lemma("the slope of a monotone function")
def signed_slope(monotone: Term, x: Term) -> Provided:
    return provided(_direction(monotone) * gradient(monotone.args[0], x) >= 0, monotone)


def minimised(minimiser: Term) -> Term | None:
    """The function f, if this is a minimiser of f itself over the whole space."""
    variable, objective, constraint = minimiser.args
    is_plain = objective.op is T.APPLY and objective.data == 0 and objective.args[1] is variable
    return objective.args[0] if is_plain and constraint is T.TRUE else None


@lemma("the gradient vanishes at a minimiser")
def stationary(f: Term, minimiser: Term) -> Term:
    flat = T.EQ(gradient(f, minimiser), T.zeros(f.shape))
    return flat if minimised(minimiser) is f else T.TRUE


@lemma("a gradient step cannot go below the minimum")
def above_minimum(f: Term, constant: Term, minimiser: Term, x: Term) -> Term | Provided:
    bound = squared(gradient(f, x)) <= 2 * constant * (value(f, x) - value(f, minimiser))
    return provided(bound, _has(f, "smooth", constant)) if minimised(minimiser) is f else T.TRUE


@lemma("Jensen's inequality")
def jensen(curvature: Term, i: Term, low: Term, high: Term, weight: Term, x: Term) -> Provided:
    """The weight and the point `x` are terms in the index. The function is convex or concave."""
    f = curvature.args[0]
    inside = value(f, T.SUM(i, low, high, weight * x))
    outside = T.SUM(i, low, high, weight * value(f, x))
    weights = (T.FOR_ALL(i, low, high, weight >= 0), T.EQ(T.SUM(i, low, high, weight), 1))
    if curvature.data == "concave":
        return provided(inside >= outside, curvature, *weights)
    return provided(inside <= outside, curvature, least_curvature(curvature) >= 0, *weights)
