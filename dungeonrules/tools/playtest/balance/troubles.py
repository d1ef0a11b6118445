"""Games that stalled or failed, and could have for a player. One that lacked an entry is no fault of the pack's."""

from collections.abc import Iterator
from typing import NamedTuple

from dungeonrules.tools.playtest.balance.games import OtherBot
from dungeonrules.tools.playtest.balance.restricting import Forbidden, Forced
from dungeonrules.tools.playtest.balance.study import Study
from dungeonrules.tools.playtest.simulation.tally import UNFINISHED

_STALLED = "never ended, and count as not won."


class Failure(NamedTuple):
    outcome: str  # stalled or error
    text: str
    line: str
    seed: int | None  # that replays it, if the playing bot met it unrestricted


def failures(study: Study) -> Iterator[Failure]:
    tally, bot = study.baseline.tally, study.config.bot
    for ending in tally.endings:
        first, games = ending.first, f"{ending.games:,} of {tally.games:,} games"
        if first.outcome in UNFINISHED:
            what = f"stopped with an error, and are left out: {first.text}" if first.problem else _STALLED
            yield Failure(first.outcome, f"{games} by {bot} {what}", first.line, first.seed)
    told = {ending.first.line for ending in tally.endings if ending.first.problem}
    for restriction, trial in study.trials.items():
        match restriction:
            case OtherBot(name):
                how = f"as {name} plays"
                if trial.stalls:
                    yield Failure(
                        "stalled", f"{trial.stalls:,} of {trial.known_games:,} games by {name} {_STALLED}", "", None
                    )
            case Forced(option) | Forbidden(option):
                how = f"when {option.label} is {'forced' if isinstance(restriction, Forced) else 'forbidden'}"
            case _:
                continue
        if (first_error := trial.first_error) and first_error.line not in told:
            told.add(first_error.line)
            yield Failure("error", f"A rule fails {how}: {first_error.text}", first_error.line, None)
