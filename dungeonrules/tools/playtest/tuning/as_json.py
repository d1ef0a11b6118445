"""A tuning, for programs."""

import json
import math

from dungeonrules.problems import Position
from dungeonrules.tools.playtest.simulation.as_json import Json
from dungeonrules.tools.playtest.simulation.tally import Tally
from dungeonrules.tools.playtest.tuning import Tuning
from dungeonrules.tools.playtest.tuning.goals import mean_score, win_rate


def tuning_json(tuning: Tuning, typed_name: str, bot: str, written: Position | None) -> Json:
    tried = sorted(tuning.tried.items())
    return {
        "set": {typed_name: json.loads(tuning.value)} if tuning.succeeded else {},
        **(_figures_json(tuning.validation) if tuning.validation else {"wins": None, "score": None}),
        "verdict": tuning.status,
        "target": {tuning.goal.metric: tuning.goal.target},
        "bot": bot,
        "tried": [{"value": json.loads(tuning.grid.value(index)), **_figures_json(tally)} for index, tally in tried],
        "written": written and {"file": written.file, "line": written.line},
    }


def _figures_json(tally: Tally) -> Json:
    estimates = {"wins": win_rate(tally), "score": mean_score(tally)}
    return {
        **{name: each and round(each.value, 9) for name, each in estimates.items()},
        "margins": {
            name: round(each.margin, 9) if each and math.isfinite(each.margin) else None
            for name, each in estimates.items()
        },
        "games": tally.games,
        "outcomes": tally.outcomes,
    }
