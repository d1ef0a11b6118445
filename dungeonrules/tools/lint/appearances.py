"""Which entries a pack may put into a game."""

from dungeonrules.interpreter.model.expressions import AllOf
from dungeonrules.interpreter.model.pack import Blueprint
from dungeonrules.interpreter.model.things import Entry, Kind
from dungeonrules.interpreter.model.tree import Constant
from dungeonrules.tools.lint.sites import Purpose, Site


def brought_in_by(site: Site) -> Entry | Kind | None:
    """An entry, or all of a kind, that this may put into the game."""
    part = site.part
    if not isinstance(part, (AllOf, Constant)) or site.purpose is Purpose.COMPARE:
        return None
    if isinstance(part, AllOf):
        return part.kind
    return part.fixed if isinstance(part.fixed, Entry) else None


def counted_in(blueprint: Blueprint) -> list[Entry]:
    """The entries that a map's `goals: {chest: 2}` and the like name."""
    keys = (key for given in blueprint.options.values() if isinstance(given, dict) for key in given)
    return [key for key in keys if isinstance(key, Entry)]
