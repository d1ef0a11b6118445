"""What the player whose turn it is can see of a built cave."""

from dungeonrules.language.things import CELLS, CONTENTS, HOLDER, SEAT, TRACKS, Thing
from dungeonrules.maps.cave.floor import Point, flood
from dungeonrules.maps.picture import Look, Survey

LAMP = 4  # cells that are seen from the track, on a map with `shown: explored`


def point_of(place: Thing | None) -> Point | None:
    return place.stats[CELLS][0][:2] if place and CELLS in place.stats else None


class Sight:
    def __init__(self, survey: Survey) -> None:
        places: dict[Point, Thing] = {place.stats[CELLS][0][:2]: place for place in survey.places}
        self.floor = places.keys()
        self.seat: int = survey.player.stats[SEAT]
        self.group = len(survey.players) > 1
        self.players = {
            player.stats[SEAT]: (point, survey.look(player))
            for player in survey.players
            if (point := point_of(player.stats[HOLDER])) in places and point
        }
        self.here = self.players[self.seat][0] if self.seat in self.players else None
        self.steps = [
            (point_of(source) or point, point)
            for point, place in places.items()
            for seat, source in place.stats[TRACKS]
            if seat == self.seat
        ]
        self.start = next((point for source, point in self.steps if source == point), None)
        if not survey.everything:
            lit = flood([point for point, place in places.items() if place.stats[TRACKS]], places)
            places = {point: place for point, place in places.items() if point in lit and lit[point][0] <= LAMP}
        self.sections = {point: survey.look(place) for point, place in places.items()}
        self.things: list[tuple[Point, Look]] = [
            (point, look)
            for point, place in places.items()
            for thing in place.stats[CONTENTS]
            if SEAT not in thing.stats and (look := survey.look(thing)).symbol
        ]
