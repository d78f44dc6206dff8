"""Explicit functions to stand for unspecified ones, built to lie in the assumed class."""
