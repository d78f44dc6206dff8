"""Inequalities about the averages that have no closed form, and about tails that have one."""

from theorycheck.prove.probability import moments, pointwise, tails
