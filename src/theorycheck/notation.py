"""The symbols of the blackboard, for claims written in Python. They build what LaTeX would.

Every argument may be a term, a number, a NumPy array or a SymPy expression. Terms have the usual
operators, with `.T`, `abs`, `A**-1`, and entries `x[i]` and `A[i, j]` that count from 1.
"""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from typing import Literal

from theorycheck import terms as T
from theorycheck.api.conversion import Value, read
from theorycheck.terms import Term

pi, oo = T.PI, T.INFINITY

sqrt, exp, log, sign, gamma, Phi = T.SQRT, T.EXP, T.LOG, T.SIGN, T.GAMMA, T.PHI
sin, cos, tan, arcsin, arccos, arctan = T.SIN, T.COS, T.TAN, T.ARCSIN, T.ARCCOS, T.ARCTAN
sinh, cosh, tanh, factorial, binomial = T.SINH, T.COSH, T.TANH, T.FACTORIAL, T.BINOMIAL
Max, Min, indicator, cases = T.MAX, T.MIN, T.INDICATOR, T.CASES

eye, ones, tr, det, rank, inner = T.IDENTITY, T.ONES, T.TRACE, T.DETERMINANT, T.RANK, T.INNER
pinv, hadamard, kron, vec = T.PSEUDO_INVERSE, T.HADAMARD, T.KRONECKER, T.VEC
row, column, blocks = T.ROW, T.COLUMN, T.blocks
eigenvalue, lambda_max, lambda_min = T.EIGENVALUE, T.LAMBDA_MAX, T.LAMBDA_MIN
singular_value, sigma_max, sigma_min = T.SINGULAR_VALUE, T.SIGMA_MAX, T.SIGMA_MIN

And, Or, Not, independent, distributed = T.AND, T.OR, T.NOT, T.INDEPENDENT, T.DISTRIBUTED

Uniform, Bernoulli, Binomial, Rademacher = T.UNIFORM, T.BERNOULLI, T.BINOMIAL_LAW, T.RADEMACHER()
Exponential, Poisson, Laplace, ChiSquared = T.EXPONENTIAL, T.POISSON, T.LAPLACE, T.CHI_SQUARED
Gamma, Beta, Student = T.GAMMA_LAW, T.BETA, T.STUDENT


def zeros(rows: Value, cols: Value = 1) -> Term:
    return T.ZEROS(rows, cols)


def _like(value: Value, shape: T.Shape) -> Term:
    """A plain 0 takes the shape that it needs."""
    term = T.as_term(value)
    return T.zeros(shape) if T.literal(term) == 0 and shape != T.SCALAR else term


def _relation(op: T.Operator) -> Callable[[Value, Value], Term]:
    return lambda a, b: op(_like(a, T.as_term(b).shape), _like(b, T.as_term(a).shape))


Eq, Ne, preceq, succeq, prec, succ = map(
    _relation, (T.EQ, T.NE, T.PRECEQ, T.SUCCEQ, T.PREC, T.SUCC)
)


def frac(top: Value, bottom: Value) -> Term:
    """A quotient that stays exact when both are Python integers."""
    return T.DIV(top, bottom)


def norm(x: Value, order: Value = 2) -> Term:
    """`order` is a number, `oo`, or for a matrix "F", "op", "*" or "max"."""
    return T.norm(T.as_term(x), order)


def diag(x: Value) -> Term:
    """The diagonal matrix of a vector, or the diagonal of a matrix."""
    return T.DIAG(x) if T.as_term(x).is_vector else T.DIAGONAL(x)


def _indices(body: Callable[..., Value]) -> list[Term]:
    """Named after the body's parameters, unless that would capture a symbol from outside."""
    parameters = inspect.signature(body).parameters.values()
    names = [parameter.name for parameter in parameters if parameter.default is parameter.empty]
    term = T.as_term(body(*(T.integer(f"{name} of {id(body)}") for name in names)))
    taken = {T.name_of(symbol) for symbol in term.free}
    return [T.fresh_like(i, term) if T.name_of(i) in taken else i for i in map(T.integer, names)]


def table(rows: Value, cols: Value, entry: Callable[[Term, Term], Value]) -> Term:
    """The matrix with these entries, as in `table(n, p, lambda i, j: x[i] ** j)`."""
    i, j = _indices(entry)
    return T.TABLE(i, j, rows, cols, entry(i, j))


def _over(op: T.Operator) -> Callable[[Value, Value, Callable[[Term], Value]], Term]:
    def build(low: Value, high: Value, body: Callable[[Term], Value]) -> Term:
        """From `low` to `high`, both included, as in `Sum(1, n, lambda i: x[i])`."""
        (index,) = _indices(body)
        return op(index, low, high, body(index))

    return build


Sum, Product, max_over, min_over = map(_over, (T.SUM, T.PRODUCT, T.MAX_OVER, T.MIN_OVER))
for_all = _over(T.FOR_ALL)


def _variable(x: Value) -> Term:
    return read(x)[0]


def grad(body: Value, x: Value) -> Term:
    """The derivative by a scalar, or the gradient, which has the shape of `x`."""
    return T.DERIVATIVE(_variable(x), body, x)


def hessian(body: Value, x: Value) -> Term:
    return T.HESSIAN(_variable(x), body, x)


def integral(body: Value, x: Value, low: Value, high: Value) -> Term:
    return T.INTEGRAL(_variable(x), low, high, body)


def limit(body: Value, x: Value, target: Value, side: T.Side = "") -> Term:
    return T.LIMIT(_variable(x), target, body, data=side)


def rate(
    quantity: Value, order: Literal["O", "o", "Theta"], scale: Value, x: Value, target: Value = oo
) -> Term:
    """The statement that `quantity` is O, o or Θ of `scale`, as `x` tends to `target`."""
    return T.RATE(_variable(x), target, quantity, scale, data=T.Rate(order))


def argmin(objective: Value, x: Value, subject_to: Sequence[Value] = (), label: str = "") -> Term:
    """Any one minimiser. Two of one problem may differ only if their labels do."""
    constraint = subject_to[0] if len(subject_to) == 1 else T.AND(*subject_to)
    return T.ARGMIN(_variable(x), objective, constraint, data=label)


def has_property(f: Callable[[Value], Term], name: T.Property, *constant: Value) -> Term:
    """That an unspecified function is, say, "convex", or "smooth" with a constant."""
    return T.HAS_PROPERTY(f.symbol, *constant, data=name)  # type: ignore[attr-defined]


def Normal(mean: Value, covariance: Value) -> Term:
    covariance = T.as_term(covariance)
    return T.NORMAL(_like(mean, T.Shape(covariance.shape.rows, T.SCALAR.cols)), covariance)


def iid(law: Term, rows: Value, cols: Value = 1) -> Term:
    """The law of an array of independent entries."""
    return T.IID(law, rows, cols)


def E(body: Value, *given: Value) -> Term:
    conditions = [T.as_term(condition) for condition in given]
    return T.conditional_mean(T.as_term(body), *conditions) if given else T.MEAN(body)


def Var(x: Value) -> Term:
    return T.VARIANCE(x)


def Cov(x: Value, y: Value = None) -> Term:
    return T.COVARIANCE(x, x if y is None else y)


def Pr(event: Value, *given: Value) -> Term:
    conditions = [T.as_term(condition) for condition in given]
    return (
        T.conditional_probability(T.as_term(event), *conditions) if given else T.PROBABILITY(event)
    )
