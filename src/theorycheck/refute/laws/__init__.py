"""Claims about every law: small laws with finite support, built to meet the assumptions exactly."""

from theorycheck.refute.laws.beside import beside_laws
from theorycheck.refute.laws.search import search_laws
