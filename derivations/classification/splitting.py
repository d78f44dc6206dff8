from theorycheck import Derivation
from theorycheck.notation import E, Eq, Normal, iid, norm, oo, pinv, sign

from . import labels

d = Derivation(
    "Labels as signal and noise",
    r"""Fit the labels $\operatorname{sign}(X v)$ of a teacher $v$ by least squares, on a
    Gaussian design. Split them into a part along the teacher's scores, which is learnt, and a
    remainder, which acts as noise. When $n$ is within one of $p$, that noise passes through a
    nearly singular matrix, and the fit has an infinite mean squared length.""",
)
n, a, mu = d.borrow(labels.d, r"n a \mu")
p = d.sizes("p")
v = d.reals("v", p)
d.assume(n >= 2, norm(v) > 0)
X = d.random("X", iid(Normal(0, 1), n, p))
w_hat = d.define(r"\hat{w}", pinv(X) @ sign(X @ v))
u = d.define("u", v / norm(v))
g = d.define("g", X @ u)
d.chain(sign(X @ v)).eq(sign(g), "the labels depend only on the direction of the teacher")
theta = d.define(r"\theta", g / norm(g))

d.text(
    r"""The scores $g$ are standard Gaussian, so we know the moments of $c$, the component of the
    labels along their direction $\theta$."""
)
c = d.define("c", norm(g, 1) / norm(g))
along = d.use(labels.d["the component along the scores"], {"g": g})
along_squared = d.use(labels.d["its mean square"], {"g": g})

d.text(
    r"""An orthogonal matrix times $X$ has the law of $X$. So $c$ is independent of $X^+ \theta$,
    and the remainder $\operatorname{sign}(g) - c \theta$, of squared length $n - c^2$, favours none
    of the other $n - 1$ directions. It adds nothing to the overlap with $u$, and to the squared
    length it adds its share of the rest of $X^+$."""
)
signal = d.define("S", E(u.T @ pinv(X) @ theta))
learnt = d.define("T", E(norm(pinv(X) @ theta) ** 2))
total = d.define("F", E(norm(pinv(X), "F") ** 2))
rest = d.define("G", E(norm(pinv(X) - pinv(X) @ theta @ theta.T, "F") ** 2))
both = d.chain(learnt + rest).eq(total, "Pythagoras")
invariance = "the rotation invariance of a Gaussian matrix"
split = E(c**2) * learnt + (n - E(c**2)) / (n - 1) * rest
overlap_splits = d.cite(invariance, Eq(E(u.T @ w_hat), E(c) * signal), test=False)
length_splits = d.cite(invariance, Eq(E(norm(w_hat) ** 2), split), test=False)
overlap = (
    d.chain(E(u.T @ w_hat))
    .eq(E(c) * signal, "only the component along the scores counts", using=overlap_splits)
    .eq(n * a * signal / mu(n), "the mean of $c$", using=along)
)
d.result("the overlap", overlap)
noise = (1 - a**2) * total
squared_norm = (
    d.chain(E(norm(w_hat) ** 2))
    .eq(split, "the two parts are uncorrelated", using=length_splits)
    .eq(n * a**2 * learnt + noise, "the mean of $c^2$", using=[along_squared, both])
)
d.result("the squared length", squared_norm)

d.text("So the squared length is at least a fixed share of $F$, which is infinite at the peak.")
nonnegative = d.chain(learnt).ge(0, "the mean of a square")
share = d.chain(E(norm(w_hat) ** 2)).ge(
    noise, "drop the part that is learnt", using=[squared_norm, nonnegative]
)
why = "an inverse Wishart matrix this close to singular has no mean"
with d.assuming(p <= n, n <= p + 1):
    tall = d.chain(noise).eq(oo, why)
with d.assuming(Eq(p, n + 1)):
    wide = d.chain(noise).eq(oo, "the same, for the transpose")
with d.assuming(abs(n - p) <= 1):
    infinite = d.either(tall, wide)
    peak = d.chain(share.start).ge(share.end, using=share).eq(oo, "both cases", using=infinite)
    d.result("the length blows up", peak)
