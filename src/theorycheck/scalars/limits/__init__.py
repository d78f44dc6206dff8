"""Limits, eventual signs and orders of growth, in every case of the parameters."""
