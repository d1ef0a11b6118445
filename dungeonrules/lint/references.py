"""Which definition a part of the tree refers to."""

from dungeonrules.language.expressions import AllOf, Constant, LookUp, RollOn, UseFormula
from dungeonrules.language.pack import Blueprint, Table
from dungeonrules.language.steps import Do
from dungeonrules.language.things import Entry, Kind
from dungeonrules.language.tree import Formula, Part, Rule
from dungeonrules.language.verbs.flow import RollRow
from dungeonrules.language.verbs.things import Build
from dungeonrules.lint.sites import Purpose, Site

_CALLS = {UseFormula: "formula", RollOn: "table", LookUp: "table", RollRow: "table", Do: "rule", Build: "blueprint"}


def called_by(part: Part) -> Formula | Rule | Table | Blueprint | None:
    return getattr(part, _CALLS[type(part)]) if type(part) in _CALLS else None


def brought_in_by(site: Site) -> Entry | Kind | None:
    """An entry, or all of a kind, that this may put into the game."""
    part = site.part
    if site.purpose is Purpose.COMPARE:
        return None
    if isinstance(part, AllOf):
        return part.kind
    return part.fixed if isinstance(part, Constant) and isinstance(part.fixed, Entry) else None


def counted_in(blueprint: Blueprint) -> list[Entry]:
    """The entries that a map's `goals: {chest: 2}` and the like name."""
    keys = (key for given in blueprint.options.values() if isinstance(given, dict) for key in given)
    return [key for key in keys if isinstance(key, Entry)]
