"""Checks that run the pack: its hand-drawn maps, and a few short games at random."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from dungeonrules import costs, limits
from dungeonrules.interpreter.checks.sites import Section, sites
from dungeonrules.interpreter.engine.bots import new_runtime, play_actions
from dungeonrules.interpreter.engine.execution import turns
from dungeonrules.interpreter.engine.execution.map_building import build
from dungeonrules.interpreter.engine.runtime import Runtime
from dungeonrules.interpreter.engine.view import view
from dungeonrules.interpreter.language.verbs.things import Build
from dungeonrules.interpreter.model.pack import Blueprint, Pack
from dungeonrules.interpreter.state.fuel import Fuel
from dungeonrules.problems import Code, PackError, Problem
from dungeonrules.quoting import for_shell

_GAMES, _ACTIONS = 3, 60


@dataclass(eq=False, slots=True)
class Allowance:
    """The steps that trials may yet take."""

    left: int = limits.TRIALS

    def pay_for(self, *fuels: Fuel) -> None:
        for fuel in fuels:
            self.left -= fuel.spent + fuel.map_overrun + costs.LINT_COMPILED_WORD * fuel.compiled_words

    def pay_for_failure(self, error: PackError) -> None:
        """How much was spent in reaching a limit is not known."""
        if error.problems[0].code in (Code.LIMIT, Code.RUNAWAY):
            self.left -= limits.TRIALS // 2


def drawn_maps(pack: Pack, props: bool, allowance: Allowance) -> Iterator[Problem]:
    """Each shape checks a drawing as it builds it. `props` are the maps that only examples build."""
    builds = [(site.part.blueprint, site.owner) for site in sites(pack) if isinstance(site.part, Build)]
    only_props = {built for built, _ in builds} - {built for built, owner in builds if owner is not Section.EXAMPLES}
    drawn = [each for each in pack.maps.values() if "drawing" in each.options]
    for blueprint in [each for each in drawn if props or each not in only_props]:
        if allowance.left < 0:
            return
        runtime = new_runtime(pack, 1, "random")
        try:
            turns.run_as_action(runtime, partial(_seat_and_build, runtime, blueprint), then_ends=False)
        except PackError as error:
            allowance.pay_for_failure(error)
            yield from error.problems
        else:
            allowance.pay_for(runtime.fuel)


def _seat_and_build(runtime: Runtime, blueprint: Blueprint) -> None:
    turns.seat_players(runtime, runtime.pack.game.players[0])
    build(runtime, blueprint, blueprint.at)


def playtest(pack: Pack, allowance: Allowance) -> Iterator[Problem]:
    """Finds what shows only in play, such as a panel that reads an enemy before there is one."""
    for seed in range(1, _GAMES + 1):
        if not pack.menus or allowance.left < 0:
            return
        try:
            _trial(new_runtime(pack, seed, "random", narrating=True), allowance)
        except PackError as error:
            allowance.pay_for_failure(error)
            variants = "".join(f" --variant {for_shell(variant)}" for variant in pack.origin.variants)
            replay = f"A trial game met this; `play{variants} --bot random --seed {seed}` shows how."
            yield from (replace(problem, fix=f"{problem.fix} {replay}") for problem in error.problems)
            return


def _trial(runtime: Runtime, allowance: Allowance) -> None:
    for _ in play_actions(runtime, runtime.pack.game.players[0], _ACTIONS):
        if runtime.narrator.warnings:
            raise PackError(*runtime.narrator.warnings)
        allowance.pay_for(runtime.fuel, runtime.for_display.fuel)
        allowance.left -= costs.LINT_EVENT * len(runtime.narrator.events)
        if turns.game_result(runtime) or runtime.world.turns % 10 == 0:
            view(runtime)
            allowance.pay_for(runtime.for_display.fuel)
        if allowance.left < 0:
            return
