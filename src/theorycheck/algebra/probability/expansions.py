"""Means of functions of a statistic that concentrates, and logarithms of its far tails."""

from __future__ import annotations

from collections.abc import Callable

import sympy as sp

from theorycheck import scalars
from theorycheck import terms as T
from theorycheck.algebra import sums
from theorycheck.algebra.normal import Algebra
from theorycheck.algebra.probability import entries, recognition, statistics
from theorycheck.algebra.probability.means import Averager
from theorycheck.algebra.probability.recognition import STATISTIC
from theorycheck.algebra.probability.setting import Over, Stuck
from theorycheck.algebra.probability.spectra import Estimate
from theorycheck.algebra.probability.univariate import Law, mean_of
from theorycheck.algebra.words import ONE, tidy

SUMS = (T.BINOMIAL_LAW, T.POISSON, T.GAMMA_LAW)
"""Laws of sums of independent parts, whose higher moments are bounded by their variances."""
_BOUNDED = sp.sin | sp.cos | sp.tanh | sp.atan | sp.erf


def moments(averager: Averager, law: Law) -> tuple[sp.Expr, sp.Expr]:
    """The mean and the variance."""
    mean = tidy(mean_of(averager, law.value, law))
    return mean, sp.factor(tidy(mean_of(averager, law.value**2, law) - mean**2))


def _order(h: sp.Expr) -> sp.Expr:
    """A power of the statistic that bounds `h`, which must be continuous where it is defined."""
    if h == STATISTIC or not h.has(STATISTIC):
        return sp.S(int(h == STATISTIC))
    if h.is_Pow and h.exp.is_Rational and h.exp > 0:
        return h.exp * _order(h.base)
    if not isinstance(h, sp.Add | sp.Mul | sp.Abs | sp.Max | sp.Min | _BOUNDED):
        raise Stuck
    orders = list(map(_order, h.args))
    if isinstance(h, _BOUNDED):
        return sp.S.Zero
    return sp.Add(*orders) if h.is_Mul else sp.Max(*orders)


def _is_smooth(algebra: Algebra, node: sp.Expr, centres: dict[sp.Symbol, sp.Expr]) -> bool:
    """Whether the outermost function is differentiable where its argument will settle."""
    if isinstance(node, sp.Add | sp.Mul | sp.exp | _BOUNDED):
        return True
    if node.is_Pow and node.exp.is_Integer and node.exp > 0:
        return True
    is_curve = isinstance(node, sp.log) or (node.is_Pow and node.exp.is_Rational)
    return is_curve and algebra.is_positive(tidy(node.args[0].xreplace(centres)))


