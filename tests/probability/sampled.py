"""Averages by plain simulation with NumPy's own generators, to hold closed forms against."""

import numpy as np
from probability_claims import read

from theorycheck import terms as T
from theorycheck.algebra.probability import has_averages, without_averages
from theorycheck.budget import Budget
from theorycheck.evaluate.floats import Floats

DRAWS = 20_000

_SAMPLERS = {
    T.NORMAL: lambda rng, size, mean, variance: rng.normal(mean, np.sqrt(variance), size),
    T.UNIFORM: lambda rng, size, a, b: rng.uniform(a, b, size),
    T.BERNOULLI: lambda rng, size, q: rng.binomial(1, q, size),
    T.BINOMIAL_LAW: lambda rng, size, n, q: rng.binomial(n.astype(int), q, size),
    T.RADEMACHER: lambda rng, size: rng.choice([-1, 1], size),
    T.EXPONENTIAL: lambda rng, size, rate: rng.exponential(1 / rate, size),
    T.POISSON: lambda rng, size, rate: rng.poisson(rate, size),
    T.LAPLACE: lambda rng, size, mean, scale: rng.laplace(mean, scale, size),
    T.CHI_SQUARED: lambda rng, size, k: rng.chisquare(k, size),
    T.GAMMA_LAW: lambda rng, size, k, rate: rng.gamma(k, 1 / rate, size),
    T.BETA: lambda rng, size, a, b: rng.beta(a, b, size),
    T.STUDENT: lambda rng, size, nu: rng.standard_t(nu, size),
}


def _draw(symbol, scope, rng):
    law, size = symbol.args[0], (DRAWS, *scope.size(symbol.shape))
    if law.op is T.NORMAL and not law.is_scalar:
        mean, covariance = map(scope.value, law.args)
        return rng.multivariate_normal(mean[:, 0], covariance, DRAWS)[..., None]
    law = law.args[0] if law.op is T.IID else law
    return _SAMPLERS[law.op](rng, size, *map(scope.value, law.args)).astype(float)


def closed_and_sampled(average, context, numbers):
    """The closed form's value, the sample mean and its standard error, if there is the first."""
    claim = read(f"{average} = {average}", context)
    term = claim.statement.args[0]
    found = without_averages(term, claim.hypotheses, Budget(3000))
    if has_averages(found.term):
        return None
    symbols = T.free_symbols(term.args[0], *claim.hypotheses)
    values = {s: np.atleast_2d(numbers[T.name_of(s)]) * 1.0 for s in symbols if s.op is T.SYMBOL}
    scope, rng = Floats(values), np.random.default_rng(0)
    if not all(scope.value(need) == 1 for need in found.needs):
        return None
    for symbol in (s for s in symbols if s.op is T.RANDOM):
        values[symbol] = _draw(symbol, Floats(values), rng)
    with np.errstate(all="ignore"):
        draws = Floats(values).value(term.args[0])
        draws = np.broadcast_to(draws, (DRAWS, *draws.shape[-2:]))
        if term.op is T.VARIANCE:
            draws = (draws - draws.mean(axis=0)) ** 2
        return scope.value(found.term), draws.mean(axis=0), draws.std(axis=0) / np.sqrt(DRAWS)


def agree(closed, mean, error):
    return bool(np.all(abs(closed - mean) <= 5 * error + 4e-4 * (1 + abs(mean))))
