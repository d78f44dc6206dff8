"""Named distributions."""

from __future__ import annotations

from typing import TYPE_CHECKING

from theorycheck import terms as T
from theorycheck.latex import sizes
from theorycheck.latex.groups import spanning, split, texts
from theorycheck.latex.names import Cursor
from theorycheck.latex.source import ReadError, Tokens, blame

if TYPE_CHECKING:
    from theorycheck.latex.reader import Reader

_SPELLINGS = {
    r"\mathcal{N} N Normal": (T.NORMAL, 2),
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


def is_law(tokens: Tokens, parameters: int = 1) -> bool:
    """Whether it starts with the name of a law; with `parameters`, only if those follow too."""
    if not tokens or (tokens[0].word or tokens[0].text) not in _LAWS:
        return False
    if tokens[0].text == r"\chi" or not parameters:
        return True
    several = len(split(tokens[-1].inside, ",")) > 1 or bool(tokens[0].word)
    return tokens[-1].text == "(" and several and tokens[0].text != "t"


def law(reader: Reader, tokens: Tokens) -> T.Term:
    cursor = Cursor(tokens)
    token, found = cursor.take(), cursor.scripts()
    operator, count = _LAWS.get(token.word or token.text, (None, 0))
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
