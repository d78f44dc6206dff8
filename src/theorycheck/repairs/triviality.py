"""Repairs that are true and teach nothing.

Some show in the form of a statement, and the others in its values on a bench.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from itertools import permutations

import numpy as np

from theorycheck import terms as T
from theorycheck.claims import Claim
from theorycheck.refute import forms
from theorycheck.repairs.bench import Bench
from theorycheck.repairs.sites import is_name, product, relation_of, tidied
from theorycheck.terms import Term

_TIE = 1e-9


def _operands(term: Term, op: T.Operator) -> Iterator[Term]:
    for part in term.args if term.op is op else ():
        yield from _operands(part, op)
    if term.op is not op:
        yield term


def _form(term: Term) -> Hashable:
    """The same for terms that differ only in brackets, and in the order of what commutes."""
    term = tidied(term)
    if (value := T.literal(term)) is not None:
        return value
    if term.op not in (T.ADD, T.MUL, T.INNER, T.HADAMARD, T.MAX, T.MIN):
        return term.op, term.data, *map(_form, term.args)
    parts = list(_operands(term, term.op))
    ordered = [p for p in parts if term.op is T.MUL and not p.is_scalar]
    loose = [_form(p) for p in parts if p not in ordered]
    return term.op, frozenset((form, loose.count(form)) for form in loose), *map(_form, ordered)


def _sides(statement: Term) -> tuple[Term, ...]:
    return T.oriented(relation_of(statement)).args[-2:]


def _cancels(term: Term) -> bool:
    """Whether a product has powers of one quantity both above and below the line."""
    lines: tuple[set[Term], set[Term]] = set(), set()

    def visit(part: Term, below: bool) -> None:
        if part.op in (T.MUL, T.DIV, T.NEG, T.SQRT):
            for k, factor in enumerate(part.args):
                visit(factor, below != (part.op is T.DIV and k == 1))
        elif part.op is T.POW and (T.literal(part.args[1]) or 0) > 0:
            visit(part.args[0], below)
        elif part.free:
            lines[below].add(part)

    visit(term, False)
    return not lines[0].isdisjoint(lines[1])


def _is_at_least_one(term: Term, positive: dict[Term, int]) -> bool:
    if term.op is T.MUL:
        return all(_is_at_least_one(part, positive) for part in term.args)
    if term.op is T.EXP or (term.op is T.POW and term.args[0] is T.EULER):
        return forms.sign(term.args[-1], positive) > 0
    return forms.is_natural(term) or (T.literal(term) or 0) >= 1


def _cancellations(statement: Term) -> int:
    parts = T.subterms(statement)
    inner = {arg for t in parts if t.op in (T.MUL, T.DIV) for arg in t.args}
    products = (t for t in parts if t.op in (T.MUL, T.DIV) and t not in inner)
    return sum(map(_cancels, products)) + sum(t.op is T.SUB and len({*t.args}) == 1 for t in parts)


def _holds_by_sign(statement: Term, hypotheses: Sequence[Term]) -> bool:
    if T.oriented(relation_of(statement)).op not in (T.LE, T.LT):
        return False
    orders = (_sides(h) for h in hypotheses if T.oriented(relation_of(h)).op in (T.LE, T.LT))
    positive = {large: 1 for small, large in orders if forms.is_zero(small)}
    small, large = _sides(statement)
    if small.op is T.PROBABILITY and _is_at_least_one(large, positive):
        return True
    summands = list(_operands(large, T.ADD))
    others = [part for part in summands if _form(part) != _form(small)]
    if len(others) < len(summands):
        return all(forms.sign(part, positive) > 0 for part in others)
    at_most_zero = forms.is_zero(small) or forms.sign(small, positive) < 0
    return at_most_zero and forms.sign(large, positive) > 0


def _is_arithmetic_on_sizes(term: Term) -> bool:
    return all(map(T.is_whole, term.free)) and not any(t.op is T.NAMED for t in T.subterms(term))


def _core(side: Term) -> Hashable:
    """Its form without the factors that are numbers, or are made of sizes."""
    parts = [part for part in _operands(side, T.MUL) if not _is_arithmetic_on_sizes(part)]
    return _form(product(parts) if parts else side)


def _restates(statement: Term, hypothesis: Term) -> bool:
    left, right = _sides(statement)
    if relation_of(hypothesis).op not in T.RELATIONS:
        return False
    if {*map(_core, _sides(hypothesis))} == {_core(left), _core(right)}:
        return True
    swaps = permutations(hypothesis.args) if hypothesis.op is T.EQ else ()
    return any(a.op is T.MUL and _form(_with(left, a, b)) == _form(right) for a, b in swaps)


def in_form(claim: Claim, written: Term) -> bool:
    """One side is the other, a part cancels itself, signs alone decide, or it is assumed."""
    statement = claim.statement
    left, right = _sides(statement)
    if _core(left) == _core(right) or _cancellations(statement) > _cancellations(written):
        return True
    # Whatever is added to make `x ≤ 1000` true says that x is at most 1000.
    varying = [side for side in (left, right) if side.free]
    if statement is written and len(varying) == 1 and varying[0].op is T.SYMBOL:
        return True
    if any(_restates(statement, hypothesis) for hypothesis in claim.hypotheses):
        return True
    return _holds_by_sign(statement, claim.hypotheses)


def loses_a_name(statement: Term, written: Term) -> bool:
    """A claim about fewer things is often a special case of the one that was meant."""
    lost = set(T.subterms(written)).difference(T.subterms(statement))
    return any(is_name(term) and not T.is_whole(term) for term in lost)


def _with(term: Term, old: Term, new: Term) -> Term:
    return T.rewrite(term, lambda part: new if part is old else part)


def _everywhere(bench: Bench, term: Term) -> np.ndarray:
    values = np.concatenate([s.values(bench.formulas(term)).ravel() for s in bench.drawn()])
    return values[np.isfinite(values)]


def _is_zero(bench: Bench, term: Term) -> bool:
    return not (abs(_everywhere(bench, term)) > _TIE).any()


def _is_constant(bench: Bench, term: Term) -> bool:
    values = _everywhere(bench, term)
    return not len(values) or np.ptp(values) <= _TIE * abs(values).max()


def _signs_decide(bench: Bench, statement: Term) -> bool:
    small, large = (_everywhere(bench, side) for side in _sides(statement))
    if _sides(statement)[0].op is T.PROBABILITY and (large >= 1 - _TIE).all():
        return True
    return bool(small.any() and large.any() and (small <= _TIE).all() and (large >= -_TIE).all())


def in_values(statement: Term, bench: Bench, written: Term, before: Bench) -> bool:
    """A side or a symbol has stopped varying, most of the domain is lost, or nothing is compared.

    `bench` has the hypotheses of the repair, and `before` those of the step as it is written.
    """
    if statement.op is T.DISTRIBUTED:
        return False
    margins = [s.margins(bench.formulas(statement))[1][0, s.met] for s in bench.drawn()]
    as_written = [s.margins(bench.formulas(written))[1][0, s.met] for s in bench.drawn()]
    defined, was_defined = (np.isfinite(np.concatenate(m)) for m in (margins, as_written))
    if not defined.any() or defined.sum() < 0.6 * was_defined.sum():
        return True
    is_inequality = relation_of(statement).op is not T.EQ
    if is_inequality and not (abs(np.concatenate(margins)) > _TIE).any():
        return True
    if bench is not before:
        symbols = [s for s in before.sampler.symbols if s.op is T.SYMBOL]
        if any(_is_constant(bench, s) and not _is_constant(before, s) for s in symbols):
            return True
    if statement.op is T.FOR_ALL:
        return False
    pairs = list(zip(statement.args, written.args, strict=True))
    vanishes = not is_inequality and bench is before and any(map(forms.is_zero, written.args))
    if vanishes:
        return False
    if any(_is_zero(bench, new) and not _is_zero(before, old) for new, old in pairs):
        return True
    if bench is before and all(_is_constant(bench, new) for new, _ in pairs):
        return not all(_is_constant(before, old) for _, old in pairs)
    return is_inequality and pairs[0][0].is_scalar and _signs_decide(bench, statement)


def adds_nothing(statement: Term, offered: Term, bench: Bench) -> bool:
    """Whether it is a multiple of an equation already offered, or weaker than an inequality."""
    is_equation = [relation_of(s).op is T.EQ for s in (statement, offered)]
    if is_equation[1] and not is_equation[0]:
        return True
    sample, new, old = bench.typical, bench.formulas(statement), bench.formulas(offered)
    if not any(is_equation):
        margin, offered_margin = sample.margins(new)[1], sample.margins(old)[1]
        return (
            relation_of(new).op is relation_of(old).op
            and not (margin > offered_margin + _TIE).any()
        )
    if new.op is not T.EQ or old.op is not T.EQ or new.args[0].shape != old.args[0].shape:
        return False
    a, b = (np.nan_to_num(sample.values(s.args[0])).ravel() for s in (new, old))
    return bool(abs(a @ b) >= (1 - _TIE) * np.linalg.norm(a) * np.linalg.norm(b))
