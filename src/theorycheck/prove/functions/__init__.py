"""Unspecified functions: the inequalities of each class, and ways to combine them."""

from theorycheck.prove.functions import estimation, instances
from theorycheck.prove.functions.instances import standing_facts

__all__ = ["estimation", "instances", "standing_facts"]
