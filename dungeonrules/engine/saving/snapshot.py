"""Things as JSON, by name, and back again. `docs/saves.md` gives the format."""

from fractions import Fraction
from typing import Any

from dungeonrules.engine.state import ENDING, MAP, PLAYER, PLAYERS, SEATED, TURNS, Trail
from dungeonrules.language.builtin import DIRECTIONS, WORLD, new_entry, new_kind
from dungeonrules.language.code import VARIES
from dungeonrules.language.pack import Pack
from dungeonrules.language.things import CELLS, CONTENTS, EXITS, HOLDER, SEAT, TRACKS, Entry, Thing
from dungeonrules.language.types import NUMBER
from dungeonrules.language.values import Number

Record = dict[str, Any]
GONE = new_kind("gone")  # of the stand-in for an entry that the rules no longer have
_AS_THEY_ARE = {int, bool, str, type(None)}
_BUILT_IN = {f"@{entry.id}": entry for entry in (WORLD, *DIRECTIONS.values())}


class Writer:
    """Numbers things as it meets them. The world is 0."""

    def __init__(self, world: Thing, pack: Pack) -> None:
        self.pack = pack
        self._met, self._numbers, self._written = [world], {world: 0}, 0

    def things(self) -> list[Record]:
        """Those that have not been written yet, and all that they lead to. A map is too deep for recursion."""
        records = []
        while self._written < len(self._met):
            thing = self._met[self._written]
            stats = {key: self._plain(value) for key, value in thing.stats.items()}
            records.append({"entry": self._name(thing.entry), "stats": stats})
            self._written += 1
        return records

    def trail(self, trail: Trail) -> Record:
        """What an action overwrote, with the things that only that leads to."""
        first = {(id(stats), key): before for stats, key, before in reversed(trail)}
        plain = {where: [] if before is VARIES else [self._plain(before)] for where, before in first.items()}
        things, owners = self.things(), {id(thing.stats): number for thing, number in self._numbers.items()}
        writes = [[owners[owner], key, *before] for (owner, key), before in plain.items() if owner in owners]
        return {"things": things, "writes": writes}

    def _name(self, entry: Entry) -> str:
        return entry.id if self.pack.entries.get(entry.id) is entry else f"@{entry.id}"

    def _plain(self, value: Any) -> Any:
        kind = type(value)
        if kind in _AS_THEY_ARE:
            return value
        if kind is Thing:
            if value not in self._numbers:
                self._numbers[value] = len(self._met)
                self._met.append(value)
            return {"thing": self._numbers[value]}
        if kind is tuple:
            return [self._plain(item) for item in value]
        if kind is Entry:
            return {"entry": self._name(value)}
        return {"fraction": [value.numerator, value.denominator]}


class Reader:
    """Raises one of `saves.DAMAGE` unless the records make a sound game."""

    def __init__(self, records: list[Record], pack: Pack) -> None:
        self._entries = {**_BUILT_IN, **pack.entries}
        self.things = things = [Thing(self._entry(record["entry"])) for record in records]
        for thing, record in zip(things, records, strict=True):
            thing.stats |= {key: self._value(plain) for key, plain in record["stats"].items()}
        if not (_world_is_sound(things[0].stats) and all(map(_is_sound, things)) and _none_inside_itself(things)):
            raise ValueError("These things do not fit together.")

    def trail(self, writes: list[list[Any]]) -> Trail:
        return [(self.things[owner].stats, key, self._value(old[0]) if old else VARIES) for owner, key, *old in writes]

    def check_stats(self) -> None:
        """For a game whose rules have not changed."""
        for thing in self.things:
            numbers = (thing.stats[name] for name, stat in thing.entry.kind.stats.items() if stat.type is NUMBER)
            if thing.entry.kind is GONE or not all(isinstance(number, Number) for number in numbers):
                raise ValueError("These things do not fit the rules.")

    def _entry(self, name: str) -> Entry:
        return self._entries.get(name) or self._entries.setdefault(name, new_entry(name, GONE))

    def _value(self, plain: Any) -> Any:
        match plain:
            case None | int() | str():
                return plain
            case list():
                return tuple(map(self._value, plain))
            case {"thing": int(number)}:
                return self.things[number]
            case {"entry": str(name)}:
                return self._entry(name)
            case {"fraction": [int(numerator), int(denominator)]}:
                return Fraction(numerator, denominator)
        raise ValueError(plain)


def _world_is_sound(world: dict[str, Any]) -> bool:
    ending, seated = world[ENDING], world[SEATED]
    return (
        type(world[MAP]) is Thing
        and type(world[TURNS]) is int
        and all(player.stats[SEAT] == seat for seat, player in enumerate(seated, 1))
        and set(world[PLAYERS]) <= set(seated)
        and (world[PLAYER] in seated if seated else world[PLAYER] is None)
        and (ending is None or (tuple(map(type, ending)) == (str, str, Thing)))
    )


def _is_sound(thing: Thing) -> bool:
    stats = thing.stats
    return (
        all(held.stats[HOLDER] is thing for held in stats[CONTENTS])
        and (stats[HOLDER] is None or thing in stats[HOLDER].stats[CONTENTS])
        and all(way in DIRECTIONS and EXITS in beyond.stats for way, beyond, _ in stats.get(EXITS, ()))
        and (EXITS not in stats or all(tuple(map(type, cell)) == (int, int, int) for cell in stats[CELLS]))
        and (EXITS not in stats or all(len(track) == 2 for track in stats[TRACKS]))
    )


def _none_inside_itself(things: list[Thing]) -> bool:
    reached = [thing for thing in things if thing.stats[HOLDER] is None]
    for thing in reached:
        reached += dict.fromkeys(thing.stats[CONTENTS])
    return len(reached) == len(things)
