"""Claims and derivations written in Python."""

from theorycheck.api.chains import Chain
from theorycheck.api.checking import Session, assert_holds, check
from theorycheck.api.conversion import to_sympy
from theorycheck.api.derivation import Derivation
from theorycheck.api.parts import (
    Assumption,
    Citation,
    Declaration,
    Definition,
    Fact,
    Line,
    Pitfall,
    Text,
    Theorem,
    Use,
)
from theorycheck.api.reports import Report
from theorycheck.api.simulation import Simulation
from theorycheck.claims import Verdict
