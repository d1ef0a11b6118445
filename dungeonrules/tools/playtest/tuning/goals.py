"""What tuning aims at."""

import math
from typing import Literal, NamedTuple

from dungeonrules.tools.playtest.simulation.estimates import Estimate, wilson_interval
from dungeonrules.tools.playtest.simulation.tally import Tally

_EARLY_STOP_MARGINS = 2  # margins. A look after every hundred games is many looks, so one margin would often mislead
_EARLY_STOP_INTERVAL = 100


def win_rate(tally: Tally) -> Estimate:
    """The margin is the longer side of Wilson's interval."""
    share, (low, high) = tally.outcomes["win"] / tally.games, wilson_interval(tally.outcomes["win"], tally.games)
    return Estimate(share, max(share - low, high - share))


def mean_score(tally: Tally) -> Estimate | None:
    return tally.metrics["score"].estimate if "score" in tally.metrics else None


class Goal(NamedTuple):
    metric: Literal["wins", "score"]
    target: float  # for wins, a share

    def measured(self, tally: Tally) -> Estimate:
        estimate = win_rate(tally) if self.metric == "wins" else mean_score(tally)
        assert estimate is not None  # `tune` stops at a value that has no score
        return estimate

    def residual(self, tally: Tally) -> Estimate:
        value, margin = self.measured(tally)
        return Estimate(round(value - self.target, 12), margin if math.isfinite(margin) else 0)

    def is_clearly_off(self, tally: Tally) -> bool:
        """More games could not put it on the other side of the target."""
        if tally.games % _EARLY_STOP_INTERVAL or (self.metric == "score" and mean_score(tally) is None):
            return False
        residual = self.residual(tally)
        return 0 < _EARLY_STOP_MARGINS * residual.margin < abs(residual.value)

    def linearised(self, tally: Tally) -> float:
        """The miss, on a scale where a game's response is nearly a line. Win rates flatten towards 0 and 100%."""
        if self.metric == "score":
            return self.residual(tally).value
        return _log_odds(win_rate(tally).value) - _log_odds(self.target)


def _log_odds(share: float) -> float:
    return math.log((share + 0.02) / (1.02 - share))
