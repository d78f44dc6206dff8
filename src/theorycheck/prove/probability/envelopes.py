"""Bounds on the mean of a function, from a line or a parabola that lies above or below it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

import sympy as sp

from theorycheck import terms as T
from theorycheck.algebra import Algebra, holds
from theorycheck.algebra.probability.growth import is_integrable
from theorycheck.algebra.probability.setting import Stuck, in_order, is_average, randoms
from theorycheck.prove.functions import classes
from theorycheck.prove.functions.instances import Known, outside_binders
from theorycheck.prove.lemma import Instance, applies
from theorycheck.prove.probability import spreads
from theorycheck.prove.probability.view import View
from theorycheck.prove.scene import unique
from theorycheck.terms import Term
from theorycheck.terms.convexity import is_convex

MOST_INNER = 6
_KINKED = (sp.Abs, sp.Max, sp.Min, sp.Piecewise, sp.sign, sp.floor, sp.ceiling)


def _with_stand_in(body: Term, inner: Term, stand_in: Term) -> Term:
    if body is inner:
        return stand_in
    if not T.is_random(body) or body.op is T.RANDOM or is_average(body):
        return body
    if any(body.args[k] in inner.free for k in body.op.bound):
        return body
    return body.with_args(_with_stand_in(arg, inner, stand_in) for arg in body.args)


def _bends(view: View, function: Term, x: Term, inner: Term) -> Iterator[int]:
    """1 if a function is convex on a convex set that has the values of `inner`, -1 if concave."""
    algebra = view.algebra
    for way in (1, -1):
        if is_convex(function if way > 0 else -function, x, lambda s: holds(algebra, s)) or (
            x.is_scalar and _curves(algebra, function, x, inner, way)
        ):
            yield way


def _curves(algebra: Algebra, function: Term, x: Term, inner: Term, way: int) -> bool:
    e, symbol = algebra.scalar(function), algebra.scalar(x)
    if e.has(*_KINKED) or any(
        x in a.term.free and a.term is not x for a in algebra.names.atoms_in(e)
    ):
        return False
    inside = whole = algebra.signs
    if holds(algebra, inner > 0):
        inside = whole = whole.given(symbol > 0)
    elif holds(algebra, inner >= 0) and all(power.exp.is_number for power in e.atoms(sp.Pow)):
        # A function that is continuous at 0 keeps its convexity there.
        inside, whole = whole.given(symbol > 0), whole.given(symbol >= 0)
    second = sp.factor(e.diff(symbol, 2))
    smooth = whole.defined(e) and inside.defined(e.diff(symbol)) and inside.defined(second)
    return smooth and inside.nonnegative(way * second)


def _as_functions(view: View, body: Term) -> Iterator[tuple[Term, Term, Term]]:
    """A function of a new symbol, that symbol, and the random quantity at which it gives `body`."""
    parts = [t for t in T.subterms(body) if t.kind is T.Kind.VALUE and t is not body]
    inside = [t for t in reversed(parts) if randoms(t) == randoms(body)] if body.is_scalar else []
    for inner in inside[:MOST_INNER]:
        x = T.real_of_shape(view.algebra.names.fresh(), inner.shape)
        function, size = _with_stand_in(body, inner, x), view.algebra.scalar(T.FROBENIUS(inner))
        if not T.is_random(function) and is_integrable(view.averager, size):
            yield function, x, inner


def _ordered(way: int, small: Term, large: Term) -> Term:
    return small <= large if way > 0 else large <= small


def by_convexity(view: View, mean: Term) -> Iterator[Instance]:
    """A convex function lies above its tangents, and below its chords."""
    algebra, (body, *given) = view.algebra, mean.args
    if body.op in (T.L2, T.FROBENIUS, T.ABS) and body.is_scalar:
        square = view.closed(mean.with_args([body**2, *given]))
        if is_integrable(view.averager, algebra.scalar(body**2)):
            yield Instance("Jensen's inequality", T.AND(mean >= 0, mean**2 <= square))
    for function, x, inner in _as_functions(view, body):
        for way in _bends(view, function, x, inner):
            centre = view.closed(mean.with_args([inner, *given]))
            if inner.is_scalar:
                yield Instance("a mean lies in the range", centre > 0, (inner > 0,))
                yield Instance("a mean lies in the range", centre >= 0, (inner >= 0,))
            value = T.substitute(function, {x: centre})
            yield Instance("Jensen's inequality", _ordered(way, value, mean))
            with suppress(Stuck):
                if inner.op is T.CONDITIONAL_MEAN and not given:
                    yield _without_conditioning(view, mean, function, x, inner)
                elif inner.op is T.RANDOM and inner.is_scalar:
                    low, high = map(algebra.term, spreads.range_of(view, algebra.scalar(inner)))
                    first, last = (T.substitute(function, {x: end}) for end in (low, high))
                    chord = (high - centre) * first + (centre - low) * last
                    if way in _bends(view, function, x, low):
                        yield Instance("convexity", _ordered(way, (high - low) * mean, chord))


def _without_conditioning(view: View, mean: Term, function: Term, x: Term, inner: Term) -> Instance:
    """The conditional form of Jensen's inequality, averaged."""
    plain = T.substitute(function, {x: inner.args[0]})
    other = view.algebra.term(view.mean_in_sight(view.algebra.scalar(plain)))
    for way in _bends(view, function, x, inner.args[0]):
        return Instance("Jensen's inequality", _ordered(way, mean, other))
    raise Stuck


