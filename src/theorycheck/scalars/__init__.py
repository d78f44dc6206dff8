"""Sound reasoning about real scalar SymPy expressions.

A partial function has an unknown real value outside its domain, so callers state domain
conditions as facts. Every method may fail to find a proof; none claims one that it does not have.

`signs` answers small questions quickly, and `decide` searches for a proof with the methods in
`polynomial`, `calculus` and `limits`.
"""

from theorycheck.scalars.calculus.integrals import closed_integral
from theorycheck.scalars.calculus.series import closed_product, closed_sum
from theorycheck.scalars.decide import is_zero, prove
from theorycheck.scalars.facts import Fact
from theorycheck.scalars.limits.growth import compare_growth
from theorycheck.scalars.limits.questions import DoesNotExist, eventually, limit, when_eventually
from theorycheck.scalars.polynomial.system import abstract
from theorycheck.scalars.rewriting import simplified
from theorycheck.scalars.signs import Signs

__all__ = [
    "DoesNotExist",
    "Fact",
    "Signs",
    "abstract",
    "closed_integral",
    "closed_product",
    "closed_sum",
    "compare_growth",
    "eventually",
    "is_zero",
    "limit",
    "prove",
    "simplified",
    "when_eventually",
]
