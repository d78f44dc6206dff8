"""For every operator that has a value: terms that use it, and their values by NumPy and SciPy.

The references share no code with the package. Each takes one instance: `v.a` is a float, and
`v.x` and `v.A` are two-dimensional arrays.
"""

import math
from fractions import Fraction
from statistics import NormalDist
from types import SimpleNamespace

import numpy as np
import scipy.linalg
import scipy.special

from theorycheck import terms as T

n, p, k = T.natural("n"), T.natural("p"), T.natural("k")
i, j = T.integer("i"), T.integer("j")
a, b, c = T.real("a"), T.real("b"), T.real("c")
x, y, u = T.real("x", n), T.real("y", n), T.real("u", n)
X, Y = T.real("X", n, p), T.real("Y", n, p)
A, S = T.real("A", n, n), T.real("S", n, n)
HALF = Fraction(1, 2)

SIZES = [(3, 2), (2, 3), (1, 1)]


def instance(rows, cols, seed):
    """Eighths, which floats hold exactly. 0 < c, u < 1, k <= n, p, and S is definite."""
    rng = np.random.default_rng([rows, cols, seed])

    def signed(*size):
        return rng.integers(1, 24, size) * rng.choice([-1, 1], size) / 8

    root = signed(rows, rows)
    return {
        n: rows,
        p: cols,
        k: int(rng.integers(1, min(rows, cols) + 1)),
        a: signed(1, 1),
        b: signed(1, 1),
        c: rng.integers(1, 8, (1, 1)) / 8,
        x: signed(rows, 1),
        y: signed(rows, 1),
        u: rng.integers(1, 8, (rows, 1)) / 8,
        X: signed(rows, cols),
        Y: signed(rows, cols),
        A: signed(rows, rows) + 10 * np.eye(rows),
        S: root @ root.T + np.eye(rows),
    }


def stacked(instances):
    """Instances of one size as a batch."""
    batch = {s: np.stack([np.atleast_2d(v[s]) for v in instances]) * 1.0 for s in instances[0]}
    return batch | {n: instances[0][n], p: instances[0][p]}


def expected(reference, values):
    plain = {T.name_of(s): np.asarray(v).item() if s.is_scalar else v for s, v in values.items()}
    return np.atleast_2d(np.asarray(reference(SimpleNamespace(**plain)), dtype=float))


def descending_eigenvalues(matrix):
    return np.sort(scipy.linalg.eigvals(matrix).real)[::-1]


def symmetric(v):
    return scipy.linalg.issymmetric(v.A)


def gradient_descent(v):
    point = v.x
    for t in range(v.k):
        point = point - v.c / (t + 1) * v.S @ point
    return point


class Cube:
    """A value for a function symbol: t^3, which is not convex."""

    def floats(self, t, order):
        return t**3 if order == 0 else 3 * t**2

    exact = floats

    def floats_property(self, scope, term):
        return np.full((1, 1), float(self.exact_property(scope, term)))

    def exact_property(self, scope, term):
        return term.data == "increasing"


f = T.function("f")
FUNCTIONS = {f: Cube()}

_ON_THE_UNIT_INTERVAL = {
    T.SQRT: math.sqrt,
    T.LOG: math.log,
    T.ARCSIN: math.asin,
    T.ARCCOS: math.acos,
    T.ARTANH: math.atanh,
    T.GAMMA: math.gamma,
    T.DIGAMMA: scipy.special.psi,
}
_ON_THE_LINE = {
    T.ABS: abs,
    T.SIGN: lambda t: math.copysign(1, t),
    T.EXP: math.exp,
    T.SIN: math.sin,
    T.COS: math.cos,
    T.TAN: math.tan,
    T.ARCTAN: math.atan,
    T.SINH: math.sinh,
    T.COSH: math.cosh,
    T.TANH: math.tanh,
    T.ARSINH: math.asinh,
    T.FLOOR: math.floor,
    T.CEILING: math.ceil,
    T.PHI: lambda t: (1 + math.erf(t / math.sqrt(2))) / 2,
}


