"""Checks that run the pack: its hand-drawn maps, and a few short games at random."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from dungeonrules import limits
from dungeonrules.engine import turns
from dungeonrules.engine.autoplay import new_run
from dungeonrules.engine.run import Run
from dungeonrules.engine.view import view
from dungeonrules.language.pack import Blueprint, Pack
from dungeonrules.problems import PackError, Problem

_GAMES, _ACTIONS = 3, 60
_MOST_MAPS = 20


def drawn_maps(pack: Pack, props: bool) -> Iterator[Problem]:
    """Each shape checks a drawing as it builds it. `props` are the maps that only examples build."""
    uses = [use for use in pack.uses if use.what == "map"]
    only_props = {use.name for use in uses} - {use.name for use in uses if use.owner[0] != "example"}
    drawn = [each for each in pack.maps.values() if "drawing" in each.options]
    for blueprint in [each for each in drawn if props or each.name not in only_props][:_MOST_MAPS]:
        run = new_run(pack, 1, "random")
        try:
            turns.as_action(run, partial(_seat_and_build, run, blueprint), check_ends=False)
        except PackError as error:
            yield from error.problems


def _seat_and_build(run: Run, blueprint: Blueprint) -> None:
    turns.seat(run, run.pack.game.players[0])
    run.build(blueprint, blueprint.at)


def playtest(pack: Pack) -> Iterator[Problem]:
    """Finds what shows only in play, such as a panel that reads an enemy before there is one."""
    budget = 2 * limits.STEPS
    for seed in range(1, _GAMES + 1) if pack.menus else ():
        run = new_run(pack, seed, "random", narrating=True)
        try:
            turns.begin(run, pack.game.players[0])
            for action in range(_ACTIONS):
                budget -= limits.STEPS - run.budget
                if action % 10 == 0 or turns.result(run):
                    view(run)
                    budget -= limits.STEPS - run.budget
                if turns.is_over(run) or budget < 0:
                    break
                turns.act(run)
        except PackError as error:
            replay = f"A trial game met this; `play --bot random --seed {seed}` shows how."
            yield from (replace(problem, fix=f"{problem.fix} {replay}") for problem in error.problems)
            return
        if budget < 0:
            return
