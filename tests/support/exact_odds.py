"""The exact chances of an expression, with no report around them."""

from dungeonrules.interpreter.engine.distributions.expressions import Odds
from dungeonrules.tools.odds.exact import NewGameContext
from dungeonrules.tools.odds.rolling import NO_PACK


def distribution(formula, pack=NO_PACK, stats=None):
    odds = Odds(NewGameContext(pack, stats or {}, formula.at))
    return odds.chances(odds.of_formula(formula))
