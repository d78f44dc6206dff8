"""Verdicts that do not rest on the last digits of a float.

`math.sqrt(2)` reaches us as a decimal of 17 digits, which stands for an unknown number close by. A
proof counts if it covers all such numbers, or for many floats, if it survives moving them both
ways. A counterexample counts if it meets the hypotheses with room to spare, and misses the claim by
more than moving the floats could make up.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import reduce
from operator import add

from theorycheck import terms as T
from theorycheck.checker import check_claim
from theorycheck.claims import Claim, Result, Settings, Verdict
from theorycheck.terms import Term

SPREAD = Fraction(1, 10**6)
"""Relative, and wide enough for single precision."""
DIGITS = 12
"""A decimal with this many is taken to be rounded."""
FEW = 4
"""Up to this many floats are moved one by one."""
PROVING = 0.02
"""The share of the budget for proofs, where only a counterexample is of use."""

Move = Callable[[Term], Term]


def _is_rounded(term: Term) -> bool:
    if term.op is not T.NUMBER or (number := term.data).denominator == 1:
        return False
    is_decimal = 10 ** number.denominator.bit_length() % number.denominator == 0
    while is_decimal and number.denominator > 1:
        number *= 10
    return is_decimal and abs(number) >= 10 ** (DIGITS - 1)


def rounded_in(claim: Claim) -> list[Term]:
    return list(filter(_is_rounded, T.subterms(claim.statement, *claim.hypotheses)))


def _move(numbers: Sequence[Term], shifts: Sequence[Term | Fraction]) -> Move:
    """Each shift is a share of `SPREAD`."""
    moved = {x: x * (1 + shift * SPREAD) for x, shift in zip(numbers, shifts, strict=True)}
    return lambda term: T.rewrite(term, lambda node: moved.get(node, node))


def _shifts(numbers: Sequence[Term], direction: int) -> list[Fraction]:
    """Unequal, so that they do not cancel."""
    return [Fraction(direction * (100 - 74 * k % 201), 100) for k in range(len(numbers))]


def _moves(numbers: Sequence[Term], direction: int) -> list[Move]:
    groups = (numbers[k::FEW] for k in range(min(len(numbers), FEW)))
    return [_move(group, _shifts(group, direction)) for group in groups]


def _loosened(statement: Term, moves: Sequence[Move]) -> Term:
    """True wherever some numbers close by could make the statement true."""
    if not rounded_in(Claim(statement)):
        return statement
    if statement.op in (T.AND, T.OR):
        return statement.with_args(_loosened(part, moves) for part in statement.args)
    relation = T.oriented(statement)
    if relation.op not in (T.EQ, T.LE, T.LT, T.PRECEQ, T.PREC):
        return T.TRUE
    gap = relation.args[0] - relation.args[1]
    size = T.ABS if gap.is_scalar else T.FROBENIUS
    slack = reduce(add, (size(move(gap) - gap) for move in moves))
    if relation.op is T.EQ:
        return size(gap) <= slack
    return relation.op(gap, slack if gap.is_scalar else slack * T.identity_like(gap))


def _proofs_close_by(
    claim: Claim, settings: Settings, lemmas: tuple[Term, ...], numbers: list[Term]
) -> Iterator[Result]:
    moves, bounds = [_move(numbers, _shifts(numbers, direction)) for direction in (1, -1)], []
    if len(numbers) <= FEW:
        errors = [T.real(rf"\mathrm{{error}}_{{{k}}}") for k in range(len(numbers))]
        moves, bounds = [_move(numbers, errors)], [b for e in errors for b in (e >= -1, e <= 1)]
    for move in moves:
        moved = Claim(move(claim.statement), (*map(move, claim.hypotheses), *bounds))
        yield check_claim(moved, settings, tuple(map(move, lemmas)))


def _firm_refutation(claim: Claim, settings: Settings, numbers: list[Term]) -> Result:
    up, down = _moves(numbers, 1), _moves(numbers, -1)
    moved = (move(h) for h in claim.hypotheses for move in up + down)
    loose = Claim(_loosened(claim.statement, up), (*claim.hypotheses, *moved))
    return check_claim(loose, settings, proving=PROVING * settings.budget)


def check_rounded(claim: Claim, settings: Settings, lemmas: tuple[Term, ...] = ()) -> Result:
    """The result of `check_claim`, unless other numbers that round alike could change it."""
    result = check_claim(claim, settings, lemmas)
    whole = Claim(T.AND(claim.statement, *lemmas), claim.hypotheses).unfolded()
    if not (numbers := rounded_in(whole) and rounded_in(whole.split()[0])):
        return result
    again = result
    if result.verdict is Verdict.PROVED:
        others = _proofs_close_by(claim.unfolded(), settings, lemmas, numbers)
        again = next((other for other in others if other.verdict is not Verdict.PROVED), result)
        if again.verdict is Verdict.SUPPORTED:
            return replace(again, reason=f"{again.reason}; its floats may be rounded")
    elif result.verdict is Verdict.REFUTED:
        again = _firm_refutation(claim.unfolded(), settings, numbers)
    if again.verdict is result.verdict:
        return result
    return Result(
        Verdict.UNDECIDED,
        f"the verdict may rest on the rounding of the float {float(numbers[0].data)}: "
        "write that number exactly, as with sqrt(2), pi or frac(1, 3)",
    )
