"""Checking a step whose context was inferred from prose.

There a counterexample may only mean a hypothesis that we missed. So it stands only if nothing
in the text looks like one, and if no hypothesis that the text mentions, or that authors usually
leave unsaid, makes the step true. Unless every word was understood, there must also be evidence
of a mistake: one small edit makes the step true, or it is an identity in a few numbers that no
special value of them makes true.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import combinations

from theorycheck import terms as T
from theorycheck.checker import check_claim
from theorycheck.claims import Claim, Inferred, Proviso, Result, Settings, Verdict

SHARE = 0.25
"""Of a step's budget, for each proviso."""
MAX_PROVISOS = 12
MAX_NUMBERS = 4
ROUNDING = Fraction(1, 20)
"""How far, relatively, a rounded number may be from the exact one."""
_RATIONAL = {T.SYMBOL, T.ADD, T.SUB, T.NEG, T.MUL, T.DIV, T.POW}
_ELEMENTARY = {T.LOG, T.EXP, T.SQRT, T.SIN, T.COS, T.TAN, T.TANH}


def softened(result: Result, claim: Claim, inferred: Inferred | None, settings: Settings) -> Result:
    if inferred is None or result.verdict is not Verdict.REFUTED:
        return result
    brief = replace(settings, budget=SHARE * settings.budget)

    def verdict_with(provisos: Sequence[Proviso]) -> Verdict:
        more = tuple(h for proviso in provisos for h in proviso.hypotheses)
        return check_claim(Claim(claim.statement, claim.hypotheses + more), brief).verdict

    def follows(proviso: Proviso) -> bool:
        return all(
            check_claim(Claim(h, claim.hypotheses), brief).verdict.holds for h in proviso.hypotheses
        )

    def undecided(reason: str) -> Result:
        return Result(Verdict.UNDECIDED, reason, result.evidence)

    for words, statement in _other_readings(claim.unfolded().statement):
        if check_claim(Claim(statement, claim.hypotheses), brief).verdict.holds:
            return undecided(f"holds {words}")
    doubts = list(inferred.doubts)
    mentioned = [proviso for proviso in inferred.provisos if proviso.place is not None]
    usual = [proviso for proviso in inferred.provisos if proviso.place is None]
    provisos = mentioned[:MAX_PROVISOS] + usual
    harmless = []
    for proviso in provisos:
        verdict = verdict_with([proviso])
        where = f" (see {proviso.place})" if proviso.place else ""
        if verdict.holds:
            return undecided(f"holds if {proviso.words}{where}")
        if verdict is Verdict.REFUTED:
            harmless.append(proviso)
        elif proviso.place is not None and not follows(proviso):
            doubts.append(f"it may need {proviso.words}{where}")
    if doubts:
        return undecided(f"fails as it was read, but {doubts[0]}")
    if len(harmless) > 1 and verdict_with(harmless).holds:
        return undecided("holds if " + ", and ".join(proviso.words for proviso in harmless))
    if inferred.unsure:
        from theorycheck.repairs.slips import slip

        if _is_an_approximation(claim.unfolded().statement, brief):
            return undecided(r"it may be an approximation: if so, write \approx")
        if slip(claim, settings, inferred.evidence == "a wrong number") is not None:
            return result
        cases = _special_cases(claim) if inferred.evidence == "no special case" else []
        if not cases or any(verdict_with([case]).holds for case in cases):
            return undecided(f"fails as it was read, but {inferred.unsure}")
    return result


def _is_an_approximation(statement: T.Term, settings: Settings) -> bool:
    """Whether it equates a function with a rational one that is close to it near 0, or far out."""
    kinds = [{t.op for t in T.subterms(side) if t.free} - _RATIONAL for side in statement.args]
    if statement.op is not T.EQ or all(kinds) or not any(kinds):
        return False
    if not set.union(*kinds) <= _ELEMENTARY or not all(s.is_scalar for s in statement.free):
        return False
    numbers = [s for s in T.free_symbols(statement) if not T.is_whole(s)]
    points = (dict.fromkeys(numbers, T.as_term(value)) for value in (Fraction(1, 1000), 50))
    near = (_nearly(T.substitute(statement, point)) for point in points if point)
    return any(check_claim(Claim(each), settings).verdict.holds for each in near)


def _nearly(equation: T.Term) -> T.Term:
    left, right = equation.args
    return T.ABS(left - right) <= T.ABS(right) * ROUNDING


def _special_cases(claim: Claim) -> list[Proviso]:
    """For an identity in a few numbers, the values and ties that words are likely to give them.

    There is no such list for arrays, or for what is random in a way that we do not know.
    A worked example, which ends in a number, may have any values at all.
    """
    if any(T.literal(side) not in (None, 0, 1) for side in claim.statement.args):
        return []
    statement = claim.unfolded().statement
    symbols = [t for t in T.free_symbols(statement) if t.op is not T.RANDOM]
    if (
        T.unspecified(statement)
        or len(symbols) > MAX_NUMBERS
        or not all(s.is_scalar for s in symbols)
    ):
        return []
    numbers = [s for s in symbols if not T.is_whole(s)]
    cases = [T.EQ(x, value) for x in numbers for value in (0, 1, -1, Fraction(1, 2))]
    for x, y in combinations(symbols, 2):
        ties = [x - y, x + y, x + y - 1, x * y - 1, x**2 + y**2 - 1]
        cases += [T.EQ(tie, 0) for tie in ties[: 1 if T.is_whole(x) and T.is_whole(y) else None]]
    return [Proviso(str(case), (case,)) for case in cases]


def _other_readings(statement: T.Term) -> Iterator[tuple[str, T.Term]]:
    """What authors often mean without a word: binary logarithms, and rounded numbers."""
    readings = [("", statement)]
    parts = T.subterms(statement)
    has_e = any(term.op is T.EXP or term is T.EULER for term in parts)
    if any(term.op is T.LOG for term in parts) and not has_e:
        binary = T.rewrite(statement, lambda t: t / T.LOG(2) if t.op is T.LOG else t)
        readings.append(("if logarithms are to base 2, ", binary))
        yield "if logarithms are to base 2", binary
    if statement.op is T.EQ and statement.args[0].is_scalar and _may_be_rounded(statement):
        yield from ((words + "after rounding", _nearly(term)) for words, term in readings)


def _may_be_rounded(statement: T.Term) -> bool:
    """Whether it has a decimal in it, or equates numbers and no more."""
    numbers = (term.data for term in T.subterms(statement) if term.op is T.NUMBER)
    return any(n.denominator > 4 or (not statement.free and abs(n) >= 10) for n in numbers)
