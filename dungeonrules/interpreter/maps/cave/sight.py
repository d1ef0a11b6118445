"""What the player whose turn it is can see of a built cave."""

from collections.abc import Sequence

from dungeonrules.interpreter.graphs import distances
from dungeonrules.interpreter.maps.cave.grid import SIDES
from dungeonrules.interpreter.maps.picture import Look
from dungeonrules.interpreter.maps.survey import Survey, cell_of, things_in
from dungeonrules.interpreter.model.things import Cell, Place

LAMP = 4  # cells that are seen from the track, on a map with `shown: explored`


def lit(places: Sequence[Place]) -> list[Place]:
    cells = {cell_of(place): place for place in places}
    walked = [cell for cell, place in cells.items() if any(seat for seat, _ in place.visits)]
    return [cells[cell] for cell, away in distances(SIDES.flood(walked, cells)).items() if away <= LAMP]


class Sight:
    def __init__(self, survey: Survey) -> None:
        cells = {place: cell_of(place) for place in survey.places if place in survey.shown}
        self.places = {cell: place for place, cell in cells.items()}
        self.floor = {cell_of(beyond) for place in cells for _, beyond, _ in place.exits} | self.places.keys()
        self.seat = survey.player.seat
        self.group = len(survey.players) > 1

        self.players: dict[int, tuple[Cell, Look]] = {}  # by seat
        for player in survey.players:
            if (holder := player.holder) and holder in cells:
                self.players[player.seat] = cells[holder], survey.look(player)
        self.here = self.players[self.seat][0] if self.seat in self.players else None

        self.steps: list[tuple[Cell, Cell]] = []  # from and to; the same, where the player came onto the map
        for place, cell in cells.items():
            for seat, source in place.visits:
                if seat == self.seat:
                    self.steps.append((cells.get(source or place, cell), cell))
        self.start = next((cell for source, cell in self.steps if source == cell), None)

        self.sections = {cell: survey.look(place) for place, cell in cells.items()}
        looks = {thing: survey.look(thing) for place in cells for thing in place.contents}
        self.looks = {thing: look for thing, look in looks.items() if look.symbol or thing.seat}
        drawn = ((cell, thing) for place, cell in cells.items() for thing in things_in(place) if thing in self.looks)
        self.things = [(cell, looks[thing]) for cell, thing in drawn]
