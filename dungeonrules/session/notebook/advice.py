"""One line for the screen of play: a join to make or to take back, and the way to go."""

from itertools import groupby
from typing import NamedTuple

from dungeonrules.session.notebook.atlas import WAIT, Route, Spot
from dungeonrules.session.notebook.matching import LIKELY, Match
from dungeonrules.session.notebook.view import NotebookView
from dungeonrules.session.screens import Advice

_SIGNS = {"north": "↑", "south": "↓", "west": "←", "east": "→", "up": "<", "down": ">"}  # as the menu has them
_MAX_LEGS = 5  # of a route, that are spelt out


class Goal(NamedTuple):
    name: str
    route: Route
    ways: list[str]  # to try, at the end of it


def advise(view: NotebookView, typed: bool) -> Advice:
    """Return the line of advice. A likely join comes alone, since the route depends on it."""
    sheet, match = view.sheets[0], view.suggested_match
    join, part, gap = ("type join", "type part", ". ") if typed else ("+ joins", "- parts them", " · ")
    if sheet.clashes and view.joins_on(sheet):
        return Advice(f"Pages disagree: {part}{gap}{_describe_goal(view, typed)}", "bright_red")
    if match and match.evidence >= LIKELY:
        return Advice(f"{describe_match(view, match)}: {join}", "bright_green")
    if match:
        return Advice(f"{describe_match(view, match, briefly=True)}: {join}{gap}{_describe_goal(view, typed)}", "green")
    return Advice(_describe_goal(view, typed), "yellow")


def next_goal(view: NotebookView) -> Goal | None:
    """Return the route to what the rules say that the player seeks, if it is known; or else to an untried way."""
    routes, atlas, sought = view.routes, view.atlas, view.sought

    def openings(spot: Spot) -> list[str]:
        return atlas.openings(*spot)

    def dry_openings(spot: Spot) -> list[str]:
        """Leave out drifting tiles, from which half the ways only lead to more drifting."""
        return [] if spot[0].tiles.get(spot[1]) in atlas.drifting else openings(spot)

    def short_cuts(spot: Spot) -> list[str]:
        return atlas.untried(*spot)

    if sought and (route := routes.to(lambda spot: spot[0].tiles.get(spot[1]) == sought)) and route.moves:
        return Goal(f"To the {sought.name.lower()}", route, [])
    for ways in (dry_openings, openings, routes.uncertain_moves, short_cuts):
        if route := routes.to(ways):
            return Goal("Untried", route, ways(route.end))
    return None


def format_route(route: Route, spoken: bool = False) -> str:
    """Write a route as `↑ ↑ ←` or, if it is `spoken`, as `2 north, west`."""
    legs = [(way, len(list(run))) for way, run in groupby(move.way for move in route.moves)]
    if spoken:
        said = ", ".join(f"{count} {way}" if count > 1 else way for way, count in legs[:_MAX_LEGS])
    else:
        said = " ".join(" ".join([_SIGNS.get(way, WAIT)] * count) for way, count in legs[:_MAX_LEGS])
    return f"{said} …" if len(legs) > _MAX_LEGS else said


def _describe_goal(view: NotebookView, spoken: bool = False) -> str:
    found = next_goal(view)
    if found is None:
        return "Nothing untried within reach"
    if not found.route.moves:
        ways = ", ".join(found.ways) if spoken else " ".join(_SIGNS.get(way, way) for way in found.ways)
        return f"Untried here: {ways}"
    goal = f"Nearest {found.name.lower()}" if found.ways else found.name
    sheet = found.route.end[0]
    where = "" if sheet is view.here[0] or not view.label(sheet) else f", on {view.name(sheet)}"
    return f"{goal}{where}: {format_route(found.route, spoken)}"


def describe_match(view: NotebookView, match: Match, briefly: bool = False) -> str:
    name = f"page {label}" if (label := view.label(match.onto)) else "an earlier sketch"
    if match.may_have_stayed and not briefly:
        return "Probably the tile that you just left"
    landmark = f" ({match.landmarks[0]})" if match.landmarks and not briefly else ""
    return f"{'Looks like' if match.evidence >= LIKELY else 'May be'} {name}{landmark}"
