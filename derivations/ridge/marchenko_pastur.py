import numpy as np

from theorycheck import Derivation, Simulation
from theorycheck.notation import E, Eq, Min, Normal, eye, grad, iid, limit, oo, pi, sqrt, tr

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
d.observe(Simulation(smallest, low + 1, sizes, relation="<=", most_draws=200), "the lower edge")
d.observe(Simulation(largest, high - 1, sizes, relation=">=", most_draws=200), "the upper edge")

d.text(r"Between the edges, the $\min(n, p)$ singular values have this density.")
s = d.positive("s")
d.define(
    "f", d.formula("density", sqrt((high**2 - s**2) * (s**2 - low**2)) / (pi * Min(n, p) * s)), s
)

d.text(
    r"""Write $A = X^\top X + \lambda I$. The law says that $\operatorname{tr}(A^{-1})$ is close
    to $G$, the positive root of a quadratic. It is exact in the limit in which $n$, $p$ and
    $\lambda$ grow together."""
)
t = d.define("t", n - p + lam)
G = d.define("G", d.formula("resolvent", 2 * p / (t + sqrt(t**2 + 4 * p * lam))))
m = d.sizes("m")
Z = d.random("Z", iid(Normal(0, 1), m * n, m * p))
d.cite(
    "the Marchenko-Pastur law",
    Eq(limit(E(tr((Z.T @ Z + m * lam * eye(m * p)) ** -1)), m, oo), G),
    "Marchenko and Pastur (1967)",
    test=False,
)
d.chain(lam * G**2 + t * G).eq(p, "the quadratic formula")

d.text(r"Differentiating by $\lambda$ gives $\operatorname{tr}(A^{-2})$, which is close to $H$.")
H = d.define("H", (G**2 + G) / (t + 2 * lam * G))
d.result("the second moment of the resolvent", d.chain(-grad(G, lam)).eq(H, "the chain rule"))
X = d.reals("X", n, p)
A = d.define("A", X.T @ X + lam * eye(p))
d.chain(tr(A**-2 @ X.T @ X)).eq(tr(A**-1) - lam * tr(A**-2), r"$X^\top X = A - \lambda I$")
d.text(
    r"""So the variance is near $\sigma^2 V$. If $w^*$ points in no special direction, the squared
    bias is near $\|w^*\|_2^2 B$."""
)
V = d.define("V", d.formula("variance", G - lam * H))
B = d.define("B", d.formula("bias", lam**2 * H / p))


def variance(rng, count, n, p, lam):
    squares = singular_values(rng, count, n, p) ** 2
    return (squares / (squares + lam) ** 2).sum(axis=1)


grid = {"n": [20, 40, 80], "p": [40], "lam": [10]}
d.observe(Simulation(variance, 0.97 * V, grid, relation=">=", most_draws=200), "within 3% below")
d.observe(Simulation(variance, 1.03 * V, grid, relation="<=", most_draws=200), "within 3% above")
