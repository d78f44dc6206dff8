"""Checks the mathematics of machine learning and statistics, step by step."""

__version__ = "0.1.0"
