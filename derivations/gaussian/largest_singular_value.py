from theorycheck import Derivation
from theorycheck.notation import E, Eq, norm, sigma_max, sqrt

from . import comparison
from . import norm as length
from ._processes import Comparison

d = Derivation(
    "The largest singular value",
    r"""The largest singular value of $X$ is the maximum of $u^\top X v$ over unit vectors. For a
    Gaussian matrix we compare it with the maximum of $u^\top g + v^\top h$, which is plain to see.
    The bound $\sqrt{n} + \sqrt{p}$ holds at every size.""",
)
n, p, X, g, h, Y, Z = d.borrow(comparison.d, "n p X g h Y Z")
points = d.borrow(comparison.d, "u v a b")
on_spheres = Comparison(d, Y, Z, [X, g, h], points, inside=lambda x: Eq(x.T @ x, 1))

d.text("For any draw $A$ of $X$, the first process is largest at the top singular vectors.")
A, left, right = d.reals("A", n, p), d.reals("u_1", n), d.reals("v_1", p)
compared = on_spheres.maxima(
    low=sigma_max,
    high=norm(g) + norm(h),
    smaller=comparison.d["the increments are smaller"],
    draw=A,
    best=(left, right),
    meeting=Eq(A @ right, sigma_max(A) * left),
    given="the singular value decomposition",
)
short = [d.use(length.d["the mean length is at most the root"], {"g": x}) for x in (g, h)]
bound = (
    d.chain(E(sigma_max(X)))
    .le(E(norm(g) + norm(h)), "the increments are smaller", using=compared)
    .eq(E(norm(g)) + E(norm(h)), "linearity")
    .le(d.formula("bound", sqrt(n) + sqrt(p)), "Jensen's inequality", using=short)
)
d.result("the largest singular value", bound)
