"""What a balance report says of the game as a whole: skill, cautions and failures; and the whole report as JSON."""

from collections.abc import Iterator
from typing import NamedTuple

from dungeonrules.tools.playtest.balance import Balance
from dungeonrules.tools.playtest.balance.findings import (
    Finding,
    findings,
    format_effect,
    format_level,
    format_sides,
    metric_verb,
)
from dungeonrules.tools.playtest.balance.hypotheses import DECISIVE, LARGE, NOTABLE, entry_effect, strategy_gain
from dungeonrules.tools.playtest.balance.restrictions import Forbidden, Forced, OtherBot
from dungeonrules.tools.playtest.balance.study import EntryTrials, OptionTrials, Study
from dungeonrules.tools.playtest.balance.trials import Effect, Metric, Trial
from dungeonrules.tools.playtest.simulation.estimates import Estimate, share_estimate
from dungeonrules.tools.playtest.simulation.games import hides_its_map
from dungeonrules.tools.playtest.simulation.tally import UNFINISHED, Json, json_number, tally_json

_STALLED = "never ended, and count as not won."


def estimate_of(trial: Trial, metric: Metric) -> Estimate | None:
    """Return a trial's win rate or mean score, if any of its games has one."""
    mean = trial.mean(metric)
    if not mean.count or (trial.left and not trial.results):
        return None
    return mean.estimate if metric == "score" else share_estimate(round(mean.value * mean.count), mean.count)


def bot_trials(study: Study) -> dict[str, Trial]:
    return {study.config.bot: study.control, **study.bots}


def describe_skill(study: Study) -> str:
    """Compare random play with the playing bot, or with another bot that is clearly better."""
    bots = bot_trials(study)
    metric = study.metric
    if not study.deciding_metrics:
        return "This game has no win and no score, so there is nothing to measure a choice by."
    best = next(_better_bots(study), study.config.bot)
    if best == "random" and len(bots) > 1:
        best = max(bots.keys() - {"random"}, key=lambda name: (bots[name].mean(metric).value, name))
    effects = [study.effect(bots[best], bots["random"], study.all_games, each) for each in study.metrics]
    effect = next((each for each in effects if each.is_significant), effects[study.metrics.index(metric)])
    if best == "random" or not effect.games:
        return "There is no other bot's play to set beside random play."
    verb = metric_verb(effect)
    if _is_inconclusive(effect):
        after, before = format_sides(effect)
        return f"{effect.games} games are too few to tell: in those, {best} {verb} {after}, and random play {before}."
    if not effect.is_significant:
        start = "These games show no gain from skill"
    elif effect.size < 0:
        start = f"Random play does better than {best}"
    elif effect.size >= DECISIVE:
        start = "Skill matters a great deal"
    elif effect.size >= NOTABLE:
        start = "Skill matters somewhat"
    else:
        start = "Skill matters a little"
    ours, theirs = (estimate_of(bots[name], effect.metric) or Estimate(0, 0) for name in (best, "random"))
    figures = f"{format_level(effect.metric, *ours)}, and random play {format_level(effect.metric, *theirs)}"
    return f"{start}: {best} {verb} {figures} ({format_effect(effect)} on the same seeds)."


def _is_inconclusive(effect: Effect) -> bool:
    """Return whether there were too few games to tell, as when random play wanders and so costs much."""
    return not effect.is_significant and effect.margin() > LARGE * effect.scale


def _better_bots(study: Study) -> Iterator[str]:
    """Yield the bots that beat the playing bot, the best first. Winning comes before the score."""
    wins = {name: study.change(trial, "wins") for name, trial in study.bots.items()}
    rivals = {name: study.bots[name] for name, effect in wins.items() if effect.value >= -effect.margin()}
    for metric in study.deciding_metrics:
        effects = {name: study.change(trial, metric) for name, trial in rivals.items()}
        clear = [name for name, effect in effects.items() if effect.value > 0 and effect.is_significant]
        yield from sorted(clear, key=lambda name: -effects[name].value)


def cautions(study: Study) -> Iterator[str]:
    """Yield what the reader should know before trusting the findings."""
    bot, pack = study.config.bot, study.config.pack
    if study.config.model and study.config.model.stopped == "interrupted":
        yield f"{bot}'s practice was cut short, so it may play badly. The same command goes on with it."
    if study.seldom_wins and study.all_games:
        how = "seldom wins" if study.control.mean("wins").value else "never won"
        rest = "Worth is measured by the score instead" if study.varies["score"] else "Little can be measured"
        yield f"{bot} {how}. That does not show that the game cannot be won: it may take more skill. {rest}."
    elif "wins" in study.metrics and not study.varies["wins"] and study.all_games:
        rest = ", so worth is measured by the score" if pack.game.score else ", so only what loses games can show"
        yield f"{bot} wins nearly every game{rest}."
    if better := next(_better_bots(study), None):
        yield f"{better} plays better than {bot}, so what follows describes weaker play."
    elif "random" in study.bots and study.deciding_metrics:
        effects = [study.effect(study.control, study.bots["random"], study.all_games, each) for each in study.metrics]
        if effects[0].games and not any(each.is_significant for each in effects) and not _is_inconclusive(effects[0]):
            yield f"{bot} did no better than random play. The game may reward a skill that it lacks, such as memory."
    if study.config.is_auto and hides_its_map(pack):
        yield f"Players of this game draw their own map, and {bot} cannot. People will do better."
    if study.config.players > 1:
        yield "Wins and scores are the first player's. Only they are restricted, and the others play as usual."


class Failure(NamedTuple):
    outcome: str  # stalled or error
    text: str
    line: str = ""
    seed: int | None = None  # replays the failure, if the playing bot met it with no restriction


def failures(study: Study) -> Iterator[Failure]:
    """Yield the stalls and errors that a player could meet. A game that lacked an entry is no fault of the pack's."""
    tally, bot = study.baseline.tally, study.config.bot
    reported = set()
    for ending in tally.endings_of(UNFINISHED):
        first, what = ending.first, _STALLED
        if first.problem:
            what = f"stopped with an error, and are left out: {first.text}"
            reported.add(first.line)
        yield Failure(
            first.outcome, f"{ending.games:,} of {tally.games:,} games by {bot} {what}", first.line, first.seed
        )
    for restriction, trial in study.trials.items():
        match restriction:
            case OtherBot(name):
                how = f"as {name} plays"
                if trial.stalls:
                    yield Failure("stalled", f"{trial.stalls:,} of {trial.known_games:,} games by {name} {_STALLED}")
            case Forced(option) | Forbidden(option):
                how = f"when {option.label} is {'forced' if isinstance(restriction, Forced) else 'forbidden'}"
            case _:
                continue
        if (error := trial.first_error) and error.line not in reported:
            reported.add(error.line)
            yield Failure("error", f"A rule fails {how}: {error.text}", error.line)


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
