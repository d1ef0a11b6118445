"""What each option of a question risks, worked out by playing it on every fall of the dice."""

from dungeonrules.tools.odds.stakes.lookahead import Lookahead
from dungeonrules.tools.odds.stakes.summary import End, Stakes

__all__ = ["End", "Lookahead", "Stakes"]
