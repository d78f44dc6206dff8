"""Limits and rates without a closed form, studied by approaching them at sampled instances.

Finitely many values never refute a limit or a rate, so a disagreement is shown, and left undecided.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any, TypeVar

import numpy as np
from flint import arb, fmpq

from theorycheck import terms as T
from theorycheck.budget import Budget, OutOfBudget
from theorycheck.claims import Claim, Result, Settings, Test, Verdict
from theorycheck.evaluate import Exact
from theorycheck.evaluate.limits import approaches, exact_limit, has_exact_limit
from theorycheck.evaluate.tails import direction
from theorycheck.refute.certify import shown_values
from theorycheck.refute.sampler import Instance, Sampler
from theorycheck.refute.search import search
from theorycheck.refute.trends import growth, trend
from theorycheck.rigorous import matrices
from theorycheck.rigorous.numbers import Undefined, Unknown
from theorycheck.terms import Term

Reading = TypeVar("Reading")

_INSTANCES = 24
# A formula is followed out to 2^2048, where even 1/log n is small. Cancellation needs the bits.
_FAR, _FAR_BITS = [2**k for k in range(1, 12)], 10_000
_NEAR, _NEAR_BITS = list(range(2, 12)), 256
_COSTLY = {T.INTEGRAL, T.ARGMIN, T.ITERATE, T.MATRIX_POWER, T.LIMIT}


class _Disagreement(Exception):
    """What was seen, for a person."""


def test_asymptotic(claim: Claim, settings: Settings, budget: Budget) -> Result:
    """Refuted only where each limit can be computed exactly at an instance."""
    binders = [t for t in T.subterms(claim.statement) if t.op in (T.LIMIT, T.RATE)]
    if not all(t.op is T.LIMIT and has_exact_limit(t) for t in binders):
        return _approached(claim, binders, settings, budget)
    searched = search(claim, settings, budget.share(budget.left * 0.7))
    if searched.verdict is Verdict.REFUTED:
        return searched
    approached = _approached(claim, binders, settings, budget)
    disputed = approached.evidence is not None and not approached.verdict.holds
    return searched if searched.verdict.holds and not disputed else approached


def _approached(
    claim: Claim, binders: Sequence[Term], settings: Settings, budget: Budget
) -> Result:
    statement = claim.statement
    variables = {t.args[0] for t in binders} - statement.free
    if any(s is not t.args[0] and t.args[0] in s.free for t in binders for s in t.args[2].free):
        return Result(Verdict.UNDECIDED, "an array or a law changes along the limit")
    along = [h for h in claim.hypotheses if not variables.isdisjoint(h.free)]
    fixed = tuple(h for h in claim.hypotheses if h not in along)
    # What the sampler must draw: every symbol but the variables themselves.
    symbols = [s for s in claim.symbols() if s not in variables and s.kind is T.Kind.VALUE]
    subject = T.AND(statement, *(T.EQ(s, s) for s in symbols if variables.isdisjoint(s.free)))
    sampler = Sampler(Claim(subject, fixed), settings.seed)
    agreed, unclear = 0, 0
    with suppress(OutOfBudget):
        each = 4 if sampler.sizing else _INSTANCES
        for instance in islice(sampler.instances(budget, largest=3, each=each), _INSTANCES):
            try:
                _Study(instance, binders, along, settings.tolerance).check(statement)
                agreed += 1
            except Undefined:
                continue
            except Unknown:
                unclear += 1
            except _Disagreement as seen:
                return _disputed(instance, str(seen), agreed + 1, settings)
    if agreed <= 2 * unclear:
        why = "does not settle within reach" if unclear else "could not be computed at any instance"
        return Result(Verdict.UNDECIDED, f"the approach to the limit {why}")
    test = Test("approaching the limit", agreed, 0, settings.tolerance, None)
    places = f"{agreed} instances" if agreed > 1 else "one instance"
    return Result(Verdict.SUPPORTED, f"the trend agrees at {places}", test)


def _disputed(instance: Instance, seen: str, count: int, settings: Settings) -> Result:
    values = ", ".join(f"{name} = {value}" for name, value in shown_values(instance).items())
    detail = f"at {values}, {seen}" if values else seen
    test = Test("approaching the limit", count, 0, settings.tolerance, None, detail)
    return Result(
        Verdict.UNDECIDED, f"probably false, though no sample refutes a limit: {detail}", test
    )


def _is_costly(term: Term) -> bool:
    """Whether each step towards the limit takes more work than the last."""
    x = term.args[0]
    moving = [t for t in T.subterms(*term.args[2:]) if x in t.free]
    ranged = (t for t in moving if t.op.bound == (0,) and len(t.args) == 4)
    return any(t.op in _COSTLY for t in moving) or any(
        x in end.free or direction(end) for t in ranged for end in t.args[1:3]
    )


class _Study:
    """One instance. The balls that it gives for limits are estimates, and must not leave it."""

    def __init__(
        self, instance: Instance, binders: Sequence[Term], along: Sequence[Term], tolerance: float
    ) -> None:
        self.along, self.tolerance = along, tolerance
        self.is_sharp = True
        self.costly = any(map(_is_costly, binders))
        solvers = {**instance.scope.solvers, T.LIMIT: self._limit, T.RATE: self._rate}
        bits = _NEAR_BITS if self.costly else _FAR_BITS
        self.scope = Exact(instance.values, solvers, instance.scope.budget, bits)

    def check(self, statement: Term) -> None:
        for limit, end in (statement.args, statement.args[::-1]) if statement.op is T.EQ else ():
            if limit.op is T.LIMIT and direction(end):
                return self._diverges(limit, direction(end))
        outcome = self.scope.attempt(statement)
        if outcome is False:
            sides = statement.args if statement.op in T.RELATIONS else ()
            shown = " against ".join(_rough(self.scope.value(side)) for side in sides)
            raise _Disagreement(
                f"the sides seem to tend to {shown}" if sides else "it seems to fail"
            )
        if outcome is None and (not self.is_sharp or statement.op in (T.LT, T.GT, T.NE)):
            raise Unknown("the limit is not known closely enough")
        return None

    def _sequence(
        self, scope: Exact, term: Term, side: int, read: Callable[[Exact], Reading], nudge: int = 0
    ) -> list[Reading]:
        """The last unbroken run of readings on the way to the target."""
        x, readings, failure = term.args[0], [], Exception()
        for point in self._points(scope, term, side, nudge):
            scope.budget.spend(0.1 if self.costly else 1)
            inner = scope.given({x: point})
            try:
                if not all(inner.value(h) for h in self.along if x in h.free):
                    raise Undefined("the hypotheses fail on the way to the limit")
                readings.append(read(inner))
            except Undefined as error:
                readings, failure = [], error
            except (Unknown, OverflowError):
                failure = Unknown("the limit is out of reach")
                if readings:
                    break
        if len(readings) < 6:
            raise failure
        return readings

    def _points(self, scope: Exact, term: Term, side: int, nudge: int) -> Iterator[matrices.Matrix]:
        x, target = term.args[:2]
        if x.data.sort != "real" and not direction(target):
            raise Unknown("an integer cannot approach a finite point")
        for exponent in _NEAR if self.costly else _FAR:
            far = fmpq(2**exponent + nudge)
            if direction(target):
                yield matrices.scalar(-side * far)
            else:
                yield scope.given({x: matrices.scalar(side / far)}).value(target + x)

    def _limit(self, scope: Exact, term: Term) -> matrices.Matrix:
        if has_exact_limit(term):
            with suppress(Unknown):
                return exact_limit(scope, term)
        # Odd steps as well as even ones, so that a sign that alternates is noticed.
        routes = [(side, nudge) for side in approaches(term) for nudge in (0, 1)]
        first, *others = (self._estimate(scope, term, *route) for route in routes)
        for other in others:
            if not all(a.overlaps(b) for a, b in zip(first.flat, other.flat, strict=True)):
                raise _Disagreement(
                    f"{term.args[2]} nears both {_rough(first)} and {_rough(other)}"
                )
        return first

    def _estimate(self, scope: Exact, term: Term, side: int, nudge: int) -> matrices.Matrix:
        body = term.args[2]
        balls = np.array(
            self._sequence(scope, term, side, lambda at: _sharp(at.value(body)), nudge)
        )
        values, radii = balls[:, 0].reshape(len(balls), -1), balls[:, 1].reshape(len(balls), -1)
        if not np.isfinite(values[-4:]).all():
            raise _Disagreement(f"{body} seems to grow without bound")
        trends = [trend(*entry) for entry in zip(values.T, radii.T, strict=True)]
        limits, errors = np.array(trends).T
        if np.isinf(errors).any():
            recent = ", ".join(f"{value:.4g}" for value in values[-3:, errors.argmax()])
            raise _Disagreement(f"{body} does not seem to settle: {recent}")
        vanishes = (abs(limits) <= errors).all()
        scale = abs(values[0] if vanishes else limits).max()
        self.is_sharp &= errors.max() <= self.tolerance * scale
        entries = (arb(c, r + 1e-13 * abs(c)) for c, r in zip(limits, errors, strict=True))
        return matrices.from_entries(entries, *balls.shape[2:])

    def _diverges(self, limit: Term, sign: int) -> None:
        body = T.MAX(sign * limit.args[2], 0)
        for side in approaches(limit):
            for nudge in (0, 1):
                logs = self._sequence(self.scope, limit, side, lambda at: _log(at, body), nudge)
                if growth(logs) != "grows":
                    raise _Disagreement(f"{limit.args[2]} does not seem to grow without bound")

    def _rate(self, scope: Exact, term: Term) -> bool:
        quantity, scale = term.args[2:]
        allowed = {"O": ("steady", "fades"), "o": ("fades",), "Theta": ("steady",)}[term.data.order]

        def ratio(at: Exact) -> float:
            top, bottom = _log(at, quantity), _log(at, scale)
            if top == -np.inf or bottom == -np.inf:
                return -np.inf if top == -np.inf else np.inf
            return _log(at, quantity / scale)

        for side in approaches(term):
            for nudge in (0, 1):
                logs = self._sequence(scope, term, side, ratio, nudge)
                seen = "grows" if logs[-1] == np.inf else growth(logs)
                # It may waver under a bound, as |sin n| does.
                if (
                    seen == "unclear"
                    and term.data.order == "O"
                    and max(logs[-3:]) < max(logs[:-3]) + 0.1
                ):
                    continue
                if seen == "unclear":
                    raise Unknown("the ratio has no clear trend")
                if seen not in allowed:
                    recent = ", ".join(arb(value).exp().str(3, radius=False) for value in logs[-3:])
                    does = "stays away from 0" if seen == "steady" else seen
                    raise _Disagreement(f"the ratio of the sides {does}: {recent}")
        return True


def _sharp(value: matrices.Matrix) -> tuple[np.ndarray, np.ndarray]:
    """Midpoints and radii, unless cancellation has left nothing."""
    middle = matrices.to_floats(value)
    radii = matrices.to_floats(matrices.entrywise(lambda x: arb(x).rad())(value))
    if radii.max() > 1e-3 * abs(middle).max() + 1e-40:
        raise Unknown("too little precision is left")
    return middle, radii


def _log(scope: Exact, term: Term) -> Any:
    """Of the absolute value."""
    value = abs(arb(scope.value(term)[0, 0]))
    if value == 0:
        return -np.inf
    if value.rel_accuracy_bits() < 16:
        raise Unknown("too little precision is left")
    return float(np.clip(float(value.log()), -1e300, 1e300))


def _rough(value: matrices.Matrix) -> str:
    entries = ", ".join(f"{entry:.6g}" for entry in matrices.to_floats(value).flat)
    return entries if value.size == 1 else f"[{entries}]"
