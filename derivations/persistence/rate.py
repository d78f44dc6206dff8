from theorycheck import Derivation
from theorycheck.notation import Eq, Pr, frac, limit, log, oo, sqrt

from . import confidence, moments

d = Derivation(
    "How fast the ball may grow",
    r"""A rule is persistent if its excess risk tends to zero in probability. The best risk moves
    with $n$ as well, so it is the difference that must vanish. With polynomially many features,
    this happens whenever the radius grows more slowly than $(n / \log n)^{1/4}$.""",
)
n, m, L, Z, b_star, B = d.borrow(confidence.d, "n m L Z b^* B")
R, b_hat = d.borrow(confidence.d, r"R \hat{b}")
alpha = d.positive(r"\alpha")
C = d.define("C", 4 * L**2 * sqrt(2 * alpha + 2))
rate = d.define("r", sqrt(log(n) / n))
d.chain(limit(rate, n, oo)).eq(0, "the logarithm grows slowly")

d.text("We shall bound the excess risk by $2 C r (B + 1)^2$. Here is what that does for two radii.")
threshold = d.formula("threshold", (n / log(n)) ** frac(1, 4))
example = limit(2 * C * rate * (n ** frac(1, 5) + 1) ** 2, n, oo)
d.result("a radius that is slow enough", d.chain(example).eq(0, "$2/5 < 1/2$"))
d.pitfall(
    Eq(limit(2 * C * rate * (threshold + 1) ** 2, n, oo), 0),
    "At the threshold itself, the bound tends to a positive constant.",
)

d.text(r"Take at most $n^\alpha$ variables, and let the chance of failure be $1 / n$.")
delta = d.define(r"\delta", 1 / n)
x = d.define("x", log(2 * m**2 / delta))
Delta = d.define(r"\Delta", 4 * L**2 * sqrt(x / n))
d.assume(n >= 2, m <= n**alpha)
logarithm = (
    d.chain(x)
    .eq(log(2) + 2 * log(m) + log(n), "the logarithm of a product")
    .le((2 * alpha + 2) * log(n), r"$2 \le n$ and $m \le n^\alpha$")
)
deviation = d.chain(Delta).le(C * rate, "take roots", using=logarithm)
d.result("the rate of the moments", deviation)
d.assume(moments.light_tails, *confidence.in_the_ball, (2 * alpha + 2) * log(n) <= n)
likely = d.use(
    confidence.d["the excess risk, with high probability"], {r"\delta": delta}, logarithm
)

d.text(
    r"""Let the radius be at most $\varepsilon$ times the threshold, and fix any $\eta > 0$. If
    $\varepsilon$ tends to zero, the second assumption below holds for all large $n$, as does the
    one on $\log n$. So the excess risk exceeds $\eta$ with a vanishing probability."""
)
epsilon, eta = d.positive(r"\varepsilon \eta")
d.assume(epsilon * threshold >= B, 4 * C * (epsilon**2 + rate) <= eta)
small = (
    d.chain(2 * Delta * (B + 1) ** 2)
    .le(2 * C * rate * (B + 1) ** 2, "the rate of the moments", using=deviation)
    .le(4 * C * rate * (B**2 + 1), r"$(B + 1)^2 \le 2 B^2 + 2$")
    .le(4 * C * rate * ((epsilon * threshold) ** 2 + 1), "the radius is small")
    .eq(4 * C * (epsilon**2 + rate), "the threshold cancels the rate")
    .le(eta, "by assumption")
)
risk, (s, t) = d.any_random("S"), d.reals("s t")
with d.assuming(s <= t):
    grows = d.chain(Pr(risk <= t)).ge(Pr(risk <= s), "a larger event")
wider = d.use(grows, {risk: R(b_hat), s: R(b_star) + small.start, t: R(b_star) + eta}, small)
persistence = (
    d.chain(Pr(R(b_hat) <= R(b_star) + eta))
    .ge(Pr(R(b_hat) <= R(b_star) + small.start), "a larger allowance", using=wider)
    .ge(1 - 1 / n, "the bound above", using=likely)
)
d.result("persistence", persistence)
