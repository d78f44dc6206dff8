"""Built-in functions and constants. A declared name comes before any."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from typing import TYPE_CHECKING

from theorycheck import terms as T
from theorycheck.latex import (
    analysis,
    arrays,
    atoms,
    averages,
    binders,
    ellipses,
    laws,
    products,
    scripts,
    statements,
)
from theorycheck.latex import vocabulary as V
from theorycheck.latex.groups import has, mentions, split, texts
from theorycheck.latex.names import Cursor, Scripts
from theorycheck.latex.source import ReadError, Token, Tokens

if TYPE_CHECKING:
    from theorycheck.latex.reader import Reader


def _diag(x: T.Term) -> T.Term:
    return T.DIAG(x) if x.is_vector else T.DIAG(x.T) if x.shape.rows == 1 else T.DIAGONAL(x)


def _entrywise(rule: Callable[[T.Term], T.Term], name: str) -> Callable[[T.Term], T.Term]:
    def apply(x: T.Term) -> T.Term:
        value = (
            rule(x) if x.is_scalar else T.table(x.shape, lambda i, j: rule(T.entry_of(x, i, j)), x)
        )
        return T.named(rf"\operatorname{{{name}}}(#1)", value, x)

    return apply


def _sum_of_exponentials(x: T.Term) -> T.Term:
    if x.is_scalar or not x.is_vector:
        raise ReadError(f"this takes a vector, and {x} is {x.shape}")
    i = T.fresh_index(x)
    return T.SUM(i, 1, T.dim_term(x.shape.rows), T.EXP(x[i]))


def _softmax(x: T.Term) -> T.Term:
    total = _sum_of_exponentials(x)
    value = T.table(x.shape, lambda i, _: T.EXP(x[i]) / total, total)
    return T.named(r"\operatorname{softmax}(#1)", value, x)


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
    "abs": T.ABS,
    "erf": _entrywise(lambda x: 2 * T.PHI(T.SQRT(2) * x) - 1, "erf"),
    "erfc": _entrywise(lambda x: 2 * T.PHI(-T.SQRT(2) * x), "erfc"),
    "sigmoid expit": _entrywise(lambda x: 1 / (1 + T.EXP(-x)), "sigmoid"),
    "logit": _entrywise(lambda x: T.LOG(x / (1 - x)), "logit"),
    "softplus": _entrywise(lambda x: T.LOG(1 + T.EXP(x)), "softplus"),
    "ReLU relu": _entrywise(lambda x: T.MAX(x, 0), "ReLU"),
    "softmax Softmax": _softmax,
    "logsumexp LSE lse": lambda x: T.named(
        r"\operatorname{logsumexp}(#1)", T.LOG(_sum_of_exponentials(x)), x
    ),
    "sqrt": T.SQRT,
    "tr Tr trace Trace": T.TRACE,
    "det": T.DETERMINANT,
    "logdet": lambda a: T.LOG(T.DETERMINANT(a)),
    "rank Rank rk": T.RANK,
    "diag Diag": _diag,
    "vec": T.VEC,
}
_FUNCTIONS = {word: rule for words, rule in _SPELLINGS.items() for word in words.split()}
_OF_MATRICES = (T.TRACE, T.DETERMINANT, T.RANK)
_LETTER_FUNCTIONS = {r"\Gamma": T.GAMMA, r"\Phi": T.PHI}
_IDENTITIES = {"I", r"\mathbf{I}", r"\boldsymbol{I}", r"\mathrm{I}", r"\mathbb{I}", r"\mathrm{Id}"}
_ONES = {r"\mathbf{1}", r"\boldsymbol{1}", r"\mathbb{1}", r"\vec{1}"}
_ZEROS = {r"\mathbf{0}", r"\boldsymbol{0}", r"\vec{0}"}
_BASES = {r"\mathbf{e}", r"\boldsymbol{e}", r"\vec{e}"}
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
        if found or not bracket or word.startswith("arg"):
            raise ReadError(f"{token.typed} needs a subscript, or two values in brackets")
        return _largest_or_least(reader, token, cursor.take())
    if word == "lim":
        return analysis.limit(reader, found, cursor)
    if (
        text == r"\Phi"
        and bracket
        and texts(found.upper) == ["-", "1"]
        and not (found.lower or found.primes)
    ):
        return T.NORMAL_QUANTILE(reader.expression(cursor.take().inside))
    if text in _LETTER_FUNCTIONS and bracket and not found:
        return _LETTER_FUNCTIONS[text](reader.expression(cursor.take().inside))
    unbracketed = text == "E" and not found and products.starts_factor(cursor)
    if text in averages.NAMES and (bracket or len(text) > 1 or unbracketed):
        return averages.average(reader, token, found, cursor)
    if bracket and (value := laws.quantity(reader, token, found, cursor)) is not None:
        return value
    if text in _ONES | _IDENTITIES and (event := event_after(found, cursor)):
        value = T.INDICATOR(statements.statement(reader, event))
        return scripts.apply(reader, value, found._replace(lower=()))
    if text in _ONES | _IDENTITIES | _ZEROS:
        value = _constant_array(reader, token, found.lower)
        return scripts.apply(reader, value, found._replace(lower=()))
    if text == r"\delta" and reader.names.habits is not None and len(found.lower) == 2:
        return T.INDICATOR(T.EQ(*(scripts.index(reader, [token]) for token in found.lower)))
    if text in _BASES and reader.names.habits is not None and len(found.lower) == 1:
        value = T.BASIS(reader.unknowns.size(token), scripts.index(reader, found.lower))
        return scripts.apply(reader, value, found._replace(lower=()))
    if text in _CONSTANTS and not found.lower:
        return scripts.apply(reader, _CONSTANTS[text], found)
    return None


def event_after(found: Scripts, cursor: Cursor) -> Tokens:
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
    big = averages.MEANS - {"E"} | {r"\sum", r"\prod", r"\int"}
    return token.word in _FUNCTIONS or token.text in big


def _bare_argument(reader: Reader, word: str, cursor: Cursor) -> T.Term:
    r"""The argument of `\log p`, `\sin 2x`, `\log 1/\delta` or `\operatorname{tr} A B`."""
    doubt = f"it is not clear how far {word} reaches: put its argument in brackets"
    first, value = cursor.peek(), reader.factor(cursor)
    # Whoever meant (log 2) n would have put n first. An added space may mean just that, though.
    is_factor = first.kind == "digit" or value is T.PI
    if reader.names.habits is not None and value.is_scalar and first.kind == "name":
        periodic = word in ("sin", "cos") and first.text in (r"\omega", *"kmn")
        is_factor |= periodic or word in ("sinh", "cosh", "tanh")
    while is_factor and products.is_letter_next(cursor) and not _is_spaced(cursor):
        factor = reader.factor(cursor)
        if not factor.is_scalar or not (factor.op in (T.NAMED, T.COMPONENT) or _is_plain(factor)):
            raise ReadError(doubt, first)
        value *= factor
    if word in ("log", "ln") and T.literal(value) == 1 and cursor.skip("/"):
        value /= reader.factor(cursor)
    while products.starts_factor(cursor) and not _is_applied(cursor.peek()):
        if value.is_scalar or _FUNCTIONS[word] not in _OF_MATRICES:
            raise ReadError(doubt, cursor.peek())
        if not reader.second_reading(cursor.peek(), doubt) and value.shape.rows == value.shape.cols:
            return value
        value = products.multiplied([value, reader.factor(cursor)])
        while products.starts_factor(cursor) and not _is_applied(cursor.peek()):
            value = products.multiplied([value, reader.factor(cursor)])
    if cursor.next == "/" and _FUNCTIONS[word] is not T.TRACE:
        raise ReadError(doubt, cursor.peek())
    return value


def _is_plain(factor: T.Term) -> bool:
    base = factor.args[0] if factor.op is T.POW else factor
    return base.op in (T.SYMBOL, T.RANDOM, T.NAMED) or factor in (T.PI, T.EULER)


def _is_spaced(cursor: Cursor) -> bool:
    last, token = cursor.last, cursor.peek()
    return "\\" in token.source.text[last.end : token.start]


def _function(reader: Reader, word: str, found: Scripts, cursor: Cursor) -> T.Term:
    rule, power = _FUNCTIONS[word], texts(found.upper)
    applied = products.starts_factor(cursor)
    if word == "exp" and power and not (applied or found.lower or found.primes):
        return T.EXP(reader.expression(found.upper))
    if power == ["-", "1"] and "arc" + word in _FUNCTIONS:
        rule, found = _FUNCTIONS["arc" + word], found._replace(upper=())
    elif power[:1] == ["-"] or found.primes or (found.lower and word != "log"):
        raise ReadError(f"this script on {word} is not understood")
    if not applied or not atoms.is_bracket(cursor.peek()):
        argument = _bare_argument(reader, word, cursor)
    elif rule is _diag:
        argument = _diagonal_argument(reader, cursor.take().inside)
    else:
        argument = reader.expression(cursor.take().inside)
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


def _diagonal_argument(reader: Reader, inside: Tokens) -> T.Term:
    if has(inside, ","):
        return arrays.column(reader, split(inside, ","))
    is_table = texts(inside[:2]) == ["[", "_"]
    if reader.names.habits and mentions(inside, "i") and not (is_table or reader.knows("i")):
        return binders.tabulated(reader, "i", inside)
    return reader.expression(inside)


def _largest_or_least(reader: Reader, token: Token, bracket: Token) -> T.Term:
    r"""`\max(a, b)` and `\max(a_1, \dots, a_n)`."""
    parts: list[Tokens] = list(split(bracket.inside, ","))
    if len(parts) < 2:
        raise ReadError(f"{token.typed} needs a subscript, or two values in brackets")
    if (run := ellipses.run_in(parts)) is not None:
        parts[run.start : run.stop] = [run.under(token.text)]
    return reduce(T.MAX if token.word in ("max", "sup") else T.MIN, map(reader.expression, parts))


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
    return scripts.apply(reader, value, found._replace(lower=()))
