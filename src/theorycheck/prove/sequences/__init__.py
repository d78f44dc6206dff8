"""Sequences, and sums up to a natural number: induction, and what makes it go through."""

from theorycheck.prove.sequences import averages, strategies

__all__ = ["averages", "strategies"]
