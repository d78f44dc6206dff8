"""Proofs for every dimension and value. No sampling is part of an argument.

`goals.show` tries the tactics; each module below adds its own as it is imported.
"""

from __future__ import annotations

from collections.abc import Container, Iterable
from contextlib import suppress

from theorycheck import terms as T
from theorycheck.algebra import Algebra, assume, holds
from theorycheck.algebra.probability import needs_finite_means
from theorycheck.algebra.statements import assuming
from theorycheck.budget import Budget, OutOfBudget, processor_limit
from theorycheck.claims import Claim, Proof
from theorycheck.prove import (
    coordinates,
    functions,
    identities,
    inequalities,
    lemmas,
    probability,
    sequences,
    termwise,
    union,
)
from theorycheck.prove.goals import Goal, Tactic, show
from theorycheck.prove.lemma import Cited
from theorycheck.prove.rates import disprove
from theorycheck.sympy_bridge import Untranslatable
from theorycheck.terms.domains import conditions

FINITE_MEANS = 2500
"""Work for showing that the means which a proof took for numbers are finite."""


def prove(
    claim: Claim, budget: Budget, method: Tactic = show, barred: Container[str] = ()
) -> Proof | None:
    """A proof of an unfolded claim. It may be vacuous: the caller must find a witness.

    `method` may be a single tactic, and `barred` names lemmas to do without.
    """
    # A safety net for SymPy's own work, which the budget cannot count.
    with suppress(OutOfBudget, Untranslatable), processor_limit(5 + min(budget.left, 1e6) / 200):
        algebra = assuming(claim, budget, barred)
        assume(algebra, functions.standing_facts(algebra, claim.statement))
        account = method(Goal(algebra, claim.statement))
        if account is not None and not needs_finite_means(
            claim.statement, claim.hypotheses, Budget(FINITE_MEANS)
        ):
            return Proof(
                account=tuple(name for name in account if not isinstance(name, Cited)),
                where=conditions(claim.statement),
                given=tuple(str(name) for name in account if isinstance(name, Cited)),
            )
    return None


def worth_stating(domain: Iterable[T.Term], hypotheses: Iterable[T.Term]) -> tuple[T.Term, ...]:
    """The conditions of a domain that the hypotheses do not plainly imply."""
    domain = tuple(dict.fromkeys(domain))
    with suppress(OutOfBudget, Untranslatable):
        algebra = Algebra(Budget(100))
        assume(algebra, hypotheses if domain else ())
        return tuple(condition for condition in domain if not holds(algebra, condition))
    return domain
