"""Guessing the limit of a sequence of floats. Nothing here is rigorous."""

from __future__ import annotations

import numpy as np


def accelerated(sequence: np.ndarray, rounds: int = 5) -> tuple[np.ndarray, np.ndarray]:
    """The limit along the first axis and an estimate of its error, by Wynn's epsilon method.

    Each round removes one geometric part of the error. A power of n is one, if n doubles.
    """
    best, error = sequence[-1], abs(sequence[-1] - sequence[-2])
    before, column = np.zeros_like(sequence), sequence
    for _ in range(min(rounds, (len(sequence) - 3) // 2)):
        for _ in range(2):
            before, column = column, before[1 : len(column)] + 1 / np.diff(column, axis=0)
        spread = abs(np.diff(column[-3:], axis=0)).sum(axis=0)
        best, error = np.where(spread < error, column[-1], best), np.fmin(spread, error)
    return best, error
