"""What tuning aims at."""

import math
from typing import Literal, NamedTuple

from dungeonrules.tools.playtest.simulation.estimates import Estimate, share_interval
from dungeonrules.tools.playtest.simulation.tally import Tally

_SURE = 2  # margins. A look after every hundred games is many looks, so one margin would often mislead
_LOOK_EVERY = 100


def wins(tally: Tally) -> Estimate:
    """The margin is the longer side of Wilson's interval."""
    share, (low, high) = tally.outcomes["win"] / tally.games, share_interval(tally.outcomes["win"], tally.games)
    return Estimate(share, max(share - low, high - share))


def score(tally: Tally) -> Estimate | None:
    return tally.measures["score"].estimate if "score" in tally.measures else None


class Goal(NamedTuple):
    figure: Literal["wins", "score"]
    target: float  # for wins, a share

    def measured(self, tally: Tally) -> Estimate:
        estimate = wins(tally) if self.figure == "wins" else score(tally)
        assert estimate is not None  # `tune` stops at a value that has no score
        return estimate

    def miss(self, tally: Tally) -> Estimate:
        value, margin = self.measured(tally)
        return Estimate(round(value - self.target, 12), margin if math.isfinite(margin) else 0)

    def is_far(self, tally: Tally) -> bool:
        """More games could not put it on the other side of the target."""
        if tally.games % _LOOK_EVERY or (self.figure == "score" and score(tally) is None):
            return False
        miss = self.miss(tally)
        return 0 < _SURE * miss.margin < abs(miss.value)

    def straightened(self, tally: Tally) -> float:
        """The miss, on a scale where a game's response is nearly a line. Win rates flatten towards 0 and 100%."""
        if self.figure == "score":
            return self.miss(tally).value
        return _log_odds(wins(tally).value) - _log_odds(self.target)


def _log_odds(share: float) -> float:
    return math.log((share + 0.02) / (1.02 - share))
