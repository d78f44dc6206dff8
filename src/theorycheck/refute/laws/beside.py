"""Claims that mention no unspecified law, in a context that assumes something of one.

The ordinary methods are much stronger than a search over laws, so they go first, without those
assumptions. What holds without them holds with them. A counterexample stands if some law meets
the assumptions at its values.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction

from theorycheck import terms as T
from theorycheck.budget import Budget
from theorycheck.claims import Claim, Counterexample, Result, Settings, Verdict
from theorycheck.refute.laws.search import search_laws

Tester = Callable[[Claim, Settings, Budget], Result]


def beside_laws(claim: Claim, settings: Settings, budget: Budget, test: Tester) -> Result:
    assumptions = tuple(h for h in claim.hypotheses if T.unspecified(h))
    plain = Claim(claim.statement, tuple(h for h in claim.hypotheses if h not in assumptions))
    shared = [s for s in T.free_symbols(*assumptions) if s in plain.symbols()]

    def can_be_met(*hypotheses: T.Term) -> bool:
        allowance = budget.share(settings.budget / 20)
        return search_laws(Claim(T.TRUE, hypotheses), settings, allowance, brief=True).verdict.holds

    result = test(plain, settings, budget.share(0.7 * budget.left))
    if result.verdict is Verdict.SUPPORTED and can_be_met(*claim.hypotheses):
        return result
    if isinstance(example := result.evidence, Counterexample):
        values = [example.values.get(T.name_of(s)) for s in shared]
        if all(isinstance(value, int | str) and "≈" not in str(value) for value in values):
            pairs = zip(shared, values, strict=True)
            pins = [T.EQ(s, Fraction(str(value))) for s, value in pairs if s.op is T.SYMBOL]
            if len(pins) == len(shared) and can_be_met(*claim.hypotheses, *pins):
                notes = (*example.notes, "some law meets the assumptions at these values")
                return replace(result, evidence=replace(example, notes=notes))
    with_laws = search_laws(claim, settings, budget)
    if result.verdict.fails and with_laws.verdict.holds and all(map(T.is_whole, shared)):
        return Result(Verdict.UNDECIDED, "it fails at sizes too large to build a law for")
    return with_laws
