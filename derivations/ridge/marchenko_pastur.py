import numpy as np

from theorycheck import Derivation, Simulation
from theorycheck.notation import E, Min, Normal, eye, grad, iid, limit, oo, pi, sqrt, tr

d = Derivation(
    "The Marchenko-Pastur law and the peak",
    r"""The singular values of a large Gaussian matrix fill the interval from
    $|\sqrt{n} - \sqrt{p}|$ to $\sqrt{n} + \sqrt{p}$. At $n = p$ it reaches zero, which is why the
    variance peaks there. The law also gives the bias and the variance at any penalty.""",
)
n, p = d.sizes("n p")
lam = d.positive(r"\lambda")
low = d.formula("lower edge", abs(sqrt(n) - sqrt(p)))
high = d.formula("upper edge", sqrt(n) + sqrt(p))


def singular_values(rng, count, n, p):
    return np.linalg.svd(rng.standard_normal((count, n, p)), compute_uv=False)


def smallest(rng, count, n, p):
    return singular_values(rng, count, n, p)[:, -1]


def largest(rng, count, n, p):
    return singular_values(rng, count, n, p)[:, 0]


d.text("At moderate sizes the extreme singular values are already within about 1 of the edges.")
sizes = {"n": [10, 30, 60], "p": [30]}
bottom = Simulation(
    smallest, low + 1, sizes, relation="<=", most_draws=200, name=r"\sigma_{\min}(X)"
)
d.observe(bottom, "the lower edge")
top = Simulation(largest, high - 1, sizes, relation=">=", most_draws=200, name=r"\sigma_{\max}(X)")
d.observe(top, "the upper edge")

d.text(
    r"""Let $n$, $p$ and $\lambda$ grow together, by a factor $m$. The law says that the trace of
    the ridge inverse then tends to $G$, the positive root of a quadratic."""
)
t = d.define("t", n - p + lam)
G = d.define("G", d.formula("resolvent", 2 * p / (t + sqrt(t**2 + 4 * p * lam))))
m = d.sizes("m")
Z = d.random("Z", iid(Normal(0, 1), m * n, m * p))
A = d.define("A", Z.T @ Z + m * lam * eye(m * p))
d.result("the resolvent", d.chain(limit(E(tr(A**-1)), m, oo)).eq(G, "the Marchenko-Pastur law"))
d.chain(lam * G**2 + t * G).eq(p, "the quadratic formula")

d.text(
    r"""At $\lambda = -s^2$, with $s$ between the edges, the root in $G$ turns imaginary. Its size
    gives the density of the $\min(n, p)$ singular values."""
)
s = d.positive("s")
with d.assuming(low <= s, s <= high):
    density = sqrt((high**2 - s**2) * (s**2 - low**2)) / (pi * Min(n, p) * s)
    d.chain(sqrt(4 * p * s**2 - (n - p - s**2) ** 2) / (pi * Min(n, p) * s)).eq(
        d.formula("density", density), "it vanishes at the edges"
    )

d.text(
    r"""Differentiating by $\lambda$ gives the trace of $A^{-2}$. So the variance is near
    $\sigma^2 V$. If $w^*$ points in no special direction, the squared bias is near
    $\|w^*\|_2^2 B$."""
)
H = d.define("H", (G**2 + G) / (t + 2 * lam * G))
V = d.define("V", d.formula("variance", G - lam * H))
B = d.define("B", d.formula("bias", lam**2 * H / p))
d.result("the second moment of the resolvent", d.chain(-grad(G, lam)).eq(H, "the chain rule"))
spread = (
    d.chain(limit(E(tr(A**-2 @ Z.T @ Z)), m, oo))
    .eq(limit(E(tr(A**-1) - m * lam * tr(A**-2)), m, oo), r"$Z^\top Z = A - m \lambda I$")
    .eq(V, "the two traces")
)
d.result("the limit of the variance", spread)
shrinkage = d.chain(limit(E(tr((m * lam * A**-1) ** 2)) / (m * p), m, oo))
d.result("the limit of the bias", shrinkage.eq(B, "the second trace"))


def variance(rng, count, n, p, lam):
    squares = singular_values(rng, count, n, p) ** 2
    return (squares / (squares + lam) ** 2).sum(axis=1)


d.text(r"The variance is within 3% of its limit already at $m = 1$.")
grid = {"n": [20, 40, 80], "p": [40], "lam": [10]}
name = r"\operatorname{tr}(A^{-2} Z^\top Z)"
d.observe(Simulation(variance, 0.97 * V, grid, relation=">=", most_draws=200, name=name))
d.observe(Simulation(variance, 1.03 * V, grid, relation="<=", most_draws=200, name=name))
