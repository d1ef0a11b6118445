"""A better line of play than the bot's own. One forced choice may open others, and only together do they pay."""

from statistics import NormalDist

from dungeonrules.tools.playtest.balance.restricting import Forced
from dungeonrules.tools.playtest.balance.study import Study
from dungeonrules.tools.playtest.balance.trials import Effect, Trial
from dungeonrules.tools.playtest.balance.verdicts import NOTABLE, SMALL

MAX_FORCED_CHOICES = 3
_STRATEGY_ALPHA = 0.01  # of whole reports


def next_forced_choice(study: Study) -> Forced | None:
    """The build that most surely gains. This is only a search: the whole line has yet to be proved."""
    builds = [each for question in study.builds for each in study.questions[question] if not each.forced.stalls_often]
    gains = {each.option: study.effect(each.forced, study.control, study.all_games, study.metric) for each in builds}
    likely = [option for option, gain in gains.items() if study.size(gain) >= SMALL and gain.value > gain.margin()]
    return Forced(max(likely, key=lambda option: gains[option].value - gains[option].margin())) if likely else None


def strategy_gain(first: Study, line: Study) -> Effect | None:
    """Over the bot's own play, if that is proved and worth a mention."""
    by_seed = dict(zip(line.baseline.seeds, line.baseline.results, strict=True))
    shared = {game: by_seed[seed] for game, seed in enumerate(first.baseline.seeds) if seed in by_seed}
    found = first.effect(
        Trial(None, first.baseline.results, list(shared), shared), first.control, list(shared), first.metric
    )
    # A line gets just one look, so only the other lines that might have been picked need allowing for.
    choices = max(sum(len(study.questions[question]) for question in study.builds) for study in (first, line))
    z = -NormalDist().inv_cdf(_STRATEGY_ALPHA / MAX_FORCED_CHOICES / choices ** len(line.strategy))
    return found if first.size(found) >= NOTABLE and found.value > found.margin(z) else None
