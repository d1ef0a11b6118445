"""Loading a pack with every check. `lint`, `play` and the rest all come through here, so they cannot disagree."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from dungeonrules.analysis.lint import circles, dice, trials, unused
from dungeonrules.language.rules import Rules
from dungeonrules.loading.loader import load_pack
from dungeonrules.problems import PackError, Problem

# To add a check, write a module here with a `check(rules)`, list it, and give its code a place in docs/lint.md.
CHECKS = (dice.check, circles.check, unused.check)
Pack = str | os.PathLike[str]


def load(pack: Pack, variants: Sequence[str] = (), settings: Mapping[str, object] | Sequence[str] = ()) -> Rules:
    """A bundled game's name, a folder or a YAML file. Raises `PackError` with all its problems if one is an error."""
    if isinstance(settings, Mapping):
        settings = [f"{name}={value}" for name, value in settings.items()]
    rules, problems = _checked(pack, [variants] if isinstance(variants, str) else variants, settings)
    if rules is None or _has_errors(problems):
        raise PackError(*problems)
    return rules


def lint(pack: Pack, variants: Sequence[str] = (), settings: Sequence[str] = ()) -> list[Problem]:
    """The problems of a pack, and of each of its variants unless some are named."""
    rules, problems = _checked(pack, variants, settings, playtest=True)
    unused = {problem for problem in problems if problem.code == "unused"}
    reported, excused = {(problem.place, problem.code) for problem in problems}, set[Problem]()
    for variant in rules.variants if rules and not variants else ():
        found = _checked(pack, [variant], settings, playtest=not _has_errors(problems))[1]
        if not _has_errors(found):
            excused |= unused - set(found)  # this variant uses them
        for problem in found:
            own = Path(problem.place.file).stem == variant
            if (problem.place, problem.code) not in reported and (own or problem.severity == "error"):
                reported.add((problem.place, problem.code))
                problems.append(problem if own else replace(problem, message=f"With `{variant}`: {problem.message}"))
    return sorted(set(problems) - excused)


def _has_errors(problems: list[Problem]) -> bool:
    return any(problem.severity == "error" for problem in problems)


def _checked(
    pack: Pack, variants: Sequence[str], settings: Sequence[str], playtest: bool = False
) -> tuple[Rules | None, list[Problem]]:
    rules, problems = load_pack(pack, variants, settings)
    if rules:
        # An error may have hidden the very line that uses a name or grants a modifier.
        doubtful = ("unused", "no-ending") + ("unreachable-row",) * bool(rules.kinds) if _has_errors(problems) else ()
        problems += [problem for check in CHECKS for problem in check(rules) if problem.code not in doubtful]
        if not _has_errors(problems):
            problems += trials.drawn_maps(rules, props=playtest)
        if playtest and not _has_errors(problems):
            problems += trials.playtest(rules)
    return rules, sorted(set(problems))
