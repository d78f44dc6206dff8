"""Sound reasoning about real scalar SymPy expressions.

A partial function has an unknown real value outside its domain, so callers state domain
conditions as facts. Every method may fail to find a proof; none claims one that it does not have.
"""

from theorycheck.scalars.decide import prove
from theorycheck.scalars.facts import Fact
from theorycheck.scalars.identities import is_zero
from theorycheck.scalars.polynomials import abstract
from theorycheck.scalars.rewriting import simplified
from theorycheck.scalars.signs import Signs

__all__ = ["Fact", "Signs", "abstract", "is_zero", "prove", "simplified"]
