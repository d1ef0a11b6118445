"""Things as JSON, by name, and back again. `docs/saves.md` gives the format."""

from fractions import Fraction
from typing import Any

from dungeonrules.engine.state import ENDING, MAP, PLAYER, PLAYERS, SEATED, TURNS
from dungeonrules.language.builtin import DIRECTIONS, WORLD, new_entry, new_kind
from dungeonrules.language.rules import Rules
from dungeonrules.language.things import CELLS, CONTENTS, EXITS, HOLDER, SEAT, TRACKS, Entry, Thing

GONE = new_kind("gone")  # of the stand-in for an entry that the rules no longer have
_BUILT_IN = {f"@{entry.id}": entry for entry in (WORLD, *DIRECTIONS.values())}


def write(world: Thing, rules: Rules) -> list[dict[str, Any]]:
    """Every thing that can be reached from the world, which comes first."""
    things, numbers = [world], {world: 0}

    def name(entry: Entry) -> str:
        return entry.id if rules.entries.get(entry.id) is entry else f"@{entry.id}"

    def plain(value: Any) -> Any:
        kind = type(value)
        if kind is Thing:
            if value not in numbers:
                numbers[value] = len(things)
                things.append(value)
            return {"thing": numbers[value]}
        if kind is tuple:
            return [plain(item) for item in value]
        if kind is Entry:
            return {"entry": name(value)}
        return {"fraction": [value.numerator, value.denominator]} if kind is Fraction else value

    # The list grows as it is read: a map is too deep for recursion.
    return [
        {"entry": name(thing.entry), "stats": {key: plain(value) for key, value in thing.stats.items()}}
        for thing in things
    ]


def read(records: list[dict[str, Any]], rules: Rules) -> list[Thing]:
    """Raises one of `saves.DAMAGE` unless the records make a sound game."""
    entries = {f"@{rules.game.player.id}": rules.game.player, **_BUILT_IN, **rules.entries}

    def entry(name: str) -> Entry:
        return entries.get(name) or entries.setdefault(name, new_entry(name.lstrip("@"), GONE))

    def value(plain: Any) -> Any:
        match plain:
            case None | int() | str():
                return plain
            case list():
                return tuple(map(value, plain))
            case {"thing": int(number)}:
                return things[number]
            case {"entry": str(name)}:
                return entry(name)
            case {"fraction": [int(numerator), int(denominator)]}:
                return Fraction(numerator, denominator)
        raise ValueError(plain)

    things = [Thing(entry(record["entry"])) for record in records]
    for thing, record in zip(things, records, strict=True):
        thing.stats |= {key: value(plain) for key, plain in record["stats"].items()}
    if not (_world_is_sound(things[0].stats) and all(map(_is_sound, things)) and _none_inside_itself(things)):
        raise ValueError("unsound")
    return things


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
