"""The claims of claims.tex, in Python. Run it, or give it to pytest."""

import sys

from theorycheck import Derivation, check
from theorycheck import notation as m
from theorycheck.notation import E, Eq, Normal, Pr, exp, eye, log, norm, oo, sqrt, tr

d = Derivation("Mixed claims")
n, p = d.sizes("n p")
X, y, D = d.reals("X", n, p), d.reals("y", n), d.reals("D", p, p)
w, v = d.reals("w v", p)
lam, sigma, t = d.positive(r"\lambda \sigma t")
q = d.reals("q")
A = d.define("A", X.T @ X + lam * eye(p))
xi = d.random(r"\xi", Normal(0, sigma**2 * eye(n)))
g, z = d.random("g", Normal(0, eye(p))), d.random("z", Normal(0, 1))
G = d.random("G", m.iid(Normal(0, 1), n, p))

bias = norm(A**-1 @ X.T @ X @ w - w) ** 2
d.show(Eq(m.grad(norm(y - X @ w) ** 2 + lam * norm(w) ** 2, w), 2 * (A @ w - X.T @ y)))
d.show(Eq(A**-1 @ X.T @ y, X.T @ (X @ X.T + lam * eye(n)) ** -1 @ y))
d.show(Eq(bias, lam**2 * norm(A**-1 @ w) ** 2))
with d.assuming(q > 0, q < 1):
    d.show(Eq(1 / (1 + exp(-log(q / (1 - q)))), q))
d.show(Eq(bias, 0))
d.show(Eq(1 / n * m.Sum(1, n, lambda i: (y - X @ w)[i]), 1 / n * norm(y - X @ w) ** 2))

objective = 1 / (2 * n) * norm(X @ v + y - X @ w) ** 2 + lam * norm(w, 1)
lasso = d.define(r"\hat{w}", m.argmin(objective, w))
d.show(w.T @ v <= norm(w, 1) * norm(v, oo))
d.show(norm(w, 1) <= sqrt(norm(w, 0)) * norm(w))
d.show(tr(A**-2 @ X.T @ X) <= m.Min(n, p) / (4 * lam))
d.show(
    1 / (2 * n) * norm(X @ (lasso - v)) ** 2
    <= norm(X.T @ y / n, oo) * norm(lasso - v, 1) + lam * (norm(v, 1) - norm(lasso, 1))
)
d.show(abs(w.T @ D @ w) <= norm(D, "max") * norm(w, 1))
(a, b), (c, e) = d.reals("a b", n), d.reals("c e", p)
with d.assuming(*(norm(each) <= 1 for each in (a, b, c, e))):
    d.show(norm(a @ c.T - b @ e.T, "F") ** 2 <= norm(a - b) ** 2 + norm(c - e) ** 2)

d.show(Eq(E(norm(A**-1 @ X.T @ xi) ** 2), sigma**2 * tr(A**-2 @ X.T @ X)))
d.show(E(norm(g)) <= sqrt(p))
d.show(E(m.sigma_max(G)) <= sqrt(n) + sqrt(p))
S = d.reals("S", p, p)
x = d.random("x", Normal(0, S))
d.show(m.Var(v.T @ x) <= m.lambda_max(S) * norm(v) ** 2)
d.show(Eq(E(norm(g)), sqrt(p)))
with d.assuming(n > p + 1):
    d.show(Eq(E(tr((G.T @ G) ** -1)), p / n))

R = d.define("R", m.max_over(1, p, lambda j: sqrt(1 / n * m.Sum(1, n, lambda i: X[i, j] ** 2))))
d.show(Pr(norm(g, oo) > t) <= 2 * p * exp(-(t**2) / 2))
d.show(Pr(norm(g, oo) > 2 * sqrt(log(p))) <= 2 / p)
d.show(Pr(norm(X.T @ xi / n, oo) <= 2 * sigma * R * sqrt(log(p) / n)) >= 1 - 2 / p)
d.show(Eq(Pr(norm(g, oo) > t), 1 - (1 - 2 * m.Phi(-t)) ** p))
d.show(Pr(z**2 > 1 + 11 * sqrt(t)) <= 2 * exp(-t))
d.show(Pr(norm(g, oo) > t) <= 2 * exp(-(t**2) / 2))

if __name__ == "__main__":
    for result in check(d, jobs=None if "--workers" in sys.argv else 0):
        print(result.verdict.value)