def by_joint_convexity(view: View, mean: Term) -> Iterator[Instance]:
    """For a function of several scalars."""
    algebra, (body, *given) = view.algebra, mean.args
    symbols = in_order(randoms(body))
    if not body.is_scalar or len(symbols) < 2 or not all(x.is_scalar for x in symbols):
        return
    stack, function = T.real(algebra.names.fresh(), len(symbols)), body
    for k, x in enumerate(symbols, 1):
        view.mean(algebra.scalar(x))  # which must exist
        function = _with_stand_in(function, x, stack[k])
    if not T.is_random(function):
        centres = [[view.closed(mean.with_args([x, *given]))] for x in symbols]
        value = T.substitute(function, {stack: T.blocks(centres)})
        for way in _bends(view, function, stack, stack):
            yield Instance("Jensen's inequality", _ordered(way, value, mean))


def by_class(view: View, mean: Term) -> Iterator[Instance]:
    """The inequalities of a function's class, between a fixed point and a random one."""
    algebra, body = view.algebra, mean.args[0]
    if body.op is not T.APPLY or body.data:
        return
    f, x = body.args
    known = Known(algebra, f)
    taken = (t.args[1] for t in outside_binders(*view.statements) if t.op is T.APPLY)
    for centre in unique(c for c in taken if c.shape == x.shape and not T.is_random(c))[:2]:
        bounds = [classes.lower_bound(below, centre, x) for below in known.below]
        bounds += [classes.upper_bound(above, centre, x) for above in known.above]
        bounds += [classes.lipschitz(f, c, x, centre) for c in known.constants("Lipschitz")]
        for bound in (bound for bound in bounds if applies(algebra, bound)):
            for part in T.conjuncts(bound.conclusion):
                small, large = T.oriented(part).args
                with suppress(Stuck):
                    gap = view.mean_in_sight(algebra.scalar(large - small))
                    yield Instance(bound.name, algebra.term(gap) >= 0)


def by_bennett(view: View, mean: Term) -> Iterator[Instance]:
    """(eᵘ - 1 - u)/u² increases, so a parabola lies above eᵘ up to the largest value of u."""
    algebra = view.algebra
    e = algebra.scalar(mean.args[0]) if mean.is_scalar else None
    if not isinstance(e, sp.exp) or not view.averager.symbols(e):
        return
    u = e.args[0]
    top = spreads.range_of(view, u)[1]
    if algebra.is_positive(top):
        bends = [(sp.exp(top) - 1 - top) / top**2]
        bends += [sp.Rational(3, 4)] * algebra.is_nonnegative(1 - top)
        for bend in bends:
            excess = algebra.term(view.mean(u) + bend * view.mean_in_sight(u**2))
            yield Instance("Bennett's inequality", T.AND(mean <= 1 + excess, mean <= T.EXP(excess)))


def from_bounded_lengths(view: View) -> Iterator[Instance]:
    """An assumed bound on the length of a vector, or of each row, bounds its mean square."""
    for statement in list(view.algebra.assumed):
        if statement.op is T.FOR_ALL:
            index, low, high, body = statement.args
            if holds(view.algebra, low <= high):
                statement = T.substitute(body, {index: low})
        statement = T.oriented(statement)
        if statement.op not in (T.LE, T.LT) or T.is_random(statement.args[1]):
            continue
        length, bound = statement.args
        length, bound = (length.args[0], bound) if length.op is T.POW else (length, bound**2)
        is_square = statement.args[0] is length or statement.args[0] is length**2
        if is_square and length.op in (T.L2, T.FROBENIUS) and T.is_random(length):
            with suppress(Stuck):
                square = view.algebra.term(view.mean(view.algebra.scalar(length**2)))
                yield Instance("a mean lies in the range", square <= bound)
