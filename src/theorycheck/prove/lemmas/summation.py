"""Sums, products and maxima over a range. An argument `f` is a term in the index `i`."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, permutations, product

import sympy as sp

from theorycheck import terms as T
from theorycheck.algebra import Atom, Combination, sums
from theorycheck.prove.lemma import Instance, Provided, lemma, provided, rows, source
from theorycheck.prove.lemmas.norms import holder
from theorycheck.prove.lemmas.quadratic import cauchy_schwarz
from theorycheck.prove.scene import Scene, unique
from theorycheck.terms import Term


def _at(f: Term, i: Term, k: Term) -> Term:
    return T.substitute(f, {i: k})


def _everywhere(x: Term, relation: T.Operator) -> Term:
    return T.AND(*T.for_every_entry(x, lambda entry: [relation(entry, 0)]))


def _total(x: Term) -> Term:
    return T.INNER(T.ONES(rows(x)), x)


@lemma("a sum of terms that are not negative")
def nonnegative_sum(i: Term, k: Term, j: Term, f: Term) -> Provided:
    return provided(T.SUM(i, k, j, f) >= 0, T.FOR_ALL(i, k, j, f >= 0))


@lemma("a sum of positive terms")
def positive_sum(i: Term, k: Term, j: Term, f: Term) -> Provided:
    return provided(T.SUM(i, k, j, f) > 0, T.FOR_ALL(i, k, j, f > 0), k <= j)


@lemma("a product of positive factors")
def positive_product(i: Term, k: Term, j: Term, f: Term) -> Provided:
    return provided(T.PRODUCT(i, k, j, f) > 0, T.FOR_ALL(i, k, j, f > 0))


@lemma("a sum of terms that are not negative is at least each of them")
def above_each_term(i: Term, k: Term, j: Term, f: Term, m: Term) -> Provided:
    return provided(T.SUM(i, k, j, f) >= _at(f, i, m), k <= m, m <= j, T.FOR_ALL(i, k, j, f >= 0))


@lemma("a maximum is at least each term")
def below_maximum(i: Term, k: Term, j: Term, f: Term, m: Term) -> Provided:
    return provided(T.MAX_OVER(i, k, j, f) >= _at(f, i, m), k <= m, m <= j)


@lemma("splitting a sum")
def split_range(i: Term, k: Term, j: Term, f: Term, m: Term) -> Provided:
    parts = T.SUM(i, k, m, f) + T.SUM(i, m + 1, j, f)
    return provided(T.EQ(T.SUM(i, k, j, f), parts), k <= m + 1, m <= j)


@lemma("shifting an index")
def shift_index(i: Term, k: Term, j: Term, f: Term) -> Term:
    return T.EQ(T.SUM(i, k, j, f), T.SUM(i, k + 1, j + 1, _at(f, i, i - 1)))


@lemma("the log-sum inequality")
def log_sum(x: Term, y: Term) -> Provided:
    a, b = _total(x), _total(y)
    entropy = T.INNER(x, T.LOG(x) - T.LOG(y))
    return provided(
        entropy >= a * T.LOG(a) - a * T.LOG(b), _everywhere(x, T.GT), _everywhere(y, T.GT)
    )


@lemma("Jensen's inequality")
def jensen_exp(x: Term, y: Term) -> Provided:
    bound = _total(x) * T.EXP(T.INNER(x, y) / _total(x)) <= T.INNER(x, T.EXP(y))
    return provided(bound, _everywhere(x, T.GE))


@lemma("Jensen's inequality")
def jensen_log(x: Term, y: Term) -> Provided:
    bound = T.INNER(x, T.LOG(y)) <= _total(x) * T.LOG(T.INNER(x, y) / _total(x))
    return provided(bound, _everywhere(x, T.GE))


@lemma("Jensen's inequality")
def jensen_square(x: Term, y: Term) -> Provided:
    bound = T.INNER(x, y) ** 2 <= _total(x) * T.INNER(x, T.HADAMARD(y, y))
    return provided(bound, _everywhere(x, T.GE))


@lemma("the inequality of arithmetic and geometric means")
def means(x: Term) -> Provided:
    i, n = T.fresh_index(x), rows(x)
    whole, mean = T.PRODUCT(i, 1, n, x[i]), _total(x) / n
    return provided(T.AND(whole <= mean**n, whole ** (1 / n) <= mean), _everywhere(x, T.GE))


@lemma("a product of factors that are not negative")
def nonnegative_product(i: Term, k: Term, j: Term, f: Term) -> Provided:
    return provided(T.PRODUCT(i, k, j, f) >= 0, T.FOR_ALL(i, k, j, f >= 0))


def _parts(scene: Scene, atom: Atom) -> tuple[Term, ...]:
    """The index, ends and body of the outermost binder, with an index of no fixed range."""
    index, low, high, body = atom.term.args
    free = T.fresh_index(atom.term)
    return free, low, high, _at(body, index, free)


def _as_sums(scene: Scene) -> list[tuple[Term, ...]]:
    """The sums here, with those that were contracted to an inner product but were written out."""
    found = [_parts(scene, atom) for atom in scene.of_kind("range", T.SUM)]
    written = [t.args for t in scene.written(T.SUM) if t.is_scalar and not scene.depth]
    return unique(found + written)


def _is_size(body: sp.Expr) -> bool:
    base = body.as_base_exp()[0]
    plain = isinstance(base, sp.Abs | sp.sign) and not base.args[0].as_coeff_Add()[0]
    return plain and bool(body.is_nonnegative) and not base.args[0].has(sp.Function)


@source
def _signs_and_terms(scene: Scene) -> Iterator[Instance]:
    # Unless something is assumed of every term, Σ|x_i| may be zero, and is known to be no less.
    any_terms = all(statement.op is not T.FOR_ALL for statement in scene.algebra.assumed)
    norms = [_parts(scene, atom) for atom, body in _summands(scene) if any_terms and _is_size(body)]
    for parts in _as_sums(scene):
        if parts not in norms:
            yield from (nonnegative_sum(*parts), positive_sum(*parts))
        yield from (above_each_term(*parts, m) for m in scene.indices)
    for atom in scene.of_kind("range", T.PRODUCT):
        yield from (each(*_parts(scene, atom)) for each in (positive_product, nonnegative_product))
    for atom in scene.of_kind("range", T.MAX_OVER):
        yield from (below_maximum(*_parts(scene, atom), m) for m in scene.indices)


@source
def _ranges(scene: Scene) -> Iterator[Instance]:
    algebra, found = scene.algebra, _as_sums(scene)
    for (i, low, high, f), (j, other_low, other_high, g) in permutations(found, 2):
        if f.free - {i} != g.free - {j}:
            continue
        for middle in unique([other_high, other_low - 1]):
            if algebra.scalar(middle) not in (algebra.scalar(high), algebra.scalar(low) - 1):
                yield split_range(i, low, high, f, middle)
        if algebra.scalar(high) + 1 == algebra.scalar(other_low):
            yield split_range(i, low, other_high, f, high)
    for i, low, high, f in found:
        if any(t.op is T.ADD and i in t.args and T.as_term(1) in t.args for t in T.subterms(f)):
            yield shift_index(i, low, high, f)


def _summands(scene: Scene) -> Iterator[tuple[Atom, sp.Expr]]:
    return ((atom, atom.parts[1]) for atom in scene.of_kind("range", T.SUM))


@source
def _convexity(scene: Scene) -> Iterator[Instance]:
    term = scene.term
    plain = [v for v in scene.vectors if v.shape.cols == 1 and len(v) == 1]
    weighted: list[Combination] = []
    for atom, body in _summands(scene):
        for factor in sp.Mul.make_args(body):
            base, power = factor.as_base_exp()
            if isinstance(factor, sp.exp | sp.log):
                inside = (
                    factor.args[0].args[0] if isinstance(factor.args[0], sp.Abs) else factor.args[0]
                )
                bound = jensen_exp if isinstance(factor, sp.exp) else jensen_log
            elif power == 2:
                inside, bound = base, jensen_square
            else:
                continue
            for x, y in product(
                scene.as_vector(atom, body / factor), scene.as_vector(atom, inside)
            ):
                yield bound(term(x), term(y))
                weighted += [x, y] if bound is jensen_log else scene.as_vector(atom, body)
    if any(body.has(sp.log) for _, body in _summands(scene)):
        pool = unique(weighted + plain + [sums.ones(scene.algebra, x.shape.rows) for x in weighted])
        yield from (
            log_sum(term(x), term(y)) for x, y in permutations(pool, 2) if x.shape == y.shape
        )
    for atom in scene.of_kind("range", T.PRODUCT):
        yield from (means(term(x)) for x in scene.as_vector(atom, atom.parts[1]))


@source
def _sums_as_inner_products(scene: Scene) -> Iterator[Instance]:
    """Cauchy-Schwarz for Σ f g, with each way to split the summand in two, and for Σ f · Σ g."""
    term = scene.term
    roots: list[Term] = []
    for atom, body in _summands(scene):
        if not scene.depth and not isinstance(body, sp.Abs):
            for factor in unique([sp.S.One, *sp.Mul.make_args(body)[:3]]):
                pairs = product(scene.as_vector(atom, factor), scene.as_vector(atom, body / factor))
                yield from (cauchy_schwarz(term(x), term(y)) for x, y in pairs)
            roots += map(term, scene.as_vector(atom, body))
    totals = [
        term(b)
        for pair in scene.halves
        for a, b in (pair, pair[::-1])
        if a.single() and a.leading()[0][0].kind == "ones"
    ]
    yield from (holder(x, T.ONES(rows(x))) for x in totals if roots)
    for x, y in combinations(unique(roots[:3] + totals[:3]), 2) if roots else ():
        if x.shape == y.shape and not x.is_scalar:
            yield cauchy_schwarz(T.SQRT(x), T.SQRT(y))
