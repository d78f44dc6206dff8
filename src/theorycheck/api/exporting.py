"""Terms as SymPy expressions for the user, and those as floats."""

from __future__ import annotations

import keyword
import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import numpy as np
import sympy as sp
from sympy.printing.latex import greek_letters_set

from theorycheck import sympy_bridge
from theorycheck.api.conversion import Value, read

_GREEK = {rf"\{name}": name for letter in greek_letters_set for name in (letter, letter.title())}


def to_sympy(term: Value, **symbols: Any) -> Any:
    """A term as a SymPy expression, to substitute in, differentiate or lambdify.

    Symbols come back real, and sizes as positive integers. To get your own symbols instead, pass
    them by name: `to_sympy(term, sigma=my_sigma)`.
    """
    e = sympy_bridge.to_sympy(read(term)[0])

    def renamed(symbol: Any) -> Any:
        name = _GREEK.get(symbol.name, symbol.name)
        if python_name(name) in symbols:
            return symbols[python_name(name)]
        if isinstance(symbol, sp.MatrixSymbol):
            return sp.MatrixSymbol(name, *(size.xreplace(scalars) for size in symbol.shape))
        return sp.Symbol(name, **symbol.assumptions0)

    scalars = {symbol: renamed(symbol) for symbol in e.atoms(sp.Symbol)}
    return e.xreplace(scalars | {matrix: renamed(matrix) for matrix in e.atoms(sp.MatrixSymbol)})


def python_name(latex: str) -> str:
    r"""The keyword for a symbol: `w^*` is `w_star`, `\hat{w}` is `hat_w`, `\lambda` is `lam`."""
    name = "_".join(re.findall(r"[^\W_]+", latex.replace("*", " star").replace("'", " prime")))
    return "lam" if name == "lambda" else name + "_" * keyword.iskeyword(name)


def evaluated(formula: sp.Basic, values: Mapping[str, Any]) -> Any:
    """A SymPy formula in floats. Sizes are read from the arrays, and unused values are ignored."""
    symbols = {python_name(s.name): s for s in formula.free_symbols}
    values = dict(values)
    sizes: dict[Any, int] = {}
    for name, symbol in symbols.items():
        if isinstance(symbol, sp.MatrixSymbol) and name in values:
            array = np.asarray(values[name], dtype=float)
            values[name] = array = array.reshape(len(array), -1)
            sizes |= {d: k for d, k in zip(symbol.shape, array.shape, strict=True) if d.is_Symbol}
    wanted = sorted(name for name, symbol in symbols.items() if symbol not in sizes)
    if missing := [name for name in wanted if name not in values]:
        raise TypeError(f"the formula needs a value for {', '.join(missing)}")
    function = _compiled(formula, tuple(symbols[name] for name in wanted), tuple(sizes.items()))
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.asarray(function(*(np.asarray(values[name])[()] for name in wanted)), float)[()]


@lru_cache(maxsize=256)
def _compiled(formula: sp.Basic, symbols: tuple[Any, ...], sizes: tuple[Any, ...]) -> Any:
    fixed = {size: sp.Integer(value) for size, value in sizes}
    formula = formula.xreplace(fixed)
    # A ratio of gamma functions stays finite long after each of them has overflowed.
    if large := [g for g in formula.atoms(sp.gamma) if g.args[0].is_positive]:
        logarithmic = {g: sp.exp(sp.Function("gammaln")(g.args[0])) for g in large}
        formula = sp.powsimp(formula.xreplace(logarithmic), combine="exp")
    arguments = [symbol.xreplace(fixed) for symbol in symbols]
    # Names such as w^* are not Python's, and `dummify` would make a scalar of a matrix.
    plain = {
        s: sp.MatrixSymbol(f"_{k}", *s.shape) if s.is_Matrix else sp.Symbol(f"_{k}", real=True)
        for k, s in enumerate(arguments)
    }
    modules = [{"Trace": np.trace}, "scipy", "numpy"]
    return sp.lambdify(list(plain.values()), formula.xreplace(plain), modules)
