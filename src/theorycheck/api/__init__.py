"""Claims and derivations written in Python."""

from theorycheck.api.chains import Chain
from theorycheck.api.checking import Session, assert_holds, check
from theorycheck.api.derivation import Derivation
from theorycheck.api.exporting import to_sympy
from theorycheck.api.parts import Citation, Fact, Line, Text
from theorycheck.api.reports import Report
from theorycheck.api.simulation import Simulation
from theorycheck.claims import Verdict
