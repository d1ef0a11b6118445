"""The `roll` and `odds` commands, and the stakes of a question's options."""

from dungeonrules.interpreter.engine.distributions import expressions
from dungeonrules.interpreter.model.pack import Pack
from dungeonrules.tools.odds.exact import NewGameContext


class Odds(expressions.Odds):
    """The odds in a new game of a pack."""

    def __init__(self, pack: Pack) -> None:
        super().__init__(NewGameContext(pack, {}))
