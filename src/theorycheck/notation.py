"""The symbols of the blackboard, for claims written in Python. They build what LaTeX would.

Every argument may be a term, a number, a NumPy array or a SymPy expression. Terms have the usual
operators, with `.T`, `abs`, `A**-1`, and entries `x[i]` and `A[i, j]` that count from 1.
"""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from functools import partial, reduce
from typing import Literal, get_args

from theorycheck import terms as T
from theorycheck.api.conversion import Value, read, require_choice, shaped
from theorycheck.terms import Term

Build = Callable[..., Term]


def _taking(count: int, *operators: T.Operator) -> list[Build]:
    """An operator does not count its arguments, and would fail only when the claim is checked."""

    def build(op: T.Operator, *args: Value) -> Term:
        if len(args) != count:
            raise TypeError(f"{op.name} takes {count} argument(s), not {len(args)}")
        return op(*args)

    return [partial(build, op) for op in operators]


def _folding(op: T.Operator) -> Build:
    return lambda first, second, *more: reduce(op, more, op(first, second))


pi, oo = T.PI, T.INFINITY

sqrt, exp, log, sign, gamma, Phi = _taking(1, T.SQRT, T.EXP, T.LOG, T.SIGN, T.GAMMA, T.PHI)
sin, cos, tan, sinh, cosh, tanh = _taking(1, T.SIN, T.COS, T.TAN, T.SINH, T.COSH, T.TANH)
arcsin, arccos, arctan, factorial = _taking(1, T.ARCSIN, T.ARCCOS, T.ARCTAN, T.FACTORIAL)
Max, Min, hadamard, kron = map(_folding, (T.MAX, T.MIN, T.HADAMARD, T.KRONECKER))

eye, ones, tr, det, rank = _taking(1, T.IDENTITY, T.ONES, T.TRACE, T.DETERMINANT, T.RANK)
pinv, vec, lambda_max, lambda_min = _taking(1, T.PSEUDO_INVERSE, T.VEC, T.LAMBDA_MAX, T.LAMBDA_MIN)
sigma_max, sigma_min, indicator, Not = _taking(1, T.SIGMA_MAX, T.SIGMA_MIN, T.INDICATOR, T.NOT)
inner, row, column, binomial = _taking(2, T.INNER, T.ROW, T.COLUMN, T.BINOMIAL)
eigenvalue, singular_value = _taking(2, T.EIGENVALUE, T.SINGULAR_VALUE)
independent, distributed = _taking(2, T.INDEPENDENT, T.DISTRIBUTED)
(cases,) = _taking(3, T.CASES)
And, Or, blocks = T.AND, T.OR, T.blocks

Rademacher = T.RADEMACHER()
Bernoulli, Exponential, Poisson = _taking(1, T.BERNOULLI, T.EXPONENTIAL, T.POISSON)
ChiSquared, Student = _taking(1, T.CHI_SQUARED, T.STUDENT)
Uniform, Binomial, Laplace = _taking(2, T.UNIFORM, T.BINOMIAL_LAW, T.LAPLACE)
Gamma, Beta = _taking(2, T.GAMMA_LAW, T.BETA)


def zeros(rows: Value, cols: Value = 1) -> Term:
    return T.ZEROS(rows, cols)


def _relation(op: T.Operator) -> Callable[[Value, Value], Term]:
    return lambda a, b: op(shaped(a, T.as_term(b).shape), shaped(b, T.as_term(a).shape))


Eq, Ne, preceq, succeq, prec, succ = map(
    _relation, (T.EQ, T.NE, T.PRECEQ, T.SUCCEQ, T.PREC, T.SUCC)
)


def frac(top: Value, bottom: Value) -> Term:
    """A quotient that stays exact when both are Python integers."""
    return T.DIV(top, bottom)


def norm(x: Value, order: Value = 2) -> Term:
    """`order` is a number, `oo`, or for a matrix "F", "op", "*" or "max"."""
    if isinstance(order, str):
        require_choice("the name of a norm", order, ("F", "op", "*", "max"))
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
    require_choice("the side", side, get_args(T.Side))
    return T.LIMIT(_variable(x), target, body, data=side)


def rate(
    quantity: Value, order: Literal["O", "o", "Theta"], scale: Value, x: Value, target: Value = oo
) -> Term:
    """The statement that `quantity` is O, o or Θ of `scale`, as `x` tends to `target`."""
    require_choice("the order", order, ("O", "o", "Theta"))
    return T.RATE(_variable(x), target, quantity, scale, data=T.Rate(order))


def argmin(objective: Value, x: Value, subject_to: Sequence[Value] = (), label: str = "") -> Term:
    """Any one minimiser. Two of one problem may differ only if their labels do."""
    constraint = subject_to[0] if len(subject_to) == 1 else T.AND(*subject_to)
    return T.ARGMIN(_variable(x), objective, constraint, data=label)


def has_property(f: Callable[[Value], Term], name: T.Property, *constant: Value) -> Term:
    """That an unspecified function is, say, "convex", or "smooth" with a constant."""
    require_choice("the property", name, get_args(T.Property))
    if len(constant) != (count := int(name in ("smooth", "strongly convex", "Lipschitz"))):
        raise TypeError(f"being {name} takes {count} constant(s), not {len(constant)}")
    return T.HAS_PROPERTY(f.symbol, *constant, data=name)  # type: ignore[attr-defined]


def Normal(mean: Value, covariance: Value) -> Term:
    covariance = T.as_term(covariance)
    return T.NORMAL(shaped(mean, T.Shape(covariance.shape.rows, T.SCALAR.cols)), covariance)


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
