"""Terms to SymPy and back.

SymPy evaluates as it builds, so what goes out has the same value wherever the term is defined,
but may have lost its domain and its order.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache, reduce
from typing import Any

import sympy as sp

from theorycheck import terms as T
from theorycheck.terms import Term


class Untranslatable(T.TermError):
    """One side has no counterpart for an operator of the other."""


_FUNCTIONS: dict[T.Operator, Any] = {
    T.ABS: sp.Abs,
    T.SIGN: sp.sign,
    T.EXP: sp.exp,
    T.LOG: sp.log,
    T.SIN: sp.sin,
    T.COS: sp.cos,
    T.TAN: sp.tan,
    T.ARCSIN: sp.asin,
    T.ARCCOS: sp.acos,
    T.ARCTAN: sp.atan,
    T.SINH: sp.sinh,
    T.COSH: sp.cosh,
    T.TANH: sp.tanh,
    T.ARSINH: sp.asinh,
    T.ARCOSH: sp.acosh,
    T.ARTANH: sp.atanh,
    T.FLOOR: sp.floor,
    T.CEILING: sp.ceiling,
    T.GAMMA: sp.gamma,
    T.FACTORIAL: sp.factorial,
    T.BINOMIAL: sp.binomial,
}
_CHAINED: dict[T.Operator, Any] = {T.MAX: sp.Max, T.MIN: sp.Min}
RELATIONS: dict[T.Operator, Any] = {
    T.EQ: sp.Eq,
    T.NE: sp.Ne,
    T.LE: sp.Le,
    T.LT: sp.Lt,
    T.GE: sp.Ge,
    T.GT: sp.Gt,
}
CONNECTIVES: dict[T.Operator, Any] = {T.AND: sp.And, T.OR: sp.Or, T.NOT: sp.Not}


# SymPy would write out 10^(10^10), (10^9)! or (1 + x)^5000 in full.
LARGEST_ARGUMENT, LARGEST_DEGREE = 10_000, 256


def _power(base: sp.Expr, exponent: sp.Expr) -> sp.Expr:
    if exponent.is_Rational and (base.is_number or base.has(sp.Add)):
        if abs(exponent) > (LARGEST_ARGUMENT if base.is_number else LARGEST_DEGREE):
            raise Untranslatable("a power is too large to write out")
        if base.is_Rational and abs(exponent) * max(abs(base.p), base.q).bit_length() > 10**6:
            raise Untranslatable("a power is too large to write out")
    return base**exponent


def _counting(function: Any) -> Callable[..., sp.Expr]:
    def guarded(*args: sp.Expr) -> sp.Expr:
        if args[-1].is_Rational and abs(args[-1]) > LARGEST_ARGUMENT:
            raise Untranslatable("a factorial is too large to write out")
        return function(*args)

    return guarded


SCALAR_OPERATORS: dict[T.Operator, Callable[..., sp.Expr]] = {
    **_FUNCTIONS,
    **{op: lru_cache(1024)(extreme) for op, extreme in _CHAINED.items()},  # slow to build
    **{op: _counting(_FUNCTIONS[op]) for op in (T.GAMMA, T.FACTORIAL, T.BINOMIAL)},
    T.ADD: operator.add,
    T.SUB: operator.sub,
    T.MUL: operator.mul,
    T.DIV: operator.truediv,
    T.NEG: operator.neg,
    T.POW: _power,
    T.SQRT: sp.sqrt,
    T.DIGAMMA: lambda x: sp.polygamma(0, x),
    T.PHI: lambda x: (1 + sp.erf(x / sp.sqrt(2))) / 2,
    T.PI.op: lambda: sp.pi,
    T.EULER.op: lambda: sp.E,
    T.INFINITY.op: lambda: sp.oo,
}
"""What each operator is when all its arguments are scalars."""

_MATRIX_OPERATORS: dict[T.Operator, Callable[..., Any]] = {
    T.ADD: operator.add,
    T.SUB: operator.sub,
    T.MUL: operator.mul,
    T.DIV: operator.truediv,
    T.NEG: operator.neg,
    T.TRANSPOSE: sp.Transpose,
    T.INVERSE: sp.Inverse,
    T.MATRIX_POWER: sp.MatPow,
    T.TRACE: sp.Trace,
    T.DETERMINANT: sp.Determinant,
    T.HADAMARD: sp.HadamardProduct,
    T.KRONECKER: sp.KroneckerProduct,
    T.DIAG: sp.DiagMatrix,
    T.IDENTITY: sp.Identity,
    T.ZEROS: sp.ZeroMatrix,
    T.ONES: lambda n: sp.OneMatrix(n, 1),
    T.INNER: lambda a, b: sp.Trace(a.T * b),
    T.L2: lambda x: sp.sqrt(sp.Trace(x.T * x)),
    T.FROBENIUS: lambda x: sp.sqrt(sp.Trace(x.T * x)),
    T.COMPONENT: lambda x, i: x[i - 1, 0],
    T.ENTRY: lambda a, i, j: a[i - 1, j - 1],
}
_BINDERS: dict[T.Operator, Any] = {T.SUM: sp.Sum, T.PRODUCT: sp.Product, T.INTEGRAL: sp.Integral}


@lru_cache(maxsize=4096)
def scalar_symbol(symbol: Term) -> sp.Symbol:
    name, sort = symbol.data
    if sort == "natural":
        return T.dim(symbol)
    return sp.Symbol(name, real=True) if sort == "real" else sp.Symbol(name, integer=True)


Around = tuple[tuple[sp.Symbol, tuple[sp.Expr, ...]], ...]
"""Each bound variable in scope, with values that enclose it. The innermost is first."""


def _is_nonnegative(e: sp.Expr, around: Around, is_size: Callable[[sp.Symbol], bool]) -> bool:
    """By the assumptions of its symbols, and for every value of the variables around it."""
    for k, (variable, ends) in enumerate(around):
        if e.has(variable):
            linear = e.is_polynomial(variable) and sp.degree(e, variable) <= 1
            at_ends = (e.xreplace({variable: end}) for end in ends)
            return linear and all(_is_nonnegative(x, around[k + 1 :], is_size) for x in at_ends)
    # From 0 up, since SymPy cannot see that 2 n + m - 3 is nonnegative.
    sizes = filter(is_size, e.atoms(sp.Symbol))
    shifted = {size: 1 + sp.Dummy(integer=True, nonnegative=True) for size in sizes}
    return bool(e.xreplace(shifted).is_extended_nonnegative)


def _binder_to_sympy(term: Term, around: Around) -> sp.Expr:
    variable, low, high = (to_sympy(arg, around) for arg in term.args[:3])
    body = to_sympy(term.args[3], ((variable, (low, high)), *around))
    if term.op is not T.INTEGRAL and not _is_nonnegative(
        high - low + 1, around, lambda s: bool(s.is_integer and s.is_positive)
    ):
        high = sp.Max(high, low - 1)  # empty, where SymPy would take away the terms in between
    return _BINDERS[term.op](body, (variable, low, high))


def to_sympy(term: Term, around: Around = ()) -> Any:
    op = term.op
    if op is T.NAMED:
        return to_sympy(term.args[0], around)
    if op is T.NUMBER:
        return sp.Rational(term.data)
    if op is T.SYMBOL:
        return (
            scalar_symbol(term) if term.is_scalar else sp.MatrixSymbol(term.data.name, *term.shape)
        )
    if op in _BINDERS and term.is_scalar:
        return _binder_to_sympy(term, around)
    args = [to_sympy(arg, around) for arg in term.args]
    if op in RELATIONS or op in CONNECTIVES:
        return RELATIONS[op](*args, evaluate=False) if op in RELATIONS else CONNECTIVES[op](*args)
    if op in (T.INDICATOR, T.CASES) and term.is_scalar:
        then, otherwise = args[1:] or (1, 0)
        return sp.Piecewise((then, args[0]), (otherwise, True))
    if op in SCALAR_OPERATORS and all(arg.is_scalar for arg in term.args):
        return SCALAR_OPERATORS[op](*args)
    if op is T.BLOCKS and all(arg.is_scalar for arg in term.args):
        return sp.ImmutableMatrix(len(args) // term.data, term.data, args)
    if op not in _MATRIX_OPERATORS:
        raise Untranslatable(f"SymPy has no counterpart for the {op.name} {term}")
    result = _MATRIX_OPERATORS[op](*args)
    return sp.Trace(result) if term.is_scalar and result.is_Matrix else result


def _plain_symbol(symbol: Any) -> Term:
    if isinstance(symbol, sp.MatrixSymbol):
        return T.real(symbol.name, *map(from_sympy, symbol.shape))
    if symbol.is_integer:
        return T.natural(symbol.name) if symbol.is_positive else T.integer(symbol.name)
    return T.real(symbol.name)


def from_sympy(e: Any, leaf: Callable[[Any], Term] = _plain_symbol) -> Term:
    """`leaf` gives the term for a symbol. Assumptions such as `positive` are not carried over."""
    return _Reader(leaf)(sp.S(e) if isinstance(e, bool | int) else e)


_OPERATOR_OF = {
    **{function: op for op, function in (_FUNCTIONS | RELATIONS | CONNECTIVES).items()},
    sp.Transpose: T.TRANSPOSE,
    sp.Trace: T.TRACE,
    sp.Determinant: T.DETERMINANT,
    sp.DiagMatrix: T.DIAG,
    sp.Identity: T.IDENTITY,
    sp.ZeroMatrix: T.ZEROS,
}
_FOLDED = {
    **{function: op for op, function in _CHAINED.items()},
    sp.MatAdd: T.ADD,
    sp.MatMul: T.MUL,
    sp.HadamardProduct: T.HADAMARD,
    sp.KroneckerProduct: T.KRONECKER,
}
_CONSTANTS = {
    sp.pi: T.PI,
    sp.E: T.EULER,
    sp.oo: T.INFINITY,
    -sp.oo: -T.INFINITY,
    sp.true: T.TRUE,
    sp.false: T.FALSE,
    sp.EulerGamma: -T.DIGAMMA(1),
}


SIGNS: dict[str, Callable[[Term], Term]] = {
    "positive": lambda x: x > 0,
    "negative": lambda x: x < 0,
    "nonnegative": lambda x: x >= 0,
    "nonpositive": lambda x: x <= 0,
    "nonzero": lambda x: T.NE(x, 0),
    "zero": lambda x: T.EQ(x, 0),
    "even": lambda x: T.IS_INTEGER(x / 2),
    "odd": lambda x: T.IS_INTEGER((x + 1) / 2),
    "noninteger": lambda x: T.NOT(T.IS_INTEGER(x)),
}
"""What SymPy may assume of a real symbol."""

_PREDICATES: dict[str, Callable[..., Term]] = {
    **SIGNS,
    "integer": T.IS_INTEGER,
    "symmetric": lambda a: T.EQ(a, a.T),
    "orthogonal": lambda a: T.AND(T.EQ(a.T * a, one := T.identity_like(a)), T.EQ(a * a.T, one)),
    "normal": lambda a: T.EQ(a.T * a, a * a.T),
    "diagonal": lambda a: T.EQ(a, T.DIAG(T.DIAGONAL(a))),
    "positive_definite": lambda a: T.SUCC(a, T.zeros(a.shape)),
    "invertible": T.INVERTIBLE,
    "singular": lambda a: T.EQ(T.DETERMINANT(a), 0),
    "fullrank": lambda a: T.EQ(T.RANK(a), T.MIN(*map(T.dim_term, a.shape))),
}


def balanced_sum(parts: list[Term]) -> Term:
    """A sum that stays shallow however long it is."""
    if len(parts) > 16:
        return balanced_sum(parts[: len(parts) // 2]) + balanced_sum(parts[len(parts) // 2 :])
    return reduce(lambda a, b: a - b.args[0] if b.op is T.NEG else a + b, parts)


NOISE_ULPS = 4


def meant_by(number: float) -> Fraction:
    """The decimal that was typed, or the short decimal or fraction that arithmetic just missed."""
    if float(f"{number:.14g}") != number:
        for simple in (Fraction(f"{number:.10g}"), Fraction(number).limit_denominator(10_000)):
            noise = abs(simple - Fraction(number))
            is_near = noise <= NOISE_ULPS * math.ulp(number) and noise * 10**14 < abs(simple)
            if is_near and abs(simple) != 1:  # 1 + eps is often meant
                return simple
    return Fraction(repr(number))


def from_float(number: float) -> Term:
    """Where floats are too sparse for every integer, it keeps its power of ten, and its digits."""
    if abs(number) < 2**53:
        return T.as_term(meant_by(number))
    power = Decimal(number).adjusted()
    return T.as_term(meant_by(number) / 10**power) * 10**power


def _decimal(e: sp.Float) -> Term:
    if not math.isfinite(number := float(e)) or (number == 0 and not e.is_zero):
        raise Untranslatable(f"{e} is beyond the range of floats: write it as a power")
    return from_float(number) if e._prec == 53 else T.as_term(Fraction(str(e)))


class _Reader:
    def __init__(self, leaf: Callable[[Any], Term], around: Around = ()) -> None:
        self.leaf, self.around = leaf, around

    def __call__(self, e: Any) -> Term:
        kind = type(e)
        if isinstance(e, sp.Symbol | sp.MatrixSymbol):
            return self.leaf(e)
        if isinstance(e, sp.MatrixBase):
            return T.blocks([[self(entry) for entry in row] for row in e.tolist()])
        if e in _CONSTANTS:
            return _CONSTANTS[e]
        if kind in (sp.Eq, sp.Ne) and sp.S.Zero in e.args:
            left, right = map(self, e.args)
            if not (left.is_scalar and right.is_scalar):
                matrix = right if left.is_scalar else left
                return _OPERATOR_OF[kind](matrix, T.zeros(matrix.shape))
        if kind is sp.log and len(e.args) == 2:
            return T.LOG(self(e.args[0])) / T.LOG(self(e.args[1]))
        if kind in _OPERATOR_OF:
            return _OPERATOR_OF[kind](*map(self, e.args))
        if kind in _FOLDED:
            return reduce(_FOLDED[kind], map(self, e.args))
        if e.is_Float:
            return _decimal(e)
        if e.is_Integer:
            return T.as_term(int(e)) if e >= 0 else -T.as_term(int(-e))
        if isinstance(e, sp.MatPow):
            return self(e.base) ** self(e.exp)
        if kind is sp.Add:
            return balanced_sum([self(part) for part in e.args])
        if kind in (sp.Mul, sp.Pow) or e.is_Rational:
            return self._product(e)
        return self._special(e)

    def _product(self, e: sp.Expr) -> Term:
        number, rest = e.as_coeff_Mul(rational=True)
        if number < 0:
            return -self._product(-number * rest if rest.is_Add else -e)
        above = [T.as_term(int(number.p))] if number.p != 1 else []
        below = [T.as_term(int(number.q))] if number.q != 1 else []
        for factor in sp.Mul.make_args(rest) if rest != 1 else ():
            base, exponent = factor.args if factor.is_Pow else (factor, sp.S.One)
            side = below if exponent.is_Rational and exponent < 0 else above
            exponent = -exponent if side is below else exponent
            if exponent == sp.S.Half:
                side.append(T.SQRT(self(base)))
            else:
                side.append(self(base) if exponent == 1 else self(base) ** self(exponent))
        top = reduce(operator.mul, above) if above else T.as_term(1)
        return top / reduce(operator.mul, below) if below else top

    def _is_nonnegative(self, e: sp.Expr) -> bool:
        return _is_nonnegative(e, self.around, lambda s: self(s).data.sort == "natural")

    def _bound(self, op: T.Operator, function: Any, limits: tuple[Any, ...]) -> Term:
        """A sum, product or integral. The last of the limits is the outermost."""
        if not limits:
            return self(function)
        variable, low, high = limits[-1]
        plain = op is T.INTEGRAL or self._is_nonnegative(high - low + 1)
        ends = (low, high) if plain else (low, high, low - 1, high + 1)
        inner = _Reader(self.leaf, ((variable, ends), *self.around))
        bound = self(variable)
        index = bound if op is T.INTEGRAL else T.integer(T.name_of(bound))
        body = T.substitute(inner._bound(op, function, limits[:-1]), {bound: index})
        forward = op(index, self(low), self(high), body)
        if plain:
            return forward
        # Our reversed range is empty. SymPy's, after Karr, takes away the terms between its ends.
        between = op(index, self(high + 1), self(low - 1), body)
        backward = -between if op is T.SUM else 1 / between
        return T.CASES(self(high) >= self(low - 1), forward, backward)

    def _special(self, e: Any) -> Term:
        if isinstance(e, sp.erf | sp.erfc):
            scaled = e.args[0] * sp.sqrt(2)
            tail = 2 * T.PHI(self(-scaled))
            return tail if isinstance(e, sp.erfc) else 1 - tail
        if isinstance(e, sp.polygamma) and e.args[0] == 0:
            return T.DIGAMMA(self(e.args[1]))
        if isinstance(e, sp.beta | sp.RisingFactorial):
            return self(e.rewrite(sp.gamma))
        if isinstance(e, sp.harmonic) and e.args[0].is_integer:
            count, power = map(self, (*e.args, sp.S.One)[:2])
            k = T.fresh_index(count, power)
            total = T.SUM(k, 1, count, 1 / k**power)
            if self._is_nonnegative(e.args[0]):
                return total
            return T.CASES(count >= 0, total, -T.SUM(k, count + 1, 0, 1 / k**power))
        if isinstance(e, sp.cot | sp.sec | sp.csc):
            return self(e.rewrite("sincos"))
        if isinstance(e, sp.Piecewise) and e.args[-1].cond == sp.true:
            result = self(e.args[-1].expr)
            for value, condition in reversed(e.args[:-1]):
                result = T.CASES(self(condition), self(value), result)
            return result
        if isinstance(e, sp.AppliedPredicate) and str(e.function.name) in _PREDICATES:
            return _PREDICATES[str(e.function.name)](*map(self, e.arguments))
        if isinstance(e, sp.ITE | sp.Implies):
            return self(e.to_nnf())
        if isinstance(e, sp.OneMatrix):
            rows, cols = (T.ONES(self(size)) for size in e.shape)
            return rows if e.cols == 1 else rows * cols.T
        if isinstance(e, sp.matrices.expressions.matexpr.MatrixElement):
            return T.entry_of(self(e.parent), self(e.i + 1), self(e.j + 1))
        if isinstance(e, sp.Sum | sp.Product | sp.Integral) and all(len(b) == 3 for b in e.limits):
            op = next(op for op, kind in _BINDERS.items() if isinstance(e, kind))
            return self._bound(op, e.function, e.limits)
        if isinstance(e, sp.Derivative) and e.derivative_count.is_Integer:
            return reduce(T.derivative, map(self, e.variables), self(e.expr))
        if isinstance(e, sp.Limit):
            body, variable, target = map(self, e.args[:3])
            side = "" if e.args[2].is_infinite else {"+": "+", "-": "-"}.get(str(e.args[3]), "")
            return T.LIMIT(variable, target, body, data=side)
        raise Untranslatable(f"there is no counterpart for SymPy's {type(e).__name__} in {e}")
