"""One line for the screen of play: a join to make or to take back, and the way to go."""

from itertools import groupby
from typing import NamedTuple

from dungeonrules.session.notebook.atlas import WAIT, Route, Spot
from dungeonrules.session.notebook.matching import LIKELY, Fit
from dungeonrules.session.notebook.view import Reading

_SIGNS = {"north": "↑", "south": "↓", "west": "←", "east": "→", "up": "<", "down": ">"}  # as the menu has them
_LEGS = 5  # of a route, that are spelt out


class Pointer(NamedTuple):
    goal: str
    route: Route
    ways: list[str]  # to try, at the end of it


class Advice(NamedTuple):
    words: str
    colour: str


def advise(reading: Reading, typed: bool) -> Advice:
    """A likely join comes alone, since the way depends on it."""
    sheet, fit = reading.sheets[0], reading.likeness
    join, part, gap = ("type join", "type part", ". ") if typed else ("+ joins", "- parts them", " · ")
    if sheet.clashes and reading.joins_on(sheet):
        return Advice(f"Pages disagree: {part}{gap}{_pointing(reading, typed)}", "bright_red")
    if fit and fit.evidence >= LIKELY:
        return Advice(f"{suggesting(reading, fit)}: {join}", "bright_green")
    if fit:
        return Advice(f"{suggesting(reading, fit, briefly=True)}: {join}{gap}{_pointing(reading, typed)}", "green")
    return Advice(_pointing(reading, typed), "yellow")


def pointer(reading: Reading) -> Pointer | None:
    """To what the rules say that the player is after, if the way is known; or else to the nearest thing not tried."""
    routes, atlas, sought = reading.routes, reading.atlas, reading.sought

    def openings(spot: Spot) -> list[str]:
        return atlas.openings(*spot)

    def dry_openings(spot: Spot) -> list[str]:
        """From a tile that drifts, half the ways only lead to more drifting."""
        return [] if spot[0].tiles.get(spot[1]) in atlas.flowing else openings(spot)

    def short_cuts(spot: Spot) -> list[str]:
        return atlas.untried(*spot)

    if sought and (route := routes.to(lambda spot: spot[0].tiles.get(spot[1]) == sought)) and route.moves:
        return Pointer(f"To the {sought.name.lower()}", route, [])
    for ways in (dry_openings, openings, routes.gambles, short_cuts):
        if route := routes.to(ways):
            return Pointer("Untried", route, ways(route.end))
    return None


def directions(route: Route, spoken: bool = False) -> str:
    """Such as `↑↑ ←`, or `2 north, west`."""
    legs = [(way, len(list(run))) for way, run in groupby(move.way for move in route.moves)]
    if spoken:
        said = ", ".join(f"{count} {way}" if count > 1 else way for way, count in legs[:_LEGS])
    else:
        said = " ".join(" ".join([_SIGNS.get(way, WAIT)] * count) for way, count in legs[:_LEGS])
    return said + " …" * (len(legs) > _LEGS)


def _pointing(reading: Reading, spoken: bool = False) -> str:
    found = pointer(reading)
    if found is None:
        return "Nothing untried within reach"
    if not found.route.moves:
        ways = ", ".join(found.ways) if spoken else " ".join(_SIGNS.get(way, way) for way in found.ways)
        return f"Untried here: {ways}"
    goal = f"Nearest {found.goal.lower()}" if found.ways else found.goal
    sheet = found.route.end[0]
    where = "" if sheet is reading.here[0] or not reading.label(sheet) else f", on {reading.name(sheet)}"
    return f"{goal}{where}: {directions(found.route, spoken)}"


def suggesting(reading: Reading, fit: Fit, briefly: bool = False) -> str:
    name = f"page {label}" if (label := reading.label(fit.onto)) else "an earlier sketch"
    if fit.may_have_stayed and not briefly:
        return "Probably the tile that you just left"
    landmark = f" ({fit.landmarks[0]})" if fit.landmarks and not briefly else ""
    return f"{'Looks like' if fit.evidence >= LIKELY else 'May be'} {name}{landmark}"
