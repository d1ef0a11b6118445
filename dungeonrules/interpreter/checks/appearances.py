"""Which entries a pack may put into a game."""

from dungeonrules.interpreter.checks.sites import Purpose, Site
from dungeonrules.interpreter.model.expressions import KindEntries
from dungeonrules.interpreter.model.pack import Blueprint
from dungeonrules.interpreter.model.things import Entry, Kind
from dungeonrules.interpreter.model.tree import Constant


def brought_in_by(site: Site) -> Entry | Kind | None:
    """An entry, or all of a kind, that this may put into the game."""
    part = site.part
    if not isinstance(part, (KindEntries, Constant)) or site.purpose is Purpose.COMPARE:
        return None
    if isinstance(part, KindEntries):
        return part.kind
    return part.constant if isinstance(part.constant, Entry) else None


def counted_in(blueprint: Blueprint) -> list[Entry]:
    """The entries that a map's `goals: {chest: 2}` and the like name."""
    keys = (key for given in blueprint.options.values() if isinstance(given, dict) for key in given)
    return [key for key in keys if isinstance(key, Entry)]
