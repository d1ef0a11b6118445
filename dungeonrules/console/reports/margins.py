"""Estimates, written with as many figures as they have earned."""

import math

from dungeonrules.tools.playtest.simulation.estimates import Estimate


def places_for(estimate: Estimate) -> int:
    """As many decimal places as the margin makes worth reading, and enough that it does not read as 0."""
    if estimate.margin >= 0.2:
        return 0 if estimate.margin >= 2 else 1
    return next((places for places in range(2, 10) if round(estimate.margin, places)), 2)


def plus_minus(estimate: Estimate, places: int) -> str:
    return f"± {estimate.margin:,.{places}f}" if math.isfinite(estimate.margin) else "± ?"


def _format_change(estimate: Estimate, places: int) -> str:
    return f"{estimate.value:+z,.{places}f} {plus_minus(estimate, places)}".replace("-", "−")
