"""A better line of play than the bot's own. One forced choice may open others, and only together do they pay."""

from statistics import NormalDist

from dungeonrules.tools.playtest.balance.restricting import Forced
from dungeonrules.tools.playtest.balance.study import Study
from dungeonrules.tools.playtest.balance.trials import Gap, Trial
from dungeonrules.tools.playtest.balance.verdicts import NOTABLE, SMALL

MOST_HABITS = 3
_FALSE_ALARMS = 0.01  # of whole reports


def next_habit(study: Study) -> Forced | None:
    """The build that most surely gains. This is only a search: the whole line has yet to be proved."""
    builds = [each for question in study.builds for each in study.questions[question] if not each.forced.is_endless]
    gains = {each.option: study.gap(each.forced, study.usual, study.everywhere, study.measure) for each in builds}
    likely = [option for option, gain in gains.items() if study.size(gain) >= SMALL and gain.value > gain.margin()]
    return Forced(max(likely, key=lambda option: gains[option].value - gains[option].margin())) if likely else None


def gain(first: Study, line: Study) -> Gap | None:
    """Over the bot's own play, if that is proved and worth a mention."""
    by_seed = dict(zip(line.census.seeds, line.census.results, strict=True))
    shared = {game: by_seed[seed] for game, seed in enumerate(first.census.seeds) if seed in by_seed}
    found = first.gap(Trial(None, first.census.results, list(shared), shared), first.usual, list(shared), first.measure)
    # A line gets just one look, so only the other lines that might have been picked need allowing for.
    choices = max(sum(len(study.questions[question]) for question in study.builds) for study in (first, line))
    z = -NormalDist().inv_cdf(_FALSE_ALARMS / MOST_HABITS / choices ** len(line.habits))
    return found if first.size(found) >= NOTABLE and found.value > found.margin(z) else None
