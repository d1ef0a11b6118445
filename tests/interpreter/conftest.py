"""Fixtures that the interpreter's tests share."""

import json

import pytest
from support.sample_packs import HERO

import dungeonrules
from dungeonrules import Game


@pytest.fixture
def hero_game(write):
    def hero_game(text, **options):
        write(HERO, "pack/hero.yaml")
        return Game(dungeonrules.load(write(text, "pack/case.yaml").parent), **{"seed": 1} | options)

    return hero_game


@pytest.fixture
def rolled(run):
    def rolled(what, faces, pack=None):
        result = run("roll", "--json", f"--faces={faces}", *(["--pack", pack] if pack else []), "--", what)
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout)["value"]

    return rolled
