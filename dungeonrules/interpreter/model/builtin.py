"""The things that every pack has without declaring them. A pack's own names win over these."""

from dungeonrules.interpreter.model.expressions import constant
from dungeonrules.interpreter.model.things import Entry, Field, Kind, title
from dungeonrules.interpreter.model.tree import Formula
from dungeonrules.interpreter.model.types import NUMBER, TEXT, Type, thing_of
from dungeonrules.problems import NOWHERE, Position

# The fields of every kind: type, default and help.
COMMON_FIELDS: dict[str, tuple[Type, str | int, str]] = {
    "name": (TEXT, "", "What players call it. A name that rolls is rolled once, when the thing appears."),
    "about": (TEXT, "", "A line that describes it, shown in menus."),
    "symbol": (TEXT, "", "One or two characters that stand for it on a map."),
    "colour": (TEXT, "", "Its colour on a map or panel, such as `green` or `bright_red`."),
    "found": (NUMBER, 1, "Its weight in `any(…)`: 2 is twice as likely as 1, and 0 is never."),
}


def fixed_formula(value: object, type: Type | None = None) -> Formula:
    return Formula("", NOWHERE).define(constant(value, type))


_DEFAULTS = {name: fixed_formula(default) for name, (_, default, _) in COMMON_FIELDS.items()}


def new_kind(name: str, at: Position = NOWHERE) -> Kind:
    kind = Kind(name, at)
    kind.fields = {field: Field(field, at, type, kind) for field, (type, _, _) in COMMON_FIELDS.items()}
    return kind


def new_entry(id: str, kind: Kind, at: Position = NOWHERE) -> Entry:
    entry = Entry(id, kind, at)
    entry.fields = _DEFAULTS | {"name": fixed_formula(title(id))}
    entry.constants = {name: default for name, (_, default, _) in COMMON_FIELDS.items() if name != "name"}
    return entry


_ROSE = ("north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest")
BEARINGS = {name: 45 * index for index, name in enumerate(_ROSE)}
OPPOSITE = {name: _ROSE[index - 4] for index, name in enumerate(_ROSE)} | {"up": "down", "down": "up"}

DIRECTION_KIND = new_kind("directions")
DIRECTION = thing_of(DIRECTION_KIND.name)
DIRECTIONS = {name: new_entry(name, DIRECTION_KIND) for name in OPPOSITE}
for _name, _direction in DIRECTIONS.items():
    _direction.fields["name"] = fixed_formula(_name)
DIRECTION_KIND.entries = tuple(DIRECTIONS.values())
DIRECTION_LISTS = {
    "compass": tuple(DIRECTIONS[name] for name in ("north", "south", "east", "west")),
    "compass_rose": tuple(DIRECTIONS[name] for name in _ROSE),
    "directions": DIRECTION_KIND.entries,
}

# The game itself, a map, and the player of a pack that names none.
WORLD = new_entry("world", new_kind("worlds"))
