"""Checks that run the pack: its hand-drawn maps, and a few short games at random."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from dungeonrules import costs, limits
from dungeonrules.interpreter.engine.bots import new_run
from dungeonrules.interpreter.engine.execution import turns
from dungeonrules.interpreter.engine.execution.map_building import build
from dungeonrules.interpreter.engine.runtime import Run
from dungeonrules.interpreter.engine.view import view
from dungeonrules.interpreter.language.verbs.things import Build
from dungeonrules.interpreter.model.pack import Blueprint, Pack
from dungeonrules.interpreter.state.fuel import Meter, Work
from dungeonrules.problems import Fault, PackError, Problem
from dungeonrules.quoting import for_shell
from dungeonrules.tools.lint.sites import Section, sites

_GAMES, _ACTIONS = 3, 60


@dataclass(eq=False, slots=True)
class Allowance:
    """The steps that trials may yet take."""

    left: int = limits.TRIALS

    def pay_for(self, *meters: Meter) -> None:
        for meter in meters:
            self.left -= meter.spent + meter.note(Work.BUILDING) + costs.LINT_COMPILED_WORD * meter.note(Work.COMPILING)

    def pay_for_failure(self, error: PackError) -> None:
        """How much was spent in reaching a limit is not known."""
        if error.problems[0].code in (Fault.LIMIT, Fault.RUNAWAY):
            self.left -= limits.TRIALS // 2


def drawn_maps(pack: Pack, props: bool, allowance: Allowance) -> Iterator[Problem]:
    """Each shape checks a drawing as it builds it. `props` are the maps that only examples build."""
    builds = [(site.part.blueprint, site.owner) for site in sites(pack) if isinstance(site.part, Build)]
    only_props = {built for built, _ in builds} - {built for built, owner in builds if owner is not Section.EXAMPLES}
    drawn = [each for each in pack.maps.values() if "drawing" in each.options]
    for blueprint in [each for each in drawn if props or each not in only_props]:
        if allowance.left < 0:
            return
        run = new_run(pack, 1, "random")
        try:
            turns.as_action(run, partial(_seat_and_build, run, blueprint), then_ends=False)
        except PackError as error:
            allowance.pay_for_failure(error)
            yield from error.problems
        else:
            allowance.pay_for(run.meter)


def _seat_and_build(run: Run, blueprint: Blueprint) -> None:
    turns.seat(run, run.pack.game.players[0])
    build(run, blueprint, blueprint.at)


def playtest(pack: Pack, allowance: Allowance) -> Iterator[Problem]:
    """Finds what shows only in play, such as a panel that reads an enemy before there is one."""
    for seed in range(1, _GAMES + 1):
        if not pack.menus or allowance.left < 0:
            return
        try:
            _trial(new_run(pack, seed, "random", listening=True), allowance)
        except PackError as error:
            allowance.pay_for_failure(error)
            variants = "".join(f" --variant {for_shell(variant)}" for variant in pack.origin.variants)
            replay = f"A trial game met this; `play{variants} --bot random --seed {seed}` shows how."
            yield from (replace(problem, fix=f"{problem.fix} {replay}") for problem in error.problems)
            return


def _trial(run: Run, allowance: Allowance) -> None:
    turns.begin(run, run.pack.game.players[0])
    while True:
        if run.narrator.mishaps:
            raise PackError(*run.narrator.mishaps)
        allowance.pay_for(run.meter, run.backstage.meter)
        allowance.left -= costs.LINT_EVENT * len(run.narrator.events)
        if turns.result(run) or run.world.turns % 10 == 0:
            view(run)
            allowance.pay_for(run.backstage.meter)
        if run.world.ending or run.world.turns >= _ACTIONS or allowance.left < 0:
            return
        run.narrator.events.clear()
        run.world.trail.clear()
        turns.act(run)
