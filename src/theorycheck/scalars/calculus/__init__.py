"""Inequalities by derivatives and by intervals; sums and integrals in closed form."""
