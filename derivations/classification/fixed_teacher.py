from theorycheck import Derivation
from theorycheck.notation import (
    And,
    Beta,
    ChiSquared,
    E,
    Max,
    Min,
    distributed,
    independent,
    norm,
    pinv,
    sqrt,
)

from . import labels, splitting

d = Derivation(
    "Least squares on labels, for a fixed teacher",
    r"""The test error depends on two numbers: the overlap of the fit with the teacher, and its
    length. Both have exact means. Splitting the labels has left three averages to find, $S$, $T$
    and $F$, and none of them involves a sign.""",
)
n, p, a, mu, v, X, w_hat = d.borrow(splitting.d, r"n p a \mu v X \hat{w}")
u, g, signal, learnt, total = d.borrow(splitting.d, "u g S T F")
d.assume(n >= 2, norm(v) > 0)
overlap, length = d.use(splitting.d["the overlap"]), d.use(splitting.d["the squared length"])
N, m = d.define("N", Max(n, p)), d.define("m", Min(n, p))
mean_overlap = a * n / (N - 1)
mean_square = a**2 * n / (N - 2) + (1 - a**2) * m / (N - m - 1)

d.text("With more samples than features, $X^+ g = u$, and only moments of $g$ are left.")
with d.assuming(n > p + 1):
    inverse = d.use(labels.d["the mean inverse length"], {"g": g})
    inverse_square = d.use(labels.d["the mean inverse square"], {"g": g})
    s = d.chain(signal).eq(E(1 / norm(g)), "$X^+ X = I$").eq(mu(n) / (n - 1), using=inverse)
    t = d.chain(learnt).eq(E(1 / norm(g) ** 2), "likewise").eq(1 / (n - 2), using=inverse_square)
    f = d.chain(total).eq(p / (n - p - 1), "the mean of an inverse Wishart matrix")
    many_overlap = d.chain(E(u.T @ w_hat)).eq(mean_overlap, "insert $S$", using=[overlap, s])
    many_length = d.chain(E(norm(w_hat) ** 2)).eq(mean_square, "and $T$, $F$", using=[length, t, f])

d.text(
    """With fewer, $X^+ g$ is the projection of $u$ on a random subspace. Its squared length $B$ has
    a beta law, and $X$ stretches it by an independent factor, whose square is $C$."""
)
with d.assuming(p > n + 1):
    beta, chi = Beta(n / 2, (p - n) / 2), ChiSquared(p)
    b, c = d.random("b", beta), d.random("c", chi)
    root = d.chain(E(sqrt(b / c))).eq(mu(n) / (p - 1), "a beta moment times a chi moment")
    reciprocal = d.chain(E(1 / c)).eq(1 / (p - 2), "a chi moment")
    B = d.define("B", norm(pinv(X) @ g) ** 2)
    C = d.define("C", norm(g) ** 2 / B)
    subspace = d.cite(
        "the beta law of a projection on a Gaussian row space",
        And(distributed(B, beta), distributed(C, chi), independent(B, C)),
        test=False,
    )
    root, reciprocal = d.use(root, {b: B, c: C}, subspace), d.use(reciprocal, {c: C}, subspace)
    s = d.chain(signal).eq(E(sqrt(B / C)), "$X^+ X$ is a projector").eq(mu(n) / (p - 1), using=root)
    t = d.chain(learnt).eq(E(1 / C), "$B$ cancels").eq(1 / (p - 2), using=reciprocal)
    f = d.chain(total).eq(n / (p - n - 1), "the mean of an inverse Wishart matrix")
    few_overlap = d.chain(E(u.T @ w_hat)).eq(mean_overlap, "insert $S$", using=[overlap, s])
    few_length = d.chain(E(norm(w_hat) ** 2)).eq(mean_square, "and $T$, $F$", using=[length, t, f])
d.assume(abs(n - p) > 1)
d.result("the mean squared length", d.either(many_length, few_length))
direction = d.either(many_overlap, few_overlap)
overlap = (
    d.chain(E(v.T @ w_hat))
    .eq(norm(v) * E(u.T @ w_hat), "take out the length of the teacher")
    .eq(norm(v) * mean_overlap, "both cases", using=direction)
)
d.result("the mean overlap", overlap)
