"""Gaussian processes and random matrices."""
