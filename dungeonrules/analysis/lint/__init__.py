"""Loading a pack with every check. `lint`, `play` and the rest all come through here, so they cannot disagree."""

import os
from collections.abc import Mapping, Sequence

from dungeonrules.language.rules import Rules
from dungeonrules.loading.loader import load_pack
from dungeonrules.problems import PackError, Problem

Pack = str | os.PathLike[str]


def load(pack: Pack, variants: Sequence[str] = (), settings: Mapping[str, object] | Sequence[str] = ()) -> Rules:
    """A bundled game's name, a folder or a YAML file. Raises `PackError` with all its problems if one is an error."""
    if isinstance(settings, Mapping):
        settings = [f"{name}={value}" for name, value in settings.items()]
    rules, problems = _checked(pack, [variants] if isinstance(variants, str) else variants, settings)
    if rules is None or any(problem.severity == "error" for problem in problems):
        raise PackError(*problems)
    return rules


def lint(pack: Pack, variants: Sequence[str] = (), settings: Sequence[str] = ()) -> list[Problem]:
    """The problems of a pack, and of each of its variants unless some are named."""
    rules, problems = _checked(pack, variants, settings)
    for variant in rules.variants if rules and not variants else ():
        problems += _checked(pack, [variant], settings)[1]
    return sorted(set(problems))


def _checked(pack: Pack, variants: Sequence[str], settings: Sequence[str]) -> tuple[Rules | None, list[Problem]]:
    loaded = load_pack(pack, variants, settings)
    return loaded.rules, sorted(set(loaded.problems))
