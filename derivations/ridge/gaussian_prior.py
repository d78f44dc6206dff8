from theorycheck import Derivation
from theorycheck.notation import exp, log, norm

d = Derivation(
    "Ridge regression as a Bayesian estimate",
    r"""Put a Gaussian prior of variance $\tau^2$ on each weight, and let the noise be Gaussian of
    variance $\sigma^2$. The most probable weights are then the ridge estimate, with
    $\lambda = \sigma^2 / \tau^2$: a tight prior or loud noise means a heavy penalty.""",
)
n, p = d.sizes("n p")
X = d.reals("X", n, p)
y = d.reals("y", n)
w = d.reals("w", p)
sigma, tau = d.positive(r"\sigma \tau")
lam = d.define(r"\lambda", d.formula("penalty", sigma**2 / tau**2))

d.text("Up to a factor that is free of $w$, the posterior is the likelihood times the prior.")
misfit, size = norm(y - X @ w) ** 2, norm(w) ** 2
posterior = d.define("q", exp(-misfit / (2 * sigma**2)) * exp(-size / (2 * tau**2)), w)
L = d.define("L", misfit + lam * size, w)
logarithm = (
    d.chain(-log(posterior(w)))
    .eq(misfit / (2 * sigma**2) + size / (2 * tau**2), "the logarithm of a product")
    .eq(L(w) / (2 * sigma**2), r"take out $1 / (2 \sigma^2)$")
)
d.result("the negative log-posterior", logarithm)

d.text("So whatever lowers the ridge objective raises the posterior.")
v = d.reals("v", p)
with d.assuming(L(v) <= L(w)):
    mode = (
        d.chain(posterior(w))
        .eq(exp(-L(w) / (2 * sigma**2)), "undo the logarithm")
        .le(exp(-L(v) / (2 * sigma**2)), "the exponential is increasing")
        .eq(posterior(v), "the same at $v$")
    )
    d.result("the ridge estimate is the posterior mode", mode)
