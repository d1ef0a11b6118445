"""A simulation, for programs."""

import math
from collections.abc import Mapping
from typing import Any

from dungeonrules.tools.playtest.simulation.estimates import Estimate, Mean, wilson_interval
from dungeonrules.tools.playtest.simulation.tally import OUTCOMES, Comparison, Ending, PairedMeans, Tally

Json = dict[str, Any]


def tally_json(tally: Tally) -> Json:
    config = tally.config
    return {
        "games": tally.games,
        "bot": config.bot,
        "bot_sees_everything": config.sees_everything,
        "bot_gave_up": tally.gave_up,
        "players": config.players,
        "outcomes": tally.outcomes,
        "intervals": {outcome: wilson_interval(count, tally.games) for outcome, count in tally.outcomes.items()},
        "wins_by_seat": list(tally.wins_by_seat.values()),
        **_means_json(tally.metrics),
        "stats": _means_json(tally.stats),
        "histogram": {"of": tally.charted_metric, "bars": [bar._asdict() for bar in tally.histogram]},
        "endings": [_ending_json(ending) for ending in tally.endings],
        "rows": tally.rows,
    }


def comparison_json(comparison: Comparison) -> Json:
    return {
        "outcomes": {outcome: _difference_json(comparison.of_outcome(outcome)) for outcome in OUTCOMES},
        "finished": comparison.finished,
        **{name: _paired_json(pair) for name, pair in comparison.metrics.items()},
        "stats": {name: _paired_json(pair) for name, pair in comparison.stats.items()},
    }


def _means_json(means: Mapping[str, Mean]) -> Json:
    return {
        name: {"mean": round(mean.value, 9), "margin": _margin_json(mean.estimate), "varied": mean.varied}
        for name, mean in means.items()
    }


def _paired_json(pair: PairedMeans) -> Json:
    means = {"before": round(pair.before.value, 9), "after": round(pair.after.value, 9)}
    return means | _difference_json(pair.difference.estimate) | {"varied": pair.difference.varied}


def _difference_json(estimate: Estimate) -> Json:
    return {
        "difference": round(estimate.value, 9),
        "margin": _margin_json(estimate),
        "within_noise": estimate.within_noise,
    }


def _margin_json(estimate: Estimate) -> float | None:
    return round(estimate.margin, 9) if math.isfinite(estimate.margin) else None


def _ending_json(ending: Ending) -> Json:
    first = ending.first
    return {
        "outcome": first.outcome,
        "games": ending.games,
        "line": first.line,
        "text": first.text,
        "seed": first.seed,
        "where": dict(ending.where.most_common()),
        "after": dict(ending.after.most_common()),
    }
