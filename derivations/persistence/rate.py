from theorycheck import Derivation
from theorycheck.notation import Eq, argmin, frac, limit, log, norm, oo, sqrt, succeq

from . import excess_risk

d = Derivation(
    "How fast the ball may grow",
    r"""A rule is persistent if its excess risk tends to zero in probability. The best risk moves
    with $n$ as well, so it is the difference that must vanish. With polynomially many features,
    this happens whenever the radius grows more slowly than $(n / \log n)^{1/4}$.""",
)
n, m = d.sizes("n m")
M = d.reals("M", m, m)
b, b_star = d.reals("b b^*", m)
B, Delta = d.positive(r"B \Delta")

d.text(r"The bound on the excess risk holds at least as often as the moments are within $\Delta$.")
Z = d.any_random("Z", n, m, iid="rows")
with d.assuming(succeq(M, 0), Eq(b_star[1], 1), norm(b_star, 1) <= B + 1):
    d.define(r"\hat{b}", argmin(norm(Z @ b) ** 2 / n, b, [Eq(b[1], 1), norm(b, 1) <= B + 1]))
    likely = d.use(excess_risk.d["the excess risk"], {"D": Z}, how="on an event")
    d.result("the excess risk, with high probability", likely)

d.text(r"Take at most $n^\alpha$ variables, and let the chance of failure be $\delta = 1 / n$.")
alpha, L = d.positive(r"\alpha L")
d.assume(n >= 2)
C = d.define("C", 4 * L**2 * sqrt(2 * alpha + 2))
rate = d.define("r", sqrt(log(n) / n))
with d.assuming(m <= n**alpha):
    logarithm = (
        d.chain(log(2 * m**2 * n))
        .eq(log(2) + 2 * log(m) + log(n), "the logarithm of a product")
        .le((2 * alpha + 2) * log(n), r"$2 \le n$ and $m \le n^\alpha$")
    )
    deviation = d.chain(4 * L**2 * sqrt(log(2 * m**2 * n) / n)).le(
        C * rate, "roots", using=logarithm
    )
    d.result("the rate of the moments", deviation)

d.text(
    r"""Write the radius as $\varepsilon$ times the threshold. The bound is then a multiple of
    $\varepsilon^2$, plus a term that vanishes. So it tends to zero whenever $\varepsilon$ does."""
)
epsilon = d.positive(r"\varepsilon")
threshold = d.formula("threshold", (n / log(n)) ** frac(1, 4))
persistence = (
    d.chain(2 * C * rate * (epsilon * threshold + 1) ** 2)
    .le(4 * C * rate * ((epsilon * threshold) ** 2 + 1), r"$(a + 1)^2 \le 2 a^2 + 2$")
    .eq(4 * C * (epsilon**2 + rate), "the threshold cancels the rate")
)
d.result("persistence", persistence)
d.chain(limit(rate, n, oo)).eq(0, "the logarithm grows slowly")
example = limit(2 * C * rate * (n ** frac(1, 5) + 1) ** 2, n, oo)
d.result("a radius that is slow enough", d.chain(example).eq(0, "$2/5 < 1/2$"))
d.pitfall(
    Eq(limit(2 * C * rate * (threshold + 1) ** 2, n, oo), 0),
    "At the threshold itself, the bound tends to a positive constant.",
)
