from theorycheck import Derivation
from theorycheck.notation import argmin, column, eye, norm, oo, sign, zeros

d = Derivation(
    "The lasso gives exact zeros",
    r"""Ridge regression only shrinks. The 1-norm has a corner at zero, so the lasso's weights
    vanish altogether once $\lambda$ reaches the largest correlation of a feature with $y$.""",
)
n, p = d.sizes("n p")
X = d.reals("X", n, p)
y = d.reals("y", n)
w = d.reals("w", p)
lam = d.positive(r"\lambda")
L = d.define("L", norm(y - X @ w) ** 2 / (2 * n) + lam * norm(w, 1), w)
w_hat = d.define(r"\hat{w}", argmin(L(w), w))
threshold = d.define(r"\lambda_0", norm(X.T @ y / n, oo))

gain = d.chain(norm(X @ w_hat) ** 2 / (2 * n) + lam * norm(w_hat, 1)).le(
    y.T @ X @ w_hat / n, "the minimiser beats zero"
)
with d.assuming(lam >= threshold):
    fit = (
        d.chain(norm(X @ w_hat) ** 2 / (2 * n))
        .le(y.T @ X @ w_hat / n - lam * norm(w_hat, 1), "rearrange", using=gain)
        .le((threshold - lam) * norm(w_hat, 1), "Hölder's inequality")
        .le(0, "the penalty is large")
    )
    nothing = d.chain(X @ w_hat).eq(0, "a square that is not positive", using=fit)
    size = d.chain(norm(w_hat, 1)).le(0, "so the weights gain nothing", using=[gain, nothing])
    d.result("a large penalty gives zero", d.chain(w_hat).eq(0, "a norm", using=size))

d.text(
    r"""Conversely, let feature $j$ have a correlation above $\lambda$, and call it $c$. A small
    step along that feature alone gains more than it costs, so zero is not a minimiser."""
)
j = d.sizes("j")
d.assume(j <= p)
e = d.define("e", column(eye(p), j))
c = d.define("c", y.T @ X @ e / n)
h = d.define("h", norm(X @ e) ** 2 / n)
t = d.reals("t")
along = (
    d.chain(L(w_hat))
    .le(L(t * e), "the minimiser beats any step")
    .eq(L(zeros(p)) - t * c + lam * abs(t) + t**2 * h / 2, "expand the square")
)
d.assume(abs(c) > lam)
gap = abs(c) - lam
short = d.use(along, {t: sign(c) * gap / (h + 1)})
better = (
    d.chain(L(w_hat))
    .le(
        L(zeros(p)) - gap**2 / (h + 1) + gap**2 * h / (2 * (h + 1) ** 2),
        "a short step",
        using=short,
    )
    .lt(L(zeros(p)), "it gains more than it costs")
)
d.result("a small penalty does not give zero", better)
