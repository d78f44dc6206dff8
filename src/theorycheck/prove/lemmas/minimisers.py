"""What is known of a minimiser: it is feasible, and no feasible point is better."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from theorycheck import terms as T
from theorycheck.algebra import Algebra, holds, is_defined
from theorycheck.prove.lemma import Instance, Provided, lemma, opening, provided, within
from theorycheck.prove.scene import Scene, unique
from theorycheck.terms import Term
from theorycheck.terms.convexity import is_convex, is_convex_set
from theorycheck.terms.differentials import NoDerivative, differential


def _at(minimiser: Term, part: Term, point: Term) -> Term:
    return T.substitute(part, {minimiser.args[0]: point})


@lemma("comparison of the minimiser with another point")
def optimal(minimiser: Term, w: Term) -> Provided:
    _, objective, constraint = minimiser.args
    better = _at(minimiser, objective, minimiser) <= _at(minimiser, objective, w)
    return provided(better, _at(minimiser, constraint, w))


def _summands(objective: Term) -> list[Term]:
    if objective.op in (T.ADD, T.SUB):
        first, second = map(_summands, objective.args)
        return first + (second if objective.op is T.ADD else [-part for part in second])
    return [objective]


def _smooth_and_rest(algebra: Algebra, minimiser: Term) -> tuple[list[Term], list[Term]] | None:
    """The objective's summands, by whether each is differentiable everywhere.

    None if it is not defined everywhere, since a minimiser may then lie on the edge of its domain.
    """
    variable, objective, _ = minimiser.args
    point, direction = (T.real_of_shape(algebra.names.fresh(), variable.shape) for _ in range(2))
    if not is_defined(algebra.fork(), _at(minimiser, objective, point)):
        return None
    smooth: list[Term] = []
    rest: list[Term] = []
    for part in _summands(objective):
        try:
            slope = differential(_at(minimiser, part, point), point, direction)
        except NoDerivative:
            slope = None
        # An unspecified function need not have a derivative, unless it is smooth.
        stated = (s for s in algebra.assumed if s.op is T.HAS_PROPERTY)
        known = [s.args[0] for s in stated if s.data == "smooth"]
        calls = (t for t in T.subterms(part) if t.op is T.APPLY and variable in t.free)
        has_one = all(t.data == 0 and t.args[0] in known for t in calls)
        is_smooth = has_one and slope is not None and is_defined(algebra.fork(), slope)
        (smooth if is_smooth else rest).append(part)
    return smooth, rest


def _slope(minimiser: Term, parts: list[Term], direction: Term) -> Term:
    variable = minimiser.args[0]
    step = T.fresh_like(variable, minimiser, direction)
    total = sum((differential(part, variable, step) for part in parts), T.as_term(0))
    return T.substitute(total, {variable: minimiser, step: direction})


def first_order(algebra: Algebra, minimiser: Term, points: list[Term]) -> Iterator[Instance]:
    """For f + g on a convex set, with f smooth and g convex: ⟨∇f(ŵ), w - ŵ⟩ + g(w) - g(ŵ) ≥ 0."""
    variable, _, constraint = minimiser.args
    parts = _smooth_and_rest(algebra, minimiser)
    oracle = partial(holds, algebra)
    if parts is None or not is_convex_set(constraint, variable, oracle):
        return
    smooth, rest = parts
    if all(is_convex(part, variable, oracle) for part in rest):
        for w in points:
            changes = (_at(minimiser, g, w) - _at(minimiser, g, minimiser) for g in rest)
            bound = sum(changes, _slope(minimiser, smooth, w - minimiser)) >= 0
            yield Instance("the first-order condition", bound, (_at(minimiser, constraint, w),))


_DUALS = {T.L1: T.L_INFINITY, T.L2: T.L2, T.L_INFINITY: T.L1, T.NUCLEAR: T.SPECTRAL}


def subgradient(algebra: Algebra, minimiser: Term, indices: list[Term]) -> Iterator[Instance]:
    """For f + c‖w‖ with no constraint, -∇f(ŵ) is c times a subgradient of the norm."""
    variable, _, constraint = minimiser.args
    parts = _smooth_and_rest(algebra, minimiser) if constraint is T.TRUE else None
    if parts is None or len(parts[1]) != 1 or parts[1][0].op is not T.MUL:
        return
    weight, norm = sorted(parts[1][0].args, key=lambda factor: variable in factor.free)
    if norm.op in _DUALS and norm.args[0] is variable and variable not in weight.free:
        slope = T.DERIVATIVE(variable, sum(parts[0], T.as_term(0)), minimiser)
        facts = [_DUALS[norm.op](slope) <= weight]
        facts += [T.EQ(T.INNER(slope, minimiser), -weight * norm.op(minimiser))]
        for i in indices if norm.op is T.L1 else ():
            aligned = T.EQ(slope[i] * minimiser[i], -weight * abs(minimiser[i]))
            facts.append(T.AND(within(slope[i], weight), aligned))
        yield from (Instance("the subgradient condition", fact, (weight >= 0,)) for fact in facts)


def stationary(algebra: Algebra, minimiser: Term) -> Term | None:
    """The statement that the gradient vanishes, if the problem is smooth and unconstrained."""
    variable, objective, constraint = minimiser.args
    parts = _smooth_and_rest(algebra, minimiser) if constraint is T.TRUE else None
    if parts is None or parts[1]:
        return None
    return T.EQ(T.DERIVATIVE(variable, objective, minimiser), T.zeros(variable.shape))


@opening
def _minimisers(scene: Scene) -> Iterator[Instance]:
    for minimiser in scene.written(T.ARGMIN):
        alike = [t for t in scene.terms if t.shape == minimiser.shape and t.kind is T.Kind.VALUE]
        named = [t for t in alike if t.op in (T.SYMBOL, T.RANDOM, T.ARGMIN) and t is not minimiser]
        # What the minimiser is compared with, in the goal or in a hypothesis.
        compared = [
            t.args[k] for t in alike if t.op is T.SUB for k in (0, 1) if t.args[1 - k] is minimiser
        ]
        points = unique([*compared, *named, T.zeros(minimiser.shape)])[:5]
        yield from subgradient(scene.algebra, minimiser, scene.indices)
        yield from (optimal(minimiser, w) for w in points)
        yield from first_order(scene.algebra, minimiser, points)
