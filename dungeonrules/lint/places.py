"""What looks as if it would change a map or read it, and does not."""

from collections.abc import Iterator

from dungeonrules.language.expressions import Around
from dungeonrules.language.pack import Blueprint, Pack
from dungeonrules.language.steps import Spawn
from dungeonrules.lint.sites import Section, sites
from dungeonrules.problems import Fault, Problem

_MADE_OF = ("area", "terrain", "sections", "tiles")  # each shape has one of these


def check(pack: Pack) -> Iterator[Problem]:
    kinds = {kind for blueprint in pack.maps.values() for kind in _kinds_of_place(blueprint)}
    for site in sites(pack) if kinds else ():
        if site.owner is Section.EXAMPLES:  # there, a place with no exits makes a fine prop
            continue
        step = site.part
        is_in_map = isinstance(step, Spawn) and isinstance(step.where, Around) and step.where.name == "map"
        if isinstance(step, Spawn) and is_in_map and step.what.type.kinds & kinds:
            message = (
                "This makes a loose thing, and not a place: it has no exits, and whoever enters it is off the map."
            )
            fix = (
                "To roll places during play, give the map `unknown:`; then `move` the player into one, or `reveal` it."
            )
            yield Problem(step.at, Fault.BAD_MAP, message, fix, "warning")


def _kinds_of_place(blueprint: Blueprint) -> Iterator[str]:
    for name in blueprint.options.keys() & _MADE_OF:
        type = blueprint.options[name].type
        yield from (type.item or type).kinds
