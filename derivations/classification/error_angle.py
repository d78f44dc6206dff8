from theorycheck import Derivation
from theorycheck.notation import And, Cov, Normal, Pr, Var, arccos, eye, norm, pi

d = Derivation(
    "The test error is an angle",
    """A teacher labels a standard Gaussian input by the side of a hyperplane on which it falls, and
    a student does the same with its own hyperplane. They disagree on two wedges, so the error is
    the angle between their normals, as a fraction of a half turn.""",
)
p = d.sizes("p")
w, w_star = d.reals("w w^*", p)
d.assume(norm(w) > 0, norm(w_star) > 0)
x = d.random("x", Normal(0, eye(p)))

d.text("The two scores are jointly Gaussian, and their correlation is the cosine of the angle.")
d.chain(Var(w.T @ x)).eq(norm(w) ** 2, "the entries are independent")
d.chain(Cov(w.T @ x, w_star.T @ x)).eq(w.T @ w_star, "likewise")
rho = d.define(r"\rho", w.T @ w_star / (norm(w) * norm(w_star)))
d.show(abs(rho) <= 1, "the Cauchy-Schwarz inequality")
student, teacher = w.T @ x, w_star.T @ x
error = (
    d.chain(Pr(student * teacher < 0))
    .eq(Pr(And(student > 0, teacher < 0)) + Pr(And(student < 0, teacher > 0)), "the two wedges")
    .eq(d.formula("error", arccos(rho) / pi), "each wedge holds its angle's share of the circle")
)
d.result("the test error", error)
