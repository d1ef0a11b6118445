"""What each option of a question risks, worked out by playing it on every fall of the dice."""

from dungeonrules.analysis.stakes.looking import Lookahead
from dungeonrules.analysis.stakes.summary import End, Prospect, Sort, Stakes
from dungeonrules.analysis.stakes.watching import What

__all__ = ["End", "Lookahead", "Prospect", "Sort", "Stakes", "What"]
