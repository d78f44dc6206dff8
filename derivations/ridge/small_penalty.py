from theorycheck import Derivation
from theorycheck.notation import (
    Eq,
    Ne,
    Sum,
    blocks,
    cases,
    eye,
    for_all,
    indicator,
    limit,
    norm,
    pinv,
    rank,
    table,
)

d = Derivation(
    "Ridge regression as the penalty vanishes",
    r"""As $\lambda \to 0$ the bias does not always go. What remains is the part of $w^*$ that the
    rows of $X$ cannot see. The variance tends to a sum of inverse squared singular values, which
    is large when one of them is small.""",
)
n, p = d.sizes("n p")
X = d.reals("X", n, p)
w_star = d.reals("w^*", p)
lam, sigma = d.positive(r"\lambda \sigma")


def squared_bias(design):
    gram = design.T @ design
    return norm((gram + lam * eye(p)) ** -1 @ gram @ w_star - w_star) ** 2


def vanishing(quantity):
    return limit(quantity, lam, 0, "+")


d.text(
    r"""Take one direction, with singular value $t$, in which $w^*$ has the coordinate $a$. Its bias
    survives exactly when $t = 0$, and then it adds no variance."""
)
t, a = d.reals("t a")
d.chain(vanishing((lam * a / (t**2 + lam)) ** 2)).eq(indicator(Eq(t, 0)) * a**2, "two cases")
d.chain(vanishing(t**2 / (t**2 + lam) ** 2)).eq(cases(Eq(t, 0), 0, 1 / t**2), "two cases")

d.text(r"Add up the directions. Here $s$ holds the singular values, and $c_i = v_i^\top w^*$.")
s, c = d.reals("s c", p)
by_direction = Sum(1, p, lambda i: (lam * c[i] / (s[i] ** 2 + lam)) ** 2)
blind = d.formula("bias", Sum(1, p, lambda i: indicator(Eq(s[i], 0)) * c[i] ** 2))
d.result("the limit of the bias", d.chain(vanishing(by_direction)).eq(blind, "term by term"))
spread = sigma**2 * Sum(1, p, lambda i: s[i] ** 2 / (s[i] ** 2 + lam) ** 2)
seen = d.formula("variance", sigma**2 * Sum(1, p, lambda i: cases(Eq(s[i], 0), 0, 1 / s[i] ** 2)))
d.result("the limit of the variance", d.chain(vanishing(spread)).eq(seen, "term by term"))
d.pitfall(
    vanishing(t**2 / (t**2 + lam) ** 2) > 0,
    "A zero singular value is not the limit of small ones: it must be left out of the sum.",
)

d.text("With fewer samples than features and full rank, the last $p - n$ directions are blind.")


def square(i):
    return c[i] ** 2


def blind_term(i):
    return indicator(Eq(s[i], 0)) * c[i] ** 2


with d.assuming(n < p):
    two_parts = d.chain(Sum(1, p, square)).eq(Sum(1, n, square) + Sum(n + 1, p, square), "split")
nonzero = for_all(1, n, lambda i: Ne(s[i], 0))
with d.assuming(n < p, nonzero, for_all(n + 1, p, lambda i: Eq(s[i], 0))):
    split = d.use(two_parts, {c: table(p, 1, lambda i, j: indicator(Eq(s[i], 0)) * c[i])})
    head = d.chain(Sum(1, n, blind_term)).eq(0, "these singular values are positive")
    tail = d.chain(Sum(n + 1, p, blind_term)).eq(Sum(n + 1, p, square), "and these are zero")
    last = d.chain(blind).eq(Sum(n + 1, p, square), "add the parts", using=[split, head, tail])
    d.result("the bias with too few samples", last)

d.text("In matrices, $X^+ X$ projects on the row space, and the bias is the distance from it.")
unseen = norm(w_star - pinv(X) @ X @ w_star) ** 2
remaining = d.chain(vanishing(squared_bias(X))).eq(unseen, "the ridge inverse tends to $X^+$")
d.result("the bias that remains", remaining)
with d.assuming(n < p):
    d.pitfall(
        vanishing(squared_bias(X)) > 0,
        "Too few samples leave blind directions, but the truth need not point along them.",
    )
with d.assuming(Ne(pinv(X) @ X @ w_star, w_star)):
    outside = d.chain(vanishing(squared_bias(X))).eq(unseen, using=remaining).gt(0, "by assumption")
    d.result("a truth outside the row space", outside)
with d.assuming(n > p):
    d.pitfall(Eq(squared_bias(X), 0), "A positive penalty shrinks, however many the samples.")
    d.pitfall(
        Eq(vanishing(squared_bias(X)), 0), "Many rows do not help if the columns are dependent."
    )
with d.assuming(Eq(rank(X), p)):
    none = d.chain(vanishing(squared_bias(X))).eq(unseen, using=remaining).eq(0, "$X^+ X = I$")
    d.result("no bias at full column rank", none)

d.text(
    """More samples can only shrink this limit. Let the smaller design be $Z = S X$, where $S$
    picks some of the rows. Its row space lies inside that of $X$."""
)
m = d.sizes("m")
S = d.reals("S", m, n)
Z = d.define("Z", S @ X)
fewer = (
    d.chain(norm(w_star - pinv(Z) @ Z @ w_star) ** 2)
    .eq(unseen + norm(pinv(X) @ X @ w_star - pinv(Z) @ Z @ w_star) ** 2, "Pythagoras")
    .ge(unseen, "drop a square")
)
d.result("more rows, less bias in the limit", fewer)
x = d.reals("x", p)
d.pitfall(
    squared_bias(blocks([[X], [x.T]])) <= squared_bias(X),
    "At a fixed penalty, a new row turns the singular vectors, and can add bias.",
)
