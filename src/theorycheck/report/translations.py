"""How each operator is written in NumPy and in SymPy.

A scalar is a plain number, and everything else a two-dimensional array. In a template, `{0}` is
the first argument, `{0.matrix}` the same as an array even if it is a scalar, `{0.whole}` as an
`int`, and `{0.exact}` as a SymPy number. `{all}` is every argument, and `{zero}` the zero of the
result's shape.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from theorycheck import terms as T


class Translation(NamedTuple):
    numpy: str | None
    sympy: str | None
    gives_array: bool = False
    """Even when the term is a scalar, whose one entry must then be taken."""


Rule = Translation | Callable[[T.Term], Translation]


def _same(template: str) -> Translation:
    return Translation(template, template)


def _array(numpy: str, sympy: str | None = None) -> Translation:
    return Translation(numpy, sympy or numpy, gives_array=True)


def _product(term: T.Term) -> Translation:
    if any(factor.is_scalar for factor in term.args):
        return _same("{0} * {1}")
    return _array("{0} @ {1}")


def _entrywise(numpy: str | None, sympy: str) -> Rule:
    def rule(term: T.Term) -> Translation:
        if term.is_scalar:
            return Translation(numpy and numpy + "({0})", sympy + "({0})")
        each = numpy if not numpy or numpy.startswith("np.") else f"np.vectorize({numpy})"
        return Translation(each and each + "({0})", "{0}.applyfunc(" + sympy + ")")

    return rule


def _extreme(numpy: str, sympy: str) -> Rule:
    return lambda term: Translation(
        numpy + "({0}, {1})", sympy + "({0}, {1})" if term.is_scalar else None
    )


def _matrix_power(term: T.Term) -> Translation:
    whole = T.is_whole(term.args[1])
    numpy = "np.linalg.matrix_power({0.matrix}, {1.whole})" if whole else "power({0.matrix}, {1})"
    return _array(numpy, "{0.matrix} ** {1}")


def _blocks(term: T.Term) -> Translation:
    numbers = all(block.is_scalar for block in term.args)
    cells = [f"{{{k}}}" if numbers else f"{{{k}.matrix}}" for k in range(len(term.args))]
    rows = (", ".join(cells[k : k + term.data]) for k in range(0, len(cells), term.data))
    grid = "[[" + "], [".join(rows) + "]]"
    if numbers:
        return _array(f"np.array({grid}, float)", f"sp.Matrix({grid})")
    return _array(f"np.block({grid})", f"sp.BlockMatrix({grid}).as_explicit()")


def _norm(order: str, sympy_order: str | None = None) -> Translation:
    return Translation(
        f"np.linalg.norm({{0.matrix}}, {order})", f"{{0.matrix}}.norm({sympy_order or order})"
    )


def _equal(negation: str) -> Translation:
    return Translation(
        negation + "np.allclose({0}, {1}, atol=0)", negation + "{0.matrix}.equals({1.matrix})"
    )


_EACH = "{3} for {0} in range({1.whole}, {2.whole} + 1)"
_TABLE = "[[{4} for {1} in range(1, {3.whole} + 1)] for {0} in range(1, {2.whole} + 1)]"
_EUCLIDEAN = Translation("np.linalg.norm({0})", "{0.matrix}.norm()")
_LARGEST_ENTRY = Translation("np.abs({0}).max()", "sp.Max(*abs({0.matrix}))")
_LARGEST_SINGULAR_VALUE = _same("singular_values({0.matrix})[0]")

TRANSLATIONS: dict[T.Operator, Rule] = {
    T.PI.op: Translation("np.pi", "sp.pi"),
    T.EULER.op: Translation("np.e", "sp.E"),
    T.ADD: _same("{0} + {1}"),
    T.SUB: _same("{0} - {1}"),
    T.NEG: _same("-{0}"),
    T.MUL: _product,
    T.DIV: Translation("{0} / {1}", "{0.exact} / {1}"),
    T.POW: Translation("{0} ** {1}", "{0.exact} ** {1}"),
    **{
        op: _entrywise(f"np.{op.name}", f"sp.{op.name}")
        for op in (T.SIGN, T.EXP, T.LOG, T.SIN, T.COS, T.TAN, T.SINH, T.COSH, T.TANH, T.FLOOR)
    },
    T.ABS: _entrywise("np.abs", "sp.Abs"),
    T.SQRT: _entrywise("np.sqrt", "sp.sqrt"),
    T.ARCSIN: _entrywise("np.arcsin", "sp.asin"),
    T.ARCCOS: _entrywise("np.arccos", "sp.acos"),
    T.ARCTAN: _entrywise("np.arctan", "sp.atan"),
    T.ARSINH: _entrywise("np.arcsinh", "sp.asinh"),
    T.ARCOSH: _entrywise("np.arccosh", "sp.acosh"),
    T.ARTANH: _entrywise("np.arctanh", "sp.atanh"),
    T.CEILING: _entrywise("np.ceil", "sp.ceiling"),
    T.GAMMA: _entrywise("math.gamma", "sp.gamma"),
    T.DIGAMMA: _entrywise(None, "sp.digamma"),
    T.PHI: _entrywise("normal_cdf", "normal_cdf"),
    T.FACTORIAL: Translation("math.factorial({0.whole})", "sp.factorial({0})"),
    T.BINOMIAL: Translation("binomial({0}, {1.whole})", "sp.binomial({0}, {1})"),
    T.MAX: _extreme("np.maximum", "sp.Max"),
    T.MIN: _extreme("np.minimum", "sp.Min"),
    T.COMPONENT: _same("{0.matrix}[{1.whole} - 1, 0]"),
    T.ENTRY: _same("{0.matrix}[{1.whole} - 1, {2.whole} - 1]"),
    T.ROW: _array("{0.matrix}[[{1.whole} - 1], :].T"),
    T.COLUMN: _array("{0.matrix}[:, [{1.whole} - 1]]"),
    T.SUM: _same(f"sum(({_EACH}), {{zero}})"),
    T.PRODUCT: Translation(f"math.prod({_EACH})", f"sp.Mul(*[{_EACH}])"),
    T.MAX_OVER: Translation(f"max({_EACH})", f"sp.Max(*[{_EACH}])"),
    T.MIN_OVER: Translation(f"min({_EACH})", f"sp.Min(*[{_EACH}])"),
    T.FOR_ALL: _same(f"all({_EACH})"),
    T.TABLE: _array(f"np.array({_TABLE}, float)", f"sp.Matrix({_TABLE})"),
    T.IDENTITY: _array("np.eye({0.whole})", "sp.eye({0})"),
    T.ZEROS: _array("np.zeros(({0.whole}, {1.whole}))", "sp.zeros({0}, {1})"),
    T.ONES: _array("np.ones(({0.whole}, 1))", "sp.ones({0}, 1)"),
    T.BASIS: _array("np.eye({0.whole})[:, [{1.whole} - 1]]", "sp.eye({0})[:, {1} - 1]"),
    T.TRANSPOSE: _array("{0.matrix}.T"),
    T.INVERSE: _array("np.linalg.inv({0.matrix})", "{0.matrix}.inv()"),
    T.PSEUDO_INVERSE: _array("np.linalg.pinv({0.matrix}, rtol=1e-12)", "{0.matrix}.pinv()"),
    T.MATRIX_POWER: _matrix_power,
    T.HADAMARD: _array("{0.matrix} * {1.matrix}", "{0.matrix}.multiply_elementwise({1.matrix})"),
    T.KRONECKER: _array(
        "np.kron({0.matrix}, {1.matrix})", "sp.kronecker_product({0.matrix}, {1.matrix})"
    ),
    T.INNER: Translation("np.sum({0} * {1})", "({0.matrix}.T @ {1.matrix}).trace()"),
    T.TRACE: _same("{0.matrix}.trace()"),
    T.DETERMINANT: Translation("np.linalg.det({0.matrix})", "{0.matrix}.det()"),
    T.RANK: Translation("int(np.linalg.matrix_rank({0.matrix}))", "sp.S({0.matrix}.rank())"),
    T.DIAG: _array("np.diagflat({0})", "sp.diag(*{0.matrix})"),
    T.DIAGONAL: _array("{0.matrix}.diagonal()[:, None]", "{0.matrix}.diagonal().T"),
    T.VEC: _array("{0.matrix}.T.reshape(-1, 1)", "{0.matrix}.vec()"),
    T.BLOCKS: _blocks,
    T.L0: Translation("int(np.count_nonzero({0}))", "sum(abs({0.matrix}.applyfunc(sp.sign)))"),
    T.L1: _norm("1"),
    T.L2: _EUCLIDEAN,
    T.LQ: Translation(
        "np.sum(np.abs({0}) ** {1}) ** (1 / {1})",
        "sum(abs({0.matrix}).applyfunc(lambda _: _ ** {1})) ** (1 / {1.exact})",
    ),
    T.L_INFINITY: _LARGEST_ENTRY,
    T.FROBENIUS: _EUCLIDEAN,
    T.MAX_ENTRY: _LARGEST_ENTRY,
    T.COLUMN_SUM: _norm("1"),
    T.ROW_SUM: _norm("np.inf", "sp.oo"),
    T.SPECTRAL: _LARGEST_SINGULAR_VALUE,
    T.NUCLEAR: _same("sum(singular_values({0.matrix}))"),
    T.EIGENVALUE: _same("eigenvalues({0.matrix})[{1.whole} - 1]"),
    T.LAMBDA_MAX: _same("eigenvalues({0.matrix})[0]"),
    T.LAMBDA_MIN: _same("eigenvalues({0.matrix})[-1]"),
    T.SINGULAR_VALUE: _same("singular_values({0.matrix})[{1.whole} - 1]"),
    T.SIGMA_MAX: _LARGEST_SINGULAR_VALUE,
    T.SIGMA_MIN: _same("singular_values({0.matrix})[-1]"),
    T.EQ: _equal(""),
    T.NE: _equal("not "),
    T.LE: _same("{0} <= {1}"),
    T.LT: _same("{0} < {1}"),
    T.GE: _same("{0} >= {1}"),
    T.GT: _same("{0} > {1}"),
    T.AND: _same("all([{all}])"),
    T.OR: _same("any([{all}])"),
    T.NOT: _same("not {0}"),
    T.INDICATOR: Translation("1 if {0} else 0", "sp.S(1 if {0} else 0)"),
    T.CASES: Translation("{1} if {0} else {2}", "{1.exact} if {0} else {2.exact}"),
}

HELPERS = {
    "singular_values": Translation(
        "def singular_values(a): return np.linalg.svd(a, compute_uv=False)",
        "def singular_values(a): "
        "return [sp.sqrt(v) for v in eigenvalues(a.T @ a if a.rows >= a.cols else a @ a.T)]",
    ),
    "eigenvalues": Translation(
        "def eigenvalues(a): return np.linalg.eigvalsh(a)[::-1]",
        "def eigenvalues(a): "
        "return sorted(a.eigenvals(multiple=True), key=lambda v: -complex(v).real)",
    ),
    "normal_cdf": Translation(
        "def normal_cdf(x): return math.erfc(-x / math.sqrt(2)) / 2",
        "def normal_cdf(x): return (1 + sp.erf(x / sp.sqrt(2))) / 2",
    ),
    "binomial": Translation(
        "def binomial(n, k): return (k >= 0) * math.prod((n - j) / (j + 1) for j in range(k))", None
    ),
    "power": Translation(
        "def power(a, t):\n"
        "    if t == round(t): return np.linalg.matrix_power(a, round(t))\n"
        "    values, vectors = np.linalg.eigh(a)\n"
        "    return vectors * np.maximum(values, 0) ** t @ vectors.T",
        None,
    ),
}
"""Functions that a program defines if it uses them. Each may use those below it."""
