"""What looks as if it would change a map or read it, and does not."""

from collections.abc import Iterator

from dungeonrules.interpreter.checks.sites import Section, sites
from dungeonrules.interpreter.language.verbs.stats import Assign, Change
from dungeonrules.interpreter.model.expressions import BuiltinName
from dungeonrules.interpreter.model.pack import Blueprint, Pack
from dungeonrules.interpreter.model.steps import Spawn
from dungeonrules.problems import Code, Problem

_MADE_OF = ("area", "terrain", "sections", "tiles")  # each shape has one of these
_WITH_NO_COORDINATES = ("cave", "maze")


def check(pack: Pack) -> Iterator[Problem]:
    if pack.maps:
        yield from _loose_places(pack)
        yield from _unfilled_coordinates(pack)


def _kinds_of_place(*blueprints: Blueprint) -> set[str]:
    types = [each.options[name].type for each in blueprints for name in _MADE_OF if name in each.options]
    return {kind for type in types for kind in (type.item or type).kinds}


def _loose_places(pack: Pack) -> Iterator[Problem]:
    """In an example, a place with no exits makes a fine prop."""
    kinds = _kinds_of_place(*pack.maps.values())
    spawns = (site.part for site in sites(pack) if isinstance(site.part, Spawn) and site.owner is not Section.EXAMPLES)
    for step in spawns:
        if isinstance(step.where, BuiltinName) and step.where.name == "map" and step.what.type.kinds & kinds:
            message = "This makes a loose thing, not a place: it has no exits, and whoever enters it is off the map."
            fix = "To roll places in play, give the map `unknown:`; then `move` the player into one, or `reveal` it."
            yield Problem(step.at, Code.BAD_MAP, message, fix, "warning")


def _unfilled_coordinates(pack: Pack) -> Iterator[Problem]:
    filled = _kinds_of_place(*(each for each in pack.maps.values() if each.shape not in _WITH_NO_COORDINATES))
    written = {site.part.values[1].constant for site in sites(pack) if isinstance(site.part, Assign | Change)}
    for kind in (pack.kinds[name] for name in _kinds_of_place(*pack.maps.values()) - filled if name in pack.kinds):
        for name in {"column", "row"} & kind.stats.keys() - written:
            if all(entry.starts[name].constant == 0 for entry in kind.entries):
                message = f"A cave or a maze does not fill in `{name}`, so it is always 0."
                fix = "For coordinates, use `shape: grid`."
                yield Problem(kind.stats[name].at, Code.BAD_MAP, message, fix, "warning")
