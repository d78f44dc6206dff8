from theorycheck import Derivation
from theorycheck.notation import E, Eq, Normal, eye, iid, limit, norm, oo, tr

from . import variance

d = Derivation(
    "How many samples ridge regression needs",
    r"""The variance is about $\sigma^2 p / n$, so the samples must keep pace with the features. For
    a Gaussian design the exact answer has $n - p - 1$ in place of $n$, and without a penalty it is
    infinite when $n$ is within one of $p$.""",
)
n, p = d.sizes("n p")
lam, sigma = d.positive(r"\lambda \sigma")

d.text(r"With many standardised samples, $X^\top X$ is close to $n I$. Suppose that it is equal.")
X = d.reals("X", n, p)
A = d.define("A", X.T @ X + lam * eye(p))
orthogonal = d.formula("orthogonal variance", sigma**2 * n * p / (n + lam) ** 2)
with d.assuming(Eq(X.T @ X, n * eye(p))):
    exact = (
        d.chain(sigma**2 * tr(A**-2 @ X.T @ X))
        .eq(sigma**2 * tr(n / (n + lam) ** 2 * eye(p)), r"$A = (n + \lambda) I$")
        .eq(orthogonal, "the trace of the identity")
    )
    d.result("the variance for an orthogonal design", exact)
d.chain(orthogonal).le(sigma**2 * p / n, "drop the penalty")
d.chain(limit(n * orthogonal, n, oo)).eq(sigma**2 * p, "the penalty matters less and less")

d.text("Now let the design have independent standard Gaussian entries, and drop the penalty.")
G = d.random("G", iid(Normal(0, 1), n, p))
with d.assuming(n > p + 1):
    tall = (
        d.chain(sigma**2 * E(tr((G.T @ G) ** -1)))
        .eq(sigma**2 * tr(E((G.T @ G) ** -1)), "linearity")
        .eq(sigma**2 * tr(eye(p) / (n - p - 1)), "the mean of an inverse Wishart matrix")
        .eq(d.formula("tall variance", sigma**2 * p / (n - p - 1)), "the trace of the identity")
    )
    d.result("the variance with more samples than features", tall)
    d.pitfall(
        Eq(sigma**2 * E(tr((G.T @ G) ** -1)), sigma**2 * p / n),
        r"$G^\top G$ has the mean $n I$, but inverting and averaging cannot be exchanged.",
    )
with d.assuming(p <= n, n <= p + 1):
    peak = d.chain(E(tr((G.T @ G) ** -1))).eq(oo, "the smallest singular value is too often tiny")
    d.result("the peak", peak)
d.text("The peak is infinite only without a penalty. With one, every design is under a ceiling.")
ceiling = d.use(variance.d["the ceiling on the variance"], {"X": G}, how="on average")
d.result("the ceiling on the peak", ceiling)
s = d.reals("s")
d.pitfall(
    Eq(limit(s**2 / (s**2 + lam) ** 2, s, 0), oo),
    "With a penalty, a singular value that tends to zero adds no variance at all.",
)

d.text(r"With fewer samples than features the same holds for the transpose, $H = G^\top$.")
H = d.random("H", iid(Normal(0, 1), p, n))
w_star = d.reals("w^*", p)
with d.assuming(p > n + 1):
    wide = d.chain(sigma**2 * E(tr((H.T @ H) ** -1))).eq(
        d.formula("wide variance", sigma**2 * n / (p - n - 1)), "exchange $n$ and $p$"
    )
    d.result("the variance with fewer samples than features", wide)
with d.assuming(n <= p, p <= n + 1):
    d.result("the peak from below", d.chain(E(tr((H.T @ H) ** -1))).eq(oo, "likewise"))
with d.assuming(p >= n):
    projector = H @ (H.T @ H) ** -1 @ H.T
    bias = (
        d.chain(E(norm(w_star - projector @ w_star) ** 2))
        .eq(norm(w_star) ** 2 - E(w_star.T @ projector @ w_star), "Pythagoras")
        .eq(d.formula("bias factor", 1 - n / p) * norm(w_star) ** 2, "no direction is favoured")
    )
    d.result("the bias with fewer samples than features", bias)