class Expansions:
    """`limit` is that of a formula, as `variable` grows."""

    def __init__(
        self, averager: Averager, variable: T.Term, limit: Callable[[sp.Expr], sp.Expr]
    ) -> None:
        self.averager, self.algebra = averager, averager.algebra
        self.variable, self.limit = variable, limit

    def estimate(self, e: sp.Expr, over: Over) -> Estimate:
        for statistic, h in recognition.statistics_of(self.averager, e, over):
            for method in (self._of_distance, self._of_power, self._of_continuous):
                if (estimate := self.averager.attempt(method, statistic, h, over)) is not None:
                    return estimate
        raise Stuck

    def copies(self, statistic: sp.Expr, over: Over) -> tuple[sp.Expr, sp.Expr, Over]:
        """For a sum of more and more copies of one variable: how many, one, and its symbol."""
        if len(over) != 1:
            raise Stuck
        indices, body, site, _ = entries.as_summands(self.averager, statistic, *over)
        count = sums.total(self.algebra, indices, ONE)
        if self.algebra.names.depends(body, self.variable, *indices) or self.limit(count) != sp.oo:
            raise Stuck
        return count, body, frozenset([site])

    def _spread(self, statistic: sp.Expr, over: Over) -> tuple[sp.Expr, sp.Expr]:
        mean = tidy(self.averager.mean(statistic, over))
        return mean, tidy(self.averager.mean(statistic**2, over) - mean**2)

    def _of_distance(self, statistic: sp.Expr, h: sp.Expr, over: Over) -> Estimate:
        """E|S - c|, where c is the mean of S, to within less than its standard deviation."""
        factor, h = h.as_independent(STATISTIC, as_Add=False)
        slope = h.args[0].diff(STATISTIC) if isinstance(h, sp.Abs) else STATISTIC
        if slope.has(STATISTIC) or not h.args[0].is_polynomial(STATISTIC):
            raise Stuck
        mean, variance = self._spread(statistic, over)
        if self.averager.attempt(self.copies, statistic, over) is None:
            law = statistics.law_of(self.averager, statistic, over)
            if law.family not in SUMS or self.limit(variance / law.scale**2) != sp.oo:
                raise Stuck
        if not self.algebra.is_positive(tidy(slope**2 * variance)):
            raise Stuck
        deviation = self.algebra.magnitude(slope) * sp.sqrt(sp.factor(variance))
        if self.limit(tidy(h.args[0].xreplace({STATISTIC: mean})) / deviation) != 0:
            raise Stuck
        self.averager.cite("the central limit theorem")
        return Estimate(factor * deviation * sp.sqrt(2 / sp.pi), factor * deviation)

    def _of_power(self, statistic: sp.Expr, h: sp.Expr, over: Over) -> Estimate:
        """For a count, whose central moments of order k are O(mean^⌊k/2⌋)."""
        factor, h = h.as_independent(STATISTIC, as_Add=False)
        base, k = h.as_base_exp()
        law = statistics.law_of(self.averager, statistic, over)
        is_count = law.is_discrete and law.shift == 0 and law.scale == 1
        if not (is_count and base == STATISTIC and k.is_Rational and k > 0):
            raise Stuck
        mean, variance = moments(self.averager, law)
        if self.limit(mean) != sp.oo:
            raise Stuck
        self.averager.used("the delta method")
        main = mean**k * (1 + k * (k - 1) * variance / (2 * mean**2))
        return Estimate(factor * main, factor * mean ** (k - 1))

    def _of_continuous(self, statistic: sp.Expr, h: sp.Expr, over: Over) -> Estimate | None:
        """Convergence in mean square carries over to a function that grows at most as a square."""
        mean, variance = self._spread(statistic, over)
        for size in (ONE, self.algebra.scalar(self.variable)):
            g = h.xreplace({STATISTIC: size * STATISTIC})
            factor, g = g.replace(lambda e: e.is_Add, tidy).as_independent(STATISTIC, as_Add=False)
            if self.algebra.names.depends(sp.Tuple(*g.free_symbols - {STATISTIC}), self.variable):
                continue
            if _order(g) <= 2 and self.limit(variance / size**2) == 0:
                centre = self.limit(mean / size)
                if not centre.has(sp.oo, -sp.oo):
                    self.averager.used("convergence in mean square")
                    return Estimate(factor * g.xreplace({STATISTIC: centre}), factor)
        return None

    def linearised(self, statistic: sp.Expr, over: Over) -> tuple[sp.Expr, sp.Expr]:
        """The centre and the variance of a smooth function of sums of copies (the delta method)."""
        averager, algebra = self.averager, self.algebra
        bodies, centres, scaled, kinds = {}, {}, {}, set()
        for k, atom in enumerate(averager.moving_atoms(statistic, over)):
            count, body, site = self.copies(atom.symbol, over)
            mean = tidy(averager.mean(body, site))
            # A sample mean is positive with a probability that tends to 1, if its limit is.
            y = sp.Symbol(f"#mean{k}", real=True, positive=algebra.is_positive(mean) or None)
            bodies[y], centres[y], scaled[atom.symbol] = body, mean, count * y
            kinds.add((count, site))
        if len(kinds) != 1:
            raise Stuck
        g = statistic.xreplace(scaled).replace(lambda e: e.is_Add, sp.factor_terms)
        factor, g = g.as_independent(*bodies, as_Add=False)
        if algebra.names.depends(sp.Tuple(*g.free_symbols - set(bodies)), self.variable):
            raise Stuck
        for node in (node for node in sp.preorder_traversal(g) if node.args and node.has(*bodies)):
            if not _is_smooth(algebra, node, centres):
                raise Stuck
        linear = sp.Add(*(g.diff(y).xreplace(centres) * (bodies[y] - centres[y]) for y in bodies))
        variance = tidy(factor**2 * averager.mean(linear**2, site) / count)
        if not algebra.is_positive(variance):
            raise Stuck
        averager.used("the delta method")
        return factor * g.xreplace(centres), variance

    def of_log_tail(self, law: Law, x: sp.Expr, is_upper: bool) -> Estimate:
        """The logarithm of a tail whose edge and whose mean grow in proportion to the variable."""
        n = self.algebra.scalar(self.variable)
        if law.family not in SUMS or law.shift != 0:
            raise Stuck
        edge, mean = self.limit(x / law.scale / n), self.limit(sp.Mul(*law.parameters) / n)
        positive = [law.scale, edge, mean, (edge - mean) * (1 if is_upper else -1)]
        if law.family is T.BINOMIAL_LAW:
            trials = self.limit(law.parameters[0] / n)
            positive += [trials - edge, trials - mean]
        if not all(not e.has(sp.oo, -sp.oo, sp.nan) and self._is_positive(e) for e in positive):
            raise Stuck
        rate = edge * sp.log(edge / mean)
        if law.family is T.BINOMIAL_LAW:
            rate += (trials - edge) * sp.log((trials - edge) / (trials - mean))
        elif law.family is T.POISSON:
            rate += mean - edge
        else:
            rate = edge - mean - mean * sp.log(edge / mean)
        self.averager.cite("Cramér's theorem")
        return Estimate(-n * rate, n)

    def _is_positive(self, e: sp.Expr) -> bool:
        budget = self.algebra.budget.share(100)
        return scalars.prove(e > 0, self.algebra.facts, budget) is not None
