"""How much skill matters, and what the reader should know before trusting the rest."""

from collections.abc import Iterator

from dungeonrules.tools.playtest.balance.study import Study
from dungeonrules.tools.playtest.balance.trials import Gap, Measure, Trial
from dungeonrules.tools.playtest.balance.verdicts import DECIDING, NOTABLE, WIDE
from dungeonrules.tools.playtest.balance.wording import difference, figure, level
from dungeonrules.tools.playtest.simulation.estimates import Estimate, share_interval


def standing(trial: Trial, measure: Measure) -> Estimate | None:
    """Its win rate or mean score, if any of its games has one."""
    mean = trial.mean(measure)
    if not mean.count or (trial.left and not trial.results):
        return None
    if measure == "score":
        return mean.estimate
    low, high = share_interval(round(mean.value * mean.count), mean.count)
    return Estimate(round(mean.value * mean.count) / mean.count, max(high - mean.value, mean.value - low))


def all_bots(study: Study) -> dict[str, Trial]:
    return {study.version.bot: study.usual, **study.bots}


def skill(study: Study) -> str:
    """The playing bot against `random`; or, if another is clearly better, that one."""
    bots, measure, everywhere = all_bots(study), study.measure, study.everywhere
    if not study.judged_by:
        return "This game has no win and no score, so there is nothing to measure a choice by."
    best = next(_betters(study), study.version.bot)
    if best == "random" and len(bots) > 1:
        best = max(bots.keys() - {"random"}, key=lambda name: (bots[name].mean(measure).value, name))
    gaps = [study.gap(bots[best], bots["random"], everywhere, each) for each in study.measures]
    gap = next(filter(study.is_clear, gaps), gaps[study.measures.index(measure)])
    if best == "random" or not gap.games:
        return "There is no other bot's play to set beside random play."
    verb, size = "wins" if gap.measure == "wins" else "scores", study.size(gap)
    if _is_vague(study, gap):
        few = f"{best} {verb} {figure(gap, gap.after)}, and random play {figure(gap, gap.before)}"
        return f"{gap.games} games are too few to tell: in those, {few} ({difference(gap)})."
    if not study.is_clear(gap):
        start = "These games show no gain from skill"
    elif size < 0:
        start = f"Random play does better than {best}"
    else:
        start = "Skill matters " + (
            "a great deal" if size >= DECIDING else "somewhat" if size >= NOTABLE else "a little"
        )
    ours, theirs = (standing(bots[name], gap.measure) or Estimate(0, 0) for name in (best, "random"))
    figures = f"{level(gap.measure, *ours)}, and random play {level(gap.measure, *theirs)}"
    return f"{start}: {best} {verb} {figures} ({difference(gap)} on the same seeds)."


def _is_vague(study: Study, gap: Gap) -> bool:
    """As when random play wanders for so long that few of its games can be afforded."""
    return not study.is_clear(gap) and gap.margin() > WIDE * study.spans[gap.measure]


def _betters(study: Study) -> Iterator[str]:
    """Than the playing bot, the best first. Winning comes before the score."""
    wins = {name: study.gap(trial, study.usual, study.everywhere, "wins") for name, trial in study.bots.items()}
    rivals = {name: study.bots[name] for name, gap in wins.items() if gap.value >= -gap.margin()}
    for measure in study.judged_by:
        gaps = {name: study.gap(trial, study.usual, study.everywhere, measure) for name, trial in rivals.items()}
        clear = [name for name, gap in gaps.items() if gap.value > 0 and study.is_clear(gap)]
        yield from sorted(clear, key=lambda name: -gaps[name].value)


def cautions(study: Study) -> Iterator[str]:
    bot, pack = study.version.bot, study.version.pack
    if study.version.learned and study.version.learned.stopped == "interrupted":
        yield f"{bot}'s practice was cut short, so it may play badly. The same command goes on with it."
    if study.seldom_wins and study.everywhere:
        how = "seldom wins" if study.usual.mean("wins").value else "never won"
        rest = "Worth is measured by the score instead" if study.varies["score"] else "Little can be measured"
        yield f"{bot} {how}. That does not show that the game cannot be won: it may take more skill. {rest}."
    elif "wins" in study.measures and not study.varies["wins"] and study.everywhere:
        rest = ", so worth is measured by the score" if pack.game.score else ", so only what loses games can show"
        yield f"{bot} wins nearly every game{rest}."
    if better := next(_betters(study), None):
        yield f"{better} plays better than {bot}, so what follows describes weaker play."
    elif "random" in study.bots and study.judged_by:
        gaps = [study.gap(study.usual, study.bots["random"], study.everywhere, each) for each in study.measures]
        if gaps[0].games and not any(map(study.is_clear, gaps)) and not _is_vague(study, gaps[0]):
            yield f"{bot} did no better than random play. The game may reward a skill that it lacks, such as memory."
    if study.version.is_self_taught and (pack.game.secret or any(each.shown == "never" for each in pack.maps.values())):
        yield f"Players of this game draw their own map, and {bot} cannot. People will do better."
    if study.version.players > 1:
        yield "Wins and scores are the first player's. Only they are restricted, and the others play as usual."
