"""What the player whose turn it is can see of a built cave."""

from dungeonrules.language.flood import distances
from dungeonrules.maps.board import Cell
from dungeonrules.maps.cave.grid import SIDES
from dungeonrules.maps.picture import Look
from dungeonrules.maps.survey import Survey, cell_of, things_in

LAMP = 4  # cells that are seen from the track, on a map with `shown: explored`


class Sight:
    def __init__(self, survey: Survey) -> None:
        cells = {place: cell_of(place) for place in survey.places}
        self.floor = dict.fromkeys(cells.values())
        self.seat = survey.player.seat
        self.group = len(survey.players) > 1

        self.players: dict[int, tuple[Cell, Look]] = {}  # by seat
        for player in survey.players:
            if (holder := player.holder) and holder in cells:
                self.players[player.seat] = cells[holder], survey.look(player)
        self.here = self.players[self.seat][0] if self.seat in self.players else None

        self.steps: list[tuple[Cell, Cell]] = []  # from and to; the same, where the player came onto the map
        for place, cell in cells.items():
            for seat, source in place.tracks:
                if seat == self.seat:
                    self.steps.append((cells.get(source or place, cell), cell))
        self.start = next((cell for source, cell in self.steps if source == cell), None)

        if not survey.everything:
            walked = [cell for place, cell in cells.items() if place.tracks]
            away = distances(SIDES.flood(walked, self.floor))
            cells = {place: cell for place, cell in cells.items() if cell in away and away[cell] <= LAMP}
        self.sections = {cell: survey.look(place) for place, cell in cells.items()}
        looks = [(cell, survey.look(thing)) for place, cell in cells.items() for thing in things_in(place)]
        self.things = [(cell, look) for cell, look in looks if look.symbol]
