"""A balance report, for programs."""

import math

from dungeonrules.tools.playtest.balance import Balance
from dungeonrules.tools.playtest.balance.findings import Finding, findings
from dungeonrules.tools.playtest.balance.hypotheses import (
    entry_effect,
    strategy_gain,
)
from dungeonrules.tools.playtest.balance.study import EntryTrials, OptionTrials, Study
from dungeonrules.tools.playtest.balance.summary import bot_trials, cautions, describe_skill, estimate_of, failures
from dungeonrules.tools.playtest.balance.trials import Effect, Trial
from dungeonrules.tools.playtest.simulation.tally import Json, tally_json


def balance_json(balance: Balance) -> Json:
    study = balance.study
    line = balance.line if balance.line and strategy_gain(study, balance.line) else None
    control = tally_json(study.baseline.tally)
    return {
        "bot": study.config.bot,
        "games": control["games"],
        "games_played": balance.games,
        "stopped": balance.stopped,
        "measure": study.metric if study.deciding_metrics else None,
        "bots": {name: _trial_json(trial) for name, trial in bot_trials(study).items()},
        "skill": describe_skill(study),
        "cautions": list(cautions(study)),
        "findings": [_finding_json(finding) for finding in findings(balance)],
        "questions": _questions_json(study),
        "line": line
        and {
            "always": [forced_choice.option.id for forced_choice in line.strategy],
            **_trial_json(line.control),
            "questions": _questions_json(line),
        },
        "entries": [_entry_json(study, entry) for entry in study.entries],
        "outcomes": control["outcomes"],
        "endings": control["endings"],
        "troubles": [failure._asdict() for failure in failures(study)],
    }


def _number_json(value: float) -> float | None:
    return round(value, 9) if math.isfinite(value) else None


def _trial_json(trial: Trial) -> Json:
    wins, score = estimate_of(trial, "wins"), estimate_of(trial, "score")
    return {
        "wins": wins and _number_json(wins.value),
        "wins_margin": wins and _number_json(wins.margin),
        "score": score and _number_json(score.value),
        "score_margin": score and _number_json(score.margin),
        "games": trial.mean("wins").count if wins else 0,
    }


def _effect_json(effect: Effect | None) -> Json | None:
    if not effect or not effect.games:
        return None
    figures = {"before": effect.before, "after": effect.after, "difference": effect.value, "margin": effect.margin()}
    return {"of": effect.metric, "games": effect.games} | {name: _number_json(value) for name, value in figures.items()}


def _finding_json(finding: Finding) -> Json:
    said = {"kind": finding.kind, "subject": finding.subject, "text": finding.text, "line": finding.line}
    return said | {
        "share": _number_json(finding.share),
        "change": _effect_json(finding.effect),
        "in_line": finding.in_strategy,
    }


def _questions_json(study: Study) -> list[Json]:
    return [
        {**question._asdict(), "options": [_option_json(each) for each in options]}
        for question, options in study.questions.items()
    ]


def _option_json(it: OptionTrials) -> Json:
    return {
        "id": it.option.id,
        "action": it.option.action or None,
        "line": it.option.line,
        "taken": _number_json(it.usage.times_taken / it.usage.times),
        "always": _trial_json(it.forced),
        "never": _trial_json(it.forbidden),
    }


def _entry_json(study: Study, it: EntryTrials) -> Json:
    return {
        "name": it.name,
        "kind": it.kind.name,
        "line": it.line,
        "share": _number_json(len(it.games) / len(study.all_games)),
        "replaced": it.is_replaced,
        "change": _effect_json(entry_effect(study, it, study.metric)),
    }
