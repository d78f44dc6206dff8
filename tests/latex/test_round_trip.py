"""Whatever is printed as "the formula as it was read" reads back as the same term."""

import random
from fractions import Fraction

import pytest
from support import context

from theorycheck import latex
from theorycheck import terms as T
from theorycheck.rendering import formulas
from theorycheck.rendering.directives import canonical
from theorycheck.rendering.prose import harmless

CONTEXT = context(
    r"let n, p, k \in \mathbb{N}",
    r"let a, b, \lambda, c_1 \in \mathbb{R}",
    r"let x, w^*, \hat{w} \in \mathbb{R}^n",
    r"let X \in \mathbb{R}^{n \times p}",
    r"let A, \Sigma_0 \in \mathbb{R}^{n \times n}",
    r"let z \sim \mathcal{N}(0, 1)",
    r"let Y, Z \in \mathbb{R} \text{ random}",
    r"let f : \mathbb{R}^n \to \mathbb{R}",
    r"let g : \mathbb{R} \to \mathbb{R}",
)
NAMES = r"n p k a b \lambda c_1 x w^* \hat{w} X A \Sigma_0 z Y Z"
LEAVES = [latex.parse(name, CONTEXT) for name in NAMES.split()]
n, p, k, a, b, _, _, x, _, _, X, A, _, z, Y, Z = LEAVES
LEAVES += [T.PI, T.EULER, T.IDENTITY(n), T.ONES(n), T.as_term(2), T.as_term(Fraction(5, 4))]
f, g = T.function("f", n), T.function("g")
i, u, v = T.integer("i"), T.real("u"), T.real("v", n)


def operators(names):
    return [getattr(T, name) for name in names.split()]


UNARY = [op for op in T.ENTRYWISE if op is not T.ABS] + operators(
    "NEG NEG TRANSPOSE TRACE DETERMINANT RANK VEC FACTORIAL MEAN VARIANCE"
)
BINARY = operators("ADD SUB MUL DIV POW") * 6 + operators(
    "HADAMARD KRONECKER INNER MAX MIN BINOMIAL COVARIANCE"
)
ORDERS = operators("LE LT GE GT EQ NE")
RULES = [
    *(lambda s, t, op=op: op(s) for op in UNARY),
    *BINARY,
    *(
        lambda s, t, op=op: op(s * A + A)
        for op in operators("LAMBDA_MAX LAMBDA_MIN SIGMA_MAX SIGMA_MIN")
    ),
    *(lambda s, t, op=op: op(i, 1, n, s * x[i]) for op in (T.SUM, T.PRODUCT, T.MAX_OVER)),
    *(lambda s, t, q=q: T.norm(s, q) for q in (0, 1, 2, 3, T.INFINITY, "F", "op", "max")),
    *(lambda s, t, q=q: s**q for q in (-1, 2, Fraction(1, 2), Fraction(-1, 3), k + 1)),
    *(lambda s, t, op=op: T.PROBABILITY(op(s * z, a)) for op in ORDERS),
    *[lambda s, t: abs(T.POW(s, 1)) * t, lambda s, t: abs(T.POW(s, 1) - abs(a))],
    lambda s, t: T.NUCLEAR(s * X),
    lambda s, t: T.PSEUDO_INVERSE(s * X),
    lambda s, t: (s + x)[k],
    lambda s, t: (s * A)[k, 1],
    lambda s, t: T.ROW(s * X, k + 1),
    lambda s, t: T.COLUMN(s * X, k),
    lambda s, t: T.DIAG(s + x),
    lambda s, t: T.DIAGONAL(s + A),
    lambda s, t: T.EIGENVALUE(s * A + A, k),
    lambda s, t: T.SINGULAR_VALUE(s * X + X, k + 1),
    lambda s, t: T.blocks([[s, t], [t, s]]),
    lambda s, t: T.INDICATOR(T.OR(s > 0, T.AND(t <= 1, T.NOT(a < b)))),
    lambda s, t: T.CASES(a > 0, s, t),
    lambda s, t: T.CONDITIONAL_MEAN(s, Y, Z),
    lambda s, t: T.MIN_OVER(i, k, n, x[i] + s),
    lambda s, t: T.derivative(s + a, a),
    lambda s, t: T.derivative(s + a, x),
    lambda s, t: T.hessian(s + a, x),
    lambda s, t: T.DERIVATIVE(a, s + a, b + 1),
    lambda s, t: T.INTEGRAL(u, s, T.INFINITY, u * t),
    lambda s, t: T.LIMIT(u, 0, u * s, data="+"),
    lambda s, t: T.APPLY(f, s, data=1),
    lambda s, t: T.APPLY(g, s, data=2),
    lambda s, t: T.NORMAL_QUANTILE(s),
    lambda s, t: T.TABLE(i, T.integer("j"), n, p + 1, s * x[i] + T.integer("j")),
    lambda s, t: x.T * x * s,
    lambda s, t: T.TABLE(i, T.fresh_index(i, s * x[i]), n, 1, s * x[i]),
]


