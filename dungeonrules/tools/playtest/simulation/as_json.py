"""A simulation, for programs."""

import math
from collections.abc import Mapping
from typing import Any

from dungeonrules.tools.playtest.simulation.estimates import Estimate, Mean, share_interval
from dungeonrules.tools.playtest.simulation.tally import OUTCOMES, Change, Ending, Paired, Tally

Json = dict[str, Any]


def tally_json(tally: Tally) -> Json:
    version = tally.version
    return {
        "games": tally.games,
        "bot": version.bot,
        "bot_sees_everything": version.sees_everything,
        "bot_gave_up": tally.gave_up,
        "players": version.players,
        "outcomes": tally.outcomes,
        "intervals": {outcome: share_interval(count, tally.games) for outcome, count in tally.outcomes.items()},
        "wins_by_seat": list(tally.wins_by_seat.values()),
        **_means(tally.measures),
        "stats": _means(tally.stats),
        "histogram": {"of": tally.charted, "bars": [bar._asdict() for bar in tally.histogram]},
        "endings": [_ending(ending) for ending in tally.endings],
        "rows": tally.rows,
    }


def change_json(change: Change) -> Json:
    return {
        "outcomes": {outcome: _difference(change.of_outcome(outcome)) for outcome in OUTCOMES},
        "finished": change.finished,
        **{name: _paired(pair) for name, pair in change.measures.items()},
        "stats": {name: _paired(pair) for name, pair in change.stats.items()},
    }


def _means(means: Mapping[str, Mean]) -> Json:
    return {
        name: {"mean": round(mean.value, 9), "margin": _margin(mean.estimate), "varied": mean.varied}
        for name, mean in means.items()
    }


def _paired(pair: Paired) -> Json:
    means = {"before": round(pair.before.value, 9), "after": round(pair.after.value, 9)}
    return means | _difference(pair.difference.estimate) | {"varied": pair.difference.varied}


def _difference(estimate: Estimate) -> Json:
    return {"difference": round(estimate.value, 9), "margin": _margin(estimate), "within_noise": estimate.within_noise}


def _margin(estimate: Estimate) -> float | None:
    return round(estimate.margin, 9) if math.isfinite(estimate.margin) else None


def _ending(ending: Ending) -> Json:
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
