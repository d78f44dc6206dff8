from theorycheck import Derivation
from theorycheck.notation import Eq, Sum, argmin, exp, for_all, log, norm, zeros

d = Derivation(
    "Logistic regression does not blow up",
    """Logistic regression takes the score to be the log odds of the label. With any positive
    penalty its weights are bounded, whatever the design, so there is no peak at $n = p$.""",
)
t = d.reals("t")
q = d.reals("q")
with d.assuming(q > 0, q < 1, Eq(log(q / (1 - q)), t)):
    odds = d.chain(q / (1 - q)).eq(exp(t), "undo the logarithm")
    sigmoid = d.chain(q).eq(d.formula("sigmoid", 1 / (1 + exp(-t))), "solve for $q$", using=odds)
    d.result("the probability from the log odds", sigmoid)
with d.assuming(Eq(q, 1 / (1 + exp(-t)))):
    converse = d.chain(log(q / (1 - q))).eq(log(exp(t)), "simplify the odds").eq(t)
    d.result("the log odds from the probability", converse)

d.text("The loss is the negative log-likelihood. Compare its minimiser with $w = 0$.")
n, p = d.sizes("n p")
X = d.reals("X", n, p)
y = d.reals("y", n)
w = d.reals("w", p)
lam = d.positive(r"\lambda")
loss = d.define("L", Sum(1, n, lambda i: log(1 + exp(-y[i] * (X @ w)[i]))), w)
w_hat = d.define(r"\hat{w}", argmin(loss(w) + lam * norm(w) ** 2 / 2, w))
penalty = (
    d.chain(lam * norm(w_hat) ** 2 / 2)
    .le(loss(w_hat) + lam * norm(w_hat) ** 2 / 2, "the loss is positive")
    .le(loss(zeros(p)), "the minimiser beats zero")
    .eq(n * log(2), r"each sample costs $\log 2$")
)
ceiling = d.formula("ceiling", 2 * n * log(2) / lam)
d.result(
    "the ceiling on the weights", d.chain(norm(w_hat) ** 2).le(ceiling, "divide", using=penalty)
)

d.text("The penalty is needed. If $w$ separates the data, a longer $w$ always has a smaller loss.")
with d.assuming(for_all(1, n, lambda i: y[i] * (X @ w)[i] > 0)):
    d.result("no minimiser on separable data", d.chain(loss(2 * w)).lt(loss(w), "term by term"))
    d.pitfall(norm(w) ** 2 <= ceiling, "A small loss alone does not keep the weights small.")
