"""A released pack plays the same game for good. The fixtures were recorded with the release, and are never redone."""

import json
import os

import pytest
from replays import RELEASED, REPLAYS, SIMULATIONS, figures, position, simulation, start

from dungeonrules.analysis.stakes import Lookahead


def recorded(path):
    setups = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    words = ("pack", "variant", "bot", "players", "seed")
    return [pytest.param(each, id="-".join(str(each[word]) for word in words if each.get(word))) for each in setups]


def look_ahead(game, step):
    """Now and then, and cut short as a key would cut it. DUNGEONRULES_THOROUGH=1 finishes it at every question."""
    if os.environ.get("DUNGEONRULES_THOROUGH"):
        Lookahead(game).finish()
    elif step % 12 == 0:
        look = Lookahead(game)
        look.step()
        look.step()


@pytest.mark.parametrize("replay", recorded(REPLAYS))
def test_the_same_seed_and_answers_give_the_released_game(replay):
    game, stats = start(replay), {}
    assert position(game, stats) == replay["positions"][0]
    for step, (answer, expected) in enumerate(zip(replay["answers"], replay["positions"][1:], strict=True)):
        look_ahead(game, step)
        game.answer(answer)
        assert position(game, stats) == expected, f"after answer {step + 1}"


@pytest.mark.parametrize("setup", recorded(SIMULATIONS))
def test_each_bot_plays_as_it_did(setup, run):
    assert figures(json.loads(run(*simulation(setup)).stdout)) == setup["figures"]


@pytest.mark.parametrize("name", sorted(path.name for path in RELEASED.iterdir() if path.is_dir()))
def test_the_released_examples_pass(name, run):
    result = run("test", RELEASED / name)
    assert result.exit_code == 0, result.output
    assert "passed, 0 failed" in result.stdout
