"""Figures as a designer reads them."""

import math

from dungeonrules.tools.playtest.balance.options import Question
from dungeonrules.tools.playtest.balance.trials import Gap, Measure


def percent(share: float) -> str:
    """Never rounds the possible to 0% or the uncertain to 100%."""
    return "<1%" if 0 < share < 0.005 else ">99%" if 0.995 <= share < 1 else f"{share:.0%}"


def _places(margin: float) -> int:
    """As many as it takes for the margin not to read as 0."""
    return 0 if margin >= 0.95 else 1 if margin >= 0.095 else 2


def level(measure: Measure, value: float, margin: float) -> str:
    return percent(value) if measure == "wins" else f"{value:z,.{_places(margin)}f}".replace("-", "−")


def figure(gap: Gap, value: float) -> str:
    return level(gap.measure, value, gap.margin())


def plus_or_minus(measure: Measure, margin: float) -> str:
    margin *= 100 if measure == "wins" else 1
    return f"± {margin:,.{_places(margin)}f}" if math.isfinite(margin) else "± ?"


def signed(gap: Gap) -> str:
    scale = 100 if gap.measure == "wins" else 1
    return f"{gap.value * scale:+z,.{_places(gap.margin() * scale)}f}".replace("-", "−")


def difference(gap: Gap) -> str:
    return f"{signed(gap)} {plus_or_minus(gap.measure, gap.margin())}" + " points" * (gap.measure == "wins")


def amount(measure: Measure, most: float) -> str:
    """An upper bound, rounded up."""
    if measure == "score":
        return f"{math.ceil(most * 100) / 100 if most < 10 else math.ceil(most):,g}"
    return f"{math.ceil(most * 100)} point{'s' * (most > 0.01)}"


def heading(question: Question) -> str:
    name = question.name.replace("_", " ")
    if question.sort in ("menu", "each"):
        return f"the {name} menu" if question.sort == "menu" else f"{name}: which one"
    return f"the choice of {name}" if name else "a choice"


def where(question: Question) -> str:
    """To follow an option's name."""
    name = question.name.replace("_", " ")
    return f" ({name})" if name and question.sort in ("menu", "choice") else ""
