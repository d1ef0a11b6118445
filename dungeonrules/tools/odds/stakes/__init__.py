"""What each option of a question risks, worked out by playing it on every fall of the dice."""

from dungeonrules.tools.odds.stakes.lookahead import Lookahead
from dungeonrules.tools.odds.stakes.summary import End, Prospect, Sort, Stakes
from dungeonrules.tools.odds.stakes.watching import What

__all__ = ["End", "Lookahead", "Prospect", "Sort", "Stakes", "What"]
