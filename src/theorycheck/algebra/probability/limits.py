"""Limits of averages, by the classical limit theorems.

Each average that varies is written as a main term plus an error, which a theorem shows to be small
beside some scale. The limit is that of the main terms, if no error is magnified beyond its scale.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import sympy as sp

from theorycheck import scalars
from theorycheck import terms as T
from theorycheck.algebra import sums
from theorycheck.algebra.names import Atom
from theorycheck.algebra.probability import entries, events, recognition, statistics
from theorycheck.algebra.probability.expansions import SUMS, Expansions, moments
from theorycheck.algebra.probability.means import Averager
from theorycheck.algebra.probability.setting import Setting, Stuck, randoms
from theorycheck.algebra.probability.spectra import Estimate, Spectra
from theorycheck.algebra.probability.univariate import Law, standardised, written
from theorycheck.algebra.statements import holds, relation
from theorycheck.algebra.words import ONE, tidy
from theorycheck.budget import OutOfBudget
from theorycheck.terms import Term

if TYPE_CHECKING:
    from theorycheck.algebra.probability.replace import Context

LIMIT_UNITS = 1500
INFINITIES = (sp.oo, -sp.oo)


def between(setting: Setting, x: Term, low: Term, high: Term) -> list[Term]:
    """What is known about a variable of integration."""
    if high is T.INFINITY or low is -T.INFINITY or holds(setting.algebra, low <= high):
        return [x > low, x < high]
    return []


def _side(term: Term) -> str:
    return str(term.data if term.op is T.LIMIT else term.data.side)


def eventually(context: Context, term: Term, statements: Sequence[Term]) -> bool:
    """Whether the statements hold near the target of a limit or a rate."""
    variable, target = term.args[:2]
    try:
        algebra = context._inside(variable).averager.algebra
        symbol = algebra.scalar(variable)
        for statement in statements:
            wanted = relation(algebra, statement)
            atoms = algebra.names.atoms_in(wanted)
            if any(variable in atom.term.free and atom.term is not variable for atom in atoms):
                return False
            where = (symbol, algebra.scalar(target), _side(term))
            if not scalars.eventually(wanted, *where, algebra.facts, algebra.budget.share(300)):
                return False
    except (T.TermError, OutOfBudget):
        return False
    return True


def is_about_each_entry(hypothesis: Term, size: Term) -> bool:
    """Whether it says the same of the entries of a random array, however many there are."""

    def is_array(term: Term) -> bool:
        law = term.args[0] if term.op is T.RANDOM else term
        return law.op is T.ANY_LAW and law.args[0] is size and size not in law.args[1].free

    def is_constant(term: Term) -> bool:
        if term.op is T.MUL and term.args[0].is_scalar and size not in term.args[0].free:
            term = term.args[1]
        return term.op in (T.ZEROS, T.ONES, T.IDENTITY)

    def is_sizeless(term: Term) -> bool:
        if term.op in (T.COMPONENT, T.ENTRY, T.ROW) and is_array(term.args[0]):
            return all(size not in index.free for index in term.args[1:])
        return term is not size and all(map(is_sizeless, term.args))

    if not any(s.op is T.ANY_LAW and size in s.free for s in hypothesis.free):
        return False
    if hypothesis.op is T.FOR_ALL and hypothesis.args[1:3] == (T.as_term(1), size):
        return is_sizeless(hypothesis.args[3])
    if hypothesis.op is T.EQ and hypothesis.args[0].op in (T.MEAN, T.COVARIANCE):
        moment, value = hypothesis.args
        if all(map(is_array, moment.args)) and is_constant(value):
            return True
    return is_sizeless(hypothesis)


def lasting(context: Context, term: Term) -> list[Term]:
    """Facts that involve the variable of a limit or a rate, and may be used inside it."""
    variable, target = term.args[:2]
    kept = []
    for hypothesis in (h for h in context.hypotheses if variable in h.free):
        if is_about_each_entry(hypothesis, variable) or eventually(context, term, [hypothesis]):
            kept.append(hypothesis)
    if target is T.INFINITY:
        return [*kept, variable >= 10]
    near = {"+": T.GT, "-": T.LT, "": T.NE}[_side(term)]
    return [*kept, near(variable, target)] if variable not in target.free else kept


def limit(averager: Averager, term: Term) -> Term:
    variable, target, body = term.args
    if target is not T.INFINITY or not body.is_scalar:
        raise Stuck
    averager.is_auxiliary = True
    return written(averager, _Growing(averager, variable).of_averages(body))


def unrounded(x: sp.Expr) -> tuple[sp.Expr, bool]:
    """A threshold c, and whether strictly, such that an integer is ≤ x just when it is below c."""
    for rounded in x.atoms(sp.floor, sp.ceiling):
        if (x - rounded).is_integer and not (x - rounded).has(rounded):
            is_ceiling = isinstance(rounded, sp.ceiling)
            return x - rounded + rounded.args[0] + int(is_ceiling), is_ceiling
    return x, False


class _Growing:
    def __init__(self, averager: Averager, variable: Term) -> None:
        self.averager, self.algebra, self.variable = averager, averager.algebra, variable
        self.n = self.algebra.scalar(variable)
        self.spectra = Spectra(averager, self.limit)
        self.expansions = Expansions(averager, variable, self.limit)

    def _varying(self, e: Any) -> list[Atom]:
        """The atoms that vary, other than the variable. A moment of one entry is a constant."""

        def varies(term: Term) -> bool:
            if term.op in (T.COMPONENT, T.ENTRY, T.ROW) and term.args[0].op is T.RANDOM:
                law = term.args[0].args[0]
                if (
                    law.op is T.ANY_LAW
                    and law.data.iid
                    and term is entries.first_site(term.args[0])
                ):
                    return self.variable in T.dim_term(term.shape.rows).free
            return term is self.variable or any(map(varies, term.args))

        atoms = self.algebra.names.atoms_in(e)
        return [a for a in atoms if a.term is not self.variable and varies(a.term)]

    def limit(self, e: sp.Expr) -> sp.Expr:
        if self._varying(e):
            raise Stuck
        budget = self.algebra.budget.share(LIMIT_UNITS)
        value = scalars.limit(e, self.n, sp.oo, "", self.algebra.facts, budget)
        if value is None or value is scalars.DoesNotExist:
            raise Stuck
        return value

    def _eventually(self, wanted: Any) -> bool:
        budget = self.algebra.budget.share(LIMIT_UNITS)
        return not self._varying(wanted) and scalars.eventually(
            wanted, self.n, sp.oo, "", self.algebra.facts, budget
        )

    def of_averages(self, body: Term) -> sp.Expr:
        e = self.algebra.scalar(body)
        if isinstance(e, sp.Piecewise):
            e = self._last_case(e)
        atoms = self._varying(e)
        if not atoms:
            if not any(t.op is T.ANY_LAW and self.variable in t.free for t in T.subterms(body)):
                raise Stuck  # an ordinary limit
            return self.limit(e)
        estimates = {}
        for atom in atoms:
            logarithm, term = sp.log(atom.symbol), atom.term
            if term.op in (T.CDF, T.SURVIVAL) and e.has(logarithm):
                law, x = (
                    standardised(self.averager, term.args[0]),
                    self.algebra.scalar(term.args[1]),
                )
                x = unrounded(x)[0]  # which moves it by less than 1
                tail = (law, x, term.op is T.SURVIVAL)
                if far := self.averager.attempt(self.expansions.of_log_tail, *tail):
                    estimates[logarithm] = far
            estimates[atom.symbol] = self._estimate(atom)
        errors = {part: sp.Symbol(f"#error{k}", real=True) for k, part in enumerate(estimates)}
        shifted = e.xreplace(
            {s: main + scale * errors[s] for s, (main, scale) in estimates.items()}
        )
        return self._through_errors(shifted, list(errors.values()))

    def _last_case(self, e: sp.Piecewise) -> sp.Expr:
        for value, condition in e.args:
            if condition == sp.true or self._eventually(condition):
                return value
            if not self._eventually(~condition):
                break
        raise Stuck

    def _through_errors(self, e: sp.Expr, errors: list[sp.Symbol]) -> sp.Expr:
        if isinstance(e, sp.Abs | sp.exp):
            return e.func(self._through_errors(e.args[0], errors))
        if not e.is_polynomial(*errors):
            raise Stuck
        limits = {m: self.limit(c) for m, c in sp.Poly(e, *errors).as_dict(native=False).items()}
        main = limits.pop((0,) * len(errors), sp.S.Zero)
        if any(value.has(*INFINITIES) for value in limits.values()):
            raise Stuck
        return main

    def _estimate(self, atom: Atom) -> Estimate:
        term = atom.term
        if term.op in (T.CDF, T.SURVIVAL):
            below = self._of_law(standardised(self.averager, term.args[0]), term.args[1])
            return Estimate(below if term.op is T.CDF else 1 - below)
        if term.op is T.PROBABILITY:
            return Estimate(self._of_event(term.args[0]))
        if term.op is T.MEAN:
            return self._of_mean(self.algebra.scalar(term.args[0]), randoms(term.args[0]))
        if atom.kind == "trace" and term.args[0].op is T.MEAN:
            return self.spectra.estimate(self.algebra.scalar(T.TRACE(*term.args[0].args)))
        if atom.kind == "range" and sums.is_sum(atom) and len(atom.parts[0]) == 1:
            return self._of_digammas(atom)
        raise Stuck

    # Probabilities

    def _normal_tail(self, gap: sp.Expr, variance: sp.Expr) -> sp.Expr:
        def tail(score: sp.Expr) -> sp.Expr:
            if isinstance(score, sp.Piecewise):
                return sp.Piecewise(*((tail(value), when) for value, when in score.args))
            return (1 + sp.erf(score / sp.sqrt(2))) / 2

        self.averager.cite("the central limit theorem")
        return tail(self.limit(tidy(gap) / sp.sqrt(variance)))

    def _by_chebyshev(self, gap: sp.Expr, variance: sp.Expr) -> sp.Expr | None:
        """The limit of the probability of lying below the mean plus `gap`."""
        gap = tidy(gap)
        for sign, value in ((1, ONE), (-1, sp.S.Zero)):
            if self._eventually(sign * gap > 0) and self.limit(variance / gap**2) == 0:
                self.averager.used("Chebyshev's inequality")
                return value
        return None

    def _of_law(self, law: Law, point: Term) -> sp.Expr:
        averager, x = self.averager, self.algebra.scalar(point)
        if law.family is T.STUDENT and self.limit(law.parameters[0]) == sp.oo:
            return self._normal_tail(x, ONE)
        if law.family is T.BINOMIAL_LAW and not self.algebra.names.depends(x, self.variable):
            trials, q = law.parameters
            rate = self.limit(trials * q)
            if self.limit(q) == 0 and not rate.has(sp.oo) and self.algebra.is_positive(rate):
                averager.cite("the Poisson limit theorem")
                return self.algebra.atom(T.CDF(T.POISSON(self.algebra.term(rate)), point))
        mean, variance = moments(averager, law)
        gap = (unrounded(x)[0] if law.is_discrete else x) - mean
        if (value := averager.attempt(self._by_chebyshev, gap, variance)) is not None:
            return value
        if law.family in SUMS and self.limit(variance / law.scale**2) == sp.oo:
            return self._normal_tail(gap, variance)
        raise Stuck

    def _of_event(self, statement: Term) -> sp.Expr:
        averager, over = self.averager, randoms(statement)
        event = relation(self.algebra, statement)
        for statistic, h in recognition.statistics_of(averager, event, over):

            def tail(
                signs: Any, x: sp.Expr, strict: bool, statistic: sp.Expr = statistic
            ) -> sp.Expr:
                return self._below(statistic, x, over)

            value = averager.attempt(
                events.measured, averager, h, recognition.STATISTIC, tail, True
            )
            if value is not None:
                return self._last_case(value) if value.has(self.n) else value
        raise Stuck

    def _below(self, statistic: sp.Expr, x: sp.Expr, over: frozenset[Term]) -> sp.Expr:
        averager = self.averager
        for method in (self._sum_below, self._extreme_below, self._function_below):
            if (value := averager.attempt(method, statistic, x, over)) is not None:
                return value
        mean = tidy(averager.mean(statistic, over))
        variance = tidy(averager.mean(statistic**2, over) - mean**2)
        if (value := self._by_chebyshev(x - mean, variance)) is None:
            raise Stuck
        return value

    def _sum_below(self, statistic: sp.Expr, x: sp.Expr, over: frozenset[Term]) -> sp.Expr | None:
        """For a sum of more and more copies of one variable."""
        averager, algebra = self.averager, self.algebra
        count, body, one = self.expansions.copies(statistic, over)
        mean = tidy(averager.mean(body, one))
        excess = self.limit(x / count - mean)
        for sign, value in ((1, ONE), (-1, sp.S.Zero)):
            if sign * excess == sp.oo or (
                not excess.has(*INFINITIES) and algebra.is_positive(sign * excess)
            ):
                averager.cite("the law of large numbers")
                return value
        variance = tidy(averager.mean(body**2, one) - mean**2)
        if not algebra.is_positive(variance):
            return None
        return self._normal_tail(x - count * mean, count * variance)

    def _function_below(self, statistic: sp.Expr, x: sp.Expr, over: frozenset[Term]) -> sp.Expr:
        centre, variance = self.expansions.linearised(statistic, over)
        return self._normal_tail(x - centre, variance)

    def _extreme_below(
        self, statistic: sp.Expr, x: sp.Expr, over: frozenset[Term]
    ) -> sp.Expr | None:
        """An extreme singular value is close to its edge."""
        main, scale = self.spectra.of_extremes(statistic)
        excess = self.limit((x - main) / scale)
        for sign, value in ((1, ONE), (-1, sp.S.Zero)):
            if not excess.has(*INFINITIES) and self.algebra.is_positive(sign * excess):
                return value
        return None

    # Means

    def _of_mean(self, e: sp.Expr, over: frozenset[Term]) -> Estimate:
        estimate = self.averager.attempt(self.spectra.estimate, e)
        estimate = estimate or self.averager.attempt(self.expansions.estimate, e, over)
        if estimate is not None:
            return estimate
        indices, body, site = statistics.extreme_of_entries(self.averager, e, over)
        count = sums.total(self.algebra, indices, ONE)
        inner = body.args[0] if isinstance(body, sp.Abs) else body
        law = statistics.law_of(self.averager, inner, frozenset([site]))
        if (
            law.family is not T.NORMAL
            or law.shift != 0
            or self.algebra.names.depends(body, *indices)
        ):
            raise Stuck
        if self.limit(count) != sp.oo:
            raise Stuck
        self.averager.cite("the growth of a Gaussian maximum")
        main = sp.Abs(law.scale) * sp.sqrt(2) * sp.sqrt(sp.log(count))
        return Estimate(main, main)

    def _of_digammas(self, atom: Atom) -> Estimate:
        """Σ ψ((n - i + 1)/2) over i ≤ p ≤ n is Σ log((n - i + 1)/2) + O(log n)."""
        (index,), body = atom.parts
        low, p = self.algebra.names.ranges[index]
        if low != 1 or not isinstance(body, sp.polygamma) or body.args[0] != 0:
            raise Stuck
        n = tidy(2 * body.args[1] + self.algebra.scalar(index) - 1)
        if self.algebra.names.depends(n, index) or not n.is_integer:
            raise Stuck
        if self.limit(sp.log(n) / p) != 0 or self.limit(n) != sp.oo:
            raise Stuck
        if n != p and not self._eventually(n > p):
            raise Stuck
        self.averager.used("Stirling's formula")
        rest = 0 if n == p else (n - p) * sp.log(n - p)
        return Estimate(n * sp.log(n) - rest - p * (1 + sp.log(2)), p)
