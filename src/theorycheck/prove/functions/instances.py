"""Which inequalities of its class to state for a function, and at which points."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import combinations, permutations, product

from theorycheck import terms as T
from theorycheck.algebra import Algebra, Atom
from theorycheck.prove.functions import classes
from theorycheck.prove.lemma import Instance, applies, source
from theorycheck.prove.lemmas.minimisers import optimal
from theorycheck.prove.scene import Scene, unique
from theorycheck.terms import Term

MOST_POINTS = 5


def outside_binders(*terms: Term) -> list[Term]:
    """The subterms in which no variable is bound, outermost first."""
    found = dict.fromkeys(terms)
    waiting = list(found)
    for term in waiting:
        for arg in () if term.op.bound else term.args:
            if arg not in found:
                found[arg] = None
                waiting.append(arg)
    return waiting


class Known:
    """What is assumed of one function. A stronger bound on its curvature hides a weaker one."""

    def __init__(self, algebra: Algebra, f: Term) -> None:
        self.algebra, self.f = algebra, f
        self.properties = [s for s in algebra.assumed if s.op is T.HAS_PROPERTY and s.args[0] is f]
        self.below = self.stated("strongly convex", "convex") or self.stated("smooth")
        self.above = self.stated("concave") + self.stated("smooth")
        if any(
            algebra.is_nonnegative(algebra.scalar(m)) for m in self.constants("strongly convex")
        ):
            self.below = self.stated("strongly convex")

    def stated(self, *names: T.Property) -> list[Term]:
        return [statement for statement in self.properties if statement.data in names]

    def constants(self, name: T.Property) -> list[Term]:
        return [statement.args[1] for statement in self.stated(name)]

    def points(self, atoms: Iterable[Atom]) -> list[Term]:
        """Where the function is taken in these atoms, and then in the hypotheses."""
        terms = outside_binders(*(atom.term for atom in atoms))
        terms += outside_binders(*(s for s, name in self.algebra.assumed.items() if name))
        found = (t.args[1] for t in terms if t.op is T.APPLY and t.args[0] is self.f)
        return unique(map(self.algebra.canonical, found))[:MOST_POINTS]

    def first_order(self, points: list[Term]) -> Iterator[Instance]:
        """The simplest inequalities that are linear in values and inner products."""
        f = self.f
        for x, y in permutations(points, 2):
            yield from (classes.lower_bound(below, x, y) for below in self.below)
            yield from (classes.upper_bound(above, x, y) for above in self.above)
            if x.op is T.ARGMIN and classes.minimised(x) is f:
                yield optimal(x, y)
                yield from (classes.above_minimum(f, c, x, y) for c in self.constants("smooth"))
        for constant, x in product(self.constants("Lipschitz"), points):
            yield classes.bounded_gradient(f, constant, x)

    def two_sided(self, points: list[Term]) -> Iterator[Instance]:
        for below, above, (x, y) in product(self.below, self.above, combinations(points, 2)):
            yield classes.cocoercive(below, above, x, y)

    def interpolating(self, points: list[Term]) -> Iterator[Instance]:
        for below, above, (x, y) in product(self.below, self.above, permutations(points, 2)):
            yield classes.interpolation(below, above, x, y)

    def by_distance(self, points: list[Term]) -> Iterator[Instance]:
        monotone = self.stated("increasing", "decreasing")
        for x, y in combinations(points, 2):
            yield from (classes.lipschitz(self.f, c, x, y) for c in self.constants("Lipschitz"))
            for constant in self.constants("smooth"):
                yield classes.lipschitz_gradient(self.f, constant, x, y)
            for statement in monotone:
                yield classes.keeps_order(statement, x, y)
                yield classes.keeps_order(statement, y, x)
        yield from (classes.signed_slope(statement, x) for statement in monotone for x in points)


def functions_in(algebra: Algebra, *terms: Term) -> list[Known]:
    return [Known(algebra, f) for f in T.free_symbols(*terms) if f.op is T.FUNCTION]


def _standing(known: Known, terms: list[Term]) -> Iterator[Instance]:
    f = known.f
    for below, above in product(known.below + known.stated("smooth"), known.above):
        yield classes.in_order(below, above)
    yield from (classes.nonnegative_constant(f, c) for c in known.constants("Lipschitz"))
    for term in terms:
        if term.op is T.ARGMIN:
            yield classes.stationary(f, term)
        elif term.op is T.APPLY and term.args[0] is f and term.data == 2:
            x = term.args[1]
            yield from (classes.hessian_above(below, x) for below in known.below)
            yield from (classes.hessian_below(above, x) for above in known.above)
            yield from (classes.hessian_norm(f, c, x) for c in known.constants("smooth"))


def standing_facts(algebra: Algebra, statement: Term) -> dict[Term, str]:
    """What the normal form should know from the start, each with the name of its lemma."""
    terms = outside_binders(statement, *algebra.assumed)
    for x, body, point in [t.args for t in terms if t.op is T.HESSIAN]:
        inside = outside_binders(T.substitute(body, {x: point}))
        terms += [
            T.APPLY(*t.args, data=2) for t in inside if t.op is T.APPLY and t.args[1].is_vector
        ]
    found = (i for known in functions_in(algebra, *terms) for i in _standing(known, terms))
    return {i.conclusion: i.name for i in found if applies(algebra, i)}


@source
def _classes(scene: Scene) -> Iterator[Instance]:
    if scene.depth:
        return
    for known in functions_in(scene.algebra, *(atom.term for atom in scene.atoms)):
        points = known.points(scene.goal_atoms)
        yield from known.by_distance(points)
        yield from known.first_order(points)
        if known.f.is_scalar:  # in several variables, these are for `estimation`
            yield from (classes.same_point(known.f, *pair) for pair in combinations(points, 2))
            yield from known.two_sided(points)
            yield from known.interpolating(points)
