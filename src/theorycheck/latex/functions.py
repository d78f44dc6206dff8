"""Built-in functions and constants, means and probabilities. A declared name comes before any."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import reduce
from typing import TYPE_CHECKING

from theorycheck import terms as T
from theorycheck.latex import atoms, binders, products, scripts, statements
from theorycheck.latex import vocabulary as V
from theorycheck.latex.groups import cut, has, mentions, split, texts
from theorycheck.latex.names import Cursor, Scripts, whole_name
from theorycheck.latex.source import ReadError, Token, Tokens

if TYPE_CHECKING:
    from theorycheck.latex.reader import Reader


def _diag(x: T.Term) -> T.Term:
    return T.DIAG(x) if x.is_vector else T.DIAG(x.T) if x.shape.rows == 1 else T.DIAGONAL(x)


_SPELLINGS: dict[str, Callable[[T.Term], T.Term]] = {
    "exp": T.EXP,
    "log ln": T.LOG,
    "sin": T.SIN,
    "cos": T.COS,
    "tan": T.TAN,
    "cot": lambda x: T.named(r"\cot(#1)", T.COS(x) / T.SIN(x), x),
    "sec": lambda x: T.named(r"\sec(#1)", 1 / T.COS(x), x),
    "csc": lambda x: T.named(r"\csc(#1)", 1 / T.SIN(x), x),
    "sinh": T.SINH,
    "cosh": T.COSH,
    "tanh": T.TANH,
    "coth": lambda x: T.named(r"\coth(#1)", 1 / T.TANH(x), x),
    "sech": lambda x: T.named(r"\operatorname{sech}(#1)", 1 / T.COSH(x), x),
    "arcsin asin": T.ARCSIN,
    "arccos acos": T.ARCCOS,
    "arctan atan": T.ARCTAN,
    "arsinh arcsinh asinh": T.ARSINH,
    "arcosh arccosh acosh": T.ARCOSH,
    "artanh arctanh atanh": T.ARTANH,
    "sign sgn": T.SIGN,
    "digamma": T.DIGAMMA,
    "tr Tr trace Trace": T.TRACE,
    "det": T.DETERMINANT,
    "logdet": lambda a: T.LOG(T.DETERMINANT(a)),
    "rank Rank rk": T.RANK,
    "diag Diag": _diag,
    "vec": T.VEC,
}
_FUNCTIONS = {word: rule for words, rule in _SPELLINGS.items() for word in words.split()}
_LETTER_FUNCTIONS = {r"\Gamma": T.GAMMA, r"\Phi": T.PHI}
_MEANS = {r"\mathbb{E}", r"\mathrm{E}", r"\mathbf{E}", r"\mathsf{E}", "E"}
_PROBABILITIES = {
    r"\mathrm{Pr}",
    r"\mathbb{P}",
    r"\mathrm{P}",
    r"\mathbf{P}",
    r"\mathrm{Prob}",
    "P",
}
_VARIANCES = {r"\mathrm{Var}", r"\mathrm{var}", r"\mathbb{V}"}
_COVARIANCES = {r"\mathrm{Cov}", r"\mathrm{cov}"}
_IDENTITIES = {"I", r"\mathbf{I}", r"\boldsymbol{I}", r"\mathrm{I}", r"\mathbb{I}", r"\mathrm{Id}"}
_ONES = {r"\mathbf{1}", r"\boldsymbol{1}", r"\mathbb{1}"}
_ZEROS = {r"\mathbf{0}", r"\boldsymbol{0}"}
_CONSTANTS = {"e": T.EULER, r"\mathrm{e}": T.EULER, r"\pi": T.PI}
_SPECTRA = {
    r"\lambda": (T.EIGENVALUE, T.LAMBDA_MAX, T.LAMBDA_MIN),
    r"\sigma": (T.SINGULAR_VALUE, T.SIGMA_MAX, T.SIGMA_MIN),
}
_SPECTRA |= {r"\mathrm{eig}": _SPECTRA[r"\lambda"], r"\mathrm{sv}": _SPECTRA[r"\sigma"]}


def built_in(reader: Reader, token: Token, found: Scripts, cursor: Cursor) -> T.Term | None:
    """The value of an undeclared name, with whatever it applies to; None if it has none."""
    text, word = token.text, token.word
    bracket = not cursor.done and atoms.is_bracket(cursor.peek())
    if word in _FUNCTIONS:
        return _function(reader, word, found, cursor)
    if word in ("max", "min", "sup", "inf", "argmin", "argmax"):
        if found.lower:
            return binders.extreme(reader, token, found, cursor)
        parts = split(cursor.take().inside, ",") if bracket and not found else []
        if len(parts) < 2 or word.startswith("arg"):
            raise ReadError(f"{token.typed} needs a subscript, or two values in brackets")
        return reduce(T.MAX if word in ("max", "sup") else T.MIN, map(reader.expression, parts))
    if word == "lim":
        return binders.limit(reader, found, cursor)
    if (
        text == r"\Phi"
        and bracket
        and texts(found.upper) == ["-", "1"]
        and not (found.lower or found.primes)
    ):
        return T.NORMAL_QUANTILE(reader.expression(cursor.take().inside))
    if text in _LETTER_FUNCTIONS and bracket and not found:
        return _LETTER_FUNCTIONS[text](reader.expression(cursor.take().inside))
    if text in _MEANS | _PROBABILITIES | _VARIANCES | _COVARIANCES and (bracket or len(text) > 1):
        return _average(reader, token, found, cursor)
    if text in _ONES | _IDENTITIES and (event := _event(found, cursor)):
        value = T.INDICATOR(statements.statement(reader, event))
        return scripts.apply(reader, value, replace(found, lower=()))
    if text in _ONES | _IDENTITIES | _ZEROS:
        value = _constant_array(reader, token, found.lower)
        return scripts.apply(reader, value, replace(found, lower=()))
    if text == r"\delta" and reader.names.habits is not None and len(found.lower) == 2:
        return T.INDICATOR(T.EQ(*(scripts.index(reader, [token]) for token in found.lower)))
    if text in _CONSTANTS and not found.lower:
        return scripts.apply(reader, _CONSTANTS[text], found)
    return None


def _event(found: Scripts, cursor: Cursor) -> Tokens:
    tokens = found.lower or cursor.rest()[:1]
    if len(tokens) == 1 and atoms.is_bracket(tokens[0]):
        tokens = tokens[0].inside
    elif not found.lower:
        return ()
    if not has(tokens, V.RELATIONS):
        return ()
    cursor.at += not found.lower
    return tokens


def _constant_array(reader: Reader, token: Token, lower: Tokens) -> T.Term:
    given = [reader.size(part) for part in split(lower, r"\times")] if lower else []
    if len(given) > 2:
        raise ReadError("an array has at most two sizes")
    if token.text in _ZEROS:
        return T.ZEROS(given[0], given[1] if len(given) == 2 else 1) if given else T.as_term(0)
    size = given[0] if given else reader.unknowns.size(token)
    if token.text in _ONES:
        return T.ONES(size) * T.ONES(given[1]).T if len(given) == 2 else T.ONES(size)
    if len(given) == 2 and given[0] is not given[1]:
        raise ReadError("an identity matrix must be square")
    return T.IDENTITY(size)


def _is_applied(token: Token) -> bool:
    return token.word in _FUNCTIONS or token.text in _MEANS - {"E"} | {r"\sum", r"\prod", r"\int"}


def _bare_argument(reader: Reader, name: str, cursor: Cursor) -> T.Term:
    """The argument of `\\log p`: one factor, if nothing that follows could belong to it."""
    value = reader.factor(cursor)
    if cursor.next == "/" or (products.starts_factor(cursor) and not _is_applied(cursor.peek())):
        raise ReadError(
            f"it is not clear how far {name} reaches: put its argument in brackets", cursor.peek()
        )
    return value


def _function(reader: Reader, word: str, found: Scripts, cursor: Cursor) -> T.Term:
    rule, power = _FUNCTIONS[word], texts(found.upper)
    if power == ["-", "1"] and "arc" + word in _FUNCTIONS:
        rule, found = _FUNCTIONS["arc" + word], replace(found, upper=())
    elif power[:1] == ["-"] or found.primes or (found.lower and word != "log"):
        raise ReadError(f"this script on {word} is not understood")
    if cursor.done or not atoms.is_bracket(cursor.peek()):
        argument = _bare_argument(reader, word, cursor)
    else:
        inside = cursor.take().inside
        if rule is _diag and has(inside, ","):
            entries = [reader.expression(part) for part in split(inside, ",")]
            if not all(entry.is_scalar for entry in entries):
                raise ReadError("write a block-diagonal matrix with pmatrix")
            return T.DIAG(T.blocks([[entry] for entry in entries]))
        if (
            rule is _diag
            and reader.names.habits is not None
            and mentions(inside, "i")
            and not reader.knows("i")
        ):
            return T.DIAG(binders.tabulated(reader, "i", inside))
        argument = reader.expression(inside)
        if cursor.next == "^":
            upper = Cursor(cursor.tokens, cursor.at).scripts().upper
            compound = argument.op in (T.ADD, T.SUB, T.MUL, T.DIV)
            inverted = texts(upper)[:1] == ["-"]
            if (rule is T.LOG and compound) or (rule in (T.TRACE, T.LOG) and inverted):
                raise ReadError(
                    f"the power may apply to {word}(...) or to its argument: add brackets",
                    cursor.peek(),
                )
    value = rule(argument)
    if found.lower:
        base = reader.expression(found.lower)
        value = T.named(r"\log_{#2}(#1)", value / T.LOG(base), argument, base)
    return scripts.apply(reader, value, Scripts(upper=found.upper))


def is_spectrum(reader: Reader, token: Token, found: Scripts, cursor: Cursor) -> bool:
    """Whether `\\lambda_1(A)` is an eigenvalue, and not a declared number times A."""
    if token.text not in _SPECTRA or not found.lower or cursor.next != "(":
        return False
    known = atoms.declared(reader, token, found)
    if known is None or (known[1].lower and getattr(known[0], "is_scalar", False)):
        return True
    if known[1].lower and found.lower[0].word:
        return True
    if not isinstance(known[0], T.Term) or reader.expression(cursor.peek().inside).is_scalar:
        return False
    doubt = rf"this may be a product or belong to the spectrum: add \cdot, or rename {token.text}"
    return reader.second_reading(token, doubt)


def spectrum(reader: Reader, token: Token, found: Scripts, cursor: Cursor) -> T.Term:
    at_index, largest, smallest = _SPECTRA[token.text]
    matrix = reader.expression(cursor.take().inside)
    which = "".join(t.word or t.text for t in found.lower)
    if 1 in matrix.shape and (matrix.op in (T.ADD, T.SUB) or which not in ("max", "min")):
        raise ReadError(f"{token.text} with this subscript has no declaration")
    if which in ("max", "min"):
        value = (largest if which == "max" else smallest)(matrix)
    else:
        value = at_index(matrix, scripts.index(reader, found.lower))
    return scripts.apply(reader, value, replace(found, lower=()))


def _average(reader: Reader, token: Token, found: Scripts, cursor: Cursor) -> T.Term:
    if found.upper or found.primes:
        raise ReadError(f"this script on {token.typed} is not understood")
    if cursor.done or not atoms.is_bracket(cursor.peek()):
        if token.text not in _MEANS | _VARIANCES:
            raise ReadError(f"{token.typed} needs its argument in brackets")
        argument = _bare_argument(reader, token.typed, cursor)
        value = T.MEAN(argument) if token.text in _MEANS else T.VARIANCE(argument)
    else:
        bracket = cursor.take()
        if token.text in _MEANS and bracket.text == "(" and cursor.next in ("(", "^"):
            centred = has(bracket.inside, ("-",)) and not has(bracket.inside, (r"\mid",))
            if reader.names.habits is not None and centred and cursor.next == "^" and not found:
                cursor.at -= 1
                return T.MEAN(_bare_argument(reader, token.typed, cursor))
            if reader.names.habits is not None and whole_name(bracket.inside) and not found:
                return T.MEAN(reader.expression(bracket.inside))
            raise ReadError(
                "it is not clear how far the mean reaches: put its argument in square brackets",
                cursor.peek(),
            )
        body, bar, condition = cut(bracket.inside, (r"\mid",))
        value = _conditioned(reader, token.text, body, _given(reader, condition) if bar else [])
    if found.lower:
        _require_all_averaged(reader, found.lower, value)
    return value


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
            raise ReadError(f"{term} is not random, so nothing can be conditioned on it")
    return given


def _conditioned(reader: Reader, name: str, body: Tokens, given: list[T.Term]) -> T.Term:
    if name in _PROBABILITIES:
        event = statements.statement(reader, body)
        return T.conditional_probability(event, *given) if given else T.PROBABILITY(event)
    values = [reader.expression(part) for part in split(body, ",")]
    if len(values) > (2 if name in _COVARIANCES else 1):
        raise ReadError("there are too many arguments here")
    x, y = values[0], values[-1]
    if name in _MEANS:
        return T.conditional_mean(x, *given) if given else T.MEAN(x)
    if not (x.is_vector and y.is_vector):
        raise ReadError("the covariance of a matrix has no single meaning")
    of_scalar = name in _VARIANCES and (x.is_scalar or reader.names.habits is None)
    plain = T.VARIANCE(x) if of_scalar else T.COVARIANCE(x, y)
    return T.conditional_covariance(x, y, *given) if given else plain


def _require_all_averaged(reader: Reader, lower: Tokens, mean: T.Term) -> None:
    """A subscript may name what is averaged, but not hold any of it fixed."""
    listed = frozenset().union(*(reader.expression(part).free for part in split(lower, ",")))
    for part in T.subterms(mean):
        if part.op is T.RANDOM and part not in listed:
            raise ReadError(
                rf"{part} is random but not in the subscript: condition with \mid {part}"
            )
    if not any(symbol.op is T.RANDOM for symbol in listed):
        raise ReadError("the subscript names nothing that is random")
