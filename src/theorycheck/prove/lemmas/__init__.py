"""The library of lemmas, by subject. Each file states its lemmas, then how to look for instances."""

from theorycheck.prove.lemmas import determinants, minimisers, norms, quadratic, spectra, summation
