"""Relations as polynomial constraints, and their refutation by z3 or by a checked certificate."""
