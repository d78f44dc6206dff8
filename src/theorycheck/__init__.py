"""Checks the mathematics of machine learning and statistics, step by step."""
