from theorycheck import Derivation
from theorycheck.notation import E, Normal, Phi, Pr, column, exp, for_all, iid, log, norm, oo, sqrt

d = Derivation(
    "The largest of many Gaussians",
    r"""The largest of $p$ Gaussians is only about $\sqrt{2 \log p}$ standard deviations out,
    whether or not they are independent. This is where the $\log p$ in the lasso's sample size comes
    from. The tail bound says nothing for $p \le 2$.""",
)
n, p = d.sizes("n p")
B = d.reals("B", n, p)
s, t = d.positive("s t")
e = d.random("e", iid(Normal(0, 1), n))
g = d.define("g", B.T @ e)
d.text("Any centred Gaussian vector can be written like this. Let no variance exceed $s^2$.")
d.assume(for_all(1, p, lambda j: norm(column(B, j)) <= s))

d.text("One Gaussian has a thin tail. The maximum is large only if one of the $p$ entries is.")
x = d.random("x", Normal(0, s**2))
d.chain(Pr(abs(x) > t)).le(2 * exp(-(t**2) / (2 * s**2)), "Chernoff's bound, on both sides")
bound = d.formula("tail bound", 2 * p * exp(-(t**2) / (2 * s**2)))
tail = d.chain(Pr(norm(g, oo) > t)).le(bound, "the union bound, with that tail for each entry")
d.result("the tail of the maximum", tail)

with d.assuming(p >= 2):
    level = d.formula("threshold", 2 * s * sqrt(log(p)))
    at_level = d.use(tail, {t: level})
    rare = (
        d.chain(Pr(norm(g, oo) > level))
        .le(2 * p * exp(-2 * log(p)), "the tail at this level", using=at_level)
        .eq(d.formula("failure probability", 2 / p), "simplify")
    )
    d.result("the Gaussian maximum", rare)

d.text("For independent standard Gaussians the tail is known exactly, and the mean is this small.")
h = d.random("h", iid(Normal(0, 1), p))
exact = d.formula("exact tail", 1 - (1 - 2 * Phi(-t)) ** p)
d.result("the exact tail", d.chain(Pr(norm(h, oo) > t)).eq(exact, "all $p$ must stay inside"))
mean = d.formula("mean bound", sqrt(2 * log(2 * p)))
d.result("the mean of the maximum", d.chain(E(norm(h, oo))).le(mean, "Jensen, on the exponential"))
