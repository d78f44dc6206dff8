"""True inequalities and identities, each with its hypotheses and a false twin."""

import sympy as sp
from sympy import (
    Abs,
    E,
    Eq,
    Max,
    Min,
    asin,
    atan,
    binomial,
    cos,
    cosh,
    erf,
    exp,
    factorial,
    floor,
    gamma,
    log,
    pi,
    sin,
    sinh,
    sqrt,
    tan,
    tanh,
)
from sympy import Rational as R

x, y, z = sp.symbols("x y z", real=True)
a, b, p, q, s, t = sp.symbols("a b p q s t", positive=True)
u, v = sp.symbols("u v", nonnegative=True)
n, k = sp.symbols("n k", positive=True, integer=True)


def tail(w):
    return (1 - erf(w / sqrt(2))) / 2


def density(w):
    return exp(-(w**2) / 2) / sqrt(2 * pi)


def sigmoid(w):
    return 1 / (1 + exp(-w))


KL = p * log(p / q) + (1 - p) * log((1 - p) / (1 - q))
UNIT = [p < 1, q < 1]
BENNETT = (1 + u) * log(1 + u) - u
SILU = (x * sigmoid(x)).diff(x)
STIRLING = sqrt(2 * pi * n) * (n / E) ** n
CHI_MEAN = sqrt(2) * gamma((n + 1) / 2) / gamma(n / 2)

