"""A game can be tried out from any question, and is none the worse for it."""

from random import Random

import pytest
from test_every_game import GAMES, any_answer

import dungeonrules
from dungeonrules.language.chance import Chance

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


def test_a_fork_keeps_the_dice_so_far_and_throws_the_rest_anew(load):
    game = dungeonrules.Game(load(WAGER), seed=1)
    game.answer("throw")
    early, thrown = game._run.world.player.stats["early"], set()
    for seed in range(60):
        with game._fork("again", Chance.seeded(seed)) as trial:
            thrown.add((trial.world.player.stats["early"], trial.world.player.stats["second"]))
    assert thrown == {(early, face) for face in range(1, 7)}
    with game._fork("stand", Chance.seeded(0)) as trial:
        assert trial.world.ending
    assert not game._run.world.ending


@pytest.mark.parametrize("name", GAMES)
def test_forking_at_every_question_changes_nothing(name):
    pack, chance = dungeonrules.load(name), Random(1)
    forked, plain = (dungeonrules.Game(pack, seed=2) for _ in range(2))
    for seed in range(60):
        if plain.result:
            break
        with forked._fork(any_answer(forked.question, chance), Chance.seeded(seed)):
            pass
        assert forked.view() == plain.view()
        answer = any_answer(plain.question, chance)
        assert forked.answer(answer) == plain.answer(answer)
        assert (forked.question, forked.result) == (plain.question, plain.result)
