"""A map's section: how one is made; or, if it is drawn by hand, its drawing and legend."""

from collections.abc import Iterator
from typing import Any

from dungeonrules.interpreter.maps import SHAPES
from dungeonrules.interpreter.maps.shape import Parameter
from dungeonrules.interpreter.model.pack import Blueprint
from dungeonrules.interpreter.model.things import Entry
from dungeonrules.text import capitalise, humanise, join_words
from dungeonrules.tools.rulebook import Line, Section, SectionRow
from dungeonrules.tools.rulebook.english import TIGHT, Context, spaced
from dungeonrules.tools.rulebook.expressions import value_text

_SHOWN = {
    "always": "The players see all of it.",
    "explored": "The players see only what they have explored.",
    "never": "The players never see it.",
}
# What the docs of a shape say, and a reader with only the book needs too.
_RANDOM_NOTES = {
    "maze": "Place as many of each tile as its How many says, by its Layout. Single: anywhere. Entrance: outside a gap "
    "in the outer wall. Stairs: between each floor and the next. Chain: a winding line of its Length, then the tile "
    "that it Ends in. Ring: its Length in tiles, anywhere, each leading to the next. Shaft: straight down to the tile "
    "that it Ends in. Fill: all that is left. A wall’s Share is how many of every 100 inner sides have it."
}
_BOARD = (
    "Entering a cell costs its Cost, or 1. Roll again for terrain that would block the only way, or that would block a "
    "cell where something stands. Range is what a walk would cost on a bare board. A line is clear if it joins the "
    "middles of two cells and passes through none that blocks sight."
)
_DRAWN_BOARD = (
    "Each character is a cell. Roll the terrain where the drawing gives none. # is rock, and the players start at @. "
    + _BOARD
)
_RANDOM_NOTES |= dict.fromkeys(("grid", "hex"), f"The players start in the south-west corner. {_BOARD}")
_GROWING_NOTES = {
    "rooms": "Draw only the start. When a door is opened, roll an area and draw it there, turned or trimmed to fit, "
    "with its Exits on sides picked at random. If the doors run out before the goal, add one.",
    **dict.fromkeys(("grid", "hex"), "Roll a cell only when it is revealed or entered."),
}
_DRAWN_NOTES = {
    **dict.fromkeys(("grid", "hex"), _DRAWN_BOARD),
    "cave": "Each character is a cell, joined to those north, south, east and west of it. # or a space is rock, and "
    "the players start at @. A cell that names no section lies in the nearest. The goals are where they are drawn; "
    "what is scattered goes on empty cells at random, unless one is drawn.",
    "maze": "Floor 1 is the top. A tile lies between four + corners, and a blank one is the tile whose Layout is fill. "
    "An arrow (^ v < >) is a tile’s Flow, and points to its Next. A letter and a digit give a ring and the order in "
    "it: a1 leads to a2, and the last to the first. Stairs and shafts join what is straight above or below. A wall has "
    "one symbol down the page, and one across.",
}


def map_section(blueprint: Blueprint, context: Context) -> Section:
    shape, drawing = SHAPES[blueprint.shape], blueprint.options.get("drawing", "")
    notes = [f"{capitalise(shape.help)}. {_SHOWN[blueprint.shown]}"]
    if guide := (_DRAWN_NOTES if drawing else _RANDOM_NOTES).get(blueprint.shape):
        notes.append(guide)
    grows = "unknown" in blueprint.options
    if grows:
        notes.append(_GROWING_NOTES[blueprint.shape])
    elif not drawing:
        notes.append(f"To have one rolled for you, run: dungeonrules map PACK {blueprint.name}")
    rows = list(_legend(blueprint, drawing, context)) if drawing else []
    for name, parameter in shape.parameters.items():
        if parameter.type in ("drawing", "legend") or parameter.when == ("all at once" if grows else "as it grows"):
            continue
        if drawing and parameter.type == "number" and name != "diagonal":
            continue
        if words := _parameter_text(parameter, blueprint.options.get(name), context):
            # The help of a required parameter starts with the advice to add it.
            help = parameter.help.rpartition(":` with ")[2].replace("`", "").rstrip(".")
            meaning = "" if drawing else f" ({help[:1].lower()}{help[1:]})"
            rows.append(SectionRow("", [humanise(name)], [Line(capitalise(words) + meaning)]))
    heading = f"Map: {humanise(blueprint.name)}"
    return Section(blueprint.name, heading, notes, ["Part", "What it is"], rows, "maps", drawing)


def _parameter_text(parameter: Parameter, given: Any, context: Context) -> str:
    if given is None:
        return str(parameter.default) if parameter.type == "number" and parameter.default else ""
    if parameter.type == "options":
        return join_words([spaced(id) for id in given])
    if parameter.type == "counts":
        name = context.lexicon.entry
        return join_words([f"{value_text(count.tree, context, TIGHT)} × {name(each)}" for each, count in given.items()])
    return value_text(given.tree, context)


def _legend(blueprint: Blueprint, drawing: str, context: Context) -> Iterator[SectionRow]:
    """Yield a row for each symbol that is drawn. A shape that takes no `legend` uses the symbols of its entries."""
    parameters, drawn = SHAPES[blueprint.shape].parameters, set(drawing)
    if "legend" in parameters:
        for symbol, meaning in blueprint.options.get("legend", {}).items():
            if symbol in drawn:
                yield SectionRow("", [symbol], [Line(capitalise(value_text(meaning.tree, context)))])
        return
    lists = [formula for name, formula in blueprint.options.items() if parameters[name].type == "entries"]
    for formula in lists:
        if formula.is_constant:
            entries = list(dict.fromkeys(formula.constant))
        else:  # all that the list may turn out to hold
            kinds = context.pack.kinds
            entries = [
                entry for name in sorted(formula.type.item_type.kinds) if name in kinds for entry in kinds[name].entries
            ]
        for entry in entries:
            symbol = entry.fields["symbol"].constant if isinstance(entry, Entry) else ""
            if isinstance(symbol, str) and drawn.intersection(symbol[:2]):
                yield SectionRow("", [" ".join(symbol[:2])], [Line(capitalise(context.lexicon.entry(entry)))])
