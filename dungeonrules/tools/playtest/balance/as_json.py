"""A balance report, for programs."""

import math

from dungeonrules.tools.playtest.balance import Balance, lines
from dungeonrules.tools.playtest.balance.findings import Finding, findings
from dungeonrules.tools.playtest.balance.skill import all_bots, cautions, skill, standing
from dungeonrules.tools.playtest.balance.study import Contender, Piece, Study
from dungeonrules.tools.playtest.balance.trials import Gap, Trial
from dungeonrules.tools.playtest.balance.troubles import troubles
from dungeonrules.tools.playtest.balance.verdicts import worth
from dungeonrules.tools.playtest.simulation.as_json import Json, tally_json


def balance_json(balance: Balance) -> Json:
    study = balance.study
    line = balance.line if balance.line and lines.gain(study, balance.line) else None
    usual = tally_json(study.census.tally)
    return {
        "bot": study.version.bot,
        "games": usual["games"],
        "games_played": balance.games,
        "stopped": balance.stopped,
        "measure": study.measure if study.judged_by else None,
        "bots": {name: _standing(trial) for name, trial in all_bots(study).items()},
        "skill": skill(study),
        "cautions": list(cautions(study)),
        "findings": [_finding(finding) for finding in findings(balance)],
        "questions": _questions(study),
        "line": line
        and {
            "always": [habit.option.id for habit in line.habits],
            **_standing(line.usual),
            "questions": _questions(line),
        },
        "entries": [_entry(study, piece) for piece in study.pieces],
        "outcomes": usual["outcomes"],
        "endings": usual["endings"],
        "troubles": [trouble._asdict() for trouble in troubles(study)],
    }


def _number(value: float) -> float | None:
    return round(value, 9) if math.isfinite(value) else None


def _standing(trial: Trial) -> Json:
    wins, score = standing(trial, "wins"), standing(trial, "score")
    return {
        "wins": wins and _number(wins.value),
        "wins_margin": wins and _number(wins.margin),
        "score": score and _number(score.value),
        "score_margin": score and _number(score.margin),
        "games": trial.mean("wins").count if wins else 0,
    }


def _gap(gap: Gap | None) -> Json | None:
    if not gap or not gap.games:
        return None
    figures = {"before": gap.before, "after": gap.after, "difference": gap.value, "margin": gap.margin()}
    return {"of": gap.measure, "games": gap.games} | {name: _number(value) for name, value in figures.items()}


def _finding(finding: Finding) -> Json:
    said = {"kind": finding.kind, "subject": finding.subject, "text": finding.text, "line": finding.line}
    return said | {"share": _number(finding.share), "change": _gap(finding.gap), "in_line": finding.is_of_a_line}


def _questions(study: Study) -> list[Json]:
    return [
        {**question._asdict(), "options": [_option(each) for each in contenders]}
        for question, contenders in study.questions.items()
    ]


def _option(it: Contender) -> Json:
    return {
        "id": it.option.id,
        "action": it.option.action or None,
        "line": it.option.line,
        "taken": _number(it.use.times_taken / it.use.times),
        "always": _standing(it.forced),
        "never": _standing(it.forbidden),
    }


def _entry(study: Study, it: Piece) -> Json:
    return {
        "name": it.name,
        "kind": it.kind.name,
        "line": it.line,
        "share": _number(len(it.games) / len(study.everywhere)),
        "replaced": it.is_replaced,
        "change": _gap(worth(study, it, study.measure)),
    }