# name: (hypotheses, a function from a value to a relation, a value that makes it true, one false)
CLAIMS = {
    "log upper": ([x > -1], lambda c: log(1 + x) <= c * x, 1, R(99, 100)),
    "log second order": ([], lambda c: log(1 + u) >= u - c * u**2, R(1, 2), R(49, 100)),
    "log lower": ([x > -1], lambda c: log(1 + x) >= x / (c + x), 1, R(11, 10)),
    "log Padé": ([], lambda c: log(1 + u) >= 2 * u / (c + u), 2, R(199, 100)),
    "log over root": ([], lambda c: log(1 + u) <= u / sqrt(1 + c * u), 1, R(101, 100)),
    "log near zero": ([x >= -R(1, 2)], lambda c: log(1 + x) >= x - c * x**2, 1, R(3, 4)),
    "log strict": ([], lambda c: log(1 + t) < c * t, 1, R(999, 1000)),
    "log by a power": ([], lambda c: log(t) <= t**a / (a * c), E, R(272, 100)),
    "log by a tiny power": ([], lambda c: log(t) <= c * t ** R(1, 100), 100 / E, 36),
    "log by a root": ([], lambda c: log(t) <= c * sqrt(t), R(3, 4), R(73, 100)),
    "x log x": ([], lambda c: t * log(t) >= -c, 1 / E, R(367, 1000)),
    "exp quadratic": ([x >= -1, x <= 1], lambda c: exp(x) <= 1 + x + c * x**2, 1, R(71, 100)),
    "exp sharp end": ([x <= 1], lambda c: exp(x) <= 1 + x + c * x**2, E - 2, R(718, 1000)),
    "exp negative": ([], lambda c: exp(-u) <= 1 - u + c * u**2, R(1, 2), R(49, 100)),
    "exp cubic": ([], lambda c: exp(x) >= 1 + x + x**2 / 2 + c * x**3, R(1, 6), R(17, 100)),
    "exp and square": ([], lambda c: exp(x) <= x + exp(c * x**2), 1, R(1, 2)),
    "exp chord": ([u <= 1], lambda c: exp(u * x) <= 1 - u + c * u * exp(x), 1, R(99, 100)),
    "exp Bernstein": ([u < 3], lambda c: exp(u) - 1 - u <= u**2 / (2 - c * u), R(2, 3), R(3, 5)),
    "power of 1 - x": ([u <= 1], lambda c: (1 - u) ** n <= exp(-c * n * u), 1, R(101, 100)),
    "compound": ([x > -n], lambda c: (1 + x / n) ** n <= c * exp(x), 1, R(999, 1000)),
    "compound above": ([], lambda c: (1 + 1 / n) ** (n + c) >= E, R(1, 2), R(49, 100)),
    "compound two": ([], lambda c: (1 + 1 / n) ** n >= c, 2, R(201, 100)),
    "Bernoulli": ([x >= -1], lambda c: (1 + x) ** n >= 1 + c * n * x, 1, R(101, 100)),
    "AM-GM": ([], lambda c: sqrt(u * v) <= c * (u + v), R(1, 2), R(499, 1000)),
    "AM-GM three": ([], lambda c: (a * b * t) ** R(1, 3) <= c * (a + b + t), R(1, 3), R(33, 100)),
    "weighted AM-GM": (
        [p < 1],
        lambda c: c * a**p * b ** (1 - p) <= p * a + (1 - p) * b,
        1,
        R(101, 100),
    ),
    "Young": (
        [p > 1, Eq(1 / p + 1 / q, 1)],
        lambda c: c * a * b <= a**p / p + b**q / q,
        1,
        R(101, 100),
    ),
    "Young with zero": (
        [p > 1, Eq(1 / p + 1 / q, 1)],
        lambda c: c * u * v <= u**p / p + v**q / q,
        1,
        2,
    ),
    "Fenchel": ([], lambda c: x * t <= exp(x) + t * log(t) - c * t, 1, R(101, 100)),
    "Pinsker": (UNIT, lambda c: c * (p - q) ** 2 <= KL, 2, R(2002, 1000)),
    "KL by chi-square": (UNIT, lambda c: c * (p - q) ** 2 / (q * (1 - q)) >= KL, 1, R(9, 10)),
    "KL one-sided": ([*UNIT, p <= q], lambda c: c * (p - q) ** 2 / q <= KL, R(1, 2), R(3, 5)),
    "entropy": ([p < 1], lambda c: -p * log(p) - (1 - p) * log(1 - p) <= c, log(2), R(693, 1000)),
    "Gaussian KL": ([], lambda c: log(b / a) + a**2 / (2 * b**2) >= c, R(1, 2), R(501, 1000)),
    "log sum": (
        [],
        lambda c: a * log(a / p) + b * log(b / q) >= (a + b) * log(c * (a + b) / (p + q)),
        1,
        R(101, 100),
    ),
    "Hoeffding's lemma": (
        [p < 1],
        lambda c: log(1 - p + p * exp(x)) - p * x <= c * x**2,
        R(1, 8),
        R(12, 100),
    ),
    "sigmoid slope": ([], lambda c: sigmoid(x) * (1 - sigmoid(x)) <= c, R(1, 4), R(249, 1000)),
    "sigmoid Lipschitz": (
        [],
        lambda c: Abs(sigmoid(x) - sigmoid(y)) <= c * Abs(x - y),
        R(1, 4),
        R(24, 100),
    ),
    "SiLU slope": ([], lambda c: c >= SILU, R(11, 10), R(10998, 10000)),
    "softplus above": ([], lambda c: log(1 + exp(x)) <= Max(0, x) + c, log(2), R(69, 100)),
    "softplus below": ([], lambda c: log(1 + exp(x)) >= Max(0, x) + c, 0, R(1, 10**9)),
    "softplus quadratic": (
        [],
        lambda c: log(1 + exp(x)) <= log(2) + x / 2 + c * x**2,
        R(1, 8),
        R(124, 1000),
    ),
    "log-sum-exp": ([], lambda c: log(exp(x) + exp(y)) <= Max(x, y) + c, log(2), R(69, 100)),
    "tanh": ([], lambda c: tanh(u) >= u - c * u**3, R(1, 3), R(33, 100)),
    "cosh": ([], lambda c: cosh(x) ** n <= exp(c * n * x**2), R(1, 2), R(49, 100)),
    "Chernoff step": (
        [],
        lambda c: exp(-(t**2) / n) * cosh(t / n) ** n <= exp(-c * t**2 / n),
        R(1, 2),
        R(7, 8),
    ),
    "sinh": ([], lambda c: sinh(t) / t <= exp(c * t**2), R(1, 6), R(16, 100)),
    "Bennett": ([], lambda c: u**2 / (2 + c * u) <= BENNETT, R(2, 3), R(65, 100)),
    "Chernoff upper": ([u <= 1], lambda c: c * u**2 <= BENNETT, R(1, 3), R(39, 100)),
    "Chernoff lower": (
        [p < 1],
        lambda c: exp(-p) / (1 - p) ** (1 - p) <= exp(-c * p**2),
        R(1, 2),
        R(51, 100),
    ),
    "sub-gamma": ([u < 1], lambda c: -log(1 - u) - u <= c * u**2 / (1 - u), R(1, 2), R(49, 100)),
    "chi-square MGF": (
        [Abs(x) <= R(1, 4)],
        lambda c: exp(-x) / sqrt(1 - 2 * x) <= exp(c * x**2),
        2,
        R(3, 2),
    ),
    "chi-square tail": (
        [p < 1],
        lambda c: ((1 + p) * exp(-p)) ** (k / 2) <= exp(-c * k * p**2),
        R(1, 8),
        R(1, 6),
    ),
    "Gaussian tail": (
        [],
        lambda c: tail(t / s) <= c * exp(-(t**2) / (2 * s**2)),
        R(1, 2),
        R(49, 100),
    ),
    "Mills upper": ([], lambda c: tail(t) <= c * density(t) / t, 1, R(999, 1000)),
    "Mills lower": ([], lambda c: tail(t) >= (1 / t - c / t**3) * density(t), 1, R(99, 100)),
    "Mills Birnbaum": (
        [],
        lambda c: tail(t) >= 2 * density(t) / (t + sqrt(t**2 + c)),
        4,
        R(39, 10),
    ),
    "root subadditive": ([], lambda c: sqrt(u + v) <= c * (sqrt(u) + sqrt(v)), 1, R(99, 100)),
    "root Hölder": ([], lambda c: Abs(sqrt(u) - sqrt(v)) <= c * sqrt(Abs(u - v)), 1, R(99, 100)),
    "power subadditive": ([p <= 1], lambda c: (u + v) ** p <= c * (u**p + v**p), 1, R(99, 100)),
    "power of a sum": (
        [p >= 1],
        lambda c: Abs(x + y) ** p <= 2 ** (p - c) * (Abs(x) ** p + Abs(y) ** p),
        1,
        R(101, 100),
    ),
    "cube by exponential": ([n >= 200], lambda c: n**c <= 2**n, 3, 27),
    "square by exponential": ([n >= 4], lambda c: c * n**2 <= 2**n, 1, R(101, 100)),
    "factorial below": ([], lambda c: factorial(n) >= c * (n / E) ** n, E, R(272, 100)),
    "factorial doubling": ([], lambda c: factorial(n) >= c * 2**n, R(1, 2), R(51, 100)),
    "Stirling below": ([], lambda c: factorial(n) >= c * STIRLING, 1, R(1001, 1000)),
    "Stirling above": ([], lambda c: factorial(n) <= STIRLING * exp(1 / (c * n)), 12, R(1201, 100)),
    "binomial above": ([k <= n], lambda c: binomial(n, k) <= (c * n / k) ** k, E, 2),
    "central binomial": ([], lambda c: binomial(2 * n, n) <= 4**n / sqrt(c * n), pi, R(315, 100)),
    "chi mean above": ([], lambda c: sqrt(n - c) >= CHI_MEAN, 0, R(2, 5)),
    "chi mean below": ([], lambda c: n / sqrt(n + c) <= CHI_MEAN, 1, R(2, 5)),
    "harmonic": ([], lambda c: sp.harmonic(n) <= c + log(n), 1, R(99, 100)),
    "sine": ([], lambda c: Abs(sin(x)) <= c * Abs(x), 1, R(999, 1000)),
    "sine cubic": ([], lambda c: sin(u) >= u - c * u**3, R(1, 6), R(16, 100)),
    "Jordan": ([u <= pi / 2], lambda c: sin(u) >= c * u, 2 / pi, R(64, 100)),
    "cosine": ([], lambda c: cos(x) <= 1 - x**2 / 2 + c * x**4, R(1, 24), R(1, 25)),
    "tangent": ([t < pi / 2], lambda c: tan(t) >= c * t, 1, R(101, 100)),
    "sample size": (
        [p < 1, n >= log(2 / p) / (2 * t**2)],
        lambda c: 2 * exp(-c * n * t**2) <= p,
        2,
        R(19, 10),
    ),
    "contraction": (
        [p < 1, q < 1, n >= log(1 / q) / p],
        lambda c: (1 - p) ** n <= c * q,
        1,
        R(9, 10),
    ),
    "maximum of t exp(-t)": ([], lambda c: t * exp(-a * t) <= c / a, 1 / E, R(36, 100)),
    "ridge variance": ([], lambda c: u / (u + a) ** 2 <= c / a, R(1, 4), R(249, 1000)),
    "restricted eigenvalue": (
        [n >= a * k * log(1 + b), u <= 4 * sqrt(k) * v],
        lambda c: 9 * sqrt(log(1 + b) / n) * u <= c * v / sqrt(a),
        36,
        35,
    ),
    "floor": ([], lambda c: floor(x) + floor(y) <= x + y + c, 0, -R(1, 100)),
    "integers": ([n > k], lambda c: n >= k + c, 1, R(101, 100)),
    "logarithmic mean": (
        [a > b],
        lambda c: (a - b) / (log(a) - log(b)) <= c * (a + b),
        R(1, 2),
        R(49, 100),
    ),
    "random hyperplane": (
        [x >= -1, x <= 1],
        lambda c: sp.acos(x) / pi >= c * (1 - x) / 2,
        R(878, 1000),
        R(879, 1000),
    ),
    "half rounded down": ([], lambda c: floor(n / 2) >= (n - c) / 2, 1, R(9, 10)),
    "digamma": ([], lambda c: sp.polygamma(0, t) <= log(t) - c, 0, R(1, 100)),
    "duplication": (
        [],
        lambda c: Eq(gamma(n + R(1, 2)), factorial(2 * n) * sqrt(pi) / (c**n * factorial(n))),
        4,
        2,
    ),
    "softplus identity": (
        [],
        lambda c: Eq(log(1 + exp(x)) - log(1 + exp(-x)), c * x),
        1,
        1 + R(1, 10**12),
    ),
    "logit": ([], lambda c: Eq(log(sigmoid(x) / (1 - sigmoid(x))), x + c), 0, R(1, 10**12)),
    "root difference": (
        [],
        lambda c: Eq(sqrt(x**2 + 1) - x, c / (sqrt(x**2 + 1) + x)),
        1,
        1 + R(1, 10**12),
    ),
    "maximum": ([], lambda c: Eq(Max(x, y) - Min(x, y), Abs(x - c * y)), 1, -1),
    "soft threshold": (
        [],
        lambda c: Eq(sp.sign(x) * Max(Abs(x) - a, 0), x - Max(-a, Min(x, c * a))),
        1,
        2,
    ),
    "double angle": ([], lambda c: Eq(cos(2 * x), 1 - c * sin(x) ** 2), 2, 1),
    "tanh by sigmoid": ([], lambda c: Eq(tanh(x), 2 * sigmoid(c * x) - 1), 2, 1),
    "arctangents": ([], lambda c: Eq(atan(t) + atan(1 / t), c), pi / 2, R(157, 100)),
    "arcsine": ([], lambda c: Eq(asin(x / sqrt(1 + x**2)), c * atan(x)), 1, -1),
    "Pascal": (
        [k <= n],
        lambda c: Eq(binomial(n, k) + binomial(n, k - 1), binomial(n + c, k)),
        1,
        2,
    ),
    "union bound level": (
        [],
        lambda c: Eq(2 * n * exp(-((2 * sqrt(log(n))) ** 2) / 2), 2 / n**c),
        1,
        2,
    ),
}
