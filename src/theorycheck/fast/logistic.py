"""Logistic regression with a ridge penalty, by Newton's method with backtracking."""

from __future__ import annotations

import numpy as np
from scipy.special import expit


def fit(x: np.ndarray, signs: np.ndarray, penalty: float) -> np.ndarray:
    """The minimiser of Σ log(1 + exp(-y_i wᵀx_i)) + λ‖w‖² / 2, for λ > 0."""
    n, p = x.shape
    if n < p:
        # The minimiser lies in the span of the rows.
        basis, triangle = np.linalg.qr(x.T)
        return basis @ fit(triangle.T, signs, penalty)
    signed, w = x * signs[:, None], np.zeros(p)

    def loss(w: np.ndarray) -> float:
        return np.logaddexp(0, -signed @ w).sum() + penalty * (w @ w) / 2

    value = loss(w)
    for _ in range(200):
        wrong = expit(-signed @ w)
        gradient = penalty * w - wrong @ signed
        rooted = signed * np.sqrt(wrong * (1 - wrong))[:, None]
        step = np.linalg.solve(rooted.T @ rooted + penalty * np.eye(p), gradient)
        if gradient @ step <= 1e-10 * value:
            return w - step
        while (lower := loss(w - step)) > value - (gradient @ step) / 4:
            step /= 2
        w, value = w - step, lower
    raise ArithmeticError("logistic regression did not converge")
