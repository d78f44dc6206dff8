"""What a user may set."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    seed: int = 0
    budget: float = 10_000
    """Work for each step. One unit is about a millisecond on one core."""
    tolerance: float = 0.02
    """A statistical test supports a claim only if it would notice a relative error this large."""
    error_rate: float = 1e-6
    """The most that a step's statistical tests, together, may risk refuting a true claim."""
    direct: bool = False
    """Simulations draw every entry, where they might draw a statistic of the same law."""
    repairs: bool = True
    """Whether to look for repairs of a refuted or ill-formed step."""
    best_constant: bool = False
    """Whether to look for the best constant of each inequality."""
    unused_hypotheses: bool = False
    """Whether to look for hypotheses that a proof does not need."""
