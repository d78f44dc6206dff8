"""The good event of a penalised least-squares problem: the penalty dominates the noise."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

import sympy as sp

from theorycheck import scalars
from theorycheck import terms as T
from theorycheck.algebra import assume, relation
from theorycheck.algebra.probability.setting import in_order, randoms
from theorycheck.algebra.words import distributed
from theorycheck.prove.goals import Account
from theorycheck.prove.probability.view import View
from theorycheck.terms import Term


class GoodEvent(NamedTuple):
    """`noise` ≤ `share`·λ, where λ is the `weight` of the `penalty` λ‖w‖₁."""

    noise: Term
    share: Term
    weight: Term
    penalty: Term

    @property
    def event(self) -> Term:
        return self.noise <= self.share * self.weight

    def excludes(self, view: View, bad: Any) -> Account | None:
        """A proof that the two events never occur together."""
        inner, event, wanted = view.fork(), self.event, _opposite_as_written(view, bad)
        weight = self.weight
        (norm,) = (factor for factor in self.penalty.args if factor is not weight)
        if weight.op is not T.SYMBOL and wanted.op is T.LE and not T.is_random(wanted.args[1]):
            # The bound is easier to show for every positive weight than for one with roots in it.
            any_weight = T.real(view.algebra.names.fresh(r"\lambda"))
            error = T.rewrite(
                wanted.args[0], lambda t: any_weight * norm if t is self.penalty else t
            )
            wanted = error <= _in_terms_of(view, wanted.args[1], weight, any_weight)
            event = self.noise <= self.share * any_weight
            assume(inner.algebra, [any_weight > 0])
        assume(inner.algebra, [event], f"the event {self.event}")
        return inner.fully(wanted)


def _in_terms_of(view: View, bound: Term, weight: Term, symbol: Term) -> Term:
    """A term that is the bound when the symbol is the weight."""
    algebra = view.algebra
    quotients = (algebra.scalar(bound) / algebra.scalar(weight) ** k for k in range(3))
    ratios = [scalars.simplified(quotient, algebra.signs) for quotient in quotients]
    power = min(range(3), key=lambda k: sp.count_ops(ratios[k]))
    return algebra.term(ratios[power] * algebra.scalar(symbol) ** power)


def _opposite_as_written(view: View, event: Any) -> Term:
    """Lemmas are found from norms as the author wrote them, not from their normal forms."""
    for term in [term for term in view.algebra.met if term.op is T.PROBABILITY]:
        written = T.oriented(term.args[0])
        if relation(view.algebra, written) == ~event:
            return written
        if relation(view.algebra, written) == event and written.op in (T.LE, T.LT):
            return (T.LT if written.op is T.LE else T.LE)(*reversed(written.args))
    return view.algebra.term(~event)


def good_events(view: View, event: Any) -> Iterator[GoodEvent]:
    """‖Xᵀξ‖_∞ ≤ λ/(4a), and twice that, for a minimiser of a‖… + ξ - Xw‖² + λ‖w‖₁."""
    algebra = view.algebra
    for minimiser in (t for t in T.subterms(algebra.term(event)) if t.op is T.ARGMIN):
        w, objective = minimiser.args[:2]
        products = [t for t in T.subterms(objective) if t.op is T.MUL]
        penalty = next((t for t in products if w.is_vector and T.L1(w) in t.args), None)
        design = next((t.args[0] for t in products if t.args[1] is w), None)
        if penalty is None or design is None or T.is_random(penalty):
            continue
        weight = penalty.args[penalty.args[0] is T.L1(w)]
        if w in weight.free | design.free or not algebra.is_positive(algebra.scalar(weight)):
            continue
        for noise in in_order(randoms(objective)):
            if noise.shape == (design.shape.rows, 1):
                a = distributed(algebra.scalar(objective)).coeff(algebra.scalar(noise.T * noise))
                if algebra.is_positive(a):
                    for share in (1 / (4 * a), 1 / (2 * a)):
                        largest = T.L_INFINITY(design.T * noise)
                        yield GoodEvent(largest, algebra.term(share), weight, penalty)
