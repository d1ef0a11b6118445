"""Forking a game at any question leaves the game unchanged."""

from contextlib import suppress
from random import Random

import pytest
from support.bundled_packs import GAMES, PACKS
from support.sessions import any_answer

import dungeonrules
from dungeonrules.interpreter.engine.runtime import NeedsAnswer
from dungeonrules.interpreter.state.chance import Chance
from dungeonrules.interpreter.state.fuel import Fuel

WAGER = """
    game: {player: gambler}
    kinds:
      gamblers:
        stats: {early: 0, second: 0}
    gamblers: [gambler]
    actions:
      main:
        throw:
          do:
            - set: me.early = 1d1000
            - choose:
                Again: {set: me.second = 1d6}
                Stand: {win: Stood.}
"""


def tried(game, answer, seed):
    """The player's stats and the ending, after the answer on other dice."""

    def change_dice(run):
        run.chance = Chance.seeded(seed)

    with game.rollout(answer, Fuel(), change_dice) as rollout, suppress(NeedsAnswer):
        rollout.play()
        return dict(rollout.runtime.world.player.stats), rollout.runtime.world.ending


def test_a_fork_keeps_the_dice_so_far_and_throws_the_rest_anew(load):
    game = dungeonrules.Game(load(WAGER), seed=1)
    game.answer("throw")
    early = game.view().stats["early"]
    thrown = {tuple(tried(game, "again", seed)[0].values()) for seed in range(60)}
    assert thrown == {(early, face) for face in range(1, 7)}
    assert tried(game, "stand", 0)[1]
    assert not game.runtime.world.ending


@pytest.mark.parametrize("name", GAMES)
def test_forking_at_every_question_changes_nothing(name):
    pack, chance = dungeonrules.load(PACKS[name]), Random(1)
    forked, plain = (dungeonrules.Game(pack, seed=2) for _ in range(2))
    for seed in range(60):
        if plain.result:
            break
        tried(forked, any_answer(forked.question, chance), seed)
        assert forked.view() == plain.view()
        answer = any_answer(plain.question, chance)
        assert forked.answer(answer) == plain.answer(answer)
        assert (forked.question, forked.result) == (plain.question, plain.result)
