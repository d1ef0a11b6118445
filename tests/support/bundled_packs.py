"""The bundled games and starters, by name."""

import dungeonrules
from dungeonrules import bundled
from dungeonrules.interpreter.loading import files

PACKS = {name: name for name in bundled.games()} | bundled.starters()
GAMES = list(PACKS)
VERSIONS = [(game, variant) for game in GAMES for variant in ("", *files.find(PACKS[game]).variants)]


def load(game, variant=""):
    return dungeonrules.load(PACKS[game], [variant] if variant else [])
