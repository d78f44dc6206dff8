"""Means, variances and probabilities: how far each reaches, and what is held fixed in it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from theorycheck import terms as T
from theorycheck.latex import atoms, laws, products, scripts, statements
from theorycheck.latex import vocabulary as V
from theorycheck.latex.groups import cut, has, split, texts
from theorycheck.latex.names import Cursor, Scripts, whole_name
from theorycheck.latex.source import ReadError, Token, Tokens

if TYPE_CHECKING:
    from theorycheck.latex.reader import Reader

MEANS = {r"\mathbb{E}", r"\mathrm{E}", r"\mathbf{E}", r"\mathsf{E}", "E"}
_PROBABILITIES = {"P", *(rf"\{font}{{P}}" for font in ("mathbb", "mathrm", "mathbf", "mathsf"))}
_PROBABILITIES |= {r"\mathrm{Pr}", r"\mathrm{Prob}"}
_VARIANCES = {r"\mathrm{Var}", r"\mathrm{var}", r"\mathbb{V}", r"\mathrm{V}"}
_COVARIANCES = {r"\mathrm{Cov}", r"\mathrm{cov}"}
_CORRELATIONS = {r"\mathrm{Corr}", r"\mathrm{corr}", r"\mathrm{Cor}", r"\mathrm{cor}"}
_DEVIATIONS = {r"\mathrm{sd}", r"\mathrm{SD}", r"\mathrm{std}"}
NAMES = MEANS | _PROBABILITIES | _VARIANCES | _COVARIANCES | _CORRELATIONS | _DEVIATIONS
_REACH = "it is not clear how far the mean reaches: put its argument in square brackets"


def average(reader: Reader, token: Token, found: Scripts, cursor: Cursor) -> T.Term:
    if found.primes or (found.upper and (texts(found.upper) != ["2"] or token.text not in MEANS)):
        raise ReadError(f"this script on {token.typed} is not understood")
    subject, bar, fixed = cut(found.lower, (r"\mid",))
    name, tilde, law = cut(subject, (r"\sim",))
    drawn = {}
    if tilde is not None:
        if (letter := whole_name(name)) is None or not laws.is_law(law, 0):
            raise ReadError("the law in this subscript is not a known distribution", tilde)
        label = letter + "'" * (reader.depth if reader.knows(letter) else 0)
        drawn[letter] = T.random(label, laws.law(reader, law))
    with reader.binding(drawn):
        listed = _symbols(reader, name) if name else frozenset()
        outer, reader.averaged = reader.averaged, reader.averaged | listed
        reader.mean_depth += 1
        value = _of_what_follows(reader, token, _given(reader, fixed) if bar else [], cursor)
        reader.mean_depth -= 1
        reader.averaged = outer
    if name and not bar:
        value = _over(listed, outer, value)
    reader.means.add(value)
    return scripts.apply(reader, value, found._replace(lower=()))


def _symbols(reader: Reader, tokens: Tokens) -> frozenset[T.Term]:
    return frozenset().union(*(reader.expression(part).free for part in split(tokens, ",")))


def _over(listed: frozenset[T.Term], outer: frozenset[T.Term], mean: T.Term) -> T.Term:
    """A subscript names all that is averaged, the rest of it, or a parameter of the law."""
    inside = [part for part in T.subterms(mean) if part.op is T.RANDOM]
    if not any(symbol.op is T.RANDOM for symbol in listed):
        if listed and inside and all(listed <= symbol.args[0].free for symbol in inside):
            return mean
        raise ReadError("the subscript names nothing that is random")
    others = [symbol for symbol in inside if symbol not in listed]
    if mean.op is T.MEAN:
        others = [symbol for symbol in others if symbol in mean.args[0].free]
        if others and outer.issuperset(others):
            return T.conditional_mean(mean.args[0], *others)
    if others:
        raise ReadError(
            rf"{others[0]} is random but not in the subscript: condition with \mid {others[0]}"
        )
    return mean


def _of_what_follows(reader: Reader, token: Token, given: list[T.Term], cursor: Cursor) -> T.Term:
    name = token.text
    if cursor.done or not atoms.is_bracket(cursor.peek()):
        if name not in MEANS | _VARIANCES:
            raise ReadError(f"{token.typed} needs its argument in brackets")
        values = [_unbracketed(reader, token, cursor)]
        if name == "E" and not T.is_random(values[0]):
            raise ReadError("E has no declaration", token, missing="E")
    elif name in MEANS and (product := _centred_product(reader, cursor)) is not None:
        values = [product]
    else:
        body, bar, condition = cut(cursor.take().inside, (r"\mid",))
        given = given + (_given(reader, condition) if bar else [])
        if name in _PROBABILITIES:
            event = statements.statement(reader, body)
            return T.conditional_probability(event, *given) if given else T.PROBABILITY(event)
        values = [reader.expression(part) for part in split(body, ",")]
    if len(values) > (2 if name in _COVARIANCES | _CORRELATIONS else 1):
        raise ReadError("there are too many arguments here")
    if name in MEANS:
        return T.conditional_mean(values[0], *given) if given else T.MEAN(values[0])
    return _spread(reader, name, values[0], values[-1], given)


def _unbracketed(reader: Reader, token: Token, cursor: Cursor) -> T.Term:
    r"""`\mathbb{E} X^2 / n` has one value however far it reaches; `\mathbb{E} X Y` has two."""
    factors = [reader.factor(cursor)]
    customary = reader.names.habits is not None and reader.mean_depth == 1 and token.text in MEANS
    while products.starts_factor(cursor) and cursor.next not in MEANS - {"E"}:
        if cursor.next == "E" and not reader.knows("E"):
            break
        first = cursor.peek()
        factors.append(reader.factor(cursor))
        if token.text not in MEANS or (T.is_random(factors[-1]) and not customary):
            raise ReadError(_REACH, first)
    if cursor.next in ("/", r"\cdot") and cursor.rest()[1:]:
        ahead = reader.factor(Cursor(cursor.tokens, cursor.at + 1))
        if T.is_random(ahead) or (cursor.next == "/" and token.text not in MEANS):
            raise ReadError(_REACH, cursor.peek())
    return products.multiplied(factors)


def _centred_product(reader: Reader, cursor: Cursor) -> T.Term | None:
    """`E(X - a)^2` and `E(X - a)(Y - b)`, which by custom are the means of the whole."""
    bracket, habits = cursor.peek(), reader.names.habits is not None
    after = texts(cursor.rest()[1:2])
    centred = has(bracket.inside[1:], ("-",)) and not has(bracket.inside, (r"\mid",))
    if after not in (["("], ["^"]) or (bracket.text != "(" and not (habits and centred)):
        return None
    if habits and (whole_name(bracket.inside) or has(bracket.inside, (r"\mid",))):
        return None
    if bracket.text != "(" and after == ["("]:
        return None
    if not (habits and centred):
        raise ReadError(_REACH, cursor.rest()[1])
    factors = [reader.factor(cursor)]
    while cursor.next == "(":
        factors.append(reader.factor(cursor))
    product = products.multiplied(factors)
    inner = T.unfold(reader.expression(bracket.inside))
    has_mean_zero = inner.op is T.SUB and inner.args[1] is T.MEAN(inner.args[0])
    # Beside E[(X - a)^2], or in square brackets, it may well be the square of the mean.
    if not has_mean_zero and (T.MEAN(product) in reader.means or bracket.text != "("):
        raise ReadError(_REACH, bracket)
    return product


def _given(reader: Reader, tokens: Tokens) -> list[T.Term]:
    if has(tokens, V.RELATIONS):
        if not all(has(part, V.RELATIONS) for part in split(tokens, ",")):
            raise ReadError("condition on events or on quantities, but not on both at once")
        return [statements.statement(reader, tokens)]
    given = [reader.expression(part) for part in split(tokens, ",")]
    if reader.names.habits is not None:
        # "Given the design" says no more than that it is fixed.
        given = [term for term in given if T.is_random(term) or 1 in term.shape]
    for term in given:
        if not T.is_random(term):
            reason = f"{term} is not random, so nothing can be conditioned on it"
            raise ReadError(reason, remedy=rf"tc: let {term} \in ... \text{{ random}}")
    return given


def _spread(reader: Reader, name: str, x: T.Term, y: T.Term, given: list[T.Term]) -> T.Term:
    if not (x.is_vector and y.is_vector):
        raise ReadError("the covariance of a matrix has no single meaning")
    if name in _CORRELATIONS | _DEVIATIONS:
        if given or not all(value.is_scalar and T.is_random(value) for value in (x, y)):
            raise ReadError(f"{name} is read for random scalars only, and without a condition")
        if name in _DEVIATIONS:
            return T.named(r"\operatorname{sd}(#1)", T.SQRT(T.VARIANCE(x)), x)
        value = T.COVARIANCE(x, y) / T.SQRT(T.VARIANCE(x) * T.VARIANCE(y))
        return T.named(r"\operatorname{Corr}(#1, #2)", value, x, y)
    if given:
        return T.conditional_covariance(x, y, *given)
    of_scalar = name in _VARIANCES and (x.is_scalar or reader.names.habits is None)
    return T.VARIANCE(x) if of_scalar else T.COVARIANCE(x, y)
