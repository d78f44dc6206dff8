"""Random quantities that are built as a function of a standard variable, their noise.

A random symbol carries one law for all its entries. Vectors as members, members with parameters of
their own, and a few more laws are images of such a symbol, which every checker already knows. An
image moves with its parameters, whereas a draw does not, so it may not be differentiated by them.
"""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from theorycheck import terms as T
from theorycheck.latex.source import ReadError

_NOISE = r"\mathrm{noise}"


class Image(NamedTuple):
    """The law of `value(w)`, where w has the scalar law `noise` in each of `size` entries."""

    noise: T.Term
    value: Callable[[T.Term], T.Term]
    conditions: tuple[T.Term, ...] = ()
    """What the parameters must meet, beyond what the law of the noise asks."""
    size: T.Term = T.as_term(1)


def geometric(chance: T.Term) -> Image:
    return Image(T.FAILURES(chance), lambda w: w + 1)


def pareto(scale: T.Term, index: T.Term) -> Image:
    return Image(T.EXPONENTIAL(index), lambda w: scale * T.EXP(w), (scale > 0,))


def log_normal(mean: T.Term, variance: T.Term) -> Image:
    return Image(T.NORMAL(mean, variance), T.EXP)


def _normal(mean: T.Term, covariance: T.Term) -> Image:
    variance = covariance if covariance.is_scalar else T.identity_factor(covariance)
    root = covariance ** Fraction(1, 2) if variance is None else T.SQRT(variance)
    is_centred = mean.op is T.ZEROS or T.literal(mean) == 0

    def value(z: T.Term) -> T.Term:
        spread = z if variance is T.as_term(1) else root * z
        return spread if is_centred else mean + spread

    return Image(T.NORMAL(0, 1), value, size=T.dim_term(mean.shape.rows))


_STANDARD_FORMS: dict[T.Operator, Callable[..., Image]] = {
    T.NORMAL: _normal,
    T.BERNOULLI: lambda q: Image(T.UNIFORM(0, 1), lambda u: T.INDICATOR(u < q)),
    T.UNIFORM: lambda a, b: Image(T.UNIFORM(0, 1), lambda u: a + (b - a) * u),
    T.EXPONENTIAL: lambda rate: Image(T.EXPONENTIAL(1), lambda w: w / rate),
    T.GAMMA_LAW: lambda k, rate: Image(T.GAMMA_LAW(k, 1), lambda w: w / rate),
    T.LAPLACE: lambda mean, scale: Image(T.LAPLACE(0, 1), lambda w: mean + scale * w),
}


def for_members(law: T.Term | Image, *indices: T.Term) -> Image:
    """The same law, as an image of noise that is alike for every value of the indices."""
    outer = law if isinstance(law, Image) else Image(law, lambda w: w)
    noise = outer.noise
    if noise.is_scalar and noise.free.isdisjoint(indices):
        return outer
    inner = _STANDARD_FORMS[noise.op](*noise.args) if noise.op in _STANDARD_FORMS else None
    if inner is None or not inner.noise.free.isdisjoint(indices):
        raise ReadError("this law cannot have a parameter that differs from member to member")
    conditions = (*outer.conditions, *noise.domain())
    return Image(inner.noise, lambda w: outer.value(inner.value(w)), conditions, inner.size)


def single(label: str, law: T.Term | Image) -> T.Term:
    if not isinstance(law, Image):
        return T.random(label, law)
    return T.named(label, law.value(noise(label, law.noise)))


def noise(label: str, law: T.Term) -> T.Term:
    return T.random(f"{_NOISE}^{{({label})}}", law)


def _is_noisy(term: T.Term) -> bool:
    return any(s.op is T.RANDOM and T.name_of(s).startswith(_NOISE) for s in term.free)


def hold_fixed(body: T.Term, *variables: T.Term) -> None:
    """Refuse to vary a parameter of a law beside a draw from it, unless a mean is taken first."""
    if not _is_noisy(body):
        return
    names = [term for term in T.subterms(body) if term.op is T.NAMED and _is_noisy(term)]
    # The innermost names are the draws. Where substitution has dropped them, all is suspect.
    draws = [name for name in names if set(names).isdisjoint(T.subterms(name.args[0]))]
    rest = T.rewrite(body, lambda term: T.zeros(term.shape) if term in draws else term)
    varied = {s for variable in variables for s in variable.free if not T.is_whole(s)}
    for draw in [*draws, *[body] * _is_noisy(rest)]:
        if moved := [symbol for symbol in T.free_symbols(draw) if symbol in varied]:
            raise ReadError(
                f"{moved[0]} is in the law of {draw}, and cannot vary here: use another letter"
            )
