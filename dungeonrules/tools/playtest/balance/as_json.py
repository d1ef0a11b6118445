"""A balance report as JSON."""

from dungeonrules.tools.playtest.balance import Balance
from dungeonrules.tools.playtest.balance.findings import Finding, findings
from dungeonrules.tools.playtest.balance.hypotheses import entry_effect, strategy_gain
from dungeonrules.tools.playtest.balance.study import EntryTrials, OptionTrials, Study
from dungeonrules.tools.playtest.balance.summary import bot_trials, cautions, describe_skill, estimate_of, failures
from dungeonrules.tools.playtest.balance.trials import Effect, Trial
from dungeonrules.tools.playtest.simulation.tally import Json, json_number, tally_json


def balance_json(balance: Balance) -> Json:
    study = balance.study
    baseline = tally_json(study.baseline.tally)
    return {
        "bot": study.config.bot,
        "games": baseline["games"],
        "games_played": balance.games,
        "stopped": balance.stopped,
        "measure": study.metric if study.deciding_metrics else None,
        "bots": {name: _trial_json(trial) for name, trial in bot_trials(study).items()},
        "skill": describe_skill(study),
        "cautions": list(cautions(study)),
        "findings": [_finding_json(finding) for finding in findings(balance)],
        "questions": _questions_json(study),
        "line": _strategy_json(balance),
        "entries": [_entry_json(study, entry) for entry in study.entries],
        "outcomes": baseline["outcomes"],
        "endings": baseline["endings"],
        "troubles": [failure._asdict() for failure in failures(study)],
    }


def _strategy_json(balance: Balance) -> Json | None:
    study = balance.strategy_study
    if not study or not strategy_gain(balance.study, study):
        return None
    always = [choice.option.id for choice in study.strategy]
    return {"always": always, **_trial_json(study.control), "questions": _questions_json(study)}


def _trial_json(trial: Trial) -> Json:
    wins, score = estimate_of(trial, "wins"), estimate_of(trial, "score")
    return {
        "wins": wins and json_number(wins.value),
        "wins_margin": wins and json_number(wins.margin),
        "score": score and json_number(score.value),
        "score_margin": score and json_number(score.margin),
        "games": trial.mean("wins").count if wins else 0,
    }


def _effect_json(effect: Effect | None) -> Json | None:
    if not effect or not effect.games:
        return None
    figures = {"before": effect.before, "after": effect.after, "difference": effect.value, "margin": effect.margin()}
    return {"of": effect.metric, "games": effect.games} | {name: json_number(value) for name, value in figures.items()}


def _finding_json(finding: Finding) -> Json:
    return {
        "kind": finding.kind,
        "subject": finding.subject,
        "text": finding.text,
        "line": finding.line,
        "share": json_number(finding.share),
        "change": _effect_json(finding.effect),
        "in_line": finding.in_strategy,
    }


def _questions_json(study: Study) -> list[Json]:
    return [
        {**question._asdict(), "options": [_option_json(each) for each in options]}
        for question, options in study.questions.items()
    ]


def _option_json(subject: OptionTrials) -> Json:
    return {
        "id": subject.option.id,
        "action": subject.option.action or None,
        "line": subject.option.line,
        "taken": json_number(subject.usage.share_taken),
        "always": _trial_json(subject.forced),
        "never": _trial_json(subject.forbidden),
    }


def _entry_json(study: Study, entry: EntryTrials) -> Json:
    return {
        "name": entry.name,
        "kind": entry.kind.name,
        "line": entry.line,
        "share": json_number(study.share(entry.games)),
        "replaced": entry.is_replaced,
        "change": _effect_json(entry_effect(study, entry, study.metric)),
    }
