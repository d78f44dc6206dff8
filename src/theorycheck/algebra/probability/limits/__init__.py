"""Limits of averages, by the classical limit theorems.

Each average that varies is written as a main term plus errors, each a scale times a symbol that a
theorem shows to tend to zero. The limit is that of the main terms, if no error is magnified.
"""

from __future__ import annotations

from itertools import combinations

import sympy as sp

from theorycheck import terms as T
from theorycheck.algebra import sums
from theorycheck.algebra.names import Atom
from theorycheck.algebra.normal import Algebra
from theorycheck.algebra.probability import labels
from theorycheck.algebra.probability.domains import enter
from theorycheck.algebra.probability.limits import chances, extremes, sizes, spectra
from theorycheck.algebra.probability.limits.growing import Growing
from theorycheck.algebra.probability.means import Averager
from theorycheck.algebra.probability.setting import Stuck
from theorycheck.algebra.probability.tails import written
from theorycheck.algebra.words import tidy
from theorycheck.terms import Term


def closed_form(averager: Averager, term: Term) -> Term:
    """The value of a limit; or, for a rate, a statement about the limit of the ratio."""
    variable, target, *bodies = term.args
    if target is not T.INFINITY or not all(body.is_scalar for body in bodies):
        raise Stuck
    averager.is_auxiliary = True
    growing = Growing(averager, variable)
    if term.op is T.LIMIT:
        return written(averager, _limit(growing, bodies[0]))
    if not growing.ends_with(averager.algebra.scalar(bodies[1]) > 0):
        raise Stuck
    ratio = _limit(growing, bodies[0] / bodies[1])
    if ratio in (sp.oo, -sp.oo):
        return T.FALSE
    if ratio.has(sp.oo, -sp.oo):
        raise Stuck
    value = written(averager, ratio)
    return {"O": T.TRUE, "o": T.EQ(value, 0), "Theta": T.NE(value, 0)}[term.data.order]


def _limit(growing: Growing, body: Term) -> sp.Expr:
    averager, variable = growing.averager, growing.variable
    e = averager.algebra.scalar(body)
    e = growing.last_case(e) if isinstance(e, sp.Piecewise) else e
    atoms = growing.varying(e)
    if not atoms and not any(t.op is T.ANY_LAW and variable in t.free for t in T.subterms(body)):
        raise Stuck  # an ordinary limit
    estimates = {}
    for atom in atoms:
        is_tail = atom.term.op in (T.CDF, T.SURVIVAL)
        roots = [p for p in e.atoms(sp.Pow) if p.base == atom.symbol and p.exp.has(growing.n)]
        if is_tail and (roots or e.has(sp.log(atom.symbol))):
            far = averager.attempt(chances.of_log_tail, growing, atom.term)
            if far is not None:
                estimates[sp.log(atom.symbol)] = far
                estimates |= {root: sp.exp(root.exp * far) for root in roots}
        if e.xreplace(estimates).has(atom.symbol):
            estimates[atom.symbol] = _estimate(growing, atom)
    return growing.limit_with_errors(e.xreplace(estimates))


def _estimate(growing: Growing, atom: Atom) -> sp.Expr:
    term, algebra = atom.term, growing.algebra
    if term.op in (T.CDF, T.SURVIVAL):
        return chances.of_tail(growing, term)
    if term.op is T.PROBABILITY:
        return chances.of_event(growing, _entered(growing, term.args[0]))
    if term.op in (T.MEAN, T.VARIANCE):
        body = _entered(growing, term.args[0])
        e = algebra.scalar(body)
        growing.bounded |= {e, e**2} if _is_cosine(algebra, body) else set()
        mean = _of_mean(growing, e)
        return mean if term.op is T.MEAN else _of_mean(growing, e**2) - mean**2
    if atom.kind == "trace" and term.args[0].op is T.MEAN:
        return _of_mean(growing, algebra.scalar(T.TRACE(*term.args[0].args)))
    if atom.kind == "range" and sums.is_sum(atom) and len(atom.parts[0]) == 1:
        return _of_digammas(growing, atom)
    raise Stuck


def _entered(growing: Growing, body: Term) -> Term:
    """The body of an average, with a vector that stands for any labels in it."""
    found = labels.find(growing.averager, body)
    if found is None:
        return body
    if enter(growing.averager, T.PSEUDO_INVERSE(found.design)):
        raise Stuck
    found.assume_nonzero(growing.averager)
    growing.labels.append(found)
    return found.hidden_in(body)


def _is_cosine(algebra: Algebra, body: Term) -> bool:
    vectors = [term.args[0] for term in T.subterms(body) if term.op is T.L2]
    pairs = ((a, b) for a, b in combinations(vectors, 2) if a.shape == b.shape)
    cosines = (algebra.scalar(T.INNER(a, b) / (T.L2(a) * T.L2(b))) for a, b in pairs)
    return algebra.scalar(body) in cosines


def _of_mean(growing: Growing, e: sp.Expr) -> sp.Expr:
    return growing.averager.first((spectra.mean, extremes.mean, sizes.mean), growing, e)


def _of_digammas(growing: Growing, atom: Atom) -> sp.Expr:
    """Σ ψ((n - i + 1)/2) over i ≤ p ≤ n is Σ log((n - i + 1)/2) + O(log n)."""
    algebra, ((index,), body) = growing.algebra, atom.parts
    low, p = algebra.names.ranges[index]
    if low != 1 or not isinstance(body, sp.polygamma) or body.args[0] != 0:
        raise Stuck
    n = tidy(2 * body.args[1] + algebra.scalar(index) - 1)
    if algebra.names.depends(n, index) or not n.is_integer:
        raise Stuck
    if growing.limit(sp.log(n) / p) != 0 or not growing.grows(n):
        raise Stuck
    if n != p and not growing.ends_with(n > p):
        raise Stuck
    growing.averager.used("Stirling's formula")
    rest = 0 if n == p else (n - p) * sp.log(n - p)
    return n * sp.log(n) - rest - p * (1 + sp.log(2)) + p * growing.error()
