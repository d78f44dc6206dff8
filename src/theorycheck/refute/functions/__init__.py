"""Explicit functions to stand for unspecified ones, built to lie in the assumed class."""

from theorycheck.refute.functions.building import function_maker
