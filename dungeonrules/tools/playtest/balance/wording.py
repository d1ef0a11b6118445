"""Figures as a designer reads them."""

import math

from dungeonrules.tools.playtest.balance.options import Question
from dungeonrules.tools.playtest.balance.trials import Effect, Metric


def percent(share: float) -> str:
    """Never rounds the possible to 0% or the uncertain to 100%."""
    return "<1%" if 0 < share < 0.005 else ">99%" if 0.995 <= share < 1 else f"{share:.0%}"


def _places(margin: float) -> int:
    """As many as it takes for the margin not to read as 0."""
    return 0 if margin >= 0.95 else 1 if margin >= 0.095 else 2


def format_level(metric: Metric, value: float, margin: float) -> str:
    return percent(value) if metric == "wins" else f"{value:z,.{_places(margin)}f}".replace("-", "−")


def format_side(effect: Effect, value: float) -> str:
    return format_level(effect.metric, value, effect.margin())


def format_metric_margin(metric: Metric, margin: float) -> str:
    margin *= 100 if metric == "wins" else 1
    return f"± {margin:,.{_places(margin)}f}" if math.isfinite(margin) else "± ?"


def format_effect_value(effect: Effect) -> str:
    scale = 100 if effect.metric == "wins" else 1
    return f"{effect.value * scale:+z,.{_places(effect.margin() * scale)}f}".replace("-", "−")


def format_effect(effect: Effect) -> str:
    return f"{format_effect_value(effect)} {format_metric_margin(effect.metric, effect.margin())}" + " points" * (
        effect.metric == "wins"
    )


def _format_bound(metric: Metric, most: float) -> str:
    """An upper bound, rounded up."""
    if metric == "score":
        return f"{math.ceil(most * 100) / 100 if most < 10 else math.ceil(most):,g}"
    return f"{math.ceil(most * 100)} point{'s' * (most > 0.01)}"


def question_title(question: Question) -> str:
    name = question.name.replace("_", " ")
    if question.sort in ("menu", "each"):
        return f"the {name} menu" if question.sort == "menu" else f"{name}: which one"
    return f"the choice of {name}" if name else "a choice"


def _question_suffix(question: Question) -> str:
    """To follow an option's name."""
    name = question.name.replace("_", " ")
    return f" ({name})" if name and question.sort in ("menu", "choice") else ""
