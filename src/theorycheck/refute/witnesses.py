"""Points at which all hypotheses hold and some terms are defined."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from itertools import chain, islice

import numpy as np

from theorycheck import terms as T
from theorycheck.budget import Budget, OutOfBudget
from theorycheck.claims import Claim
from theorycheck.evaluate import NoValue, TooLarge
from theorycheck.refute import forms, supports
from theorycheck.refute.certify import Outcome, examine
from theorycheck.refute.evolution import climb
from theorycheck.refute.sampler import Batch, Instance, Sampler
from theorycheck.rigorous.numbers import Unknown

_OPAQUE = {T.CONDITIONAL_MEAN, T.DISTRIBUTED, T.INDEPENDENT, *T.AVERAGES}
_OPAQUE |= {T.LIMIT, T.RATE, T.LESSSIM, T.INTEGRAL, T.INFINITY.op}


class _Found(Exception):
    def __init__(self, instance: Instance) -> None:
        self.instance = instance


def definedness(terms: Sequence[T.Term], hypotheses: Sequence[T.Term]) -> Claim:
    """A claim whose statement is defined where the terms are, as far as numbers can tell.

    Of a mean or a limit, that leaves the parts that do not vary in it, and the parameters of laws.
    """
    parts: list[T.Term] = []
    conditions = list(supports.law_conditions(*terms))

    def visit(term: T.Term, free: frozenset[T.Term], varying: frozenset[T.Term]) -> None:
        def computable(part: T.Term) -> bool:
            fixed = part.free <= free and part.free.isdisjoint(varying)
            return fixed and not forms.has_any(part, _OPAQUE)

        if term.kind in (T.Kind.VALUE, T.Kind.STATEMENT) and computable(term):
            parts.append(_is_defined(term))
        elif term.op is not T.CASES:
            conditions.extend(filter(computable, term.domain()))
            bound = frozenset(term.args[k] for k in term.op.bound)
            for k, arg in enumerate(term.args):
                if k not in term.op.bound:
                    visit(arg, free & term.free, varying | bound if k in term.op.scope else varying)

    for term in terms:
        visit(term, term.free, frozenset())
    statement = T.AND(*dict.fromkeys(parts))
    return Claim(statement, tuple(dict.fromkeys([*hypotheses, *conditions])))


def _is_defined(term: T.Term) -> T.Term:
    """A statement that is true wherever a term is defined, and needs no comparison of balls."""
    if term.kind is T.Kind.VALUE:
        return T.EQ(0 * term, T.zeros(term.shape))
    if term.op is T.FOR_ALL:
        return T.FOR_ALL(*term.args[:3], _is_defined(term.args[3]))
    return T.AND(*(_is_defined(arg) for arg in term.args if arg.kind is not T.Kind.FUNCTION))


def satisfying(claim: Claim, seed: int, budget: Budget) -> Instance | None:
    """An instance that certainly meets the hypotheses, and the statement, as far as balls tell."""
    try:
        for variant in range(4):
            _try_variant(Sampler(claim, seed, variant=variant), budget)
    except _Found as found:
        return found.instance
    except (OutOfBudget, NoValue, T.TermError):
        pass
    return None


def _try_variant(sampler: Sampler, budget: Budget) -> None:
    tries = iter(range(24))

    def score(batch: Batch) -> np.ndarray:
        undefined = np.isnan(batch.each(batch.scope.value(sampler.claim.statement)))
        # What overflows in floats may yet be defined.
        members = np.flatnonzero(batch.met & (~undefined | undefined.all()))
        members = members[np.argsort(batch.complexity()[members], kind="stable")]
        # The simplest points are the quickest, and the others are less likely to be on an edge.
        chosen = dict.fromkeys([*members[:2], *members[len(members) // 2 :][:2]])
        for member, _ in zip(chosen, tries, strict=False):
            finding = examine(sampler, batch.point(member), budget)
            if finding.outcome is Outcome.HOLDS and finding.instance is not None:
                raise _Found(finding.instance)
        return -batch.shortfall - undefined

    batches: list[tuple[Batch, np.ndarray]] = []
    schedule = sampler.schedule
    for sizes in chain(
        schedule.up_to(8), 2 * list(islice(schedule.up_to(1), 1)), schedule.lowest()
    ):
        with suppress(TooLarge):
            batch = sampler.draw(
                sizes, 24 if len(batches) < 2 else 96, budget, tame=len(batches) % 2 == 0
            )
            batches.append((batch, score(batch)))
    for batch, fitness in sorted(batches, key=lambda entry: -entry[1].max())[:3]:
        with suppress(Unknown):
            climb(sampler, batch, np.argsort(-fitness)[:4].tolist(), score, 25, 18, budget)
