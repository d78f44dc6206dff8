"""Inequalities between the means of powers that a goal has."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import permutations
from typing import NamedTuple

import sympy as sp

from theorycheck import terms as T
from theorycheck.algebra.probability.growth import is_integrable
from theorycheck.algebra.probability.setting import Stuck
from theorycheck.prove.lemma import Instance, within
from theorycheck.prove.probability.view import View
from theorycheck.terms import Term

MOST_POWERS = 5


class Power(NamedTuple):
    """`mean` is that of |base| to this order."""

    base: sp.Expr
    order: sp.Expr
    mean: Term

    def norm(self, view: View) -> Term:
        return self.mean ** view.algebra.term(1 / self.order)


def _powers(view: View, averages: list[Term]) -> Iterator[Power]:
    algebra = view.algebra
    for mean in (a for a in averages if a.op is T.MEAN and a.is_scalar):
        e = algebra.scalar(mean.args[0])
        base, order = e.as_base_exp()
        if isinstance(e, sp.Mul) and len(e.args) == 2:  # an odd power of |x| is x²ᵏ |x|
            (x, k), (size, one) = sorted(
                (f.as_base_exp() for f in e.args), key=lambda f: isinstance(f[0], sp.Abs)
            )
            if size == sp.Abs(x) and k.is_even:
                base, order = size, k + one
        is_size = order.is_even or algebra.is_nonnegative(base)
        is_power = is_size and not view.averager.symbols(order) and algebra.is_positive(order)
        if is_power and is_integrable(view.averager, e):
            yield Power(base.args[0] if isinstance(base, sp.Abs) else base, order, mean)


def between_powers(view: View, averages: list[Term]) -> Iterator[Instance]:
    algebra, powers = view.algebra, list(_powers(view, averages))[:MOST_POWERS]
    for a, b in permutations(powers, 2):
        if {a.order, b.order} <= {1, 2}:
            continue  # the Cauchy-Schwarz inequality has these
        signs = T.AND(a.mean >= 0, b.mean >= 0)
        if a.base == b.base and algebra.is_nonnegative(b.order - a.order):
            yield Instance("Lyapunov's inequality", T.AND(signs, a.norm(view) <= b.norm(view)))
        elif view.quickly(sp.Eq(1 / a.order + 1 / b.order, 1)) is not None:
            with suppress(Stuck):
                for product in (sp.Abs(a.base * b.base), a.base * b.base):
                    bound = within(algebra.term(view.mean(product)), a.norm(view) * b.norm(view))
                    yield Instance("Hölder's inequality for means", T.AND(signs, bound))
    for a, b, c in permutations(powers, 3):
        orders = (a.order, b.order, c.order)
        is_whole = all(order in range(1, 9) for order in orders)
        if is_whole and a.base == b.base == c.base and a.order < b.order < c.order:
            i, j, k = map(int, orders)
            bound = b.mean ** (k - i) <= a.mean ** (k - j) * c.mean ** (j - i)
            yield Instance("Littlewood's inequality", T.AND(a.mean >= 0, c.mean >= 0, bound))
