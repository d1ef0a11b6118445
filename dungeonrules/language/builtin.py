"""The things that every pack has without declaring them. A pack's own names win over these."""

from dungeonrules.language.code import constant
from dungeonrules.language.things import Entry, Kind, title
from dungeonrules.language.types import NUMBER, TEXT, Type, thing_of
from dungeonrules.problems import NOWHERE

# The fields of every kind: type, default and help.
COMMON_FIELDS: dict[str, tuple[Type, str | int, str]] = {
    "name": (TEXT, "", "What players call it. A name that rolls is rolled once, when the thing appears."),
    "about": (TEXT, "", "A line that describes it, shown in menus."),
    "symbol": (TEXT, "", "One or two characters that stand for it on a map."),
    "colour": (TEXT, "", "Its colour on a map or panel, such as `green` or `bright_red`."),
    "found": (NUMBER, 1, "Its weight in `any(…)`: 2 is twice as likely as 1, and 0 is never."),
}


def new_kind(name: str) -> Kind:
    return Kind(name, NOWHERE, fields={field: type for field, (type, _, _) in COMMON_FIELDS.items()})


def new_entry(id: str, kind: Kind) -> Entry:
    entry = Entry(id, kind, NOWHERE)
    entry.fields = {field: constant(default) for field, (_, default, _) in COMMON_FIELDS.items()}
    entry.fields["name"] = constant(title(id))
    return entry


_ROSE = ("north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest")
BEARINGS = {name: 45 * index for index, name in enumerate(_ROSE)}
OPPOSITE = {name: _ROSE[index - 4] for index, name in enumerate(_ROSE)} | {"up": "down", "down": "up"}

DIRECTION_KIND = new_kind("directions")
DIRECTION = thing_of(DIRECTION_KIND.name)
DIRECTIONS = {name: new_entry(name, DIRECTION_KIND) for name in OPPOSITE}
for _name, _direction in DIRECTIONS.items():
    _direction.fields["name"] = constant(_name)
DIRECTION_KIND.entries = tuple(DIRECTIONS.values())
DIRECTION_LISTS = {
    "compass": tuple(DIRECTIONS[name] for name in ("north", "south", "east", "west")),
    "compass_rose": tuple(DIRECTIONS[name] for name in _ROSE),
    "directions": DIRECTION_KIND.entries,
}

# The game itself, a map, and the player of a pack that names none.
WORLD = new_entry("world", new_kind("worlds"))
