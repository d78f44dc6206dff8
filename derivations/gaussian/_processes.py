"""The two comparison theorems, for any Gaussian processes indexed by pairs of vectors.

A term cannot range over all processes, so here each theorem is a method. It adds its hypotheses to
a derivation as steps, and returns a citation that counts only if they are proved. No term is a
maximum over a sphere either, so a maximum is bounded from below by its value at one point, and from
above at every point.
"""

from functools import partial

from theorycheck.notation import E, Eq, Ne, inner

SUDAKOV_FERNIQUE, GORDON = "the Sudakov-Fernique inequality", "Gordon's inequality"


class Comparison:
    """`Y(X, u, v)` against `Z(u, v)`, for vectors u and v that are `inside` a compact set.

    `noise` lists the Gaussian symbols of which the two are made, with X first. The `points` u, v, a
    and b stand for any two pairs.
    """

    def __init__(self, d, Y, Z, noise, points, inside):
        self.d, self.Y, self.Z, self.X = d, Y, Z, noise[0]
        self.points, self.inside = points, inside
        u, v, a, b = points
        processes = partial(Y, self.X), Z
        self.increments = [E((process(u, v) - process(a, b)) ** 2) for process in processes]
        d.text("Both processes are centred and Gaussian, as each is its regression on the noise.")
        self.premises = []
        for value in (process(u, v) for process in processes):
            first, *others = (inner(E(value * x), x) for x in noise if x in value.free)
            self.premises.append(d.chain(value).eq(sum(others, first)))

    def _anywhere(self):
        if any(not h.free.isdisjoint(self.points) for h in self.d.hypotheses):
            raise ValueError("nothing may be assumed of the points")
        return self.d.assuming(*map(self.inside, self.points))

    def maxima(self, low, high, smaller, draw, best, meeting, given):
        """E low(X) ≤ E high, where low(X) ≤ max Y and max Z ≤ high.

        For any `draw` of X, the theorem `given` provides the `best` pair, inside and `meeting` a
        condition. `smaller` is a result on the increments.
        """
        d, (u, v, _, _), (of_Y, of_Z) = self.d, self.points, self.increments
        with self._anywhere():
            known = d.use(smaller)
            apart = d.chain(of_Y).le(of_Z, "the hypothesis on increments", using=known)
            capped = d.chain(self.Z(u, v)).le(high, "this bounds the maximum from above")
            d.assume(*map(self.inside, best), meeting, given=given)
            reached = d.chain(self.Y(draw, *best)).ge(low(draw), "and this from below")
        premises = [*self.premises, apart, capped, reached]
        return d.cite(SUDAKOV_FERNIQUE, E(low(self.X)) <= E(high), using=premises, test=False)

    def max_minima(self, low, high, smaller, larger, worst, draw, best, meeting, given):
        """E low(X) ≤ E high, where low(X) ≤ max min Y and max min Z ≤ high.

        The maximum is over u, and `best` is its point for Y. The minimum is over v, and `worst` is
        its point for Z. The increments are `smaller` across different u, and `larger` at each u.
        """
        d, (u, v, a, _), (of_Y, of_Z) = self.d, self.points, self.increments
        with self._anywhere():
            with d.assuming(Ne(u, a)):
                known = d.use(smaller)
                across = d.chain(of_Y).le(of_Z, "the hypothesis for different $u$", using=known)
            with d.assuming(Eq(u, a)):
                known = d.use(larger)
                within = d.chain(of_Y).ge(of_Z, "the hypothesis for the same $u$", using=known)
            allowed = d.show(self.inside(worst), "the point is in the set")
            capped = d.chain(self.Z(u, worst)).le(high, "this bounds the max-min from above")
            d.assume(self.inside(best), meeting, given=given)
            reached = d.chain(self.Y(draw, best, v)).ge(low(draw), "and this from below")
        premises = [*self.premises, across, within, allowed, capped, reached]
        conclusion = E(low(self.X)) <= E(high)
        return d.cite(GORDON, conclusion, "Gordon (1985)", using=premises, test=False)
