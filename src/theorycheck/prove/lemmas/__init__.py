"""The library of lemmas, by subject. Each file states some, then looks for their instances."""

from theorycheck.prove.lemmas import determinants, minimisers, norms, quadratic, spectra, summation
