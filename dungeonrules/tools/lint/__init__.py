"""Lint: the checks that loading makes, then advice, trial games, and the same again for each variant."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from dungeonrules import costs, limits
from dungeonrules.interpreter.checks.drawn_maps import TrialBudget
from dungeonrules.interpreter.model.pack import Pack
from dungeonrules.interpreter.packs import PackSource, has_errors, load_and_check
from dungeonrules.problems import Code, Position, Problem
from dungeonrules.tools.lint import hooks, pitfalls, trial_games, unused

# To add a check, write a function that takes a `Pack` and yields a `Problem` for each warning, and list it here. Most
# belong in `pitfalls.py`, whose first check is a short example. A new `Code` needs an entry in docs/lint.md.
# An error, which must stop `play` too, belongs in `interpreter/checks` instead.
CHECKS = (
    pitfalls.check_misleading_expressions,
    pitfalls.check_fractions,
    pitfalls.check_disabled_options,
    pitfalls.check_loose_places,
    pitfalls.check_unfilled_coordinates,
    unused.check_unused,
    unused.check_dead_ends,
    hooks.check_hooks_and_bonuses,
)


def lint(pack: PackSource, variants: Sequence[str] = (), settings: Sequence[str] = ()) -> list[Problem]:
    """Return the problems of a pack, and of each of its variants unless some are named."""
    budget = TrialBudget()
    loaded, problems = _lint_once(pack, variants, settings, budget, play=True)
    if loaded is None or variants or not loaded.variants:
        return problems
    never_used = {problem for problem in problems if problem.code == Code.UNUSED}
    used_by_a_variant: set[Problem] = set()
    reported = {(problem.at, problem.code) for problem in problems}
    overhead = costs.LINT_VARIANT + costs.LINT_OTHER_VARIANT * len(loaded.variants)
    overhead += sum(costs.LINT_VALUE for _ in loaded.source.walk())
    unchecked = list(loaded.variants)
    spent = 0
    while unchecked and spent < limits.LINT_VARIANT_FUEL:
        variant = unchecked.pop(0)
        varied, found = _lint_once(pack, [variant], settings, budget, play=not has_errors(problems))
        spent += overhead + (varied or loaded).load_cost
        if not has_errors(found):
            used_by_a_variant |= never_used - set(found)
        for problem in found:
            own = Path(problem.at.file).stem == variant
            if (problem.at, problem.code) not in reported and (own or problem.severity == "error"):
                reported.add((problem.at, problem.code))
                problems.append(problem if own else replace(problem, message=f"With `{variant}`: {problem.message}"))
    if unchecked:
        problems.append(_unchecked_warning(pack, unchecked))
    return sorted(set(problems) - used_by_a_variant)


def _lint_once(
    pack: PackSource, variants: Sequence[str], settings: Sequence[str], budget: TrialBudget, play: bool
) -> tuple[Pack | None, list[Problem]]:
    """Check the pack with just these variants. If `play` is set and there is no error, play the trial games too."""
    loaded, problems = load_and_check(pack, variants, settings, CHECKS, budget, example_maps=play)
    if loaded is None or not play or has_errors(problems):
        return loaded, problems
    in_play = set(trial_games.play_trial_games(loaded, budget))
    confirmed = {(problem.at, problem.code) for problem in in_play}  # a warning there would say the same again
    return loaded, sorted(in_play | {problem for problem in problems if (problem.at, problem.code) not in confirmed})


def _unchecked_warning(pack: PackSource, variants: list[str]) -> Problem:
    rest = f" and the {len(variants) - 1} after it" if len(variants) > 1 else ""
    message = (
        f"Checking variants stopped at the limit of {limits.LINT_VARIANT_FUEL:,} steps, before `{variants[0]}`{rest}."
    )
    return Problem(Position(str(pack)), Code.LIMIT, message, "Check each with `--variant NAME`.", "warning")
