"""The pass that replaces the averages in a term by closed forms, or by canonical averages.

It uses its own algebra, which assumes only the hypotheses that hold almost surely and that do not
speak of a variable bound around the average. An average that defeats it stays as it was written.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import sympy as sp

from theorycheck import terms as T
from theorycheck.algebra import sums, tables
from theorycheck.algebra.names import Names
from theorycheck.algebra.normal import Algebra
from theorycheck.algebra.probability import (
    binders,
    distributed,
    divergence,
    gaussian,
    labels,
    limits,
    means,
    unspecified,
)
from theorycheck.algebra.probability.domains import (
    at_every_entry,
    enter,
    is_event,
    with_quadratics_solved,
)
from theorycheck.algebra.probability.means import Averager
from theorycheck.algebra.probability.setting import Stuck, is_average, randoms
from theorycheck.algebra.probability.tails import written
from theorycheck.algebra.statements import assume, gap, instantiate, relation
from theorycheck.algebra.words import Combination, tidy
from theorycheck.budget import Budget, OutOfBudget
from theorycheck.terms import Term

UNITS_EACH = 6000
_RANGES = {T.SUM, T.PRODUCT, T.MAX_OVER, T.MIN_OVER, T.FOR_ALL}


class Averaged(NamedTuple):
    term: Term
    """Equal to the original wherever the hypotheses and `needs` hold."""
    account: tuple[str, ...] = ()
    given: tuple[str, ...] = ()
    needs: tuple[Term, ...] = ()
    """Conditions without which the original is not defined."""


def has_averages(*terms: Term) -> bool:
    return any(is_average(t) or t.op is T.DISTRIBUTED for t in T.subterms(*terms))


def without_averages(term: Term, hypotheses: Sequence[Term], budget: Budget) -> Averaged:
    """For unfolded terms. A hypothesis is rewritten without any of the assumed moments."""
    if not has_averages(term):
        return Averaged(term)
    usable = [part for h in hypotheses for part in T.conjuncts(h) if not is_event(part)]
    if any(part in usable and has_averages(part) for part in T.conjuncts(term)):
        usable = [h for h in usable if not has_averages(h)]
    context = Context(usable, Shared(budget))
    result, needs = context.replaced(term)
    account, given = (
        tuple(dict.fromkeys(x)) for x in (context.shared.account, context.shared.given)
    )
    return Averaged(result, account, given, tuple(dict.fromkeys(needs)))


def needs_finite_means(statement: Term, hypotheses: Sequence[Term], budget: Budget) -> bool:
    """Whether a proof that takes each mean for a number could be wrong, as for m < m + 1."""
    if not has_averages(statement) and T.INFINITY not in T.subterms(statement):
        return False
    usable = [part for h in hypotheses for part in T.conjuncts(h) if not is_event(part)]
    try:
        averager = Context([h for h in usable if not has_averages(h)], Shared(budget)).averager
        return divergence.is_blunted_by_infinity(averager, statement)
    except (T.TermError, OutOfBudget):
        return True


@dataclass
class Shared:
    """What all the contexts of one pass have in common, so that equal averages are one term."""

    budget: Budget
    names: Names = field(default_factory=Names)
    account: list[str] = field(default_factory=list)
    given: list[str] = field(default_factory=list)
    stated: set[Term] = field(default_factory=set)


Replaced = tuple[Term, list[Term]]
"""A term, and what it needs."""


class Context:
    """The hypotheses that may be used at some place in a term."""

    def __init__(
        self, hypotheses: list[Term], shared: Shared, indices: Sequence[Term] = ()
    ) -> None:
        self.hypotheses, self.shared, self.indices = hypotheses, shared, list(indices)
        self._done: dict[Term, Replaced] = {}

    @cached_property
    def averager(self) -> Averager:
        algebra = Algebra(self.shared.budget)
        algebra.names = self.shared.names
        averager = Averager(algebra)
        averager.stated = self.shared.stated
        plain = [h for h in self.hypotheses if not has_averages(h)]
        assume(algebra, {h: f"the hypothesis {h}" for h in plain})
        assume(algebra, {s: f"the hypothesis {h}" for h in plain for s in at_every_entry(h)})
        instantiate(algebra, self.indices)
        for statement in plain:
            if statement.op is T.INDEPENDENT:
                left, right = map(_whole_symbols, statement.args)
                averager.pairs += [(left, right), (right, left)]
        self.__dict__["averager"] = averager  # the assumed moments are rewritten with it
        for statement in sorted((h for h in self.hypotheses if h not in plain), key=_order):
            self._assume_moment(averager, statement)
        return averager

    def _assume_moment(self, averager: Averager, hypothesis: Term) -> None:
        algebra, body, inner = averager.algebra, hypothesis, self
        sizes: dict[Term, Term] = {}
        while body.op is T.FOR_ALL and T.literal(body.args[1]) == 1:
            index, _, size, body = body.args
            if size.op is not T.SYMBOL or size.data.sort != "natural" or index in sizes:
                return
            sizes[index] = size
            inner = inner._inside(index, index >= 1, index <= size, plain=True)
        if body.op not in T.RELATIONS:
            return
        inner.averager.known = averager.known
        statement, needs = inner.replaced(body)
        self._done.clear()
        assume(algebra, [need for need in needs if need.free.isdisjoint(sizes)])
        if left := [index for index in sizes if index in statement.free]:
            if statement.op is not T.EQ or not statement.args[0].is_scalar or len(left) > 2:
                return
            entry = statement.args[0] - statement.args[1]
            i, j = [*left, T.fresh_index(entry)][:2]
            table = T.TABLE(i, j, sizes[i], sizes[j] if j in left else 1, entry)
            statement = T.EQ(table, T.zeros(table.shape))
        if statement.op is T.EQ:
            unspecified.assume_value(averager, gap(algebra, statement))
        if statement.args[0].is_scalar or statement.op is not T.EQ:
            assume(algebra, [statement], f"the hypothesis {hypothesis}")

    def _inside(self, variable: Term, *facts: Term, plain: bool = False) -> Context:
        kept = [h for h in self.hypotheses if not (plain and has_averages(h))]
        kept = [h for h in kept if variable not in h.free]
        # A variable stays below a random end of its range in this draw only, not almost surely.
        sure = (fact for fact in facts if fact in self.hypotheses or not T.is_random(fact))
        facts = tuple(f for f in sure if T.INFINITY not in T.subterms(f) and not is_event(f))
        is_index = variable.op is T.SYMBOL and variable.data.sort == "integer"
        return Context([*kept, *facts], self.shared, self.indices + [variable] * is_index)

    # The walk

    def replaced(self, term: Term) -> Replaced:
        if not has_averages(term):
            return term, []
        if term not in self._done:
            self._done[term] = self._under_binder(term) if term.op.bound else self._node(term)
        return self._done[term]

    def _node(self, term: Term) -> Replaced:
        if term.op is T.RANDOM:
            return term, []
        for arg in term.args:
            if not any(t.op is T.LIMIT for t in T.subterms(arg)):
                self.replaced(arg)  # first, since a limit may rest on the moments stated here
        parts = [self.replaced(arg) for arg in term.args]
        needs = [need for _, own in parts for need in own]
        if term.op is T.CASES:
            test = parts[0][0]
            if T.is_random(test) and (parts[1][1] or parts[2][1]):
                return term, []
            needs = [*parts[0][1], *(T.OR(T.NOT(test), need) for need in parts[1][1])]
            needs += [T.OR(test, need) for need in parts[2][1]]
        node = term.with_args(part for part, _ in parts)
        if is_average(node) or node.op is T.DISTRIBUTED:
            node, own = self._carefully(node, self._average)
            needs += own
        return divergence.between_numbers(node), needs

    def _under_binder(self, term: Term) -> Replaced:
        op, args = term.op, term.args
        if any(args[k] in index.free for k in op.bound for index in self.indices):
            return term, []  # one index hides another
        if op is T.INTEGRAL and (layers := self._carefully(term, _by_layers)[0]) is not term:
            return self.replaced(layers)
        inner, variable = self, args[0]
        if op in _RANGES:
            inner = self._inside(variable, variable >= args[1], variable <= args[2])
        elif op is T.INTEGRAL:
            inner = self._inside(variable, *binders.between(self.averager, *args[:3]))
        elif op in (T.LIMIT, T.RATE):
            inner = self._inside(variable, *binders.lasting(self, term))
        else:
            for k in op.bound:
                inner = inner._inside(args[k])
        new, needs = list(args), []
        for k, arg in enumerate(args):
            new[k], own = (inner if k in op.scope else self).replaced(arg)
            moving = [n for n in own if k in op.scope and any(args[b] in n.free for b in op.bound)]
            if op in _RANGES and k in op.scope:
                needs += [T.FOR_ALL(*args[:3], need) for need in own]
                continue
            needs += [need for need in own if need not in moving]
            if op in (T.DERIVATIVE, T.HESSIAN):
                needs += [T.substitute(need, {variable: args[2]}) for need in moving]
            elif moving and not (
                op in (T.LIMIT, T.RATE) and binders.eventually(self, term, moving)
            ):
                return term, []
        result = term.with_args(new)
        # The limit theorems may see more in the averages as written than in their parts.
        for form in dict.fromkeys([result, term]) if op in (T.LIMIT, T.RATE) else ():
            value, _ = inner._carefully(form, lambda work, t: (limits.closed_form(work, t), []))
            if value is not form:
                return value, needs
        return result, needs

    # One average

    def _carefully(self, term: Term, method: Callable[[Averager, Term], Replaced]) -> Replaced:
        """The term as it is, unless the method succeeds within its share of the budget."""
        try:
            work = self.averager.fork()
            work.algebra.budget = self.shared.budget.share(UNITS_EACH)
            result = method(work, term)
        except (Stuck, T.TermError, OutOfBudget):
            return term, []
        if work.unproved or result[0] is term:
            return term, []
        self.shared.account += work.account
        self.shared.given += work.given
        return result

    def _average(self, work: Averager, term: Term) -> Replaced:
        op, algebra = term.op, work.algebra
        if op in (T.VARIANCE, T.COVARIANCE):
            return self._covariance(work, *(term.args * 2)[:2])
        needs = enter(work, *term.args)
        term = term.with_args([with_quadratics_solved(work, term.args[0]), *term.args[1:]])
        if op is T.DISTRIBUTED:
            return distributed.rewritten(work, term), needs
        body = term.args[0]
        if op is T.CONDITIONAL_MEAN:
            given = tuple(sorted(set(term.args[1:]), key=Term.latex))
            return entrywise(work, body, lambda e: unspecified.conditional(work, e, given)), needs
        if op is T.MEAN and (fitted := work.attempt(labels.mean, work, body)) is not None:
            return fitted, needs
        body = gaussian.with_images(work, body) if op is T.PROBABILITY else body
        over = randoms(body)
        if op is T.PROBABILITY:
            event = relation(algebra, body)
            work.spellings.setdefault(event, body)
            return written(work, work.probability(event, over)), needs
        if not body.is_scalar:
            return entrywise(work, body, lambda e: work.mean(e, over)), needs
        e = algebra.scalar(body)
        value = work.attempt(means.through_images, work, body)
        if value is None:
            value = work.attempt(work.mean, e, over)
        if value is None:
            value = work.attempt(means.by_statistic, work, e, over)
        if value is not None and not work.unproved:
            return written(work, value), needs
        found = None
        if value is not None:
            found = work.attempt(divergence.with_condition, work, body, value)
        work.unproved.clear()
        if found is not None:
            return found[0], needs + found[1]
        if divergence.is_infinite(work, e):
            return T.INFINITY, needs
        if value is not None:
            raise Stuck
        return work.spellings.setdefault(("mean", tidy(e)), term), needs

    def _covariance(self, work: Averager, x: Term, y: Term) -> Replaced:
        (first, needs), (second, more) = (self.replaced(T.MEAN(side)) for side in (x, y))
        if T.INFINITY in T.subterms(first, second):
            raise Stuck
        assume(work.algebra, needs + more, "")
        product = (x - first) ** 2 if x is y and x.is_scalar else (x - first) * (y - second).T
        result, own = self._average(work, T.MEAN(product))
        if result is T.MEAN(product):
            raise Stuck
        return result, needs + more + own


def _by_layers(work: Averager, integral: Term) -> Replaced:
    """The integral of k sᵏ⁻¹ Pr(Y > s) over s > 0 is the mean of max(Y, 0)ᵏ."""
    algebra, (s, low, high, body) = work.algebra, integral.args
    chance, *others = [term for term in T.subterms(body) if is_average(term)] or [body]
    if others or chance.op is not T.PROBABILITY or T.literal(low) != 0 or high is not T.INFINITY:
        raise Stuck
    event = T.oriented(chance.args[0])
    if event.op not in (T.LE, T.LT) or event.args[0] is not s or s in event.args[1].free:
        raise Stuck
    if any(s in h.free for h in algebra.assumed) or any(map(T.has_named_law, randoms(event))):
        raise Stuck
    weight = tidy(algebra.scalar(body) / algebra.scalar(chance))
    c, k = sp.powsimp(weight).as_coeff_exponent(algebra.scalar(s))
    if algebra.names.depends(sp.Tuple(c, k), s) or not algebra.is_positive(k + 1):
        raise Stuck
    work.used("the layer-cake formula")
    return algebra.term(c / (k + 1)) * T.MEAN(T.MAX(event.args[1], 0) ** algebra.term(k + 1)), []


def _order(hypothesis: Term) -> tuple[bool, int]:
    """Means come before variances, so that each hypothesis brings one new moment."""
    is_second = any(t.op in (T.VARIANCE, T.COVARIANCE) for t in T.subterms(hypothesis))
    return is_second, max(t.depth for t in T.subterms(hypothesis) if has_averages(t) and t.args)


def _whole_symbols(term: Term) -> frozenset[Term]:
    """The symbols that a term determines by simply listing them."""
    if term.op in (T.BLOCKS, T.TRANSPOSE):
        return frozenset().union(*map(_whole_symbols, term.args))
    return frozenset([term] if term.op is T.RANDOM else [])


def entrywise(work: Averager, body: Term, average: Callable[[sp.Expr], sp.Expr]) -> Term:
    algebra = work.algebra
    if body.is_scalar:
        return written(work, average(algebra.scalar(body)))
    form = algebra.matrix(body)
    fixed = Combination(form.shape, (p for p in form if not _is_random_part(work, *p)))
    moving = form - fixed

    def entry(i: Term, j: Term) -> sp.Expr:
        return average(sums.entry(algebra, moving, i, j))

    return algebra.term(fixed + tables.tabulated(algebra, body.shape, entry))


def _is_random_part(work: Averager, word: Iterable[Any], coefficient: sp.Expr) -> bool:
    return bool(work.symbols(coefficient) or randoms(*(letter.term for letter in word)))
