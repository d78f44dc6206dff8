"""O, o, Θ and ≲: their proofs, and the proofs that they fail."""

from theorycheck.prove.rates import growth
from theorycheck.prove.rates.divergence import disprove

__all__ = ["disprove", "growth"]
