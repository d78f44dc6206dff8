from theorycheck import Derivation
from theorycheck.notation import E, Normal, eye, norm, pinv, sign

from . import fixed_teacher

d = Derivation(
    "The Opper-Kinzel means at finite sizes",
    r"""Draw the teacher $w^*$ from a standard Gaussian, independently of the design. What holds for
    each fixed teacher then holds on average, and only its mean length is left to find.""",
)
n, p, a, mu, N, m, X = d.borrow(fixed_teacher.d, r"n p a \mu N m X")
d.assume(n >= 2, abs(n - p) > 1)
w_star = d.random("w^*", Normal(0, eye(p)))
w_hat = d.define(r"\hat{w}", pinv(X) @ sign(X @ w_star))
d.result("the length of the teacher", d.chain(E(norm(w_star) ** 2)).eq(p, "$p$ unit variances"))

averaged = d.use(fixed_teacher.d["the mean squared length"], {"v": w_star}, how="on average")
exact = d.formula("squared norm", a**2 * n / (N - 2) + (1 - a**2) * m / (N - m - 1))
length = d.chain(E(norm(w_hat) ** 2)).eq(exact, "it is the same for every teacher", using=averaged)
d.result("the mean squared length", length)

averaged = d.use(fixed_teacher.d["the mean overlap"], {"v": w_star}, how="on average")
share = d.formula("overlap with the direction", a * n / (N - 1))
exact = d.formula("overlap", mu(p) * share)
moment = d.chain(E(norm(w_star) * share)).eq(exact, "a chi moment")
overlap = d.chain(E(w_star.T @ w_hat)).eq(exact, "combine the two", using=[averaged, moment])
d.result("the mean overlap", overlap)
