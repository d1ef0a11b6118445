"""What each option of a question risks, worked out by playing it on every fall of the dice."""

from dungeonrules.tools.odds.stakes.lookahead import Lookahead
from dungeonrules.tools.odds.stakes.summary import ChangeOdds, End, KindChange, Stakes
from dungeonrules.tools.odds.stakes.watching import ChangeType

__all__ = ["ChangeOdds", "ChangeType", "End", "KindChange", "Lookahead", "Stakes"]
