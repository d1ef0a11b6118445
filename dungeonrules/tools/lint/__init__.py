"""Loading a pack with every check."""

import gc
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from dungeonrules import costs, limits
from dungeonrules.interpreter.checks import circles, colours, dice
from dungeonrules.interpreter.loading.loader import load_pack
from dungeonrules.interpreter.model.pack import Pack
from dungeonrules.problems import Code, Position, Problem
from dungeonrules.tools.lint import trials

# To add a check, write a module here with a `check(pack)`, list it here or in `advice.py`, and give its code
# a place in docs/lint.md.
CHECKS = (dice.check, circles.check, colours.check)
_DOUBTFUL = (Code.UNUSED, Code.NO_ENDING, Code.DEAD_END, Code.OUT_OF_REACH)
Source = str | os.PathLike[str]


def lint(pack: Source, variants: Sequence[str] = (), settings: Sequence[str] = ()) -> list[Problem]:
    """The problems of a pack, and of each of its variants unless some are named."""
    allowance, work = trials.Allowance(), 0
    loaded, problems = checked(pack, variants, settings, True, allowance)
    unused = {problem for problem in problems if problem.code == Code.UNUSED}
    reported, excused = {(problem.at, problem.code) for problem in problems}, set[Problem]()
    waiting = list(loaded.variants) if loaded and not variants else []
    values = sum(costs.LINT_VALUE for _ in loaded.source.walk()) if loaded and waiting else 0
    while loaded and waiting and work < limits.VARIANTS:
        variant = waiting.pop(0)
        varied, found = checked(pack, [variant], settings, not has_errors(problems), allowance)
        work += (
            costs.LINT_VARIANT + costs.LINT_OTHER_VARIANT * len(loaded.variants) + (varied or loaded).load_cost + values
        )
        if not has_errors(found):
            excused |= unused - set(found)  # this variant uses them
        for problem in found:
            own = Path(problem.at.file).stem == variant
            if (problem.at, problem.code) not in reported and (own or problem.severity == "error"):
                reported.add((problem.at, problem.code))
                problems.append(problem if own else replace(problem, message=f"With `{variant}`: {problem.message}"))
    if waiting:
        problems.append(_not_checked(pack, waiting))
    return sorted(set(problems) - excused)


def _not_checked(pack: Source, variants: list[str]) -> Problem:
    rest = f" and the {len(variants) - 1} after it" * (len(variants) > 1)
    message = f"Checking variants stopped at the limit of {limits.VARIANTS:,} steps, before `{variants[0]}`{rest}."
    return Problem(Position(str(pack)), Code.LIMIT, message, "Check each with `--variant NAME`.", "warning")


def has_errors(problems: list[Problem]) -> bool:
    return any(problem.severity == "error" for problem in problems)


@contextmanager
def _no_collecting() -> Iterator[None]:
    """Loading makes many objects and no garbage. Looking for some takes longer the more there are."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def checked(
    pack: Source,
    variants: Sequence[str],
    settings: Sequence[str],
    playtest: bool = False,
    allowance: trials.Allowance | None = None,
    advises: bool = True,
) -> tuple[Pack | None, list[Problem]]:
    checks = list(CHECKS)
    if advises:
        from dungeonrules.tools.lint.advice import ADVICE

        checks += ADVICE
    with _no_collecting():
        loaded, problems = load_pack(pack, variants, settings)
        if loaded is None:
            return None, sorted(set(problems))
        # An error may have hidden the very line that uses a name or grants a modifier.
        doubtful = _DOUBTFUL + (Code.UNREACHABLE_ROW,) * bool(loaded.kinds)
        hidden = doubtful if has_errors(problems) else ()
        problems += [problem for check in checks for problem in check(loaded) if problem.code not in hidden]
    allowance = allowance or trials.Allowance()
    if not has_errors(problems):
        problems += trials.drawn_maps(loaded, playtest, allowance)
    if playtest and not has_errors(problems):
        met = list(trials.playtest(loaded, allowance))
        confirmed = {(problem.at, problem.code) for problem in met}  # a warning there would say the same again
        problems = [problem for problem in problems if (problem.at, problem.code) not in confirmed] + met
    return loaded, sorted(set(problems))
