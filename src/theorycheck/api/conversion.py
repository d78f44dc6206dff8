"""Floats, arrays and SymPy expressions as terms.

What a symbol assumes (SymPy's `positive=True`, or `Derivation.positive`) travels with its
expression, inside a name that prints as the expression itself. `read` takes it out again, as
hypotheses. So nothing is remembered about a symbol from one claim to the next.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

import numpy as np
import sympy as sp

from theorycheck import sympy_bridge
from theorycheck import terms as T
from theorycheck.terms import Term
from theorycheck.terms.node import converted

Value: TypeAlias = Any
"""A term, a number, a NumPy array, or a SymPy expression or relation."""

_CARRIER = "{#0}"


def _hypotheses(symbol: sp.Symbol, term: Term) -> list[Term]:
    """As few as say all that the symbol assumes."""
    kept = {"integer": True} if symbol.is_integer else {"real": True}
    if term.data.sort == "natural":
        kept["positive"] = True
    found = []
    for name, meaning in sympy_bridge.SIGNS.items():
        if symbol.assumptions0.get(name) and not sp.Dummy(**kept).assumptions0.get(name):
            kept[name] = True
            found.append(meaning(term))
    said = sp.Dummy(**kept).assumptions0
    lost = [f"{k}={v}" for k, v in sorted(symbol.assumptions0.items()) if said.get(k) != v]
    if lost:
        raise T.TermError(
            f"the SymPy symbol {symbol} assumes {', '.join(lost)}, which no hypothesis here can say"
        )
    return found


def carrying(term: Term, hypotheses: Sequence[Term]) -> Term:
    if not hypotheses:
        return term
    if term.kind is not T.Kind.VALUE:
        return term.with_args([carrying(term.args[0], hypotheses), *term.args[1:]])
    return T.named(_CARRIER, term, *map(T.INDICATOR, hypotheses))


def _require_undecided(e: Any) -> None:
    """SymPy's own verdict may be wrong: to it, no 1×1 matrix equals a scalar."""
    for part in (e, *(e.args if isinstance(e, sp.logic.boolalg.BooleanFunction) else ())):
        if part is sp.true or part is sp.false:
            raise T.TermError(
                f"SymPy made this relation {part} before we saw it, and it may be wrong: build it "
                "with evaluate=False, as in sympy.Eq(a, b, evaluate=False) or "
                "sympy.Gt(a, b, evaluate=False), or use theorycheck.notation.Eq or Ne"
            )
        if part is not e:
            _require_undecided(part)


@converted.register(sp.Basic)
@converted.register(sp.MatrixBase)
def _from_sympy(e: Any) -> Term:
    _require_undecided(e)
    shapes = (d for matrix in e.atoms(sp.MatrixExpr) for d in matrix.shape)
    sizes = {symbol for size in shapes for symbol in sp.S(size).free_symbols}
    leaves: dict[Any, Term] = {}

    def leaf(symbol: Any) -> Term:
        name = sp.latex(sp.Symbol(symbol.name)) if symbol.name.isalpha() else symbol.name
        if isinstance(symbol, sp.MatrixSymbol):
            term = T.real(name, *(sympy_bridge.from_sympy(size, leaf) for size in symbol.shape))
        elif symbol.is_complex and not symbol.is_real:
            kind = "imaginary" if symbol.is_imaginary else "complex"
            raise T.TermError(f"the SymPy symbol {symbol} is {kind}, and only reals are handled")
        elif symbol in sizes or (symbol.is_integer and symbol.is_positive):
            term = T.natural(name)
        else:
            term = T.integer(name) if symbol.is_integer else T.real(name)
        if any(T.name_of(t) == name and other != symbol for other, t in leaves.items()):
            raise T.TermError(f"two different SymPy symbols are called {symbol.name}")
        return leaves.setdefault(symbol, term)

    term = sympy_bridge.from_sympy(e, leaf)
    scalars = [(s, t) for s, t in leaves.items() if isinstance(s, sp.Symbol) and t in term.free]
    return carrying(term, [h for pair in scalars for h in _hypotheses(*pair)])


@converted.register(float)
@converted.register(np.floating)
def _from_float(number: float) -> Term:
    if math.isinf(number):
        return T.INFINITY if number > 0 else -T.INFINITY
    if math.isnan(number):
        raise T.TermError("NaN is not a number")
    short = f"{number:.{np.finfo(type(number)).precision}g}"
    is_typed = type(number)(short) == number  # as the 0.1 of a float32 is
    return sympy_bridge.from_float(float(short if is_typed else number))


@converted.register(np.integer)
def _from_integer(number: int) -> Term:
    return T.as_term(int(number))


@converted.register(np.ndarray)
def _from_array(array: np.ndarray) -> Term:
    if array.ndim > 2 or not array.size:
        raise T.TermError(f"an array of shape {array.shape} is neither a vector nor a matrix")
    rows = np.asarray(array).reshape(len(array) if array.ndim else 1, -1)
    # `tolist` would turn the 0.1 of a float32 into 0.10000000149011612.
    entries = [list(row) for row in rows] if array.dtype.kind == "f" else rows.tolist()
    return T.blocks(entries) if array.ndim else T.as_term(entries[0][0])


def read(value: Value) -> tuple[Term, tuple[Term, ...]]:
    """The term, and what the symbols in it assume."""
    if isinstance(value, bool | np.bool_):
        raise TypeError(f"Python has already made this {value}: write Eq(a, b) in place of a == b")
    hypotheses: list[Term] = []

    def unwrapped(node: Term) -> Term:
        if node.op is not T.NAMED or node.data != _CARRIER:
            return node
        hypotheses.extend(shown.args[0] for shown in node.args[1:])
        return node.args[0]

    return T.rewrite(T.as_term(value), unwrapped), tuple(dict.fromkeys(hypotheses))


def shaped(value: Value, shape: T.Shape) -> Term:
    """A plain 0 takes the shape that it needs."""
    term = T.as_term(value)
    return T.zeros(shape) if T.literal(term) == 0 and shape != T.SCALAR else term


def require_statement(term: Term) -> Term:
    if term.kind is not T.Kind.STATEMENT:
        raise TypeError(f"{term} is {term.kind.value}, where a statement is needed")
    return term


def require_choice(what: str, value: Any, choices: Iterable[Any]) -> None:
    if value not in (choices := list(choices)):
        raise ValueError(f"{what} is one of {', '.join(map(repr, choices))}, not {value!r}")
