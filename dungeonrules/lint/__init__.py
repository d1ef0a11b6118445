"""Loading a pack with every check."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from dungeonrules.language.pack import Pack
from dungeonrules.lint import circles, colours, dice, trials, unused
from dungeonrules.loading.loader import load_pack
from dungeonrules.problems import Fault, Problem

# To add a check, write a module here with a `check(rules)`, list it, and give its code a place in docs/lint.md.
CHECKS = (dice.check, circles.check, unused.check, colours.check)
Source = str | os.PathLike[str]


def lint(pack: Source, variants: Sequence[str] = (), settings: Sequence[str] = ()) -> list[Problem]:
    """The problems of a pack, and of each of its variants unless some are named."""
    loaded, problems = checked(pack, variants, settings, playtest=True)
    unused = {problem for problem in problems if problem.code == Fault.UNUSED}
    reported, excused = {(problem.at, problem.code) for problem in problems}, set[Problem]()
    for variant in loaded.variants if loaded and not variants else ():
        found = checked(pack, [variant], settings, playtest=not has_errors(problems))[1]
        if not has_errors(found):
            excused |= unused - set(found)  # this variant uses them
        for problem in found:
            own = Path(problem.at.file).stem == variant
            if (problem.at, problem.code) not in reported and (own or problem.severity == "error"):
                reported.add((problem.at, problem.code))
                problems.append(problem if own else replace(problem, message=f"With `{variant}`: {problem.message}"))
    return sorted(set(problems) - excused)


def has_errors(problems: list[Problem]) -> bool:
    return any(problem.severity == "error" for problem in problems)


def checked(
    pack: Source, variants: Sequence[str], settings: Sequence[str], playtest: bool = False
) -> tuple[Pack | None, list[Problem]]:
    loaded, problems = load_pack(pack, variants, settings)
    if loaded:
        # An error may have hidden the very line that uses a name or grants a modifier.
        doubtful = (
            (Fault.UNUSED, Fault.NO_ENDING) + (Fault.UNREACHABLE_ROW,) * bool(loaded.kinds)
            if has_errors(problems)
            else ()
        )
        problems += [problem for check in CHECKS for problem in check(loaded) if problem.code not in doubtful]
        if not has_errors(problems):
            problems += trials.drawn_maps(loaded, props=playtest)
        if playtest and not has_errors(problems):
            problems += trials.playtest(loaded)
    return loaded, sorted(set(problems))
