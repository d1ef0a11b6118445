"""The Gauntlet's `champions` has real decisions. Its bot is forced to take each thing, or forbidden it, on the same seeds.

`DUNGEONRULES_THOROUGH=1 pytest -s tests/test_champions.py` prints the figures in docs/games/gauntlet.md.
"""

import json
import os
from functools import cache
from statistics import mean, stdev

import pytest
from ruamel.yaml import YAML

import dungeonrules
from dungeonrules import bundled
from dungeonrules.analysis.simulation.playing import Version, play

GAMES = int(os.environ.get("GAMES", 100))
VARIANT = YAML(typ="safe").load(bundled.folder("tables") / "gauntlet" / "variants" / "champions.yaml")
PLAYS = VARIANT["bots"]["veteran"]["plays"]
WEAPONS, REWARDS = ["sword", "bow", "magic"], list(VARIANT["rewards"])


def question_of(thing):
    return "attack" if thing in WEAPONS else "reward"


def forced(thing):
    at = next(at for at, line in enumerate(PLAYS) if question_of(thing) in line)
    return [*PLAYS[:at], thing, *PLAYS[at:]]


def forbidden(thing):
    """With nothing else to hit with, it still falls back on the sword."""
    key = question_of(thing)
    plays = [{key: line[key].replace("options", f"options where it is not {thing}")} if key in line else line for line in PLAYS]
    return [*plays, "sword"]
