"""Check each hand-drawn map by building it: a shape finds the mistakes in a drawing as it reads it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from dungeonrules import costs, limits
from dungeonrules.interpreter.checks.sites import Section, sites
from dungeonrules.interpreter.engine.bots import new_runtime
from dungeonrules.interpreter.engine.execution import turns
from dungeonrules.interpreter.engine.execution.map_building import build_map
from dungeonrules.interpreter.engine.runtime import Runtime
from dungeonrules.interpreter.language.verbs.things import Build
from dungeonrules.interpreter.model.pack import Blueprint, Pack
from dungeonrules.interpreter.state.fuel import Fuel
from dungeonrules.problems import Code, PackError, Problem


@dataclass(eq=False, slots=True)
class TrialBudget:
    """The fuel that is left for checks that run the pack. Lint shares one among all of a pack's variants."""

    left: int = limits.LINT_TRIAL_FUEL

    def charge(self, *fuels: Fuel) -> None:
        for fuel in fuels:
            self.left -= fuel.spent + fuel.map_overrun + costs.LINT_COMPILED_WORD * fuel.ledger.compiled_words

    def charge_for_failure(self, error: PackError) -> None:
        """Take half of the whole budget if the error is a limit, since the fuel spent in reaching it is not known."""
        if error.problems[0].code in (Code.LIMIT, Code.RUNAWAY):
            self.left -= limits.LINT_TRIAL_FUEL // 2


def check(pack: Pack, budget: TrialBudget, example_maps: bool) -> Iterator[Problem]:
    """Build the drawn maps while the budget lasts. Skip those that only examples build, unless `example_maps`."""
    drawn = [blueprint for blueprint in pack.maps.values() if "drawing" in blueprint.options]
    skipped = _built_only_by_examples(pack) if drawn and not example_maps else set()
    for blueprint in drawn:
        if blueprint in skipped or budget.left < 0:
            continue
        runtime = new_runtime(pack, 1, "random")
        try:
            turns.run_as_action(runtime, partial(_seat_and_build, runtime, blueprint), then_ends=False)
        except PackError as error:
            budget.charge_for_failure(error)
            yield from error.problems
        else:
            budget.charge(runtime.fuel)


def _built_only_by_examples(pack: Pack) -> set[Blueprint]:
    builds = [(site.part.blueprint, site.owner) for site in sites(pack) if isinstance(site.part, Build)]
    return {built for built, _ in builds} - {built for built, owner in builds if owner is not Section.EXAMPLES}


def _seat_and_build(runtime: Runtime, blueprint: Blueprint) -> None:
    turns.seat_players(runtime, runtime.pack.game.players[0])
    build_map(runtime, blueprint, blueprint.at)
