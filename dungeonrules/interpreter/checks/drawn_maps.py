"""Check what is drawn: colours, and hand-drawn maps. A map is built, since its shape finds mistakes as it reads."""

from collections.abc import Iterator
from functools import partial

from dungeonrules import colours, costs, limits
from dungeonrules.interpreter.checks.sites import Section, sites
from dungeonrules.interpreter.engine.bots import new_runtime
from dungeonrules.interpreter.engine.execution import turns
from dungeonrules.interpreter.engine.execution.map_building import build_map
from dungeonrules.interpreter.engine.runtime import Runtime
from dungeonrules.interpreter.language.verbs.things import Build
from dungeonrules.interpreter.model import record
from dungeonrules.interpreter.model.pack import Blueprint, Pack
from dungeonrules.interpreter.model.yaml_nodes import YamlNode
from dungeonrules.interpreter.state.fuel import Fuel
from dungeonrules.problems import Code, PackError, Problem, suggest


@record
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


def check_drawings(pack: Pack, budget: TrialBudget, example_maps: bool) -> Iterator[Problem]:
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


_MAX_COLOURS = 50  # to report: looking for the nearest name is slow


def check_colours(pack: Pack) -> Iterator[Problem]:
    """Warn of a `colour` that is not the name or code of one."""
    unknown = [node for node in _fixed_colours(pack.source) if not colours.terminal_colour(node.text)]
    for node in unknown[:_MAX_COLOURS]:
        usual = 'Write a name such as `orange` or `light blue`, or a code such as `"#ff8800"`.'
        fix = suggest(node.text, filter(str.isalpha, colours.NAMED), usual)
        yield Problem(node.at, Code.UNKNOWN_COLOUR, f"There is no colour `{node.text[:40]}`.", fix, "warning")


def _fixed_colours(source: YamlNode) -> Iterator[YamlNode]:
    """Yield each `colour` that is plain text, except in a kind that has its own stat or field of that name."""
    for name, kind in source["kinds"]:
        if "colour" in kind["stats"] or "colour" in kind["fields"]:
            continue
        for entry in (kind["every"], *(entry for _, entry in source[name.text])):
            node = entry["colour"]
            if node.shape == "text" and node.text.strip() and "$" not in node.text:
                yield node
