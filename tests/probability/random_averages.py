"""Seeded random means and probabilities, at values that include degenerate laws."""

import numpy as np

CONTEXT = r"""
n, p \in NN; a, b, t \in RR; s \ge 0; r > 0; q \in [0, 1]; c \in RR^n; w \in RR^p;
A, S \in RR^{n \times n}; z ~ N(0, 1); y ~ N(a, s); u ~ Uniform(a, a + r); d ~ Exp(r);
k ~ Poisson(r);
B ~ Binomial(n, q); l ~ Laplace(a, r); G ~ Gamma(r, 2); H ~ Beta(r, 2); V ~ t_{12}; J ~ N(d, r);
x ~ N(c, S); g ~ N(0, s I_n); h ~ N(c, r I_n); \epsilon, \beta, \delta, \theta \in RR^n;
\epsilon_i ~ Rademacher; \beta_i ~ Bernoulli(q); \delta_i ~ Exp(r); \theta_i ~ Uniform(a, a + r);
X, R \in RR^{n \times p}; X_{ij} ~ N(0, r); R_{ij} ~ Bernoulli(q) || S \succeq 0
"""

SCALARS = list("zyudkBlGHVJ")
VECTORS = ["x", "g", "h", r"\epsilon", r"\beta", r"\delta", r"\theta"]
OF_A_VECTOR = [
    r"c' @",
    r"SUM @_i",
    r"@_1",
    r"@_n",
    r"@' A @",
    r"\|@\|_2^2",
    r"\|@\|_2",
    r"\|@\|_1",
    r"\|@\|_\infty",
    r"\max_i @_i",
    r"\min_i @_i",
    r"SUM c_i @_i^2",
    r"SUM \mathbf{1}\{@_i > t\}",
    r"\|@ - c\|_2^2",
    r"\|X' @\|_2^2",
    r"@' R w",
]
OF_MATRICES = [r"\|X w\|_2^2", r"tr(R' A R)", r"c' X w", r"\|R\|_F^2", r"X_{11}", r"\|X\|_F"]
FUNCTIONS = [
    "@",
    "@",
    "@^2",
    "|@|",
    r"\max(@, t)",
    r"\min(@, b)",
    r"\exp(-@^2)",
    r"\exp(@ / 20)",
    r"\mathbf{1}\{@ \le t\}",
    "sign(@)",
    r"\cos(@)",
    "@^3",
]
MIXTURES = ["@", "@", "b @ + t", "@ - #", "@ + #", "a @ + b #", "@ #"]
EVENTS = [
    r"@ \le t",
    "@ > t",
    "@ = 1",
    r"|@| \ge t",
    "|@ - b| < t",
    r"@^2 \le t",
    r"b @ < t",
    r"\exp(b @) \ge t",
    r"b < @, @ \le t",
    r"@ < b \text{ or } # \ge t",
    r"@ \ge #",
    r"\max(@, #) > t",
    r"@^2 - b @ > t",
    r"\sqrt{|@|} > t",
    r"@ # > 0",
]


def _filled(rng, templates, part):
    template = str(rng.choice(templates))
    return template.replace("@", f"({part(rng)})").replace("#", f"({part(rng)})")


def average(rng):
    scalars, vectors = rng.choice(SCALARS, 2), rng.choice(VECTORS, 2)
    is_scalar = rng.random() < 0.45

    def statistic(rng):
        if is_scalar:
            return str(rng.choice(scalars))
        if rng.random() < 0.15:
            return str(rng.choice(OF_MATRICES))
        return str(rng.choice(OF_A_VECTOR)).replace("@", f"{rng.choice(vectors, p=[0.8, 0.2])} ")

    def mixture(rng):
        return _filled(rng, MIXTURES, statistic)

    kind = rng.random()
    if kind < 0.4:
        return f"Pr({_filled(rng, EVENTS, mixture if kind < 0.15 else statistic)})"
    if kind < 0.5:
        return f"Var({_filled(rng, FUNCTIONS[:6], statistic)})"
    if kind < 0.7:
        return f"E[({statistic(rng)}) {_filled(rng, FUNCTIONS, statistic)}]"
    return f"E[{_filled(rng, FUNCTIONS, mixture)}]"


def numbers(rng):
    n, p = rng.integers(1, 4, 2)
    root = rng.integers(-1, 2, (n, n))
    return {
        "n": n,
        "p": p,
        **{name: rng.choice([-1.5, -1, 0, 0, 0.5, 1, 2]) for name in "abt"},
        "s": rng.choice([0, 0.5, 2]),
        "r": rng.choice([0.5, 1, 2.5]),
        "q": rng.choice([0, 0.3, 0.5, 1]),
        "c": rng.integers(-1, 3, (n, 1)),
        "w": rng.integers(-1, 2, (p, 1)),
        "A": rng.integers(-2, 3, (n, n)),
        "S": root @ root.T,
    }


def case(seed):
    rng = np.random.default_rng(seed)
    return average(rng), numbers(rng)
