"""What is checked, and what comes of it."""

from theorycheck.claims.evidence import Counterexample, Evidence, Proof, Search, Test
from theorycheck.claims.settings import Settings
from theorycheck.claims.step import (
    Claim,
    Display,
    Inferred,
    Place,
    Premise,
    Proviso,
    Step,
    Unreadable,
    Variant,
)
from theorycheck.claims.verdict import BestConstant, Result, Suggestion, Verdict
