"""What some hypotheses require of one symbol, sorted into kinds that `recipes` can build.

It also says how much would be left to luck, and what the other symbols must then satisfy.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import product

from theorycheck import terms as T
from theorycheck.refute import forms
from theorycheck.refute.adjustments import Linear, Scaling
from theorycheck.refute.bounds import (
    Bound,
    Ranges,
    Signs,
    isolated,
    peeled,
    quantified,
    unquantified,
)
from theorycheck.refute.roots import is_smooth
from theorycheck.refute.supports import scalar_law

_EXCLUSIVE = ("equal", "gram", "projector", "order", "eigenvalue", "singular value", "entry")
_EFFORT = {"scale": 0.1, "order": 0.1, "gram": 0.1, "equal": 0.05}


def _tabulated(term: T.Term, indices: Sequence[T.Term | None], ranges: Ranges) -> T.Term:
    """The array of a scalar's values, with an index or None for its rows and for its columns."""
    ends = {index: high for index, _, high in ranges}
    if not any(index in term.free for index in ends):
        return term
    spare = T.fresh_index(term, *ends)
    i, j = (spare if index is None else index for index in indices)
    return T.TABLE(i, j, ends.get(i, 1), ends.get(j, 1), term)


class Requirements:
    def __init__(
        self, symbol: T.Term, hypotheses: Sequence[T.Term], hints: Sequence[T.Term], signs: Signs
    ) -> None:
        """Both lists are normalised. A hint that cannot be followed is dropped."""
        self.symbol = symbol
        self.statements = [*hypotheses, *hints]
        self.bounds: dict[str, list[Bound]] = defaultdict(list)
        self.linear: list[Linear] = []
        self.symmetric = False
        self.left_over: list[T.Term] = []
        self._signs = signs
        self.avoided: list[T.Term] = []
        self._also_scalable: list[Bound] = []
        self.whole = forms.is_integer(symbol)
        for statement in self.statements:
            if not self._sort(statement) and statement in hypotheses:
                self.left_over.append(statement)
        self._prefer_scaling()
        self.perpendicular = list(self._take_perpendicular())
        self.equation = self._take_equation()
        self.scalings = list(self._group_scalings())

    def _sort(self, statement: T.Term) -> bool:
        s = self.symbol
        ranges, body = unquantified(statement)
        if body.op is T.SYMMETRIC and body.args[0] is s:
            self.symmetric = True
            return True
        if body.op is T.IS_INTEGER and self._entry_indices(body.args[0], ranges):
            self.whole = True
            return True
        if body.op is T.EQ and s in body.args and self._is_square_of_symbol(body):
            self.bounds["projector"].append(Bound(s, 0, s, source=statement))
            return True
        if (
            body.op is T.EQ
            and (other := self._disjoint_from(*body.args)) is not None
            and not ranges
        ):
            self.avoided.append(other)
            return True
        bounds = isolated(statement, s, self._signs)
        if T.has_named_law(s) and not T.FAMILIES[scalar_law(s).op].discrete:
            bounds = [replace(bound, strict=True) for bound in bounds]  # an edge has probability 0
        sorted_bounds = [found for bound in bounds for found in self._kinds(bound)]
        direct = bool(sorted_bounds) and all(kind != "scale" for kind, _ in sorted_bounds)
        if not direct and (linear := self._as_linear(statement)):
            self.linear.append(linear)
            self._also_scalable.extend(bound for kind, bound in sorted_bounds if kind == "scale")
            return True
        for kind, bound in sorted_bounds:
            self.bounds[kind].append(bound)
        return bool(sorted_bounds)

    def _disjoint_from(self, product: T.Term, zero: T.Term) -> T.Term | None:
        """The array whose entrywise product with the symbol is zero."""
        if product.op is T.HADAMARD and self.symbol in product.args and forms.is_zero(zero):
            return next((arg for arg in product.args if self.symbol not in arg.free), None)
        return None

    def _is_square_of_symbol(self, equation: T.Term) -> bool:
        s = self.symbol
        square = s.shape.rows == s.shape.cols and not s.is_scalar
        return square and any(side in (s * s, s**2) for side in equation.args)

    def _entry_indices(self, term: T.Term, ranges: Ranges) -> list[T.Term | None]:
        """The row and column index, if a term stands for every entry of the symbol."""
        s = self.symbol
        if term is s and s.is_scalar and not ranges:
            return [None, None]
        if term.op not in (T.COMPONENT, T.ENTRY) or term.args[0] is not s:
            return []
        indices = term.args[1:]
        if len(set(indices)) == len(ranges) == len(indices) and all(
            self._covers(ranges, index, size) for index, size in zip(indices, s.shape, strict=False)
        ):
            return [*indices, None][:2]
        return []

    def _covers(self, ranges: Ranges, index: T.Term, size: T.Dim) -> bool:
        full = (T.as_term(1), T.dim_term(size))
        return any(k is index and (low, high) == full for k, low, high in ranges)

    def _kinds(self, bound: Bound) -> Iterator[tuple[str, Bound]]:
        s, atom, side = self.symbol, bound.atom, bound.side
        inside = atom.args[0] if atom.op is T.ABS else atom
        if indices := self._entry_indices(inside, bound.ranges):
            # A rank or a support is better built to fit its bound than counted afterwards.
            if not (self.whole and forms.has_any(bound.limit, {T.L0, T.RANK})):
                kind = "magnitude" if atom.op is T.ABS else "entry" if side else "equal"
                yield kind, replace(bound, limit=_tabulated(bound.limit, indices, bound.ranges))
        elif bound.ranges:
            yield from self._indexed_kinds(bound)
        elif atom is s:
            factor = T.identity_factor(bound.limit) if side else None
            if factor is None:
                yield "order" if side else "equal", bound
            else:
                yield "eigenvalue", replace(bound, limit=factor)
        elif not atom.is_scalar and atom in self.grams():
            if not side:
                yield "gram", bound
            elif (factor := T.identity_factor(bound.limit)) is not None and not forms.is_zero(
                factor
            ):
                yield "singular value", replace(bound, limit=T.SQRT(T.MAX(factor, 0)))
        elif atom.args[:1] == (s,) and (kind := self._measure(atom.op, side)):
            yield kind, bound
        elif self._can_scale(bound) and (forms.degree(atom, s) or self._centre(atom) is not None):
            yield "scale", bound

    def _can_scale(self, bound: Bound) -> bool:
        return bound.atom.is_scalar and not self.whole and not forms.is_zero(bound.limit)

    def grams(self) -> tuple[T.Term, T.Term]:
        return self.symbol.T * self.symbol, self.symbol * self.symbol.T

    def _measure(self, op: T.Operator, side: int) -> str:
        if op in (T.L0, T.RANK) and side >= 0:
            return "support" if op is T.L0 else "rank"
        if (op, side) in ((T.LAMBDA_MIN, -1), (T.LAMBDA_MAX, 1)):
            return "eigenvalue"
        return "singular value" if (op, side) == (T.SIGMA_MIN, -1) else ""

    def _indexed_kinds(self, bound: Bound) -> Iterator[tuple[str, Bound]]:
        s, atom = self.symbol, bound.atom
        if len(bound.ranges) != 1 or T.literal(bound.ranges[0][1]) != 1:
            return
        index = bound.ranges[0][0]
        if index not in atom.free or not (self._can_scale(bound) and forms.degree(atom, s)):
            return
        axis = self._axis(atom, bound.ranges)
        if axis is not None or bound.side == 1 or atom.args == (s, index, index):
            indices = [None, index] if axis == -2 else [index, None]
            limit = _tabulated(bound.limit, indices, bound.ranges)
            yield "scale", replace(bound, atom=_tabulated(atom, indices, bound.ranges), limit=limit)

    def _axis(self, atom: T.Term, ranges: Ranges) -> int | None:
        """The axis of the slices, if the atom sees just the row or the column that is indexed."""
        index, s = ranges[0][0], self.symbol
        uses = [part for part in T.subterms(atom) if s in part.args]
        for axis, op, place in ((-1, T.ROW, 1), (-2, T.COLUMN, -1)):
            if self._covers(ranges, index, s.shape[axis + 1]) and all(
                part.op in (op, T.ENTRY)
                and part.args[place] is index
                and part.args.count(index) == 1
                for part in uses
            ):
                return axis
        return None

    def _centre(self, atom: T.Term) -> T.Term | None:
        """The c for which the atom is a norm of a multiple of the symbol minus c."""
        if atom.op not in forms.NORMS or not forms.is_affine(atom.args[0], self.symbol):
            return None
        inside = atom.args[0]
        solved = peeled(Bound(inside, 0, T.zeros(inside.shape)), self.symbol, {})[0]
        return solved.limit if solved.atom is self.symbol else None

    def _as_linear(self, statement: T.Term) -> Linear | None:
        ranges, body = unquantified(statement)
        if body.op not in (T.EQ, T.LE, T.LT) or self.whole:
            return None
        residual = body.args[0] - body.args[1]
        if not forms.is_affine(residual, self.symbol):
            return None
        for index, low, high in ranges:
            if len(ranges) > 2 or not residual.is_scalar or not low.free.isdisjoint(ranges[0][:1]):
                return None
            if not high.free.isdisjoint(ranges[0][:1]):
                return None
            residual = T.substitute(residual, {index: index + low - 1})
        if ranges:
            counted = tuple((index, low, high - low + 1) for index, low, high in ranges)
            try:
                residual = _tabulated(residual, [*(r[0] for r in ranges), None][:2], counted)
            except T.TermError:
                return None
        return Linear(residual, body.op, statement)

    def _prefer_scaling(self) -> None:
        """Projection would take a value out of a cone, such as that of the simplex."""
        if any(self.bounds[kind] for kind in ("entry", "eigenvalue", "support", "rank")):
            for bound in self._also_scalable:
                diagonal = bound.atom.op is T.TABLE and bound.atom.args[4].op is T.ENTRY
                kind = "diagonal" if diagonal and not bound.side else "scale"
                self.bounds[kind].append(bound)
                self.linear = [other for other in self.linear if other.source is not bound.source]
        if self.symmetric and self.linear:
            s = self.symbol
            self.linear.append(Linear(s - s.T, T.EQ, T.SYMMETRIC(s)))

    def _take_perpendicular(self) -> Iterator[T.Term]:
        """Beside XᵀX = G, each M with MᵀX = 0, since projecting would spoil the former."""
        s = self.symbol
        if self.bounds["gram"] and self.bounds["gram"][0].atom is self.grams()[0]:
            for linear in self.linear[:]:
                side, zero = linear.source.args if linear.source.op is T.EQ else (s, s)
                if (
                    forms.is_zero(zero)
                    and side.op is T.MUL
                    and (side.args[0] is s.T or side.args[1] is s)
                ):
                    other = side.args[1] if side.args[0] is s.T else side.args[0].T
                    if other.shape.rows == s.shape.rows:
                        self.linear.remove(linear)
                        yield other

    def _take_equation(self) -> T.Term | None:
        """An equation that a real scalar can only be solved for numerically."""
        if self.symbol.is_scalar and not (self.whole or self.linear or self.bounds["equal"]):
            for statement in self.left_over:
                if statement.op is T.EQ and statement.args[0].is_scalar and is_smooth(statement):
                    self.left_over.remove(statement)
                    return statement
        return None

    def _group_scalings(self) -> Iterator[Scaling]:
        bounds = self.bounds["scale"]
        for atom in dict.fromkeys(b.atom for b in sorted(bounds, key=lambda b: not b.side)):
            group = tuple(bound for bound in bounds if bound.atom is atom)
            degree, ranges = forms.degree(atom, self.symbol), group[0].ranges
            if degree:
                axis = self._axis(atom.args[-1], ranges) if ranges else None
                yield Scaling(group, degree, axis=axis)
            else:
                yield Scaling(group, Fraction(1), self._centre(atom))

    def effort(self) -> float:
        """How much is left to luck if this symbol is built last. 0 means nothing."""
        present = [kind for kind in _EXCLUSIVE if self.bounds[kind]]
        effort = sum(_EFFORT.get(kind, 0) * len(bounds) for kind, bounds in self.bounds.items())
        effort += 0.5 * max(len(present) - 1, 0) + 0.3 * (len(self.bounds["order"]) > 1)
        effort += 5 * max(len(self.bounds["equal"]) + len(self.bounds["gram"]) - 1, 0)
        effort += 4 * (self.equation is not None)
        for linear in self.linear:
            effort += 0.3 + 0.5 * bool(present)
            if linear.relation is T.EQ and linear.source.op is not T.SYMMETRIC:
                spare = _count(self.symbol) - _count(linear.residual)
                trivial = forms.degree(linear.source, self.symbol) is not None
                effort += 6 * (spare < 0) + 3 * (spare == 0 and trivial)
        for statement in self.left_over:
            op = unquantified(statement)[1].op
            effort += 10 if op is T.EQ else 0 if op in (T.NE, T.INVERTIBLE, T.SYMMETRIC) else 1
        return effort

    def hints(self) -> Iterator[T.Term]:
        """What the earlier symbols must satisfy, for there to be a value at all."""
        s = self.symbol
        for bounds in self.bounds.values():
            yield from (quantified(b.ranges, need) for b in bounds for need in b.needs)
        if equal := self.bounds["equal"]:
            if equal[0].limit.shape == s.shape and s.op is T.SYMBOL:
                others = (other for other in self.statements if other is not equal[0].source)
                yield from (T.substitute(other, {s: equal[0].limit}) for other in others)
            return
        for kind in ("entry", "eigenvalue", "scale", "magnitude"):
            for low, high in product(self.bounds[kind], repeat=2):
                comparable = kind != "scale" or low.atom is high.atom
                scalars = low.limit.is_scalar and high.limit.is_scalar
                if low.side < 0 < high.side and comparable and scalars:
                    yield (T.LT if low.strict or high.strict else T.LE)(low.limit, high.limit)
        for kind in ("scale", "magnitude", "support", "rank"):
            for bound in self.bounds[kind]:
                if bound.side >= 0 and bound.limit.is_scalar and forms.sign(bound.atom, {}) == 1:
                    yield bound.limit > 0 if bound.strict else bound.limit >= 0
        yield from (T.SUCCEQ(b.limit, T.zeros(b.limit.shape)) for b in self.bounds["gram"])
        ordered = self.ordered()
        if self.bounds["order"]:
            if self.symmetric or self.bounds["eigenvalue"]:
                yield from (T.SYMMETRIC(bound.limit) for bound in self.bounds["order"])
            if len(ordered) == 2:
                yield T.PRECEQ(ordered[-1], ordered[1])

    def ordered(self) -> dict[int, T.Term]:
        """One matrix below (-1) and one above (1), where there are any."""
        if not self.bounds["order"]:
            return {}
        unit = T.identity_like(self.symbol)
        ends = {bound.side: bound.limit * unit for bound in self.bounds["eigenvalue"]}
        return ends | {bound.side: bound.limit for bound in self.bounds["order"]}


def _count(array: T.Term) -> int:
    """The number of entries, at a typical size."""
    entries = array.shape.rows * array.shape.cols
    return int(entries.subs(dict.fromkeys(entries.free_symbols, 4)))