def plain(term):
    """Numbers as values, since `-1` and `1/2` have two trees each."""

    def rule(node):
        value = T.literal(node)
        return node if value is None else T.as_term(value)

    return T.rewrite(term, rule)


def random_term(rng, depth):
    for _ in range(20 if depth else 0):
        try:
            return rng.choice(RULES)(
                random_term(rng, depth - 1), random_term(rng, rng.randrange(depth))
            )
        except T.TermError:
            continue
    return rng.choice(LEAVES)


def test_printed_terms_read_back():
    rng, refused = random.Random(0), []
    for _ in range(1200):
        term = random_term(rng, rng.choice([1, 2, 2, 3]))
        try:
            again = latex.parse(term.latex(), CONTEXT)
        except latex.ReadError as error:
            refused.append(f"{term}: {error}")
            continue
        assert plain(again) is plain(term), term.latex()
    assert not refused, "\n".join(refused)


def test_terms_as_rendered_read_back_at_any_width():
    rng = random.Random(1)
    for _ in range(300):
        term = random_term(rng, rng.choice([2, 3]))
        assert harmless(formulas.written(term))
        lines = formulas.broken(formulas.written(term), rng.choice([5, 15, 40]))
        assert all(map(harmless, lines))
        (step,) = latex.steps(tokens(r" \\ &\qquad ".join(lines) + " = " + term.latex()), CONTEXT)
        left, right = canonical(*step.claim.statement.args)
        assert left is right, lines


def tokens(text):
    return latex.tokenize(latex.Source(text, "test"))


@pytest.mark.parametrize(
    "statement",
    [
        T.SUCCEQ(A, T.zeros(A.shape)),
        T.PREC(A, T.IDENTITY(n)),
        T.IS_INTEGER(a),
        T.INVERTIBLE(A),
        T.LESSSIM(a, b),
        T.INDEPENDENT(Y, Z),
        T.FOR_ALL(i, 1, n, x[i] > 0),
        T.HAS_PROPERTY(f, a + 1, data="smooth"),
        T.HAS_PROPERTY(g, data="increasing"),
        T.RATE(a, 0, a**2, a, data=T.Rate("o", "+")),
        T.RATE(n, T.INFINITY, 1 / n, a / n, data=T.Rate("Theta")),
        T.DISTRIBUTED(z, T.RADEMACHER()),
        T.DISTRIBUTED(z * X, T.IID(T.NORMAL(0, 1), n, p)),
        *(T.DISTRIBUTED(z, law(a)) for law in operators("BERNOULLI EXPONENTIAL POISSON")),
        *(T.DISTRIBUTED(z, law(a + 1)) for law in operators("CHI_SQUARED STUDENT FAILURES")),
        *(
            T.DISTRIBUTED(z, law(a, b / 2))
            for law in operators("NORMAL UNIFORM BINOMIAL_LAW LAPLACE GAMMA_LAW BETA")
        ),
    ],
    ids=str,
)
def test_printed_statements_read_back(statement):
    assert latex.parse(statement.latex(), CONTEXT) is statement


def test_a_printed_minimiser_reads_back_apart_from_its_label():
    term = T.ARGMIN(v, T.L2(v - x) + a, T.L1(v) <= b, data="label")
    assert latex.parse(term.latex(), CONTEXT).args == term.args


@pytest.mark.parametrize(
    "text",
    [
        r"(X^\top X + \lambda I_p)^{-1} X^\top x",
        r"A^{1/2} x",
        r"a^{-1/2}",
        r"x_k^2 + X_{k1}",
        r"(w^*)^\top x",
        r"\frac{1}{n} \sum_{i=1}^n x_i",
        r"-\sum_{i=1}^n x_i \log(x_i)",
        r"\exp\left(-\frac{a^2}{2}\right)",
        r"\left(1 + \frac{a}{n}\right)^n",
        r"\mathbb{E}[\|z x\|_2^2]",
        r"a - (-b)",
        r"(x^\top x) x",
        r"2 \cdot 3^n",
    ],
)
def test_tidy_input_prints_as_typed(text):
    assert latex.parse(text, CONTEXT).latex() == text
