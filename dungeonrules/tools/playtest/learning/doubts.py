"""When `auto`'s figures say more about it than about the game."""

from dungeonrules.tools.playtest.learning.schedule import Stage, is_better
from dungeonrules.tools.playtest.simulation.estimates import Mean
from dungeonrules.tools.playtest.simulation.playing import can_be_won
from dungeonrules.tools.playtest.simulation.tally import Tally


def caveats(tally: Tally) -> list[str]:
    pack, model = tally.config.pack, tally.config.model
    if model is None or not tally.games:
        return []
    found = []
    games, wins = tally.games, tally.outcomes["win"]
    if not wins and can_be_won(pack) and not any(stage.wins.value for stage in model.stages):
        found.append(
            "auto never found a win. That does not show that there is none: it may take a plan that auto missed."
        )
    played = Stage(games, Mean(games, wins / games, wins * (1 - wins / games)), tally.metrics.get("score", Mean()))
    if wins < games and not is_better(played, model.random_play, errors=2):
        found.append(
            "auto did no better than random play. Either choices matter little, or it has not learned this game."
        )
    if pack.game.secret or any(blueprint.shown == "never" for blueprint in pack.maps.values()):
        found.append(
            "Players of this game must draw their own map, and auto has no such memory. People will do better."
        )
    return found
