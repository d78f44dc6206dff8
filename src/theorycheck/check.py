"""The only place that picks a verdict."""

from __future__ import annotations

from theorycheck.budget import Budget
from theorycheck.claims import Claim, Result, Settings


def check_claim(claim: Claim, settings: Settings) -> Result:
    from theorycheck import refute

    return refute.test(claim.unfolded(), settings, Budget(settings.budget))
