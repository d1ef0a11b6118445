"""Loading Calculator Cave, with a cave that is dug or drawn, for the tests of the game and of its map shape."""

from functools import cache

import dungeonrules
from dungeonrules.interpreter.engine.bots import new_runtime
from dungeonrules.interpreter.engine.execution import turns

LEGEND = "{2: drip_gallery, 3: the_bins, 4: long_division, X: goal}"


@cache
def cave(*variants, **settings):
    return dungeonrules.load("cave", variants, settings)


def started_runtime(rules, seed):
    run = new_runtime(rules, seed)
    turns.start_game(run, 1)
    return run


def cells(run):
    return {place.cells[0][:2]: place for place in run.world.map.contents}


def variant_text(*rows, legend=LEGEND, style="|"):
    """The first row is on line 4, from column 7."""
    drawing = "".join(f"      {row}\n" for row in rows)
    return f"maps:\n  cave:\n    drawing: {style}\n{drawing}    legend: {legend}\n"


NO_EVENTS = "tables:\n  calculator:\n    rows:\n      0-9: Nothing.\n"
