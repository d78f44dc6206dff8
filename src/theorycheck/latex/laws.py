"""Named distributions, and the density and divergence of normal ones."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from theorycheck import terms as T
from theorycheck.latex import draws, sizes
from theorycheck.latex.groups import cut, group, spanning, split, texts
from theorycheck.latex.names import Cursor, Scripts, spelling
from theorycheck.latex.source import ReadError, Token, Tokens, blame

if TYPE_CHECKING:
    from theorycheck.latex.reader import Reader

_SPELLINGS = {
    r"\mathcal{N} \mathsf{N} N Normal": (T.NORMAL, 2),
    r"\mathcal{U} U Uniform Unif": (T.UNIFORM, 2),
    "Bernoulli Bern Ber": (T.BERNOULLI, 1),
    "Binomial Binom Bin": (T.BINOMIAL_LAW, 2),
    "Rademacher Rad": (T.RADEMACHER, 0),
    "Exp Exponential": (T.EXPONENTIAL, 1),
    "Poisson Pois Poi": (T.POISSON, 1),
    "Laplace Lap": (T.LAPLACE, 2),
    "Gamma": (T.GAMMA_LAW, 2),
    "Beta": (T.BETA, 2),
    r"\chi": (T.CHI_SQUARED, 1),
    "t": (T.STUDENT, 1),
}
_LAWS = {name: entry for names, entry in _SPELLINGS.items() for name in names.split()}
_IMAGE_SPELLINGS: dict[str, tuple[Callable[..., draws.Image], int]] = {
    "Geometric Geom Geo": (draws.geometric, 1),
    "LogNormal Lognormal": (draws.log_normal, 2),
    "Pareto": (draws.pareto, 2),
}
_IMAGES = {name: entry for names, entry in _IMAGE_SPELLINGS.items() for name in names.split()}


def is_law(tokens: Tokens, parameters: int = 1) -> bool:
    """Whether it starts with the name of a law; with `parameters`, only if those follow too."""
    if not tokens or (tokens[0].word or tokens[0].text) not in _LAWS:
        return False
    if tokens[0].text == r"\chi" or not parameters:
        return True
    several = len(split(tokens[-1].inside, ",")) > 1 or bool(tokens[0].word)
    return tokens[-1].text == "(" and several and tokens[0].text != "t"


def is_image(tokens: Tokens) -> bool:
    """Whether it starts with the name of a law that is built from another."""
    return bool(tokens) and tokens[0].word in _IMAGES


def law(reader: Reader, tokens: Tokens) -> T.Term:
    found = law_or_image(reader, tokens)
    if isinstance(found, draws.Image):
        raise ReadError(f"{tokens[0].typed} can be declared, but not claimed", spanning(tokens))
    return found


def law_or_image(reader: Reader, tokens: Tokens) -> T.Term | draws.Image:
    cursor = Cursor(tokens)
    token, found = cursor.take(), cursor.scripts()
    operator: Callable[..., T.Term | draws.Image] | None
    operator, count = _IMAGES.get(token.word) or _LAWS.get(token.word or token.text) or (None, 0)
    if operator is draws.geometric and texts(found.lower) == ["0"]:
        operator, found = T.FAILURES, found._replace(lower=())
    if operator is None or found.primes or texts(found.upper) != ["2"] * (token.text == r"\chi"):
        raise ReadError("this is not a known distribution", spanning(tokens))
    parts: list[Tokens] = []
    if found.lower and operator in (T.CHI_SQUARED, T.STUDENT):
        parts = [found.lower]
    elif cursor.next in ("(", "[") and (not found.lower or operator is T.NORMAL):
        parts = list(split(cursor.take().inside, ","))
    cursor.finish()
    if len(parts) != count:
        raise ReadError(f"{token.typed} takes {count} parameter(s)", spanning(tokens))
    parameters = [reader.expression(part) for part in parts]
    with blame(spanning(tokens)):
        if operator is T.NORMAL:
            mean, covariance = parameters
            if sizes.is_zero(mean) and not covariance.is_scalar:
                parameters[0] = T.ZEROS(T.dim_term(covariance.shape.rows), 1)
            elif mean.is_scalar != covariance.is_scalar:
                raise ReadError(r"write a vector's law as \mathcal{N}(m \mathbf{1}_n, s^2 I_n)")
            if found.lower:
                T.EQ(parameters[0], T.ZEROS(reader.size(found.lower), 1))
        elif not all(parameter.is_scalar for parameter in parameters):
            raise ReadError(f"the parameters of {token.typed} must be scalars")
        return operator(*parameters)


def quantity(reader: Reader, token: Token, found: Scripts, cursor: Cursor) -> T.Term | None:
    r"""`\mathcal{N}(x \mid \mu, \Sigma)` or `\mathrm{KL}(p \| q)`; None if it is neither."""
    inside = cursor.peek().inside
    point, bar, parameters = cut(inside, (r"\mid", ";"))
    if _LAWS.get(token.word or token.text, (None,))[0] is T.NORMAL and bar and not found:
        cursor.take()
        return _normal_density(
            reader.expression(point), law(reader, [token, group(bar, "(", parameters)])
        )
    pair = split(inside, r"\parallel")
    name = (token.word or token.text) + spelling(found.lower).replace(r"\mathrm", "").strip("{}")
    if name in ("KL", "DKL") and len(pair) == 2 and all(map(is_law, pair)) and not found.upper:
        cursor.take()
        return _normal_divergence(*(law(reader, part) for part in pair))
    return None


def _quadratic_form(gap: T.Term, covariance: T.Term) -> T.Term:
    return gap**2 / covariance if gap.is_scalar else gap.T * covariance**-1 * gap


def _normal_density(x: T.Term, normal: T.Term) -> T.Term:
    mean, covariance = normal.args
    if x.is_scalar:
        volume = 2 * T.PI * covariance
    else:
        volume = (2 * T.PI) ** T.dim_term(x.shape.rows) * T.DETERMINANT(covariance)
    value = T.EXP(-_quadratic_form(x - mean, covariance) / 2) / T.SQRT(volume)
    return T.named(r"\mathcal{N}(#1 \mid #2, #3)", value, x, mean, covariance)


def _normal_divergence(p: T.Term, q: T.Term) -> T.Term:
    if p.op is not T.NORMAL or q.op is not T.NORMAL:
        raise ReadError("a divergence is read between normal laws only")
    (mean, spread), (other_mean, other) = p.args, q.args
    if mean.is_scalar:
        sizes_apart = spread / other - 1 + T.LOG(other / spread)
    else:
        volumes = T.LOG(T.DETERMINANT(other)) - T.LOG(T.DETERMINANT(spread))
        sizes_apart = T.TRACE(other**-1 * spread) - T.dim_term(mean.shape.rows) + volumes
    value = (sizes_apart + _quadratic_form(other_mean - mean, other)) / 2
    shown = r"\mathrm{KL}(\mathcal{N}(#1, #2) \| \mathcal{N}(#3, #4))"
    return T.named(shown, value, mean, spread, other_mean, other)