def _entrywise(functions, scalar, vector):
    for op, function in functions.items():
        each = np.vectorize(function)
        yield op(scalar), lambda v, each=each: each(getattr(v, T.name_of(scalar)))
        yield op(vector), lambda v, each=each: each(getattr(v, T.name_of(vector)))


CASES = [
    (T.as_term(Fraction(-7, 3)), lambda v: -7 / 3),
    (T.PI, lambda v: math.pi),
    (T.EULER, lambda v: math.e),
    (T.named("z", a * x), lambda v: v.a * v.x),
    (T.named("g(#1)", a * a, a), lambda v: v.a**2),
    (X + Y, lambda v: v.X + v.Y),
    (a - (b - c), lambda v: v.a - v.b + v.c),
    (-(x + y), lambda v: -v.x - v.y),
    (A * X, lambda v: v.A @ v.X),
    (X * a, lambda v: v.a * v.X),
    (x.T * y, lambda v: v.x.T @ v.y),
    (x * y.T, lambda v: np.outer(v.x, v.y)),
    (X / a, lambda v: v.X / v.a),
    (n / p, lambda v: v.n / v.p),
    (a**-3, lambda v: 1 / v.a**3),
    (n**-2, lambda v: 1 / v.n**2),
    (c**a, lambda v: math.exp(v.a * math.log(v.c))),
    (c ** Fraction(-2, 3), lambda v: 1 / math.cbrt(v.c) ** 2),
    ((-c) ** k, lambda v: (-v.c) ** v.k),
    *_entrywise(_ON_THE_UNIT_INTERVAL, c, u),
    *_entrywise(_ON_THE_LINE, a, x),
    (T.ARCOSH(1 + c), lambda v: math.acosh(1 + v.c)),
    (T.GAMMA(-c), lambda v: math.gamma(-v.c)),
    (T.FACTORIAL(n + k), lambda v: math.factorial(v.n + v.k)),
    (T.BINOMIAL(n + 3, k), lambda v: math.comb(v.n + 3, v.k)),
    (T.BINOMIAL(k, n + 1), lambda v: 0),
    (T.BINOMIAL(n, -k), lambda v: 0),
    (T.BINOMIAL(c, 2), lambda v: v.c * (v.c - 1) / 2),
    (T.MAX(a, b), lambda v: max(v.a, v.b)),
    (T.MIN(a, b), lambda v: min(v.a, v.b)),
    (T.MAX(x, 0), lambda v: v.x.clip(0)),
    (T.MIN(x, y), lambda v: np.where(v.x < v.y, v.x, v.y)),
    (x[k], lambda v: v.x[v.k - 1]),
    (x[2 * n / 2], lambda v: v.x[-1]),
    (X[n, k], lambda v: v.X[-1, v.k - 1]),
    (T.ROW(X, k), lambda v: v.X[v.k - 1, :, None]),
    (T.COLUMN(X, k), lambda v: v.X[:, v.k - 1, None]),
    (T.SUM(i, k, n, x[i] / i), lambda v: sum(v.x[m, 0] / (m + 1) for m in range(v.k - 1, v.n))),
    (T.SUM(i, 1, n, T.SUM(j, 1, i, A[i, j])), lambda v: np.tril(v.A).sum()),
    (T.SUM(i, 1, n, T.ROW(X, i)), lambda v: v.X.sum(axis=0)[:, None]),
    (T.SUM(i, 1, n, T.named("d", x[i] + a)), lambda v: (v.x + v.a).sum()),
    (T.SUM(i, 2, 1, x), lambda v: 0 * v.x),
    (T.PRODUCT(i, 1, k, x[i]), lambda v: v.x[: v.k].prod()),
    (T.PRODUCT(i, 2, 1, a), lambda v: 1),
    (T.MAX_OVER(i, 1, n, x[i]), lambda v: v.x.max()),
    (T.MIN_OVER(i, k, n, x[i]), lambda v: v.x[v.k - 1 :].min()),
    (T.FOR_ALL(i, 1, n, x[i] >= -1), lambda v: (v.x >= -1).all()),
    (T.TABLE(i, j, p, n, i * X[j, i]), lambda v: (v.X * np.arange(1, v.p + 1)).T),
    (T.TABLE(i, j, n, p, a), lambda v: np.full((v.n, v.p), v.a)),
    (T.IDENTITY(n + 1), lambda v: np.identity(v.n + 1)),
    (T.ZEROS(n, p), lambda v: 0 * v.X),
    (T.ONES(p), lambda v: np.ones((v.p, 1))),
    (T.BASIS(n, k), lambda v: (np.arange(1, v.n + 1) == v.k)[:, None]),
    (X.T, lambda v: v.X.T),
    (a.T, lambda v: v.a),
    (A**-1, lambda v: scipy.linalg.inv(v.A)),
    (T.PSEUDO_INVERSE(X), lambda v: scipy.linalg.pinv(v.X)),
    (T.PSEUDO_INVERSE(x * y.T), lambda v: v.y @ v.x.T / (v.x.T @ v.x * (v.y.T @ v.y))),
    (A**0, lambda v: np.identity(v.n)),
    (A**-2, lambda v: scipy.linalg.inv(v.A @ v.A)),
    (A**k, lambda v: np.linalg.matrix_power(v.A, v.k)),
    (S**HALF, lambda v: scipy.linalg.sqrtm(v.S)),
    (S**-c, lambda v: scipy.linalg.fractional_matrix_power(v.S, -v.c)),
    (T.HADAMARD(X, Y), lambda v: v.X * v.Y),
    (T.KRONECKER(X, A), lambda v: np.kron(v.X, v.A)),
    (T.INNER(X, Y), lambda v: np.trace(v.X.T @ v.Y)),
    (T.TRACE(A), lambda v: np.trace(v.A)),
    (T.TRACE(a), lambda v: v.a),
    (T.DETERMINANT(A), lambda v: scipy.linalg.det(v.A)),
    (T.RANK(X), lambda v: np.linalg.matrix_rank(v.X)),
    (T.RANK(x * y.T), lambda v: 1),
    (T.DIAG(x), lambda v: np.diag(v.x[:, 0])),
    (T.DIAGONAL(A), lambda v: np.diag(v.A)[:, None]),
    (T.VEC(X), lambda v: v.X.flatten(order="F")[:, None]),
    (T.blocks([[a, 1], [2, b]]), lambda v: [[v.a, 1], [2, v.b]]),
    (T.blocks([[A, x], [y.T, 1]]), lambda v: np.r_[np.c_[v.A, v.x], np.c_[v.y.T, 1]]),
    (T.L0(x - x[1] * T.ONES(n)), lambda v: (v.x != v.x[0]).sum()),
    (T.L1(x), lambda v: scipy.linalg.norm(v.x[:, 0], 1)),
    (T.L2(x), lambda v: math.hypot(*v.x[:, 0])),
    (T.LQ(x, 3), lambda v: scipy.linalg.norm(v.x[:, 0], 3)),
    (T.LQ(x, 1 + c), lambda v: scipy.linalg.norm(v.x[:, 0], 1 + v.c)),
    (T.L_INFINITY(x), lambda v: scipy.linalg.norm(v.x[:, 0], np.inf)),
    (T.FROBENIUS(X), lambda v: scipy.linalg.norm(v.X, "fro")),
    (T.MAX_ENTRY(X), lambda v: max(v.X.max(), -v.X.min())),
    (T.COLUMN_SUM(X), lambda v: scipy.linalg.norm(v.X, 1)),
    (T.ROW_SUM(X), lambda v: scipy.linalg.norm(v.X, np.inf)),
    (T.SPECTRAL(X), lambda v: scipy.linalg.norm(v.X, 2)),
    (T.NUCLEAR(X), lambda v: scipy.linalg.norm(v.X, "nuc")),
    (T.EIGENVALUE(A + A.T, k), lambda v: descending_eigenvalues(v.A + v.A.T)[v.k - 1]),
    (T.LAMBDA_MAX(-S), lambda v: -descending_eigenvalues(v.S)[-1]),
    (T.LAMBDA_MIN(S), lambda v: descending_eigenvalues(v.S)[-1]),
    (T.SINGULAR_VALUE(X, k), lambda v: scipy.linalg.svdvals(v.X)[v.k - 1]),
    (T.SIGMA_MAX(X), lambda v: scipy.linalg.svdvals(v.X).max()),
    (T.SIGMA_MIN(X), lambda v: scipy.linalg.svdvals(v.X).min()),
    (T.EQ(A, A.T), symmetric),
    (T.NE(A, A.T), lambda v: not symmetric(v)),
    (a <= b, lambda v: v.a <= v.b),
    (a < b, lambda v: v.a < v.b),
    (a >= b, lambda v: v.a >= v.b),
    (a > b, lambda v: v.a > v.b),
    (k <= n, lambda v: True),
    (k < n, lambda v: v.k != v.n),
    (k >= n, lambda v: v.k == v.n),
    (k > n, lambda v: False),
    (T.PRECEQ(S, S + a * x * x.T), lambda v: v.a > 0),
    (T.PRECEQ(0 * A, A), symmetric),
    (T.SUCCEQ(S, S + a * x * x.T), lambda v: v.a < 0),
    (T.PREC(S, S + x * x.T), lambda v: v.n == 1),
    (T.SUCC(a * S, 0 * S), lambda v: v.a > 0),
    (T.IS_INTEGER(2 * a), lambda v: 2 * v.a % 1 == 0),
    (T.IS_INTEGER(n / p), lambda v: v.n % v.p == 0),
    (T.INVERTIBLE(x * y.T), lambda v: v.n == 1),
    (T.SYMMETRIC(A), symmetric),
    (T.AND(a > 0, b > 0), lambda v: v.a > 0 and v.b > 0),
    (T.OR(a > 0, b > 0), lambda v: v.a > 0 or v.b > 0),
    (T.TRUE, lambda v: True),
    (T.FALSE, lambda v: False),
    (T.NOT(a > 0), lambda v: v.a <= 0),
    (T.INDICATOR(a > 0), lambda v: v.a > 0),
    (T.CASES(a > 0, T.LOG(a), b), lambda v: math.log(v.a) if v.a > 0 else v.b),
    (T.APPLY(f, a, data=0), lambda v: v.a**3),
    (T.APPLY(f, a, data=1), lambda v: 3 * v.a**2),
    (T.HAS_PROPERTY(f, data="increasing"), lambda v: True),
    (T.HAS_PROPERTY(f, data="convex"), lambda v: False),
    (T.MEMBER(T.blocks([[X, Y]]), 2, 2), lambda v: v.Y),
    (T.MEMBER(X, p, k), lambda v: v.X[:, [v.k - 1]]),
    (T.ITERATE(i, y, y - c / (i + 1) * S * y, x, k, data="x"), gradient_descent),
    (T.CDF(T.NORMAL(b, c), a), lambda v: NormalDist(v.b, math.sqrt(v.c)).cdf(v.a)),
    (T.SURVIVAL(T.EXPONENTIAL(c), a), lambda v: min(1, math.exp(-v.c * v.a))),
    (T.NORMAL_QUANTILE(c), lambda v: NormalDist().inv_cdf(v.c)),
    (T.derivative(x.T * A * x, x), lambda v: (v.A + v.A.T) @ v.x),
    (T.hessian(x.T * A * x, x), lambda v: v.A + v.A.T),
]
