"""The search for a law, and values of the other symbols, at which a claim fails.

Each law is built for one instance of the symbols that its assumptions mention, and tried in floats
against a whole batch of values of the rest. A failure is then recomputed rigorously, with every
assumption. Laws have finite support, so a claim that fails only for heavy tails is missed.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from theorycheck import terms as T
from theorycheck.budget import Budget
from theorycheck.claims import Claim, Counterexample, Result, Search, Settings, Verdict
from theorycheck.evaluate import Exact, Floats
from theorycheck.refute import certify, methods
from theorycheck.refute.draws import Sizes, batch_scope
from theorycheck.refute.laws import joint
from theorycheck.refute.laws.building import Builder
from theorycheck.refute.laws.joint import JointLaw
from theorycheck.refute.laws.pools import STYLES
from theorycheck.refute.margins import excess, shortfall
from theorycheck.refute.sampler import Batch, Instance, Sampler
from theorycheck.refute.simulation.confirm import in_floats
from theorycheck.refute.simulation.looks import VACUOUS, vacuous
from theorycheck.refute.simulation.study import attempt
from theorycheck.refute.truth import truth, without_roots
from theorycheck.rigorous import matrices
from theorycheck.rigorous.numbers import Undefined, Unknown

MEMBERS = 48
INSTANCES_A_TURN = 4
LARGEST = 8
ENOUGH_LAWS = 12
ROUNDING = 1e-8


def _is_almost_sure(statement: T.Term) -> bool:
    return not statement.free.isdisjoint(T.unspecified(statement))


def _needs_rationals(statement: T.Term) -> bool:
    return any(term.op in joint.ABOUT_LAWS for term in T.subterms(statement))


def _implied(assumption: T.Term) -> Iterator[T.Term]:
    """What an assumption requires of ordinary symbols, and luck would never give."""
    for side, other in (assumption.args, assumption.args[::-1]) if assumption.op is T.EQ else ():
        body = side.args[0] if side.op is T.MEAN else side
        covariance = side.op is T.COVARIANCE and side.args[0] is side.args[1]
        outer = body.op is T.MUL and body.args[1] is body.args[0].T
        if (covariance or outer) and other.op is T.SYMBOL and not other.is_scalar:
            yield T.SUCCEQ(other, T.zeros(other.shape))


def _outcomes(scope: Exact, statement: T.Term, law: JointLaw) -> Iterator[Exact]:
    """The scopes in which a statement must hold."""
    if not _is_almost_sure(statement):
        yield scope
        return
    for k in range(len(law.rationals.weights)):
        yield scope.given({x: values[k] for x, values in law.rationals.values.items()})


def _violation(scope: Floats, statement: T.Term, law: JointLaw) -> np.ndarray:
    """For each member, a number that is positive if it fails beyond rounding, or NaN."""
    inner = scope.given(law.atoms(scope).values) if _is_almost_sure(statement) else scope
    with np.errstate(all="ignore"):
        gap, relative = excess(inner, statement, by_parts=True)
        failing = (gap > ROUNDING) & (relative > ROUNDING)
        if statement.op in (T.LT, T.GT, T.PREC, T.SUCC):
            failing |= abs(gap) < 1e-13
        found = np.where(np.isnan(gap), np.nan, np.where(failing, np.fmax(relative, ROUNDING), 0))
    found = np.broadcast_to(found[..., 0, 0], np.broadcast_shapes(inner.batch, found.shape[:-2]))
    return found.reshape(-1, *scope.batch).max(axis=0)


class Trial(NamedTuple):
    """A law that meets the assumptions, with a batch of values for the other symbols."""

    scope: Floats
    law: JointLaw
    valid: np.ndarray

    def violation(self, statement: T.Term) -> np.ndarray:
        if _needs_rationals(statement):
            raise Unknown("floats cannot tell outcomes apart")
        return _violation(self.scope, statement, self.law)


class _Hunt:
    def __init__(
        self, claim: Claim, settings: Settings, budget: Budget, brief: bool, tried: list[Trial]
    ) -> None:
        self.brief, self.tried = brief, tried
        self.statement, self.budget = claim.statement, budget
        self.assumptions = [h for h in claim.hypotheses if T.unspecified(h)]
        self.symbols = T.unspecified(self.statement, *self.assumptions)
        floats, exact = methods.tables()
        self.tables = {**floats, **joint.FLOAT_SOLVERS}, {**exact, **joint.EXACT_SOLVERS}
        ordinary = [h for h in claim.hypotheses if h not in self.assumptions]
        ordinary += [h for assumption in self.assumptions for h in _implied(assumption)]
        everything = Claim(T.AND(self.statement, *self.assumptions), tuple(ordinary))
        self.sampler = Sampler(everything, settings.seed, self.tables)
        self.rigorous_only = _needs_rationals(self.statement)
        tying = [*self.assumptions, *[self.statement] * self.rigorous_only]
        self.tied = [s for s in T.free_symbols(*tying) if s.op in (T.SYMBOL, T.FUNCTION)]
        """The symbols that have one value for each law."""
        self.effort = min(budget.left * 0.8, settings.budget / 10)
        self.turn_limit = settings.budget / 80
        self.laws = self.instances = self.rigorous = self.largest = 0
        self.doubt = self.obstacle = ""
        self.telling = brief or self.rigorous_only
        """Whether the claim has said anything, at some instance, that a law could break."""

    def run(self) -> Result:
        schedule = self.sampler.sizes(LARGEST)
        small = [sizes for sizes in schedule if max(sizes.values(), default=0) <= 3] or schedule[:3]
        stage, turn = self.budget.share(self.effort), 0
        while schedule and stage.left > 0 and turn < 400 and not (self.brief and self.rigorous):
            # Every size has its turn, and the small ones have most turns.
            options = schedule if turn % 3 == 2 and turn > 2 * len(small) else small
            sizes = options[
                (turn // 3 if options is not small else turn - turn // 3) % len(options)
            ]
            style = turn // max(len(small), 3) % STYLES
            turn += 1
            if self.obstacle and not self.instances and turn > 12:
                break
            with attempt():
                if result := self._try(sizes, style, stage.share(self.turn_limit)):
                    return result
        return self._verdict()

    def _try(self, sizes: Sizes, style: int, budget: Budget) -> Result | None:
        budget.spend(0.5)
        batch = self.sampler.draw(sizes, MEMBERS, budget, tame=True)
        members = np.flatnonzero(batch.met)
        if style == 0:
            members = members[np.argsort(batch.complexity()[members], kind="stable")][::2]
        for member in members[:INSTANCES_A_TURN]:
            base = self.sampler.verified(batch.point(member), budget)
            if base is None:
                continue
            tied = {s: base.values[s] for s in (*self.tied, *sizes)}
            scope = Exact(tied, self.tables[1], budget)
            floats = Floats(in_floats(tied), self.tables[0], budget)
            builder = Builder(self.symbols, self.assumptions, scope, floats)
            for _ in range(2):
                budget.spend(0.3)
                law = builder.law(self.sampler.rng, style)
                if law is not None and (result := self._test(law, batch, base, budget)):
                    return result
        return None

    def _told(self, law: JointLaw) -> dict[T.Term, Any]:
        return {x.args[0]: law for x in self.symbols}

    def _test(self, law: JointLaw, batch: Batch, base: Instance, budget: Budget) -> Result | None:
        tied = {s: base.values[s] for s in self.tied if s not in batch.sizes}
        values = {**batch.values, **in_floats(tied), **self._told(law)}
        scope = batch_scope(values, MEMBERS, self.tables[0], budget)
        exact = Exact({**base.values, **self._told(law)}, self.tables[1], budget)
        try:
            for h in self.assumptions:
                if _needs_rationals(h):
                    if not all(truth(inner, h) for inner in _outcomes(exact, h, law)):
                        return None
                elif (_violation(scope, h, law) != 0).any():
                    return None
            if self.rigorous_only:
                self._count(law, batch, 1)
                return self._certified(law, base, budget)
            violation = _violation(scope, self.statement, law)
        except Unknown as error:
            self.obstacle = str(error)
            return None
        valid = batch.met & ~np.isnan(violation)
        for h in self.sampler.hypotheses if tied else ():
            valid &= batch.each(shortfall(scope, h)) == 0
        if not valid.any():
            return None
        self.tried[:] = [Trial(scope, law, valid)]
        self._count(law, batch, int(valid.sum()) if len(batch.parameters) > len(tied) else 1)
        self.telling |= bool((valid & ~batch.each(vacuous(self.statement, scope.value))).any())
        suspect = bool((violation[valid] > 0).any())
        if not suspect and self.rigorous >= 3:
            return None
        chosen = valid & (violation > 0.1 * violation[valid].max()) if suspect else valid
        member = int(np.where(chosen, batch.complexity(), np.inf).argmin())
        instance = self.sampler.verified(batch.point(member), budget)
        if instance is None:
            return None
        # What was built to hold with the old values of the tied symbols must be checked again.
        changed = {s for s, value in tied.items() if repr(value) != repr(instance.values[s])}
        ensured = frozenset(h for h in instance.ensured if h.free.isdisjoint(changed))
        merged = replace(instance, values={**instance.values, **tied}, ensured=ensured)
        try:
            return self._certified(
                law, merged, self.budget.share(self.turn_limit * (4 if suspect else 0.4))
            )
        except Unknown as error:
            self.doubt = str(error) if suspect and violation[member] > 1e-4 else self.doubt
            return None

    def _count(self, law: JointLaw, batch: Batch, instances: int) -> None:
        self.laws += all(len(block.weights) > 1 for block in law.blocks)
        self.instances += instances
        self.largest = max(self.largest, *batch.sizes.values(), 0)

    def _certified(self, law: JointLaw, instance: Instance, budget: Budget) -> Result | None:
        scope = Exact({**instance.values, **self._told(law)}, self.tables[1], budget)
        instance = replace(instance, scope=scope)
        try:
            if not all(map(instance.meets, self.sampler.hypotheses)):
                return None
            if not all(truth(s, h) for h in self.assumptions for s in _outcomes(scope, h, law)):
                return None
            around = certify.neighbourhood(self.sampler, instance)
            if around is None:
                return None
            truths = [(s, truth(s, self.statement)) for s in _outcomes(around, self.statement, law)]
        except Undefined:
            return None
        self.rigorous += 1
        failing = next((inner for inner, holds in truths if holds is False), None)
        return None if failing is None else self._refuted(law, instance, failing)

    def _refuted(self, law: JointLaw, instance: Instance, failing: Exact) -> Result:
        scope, relation, places = certify.failing_part(failing, without_roots(self.statement))
        outcome = (x for x in self.symbols if x in self.statement.free)
        places += [f"{x} = {joint.as_text(failing.value(x))}" for x in outcome]
        notes = [f"at {', '.join(places)}"] if places else []
        notes += ["the laws shown apart are independent"] * (len(law.blocks) > 1)
        sides = list(map(scope.value, relation.args)) if relation.op in T.RELATIONS else []
        left, right = map(certify.shown, sides) if sides else ("false", "true")
        exact = all(map(matrices.is_exact, sides))
        example = Counterexample(
            certify.shown_values(instance) | law.tables(),
            left,
            right,
            "exact arithmetic" if exact else "ball arithmetic",
            notes=tuple(notes),
        )
        reason = f"a law that meets the assumptions breaks it, in {example.certified_by}"
        return Result(Verdict.REFUTED, reason, example)

    def _verdict(self) -> Result:
        if self.doubt:
            reason = f"it seems to fail in floating point, but that was not certified: {self.doubt}"
            return Result(Verdict.UNDECIDED, reason)
        if not self.rigorous if self.brief else self.laws < ENOUGH_LAWS:
            few = "too few laws were found that meet the assumptions"
            return Result(Verdict.UNDECIDED, few if self.instances else self.obstacle or few)
        if not self.telling:
            return Result(Verdict.UNDECIDED, VACUOUS)
        reason = f"no counterexample among {self.laws:,} laws with finite support"
        return Result(
            Verdict.SUPPORTED, reason, Search(self.instances, self.largest, self.rigorous)
        )


def search_laws(
    claim: Claim,
    settings: Settings,
    budget: Budget,
    brief: bool = False,
    tried: list[Trial] | None = None,
) -> Result:
    """Test an unfolded claim in which some random symbol has an unspecified law.

    A `brief` search is content with one law that certainly meets the assumptions. The last
    law that was tried in floats is left in `tried`.
    """
    for h in claim.hypotheses:
        if T.unspecified(h) and any(map(T.has_named_law, h.free)):
            reason = f"the assumption {h} ties an unspecified law to a named one"
            return Result(Verdict.UNDECIDED, reason)
    return _Hunt(claim, settings, budget, brief, [] if tried is None else tried).run()
