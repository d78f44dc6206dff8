"""Arithmetic that cannot be wrong: exact rationals where they suffice, else balls."""
