"""A counterexample as a program that needs only NumPy, or only SymPy."""

from __future__ import annotations

from theorycheck.claims import Claim, Counterexample


class NoProgram(Exception):
    """Says why a counterexample cannot be written as such a program."""


def program(claim: Claim, found: Counterexample, library: str) -> str:
    raise NoProgram(f"no operator has a translation to {library} yet")
