"""A sheet in words, for a screen reader."""

from dungeonrules.console.notebook.reading import Reading
from dungeonrules.console.notebook.sheets import Sheet, minus
from dungeonrules.maps.board import COMPASS, Cell, step
from dungeonrules.maps.squares import side

_LEADS = 3  # tiles with sides not yet tried, that are put in words


def bearings(offset: Cell) -> list[str]:
    """Such as `2 north` and `1 west`."""
    east, south, _ = offset
    parts = [(south, "south" if south > 0 else "north"), (east, "east" if east > 0 else "west")]
    return [f"{abs(count)} {way}" for count, way in parts if count]


def in_words(reading: Reading, sheet: Sheet, near: list[Cell]) -> list[str]:
    """One tile and its four sides; then, counted from there, the landmarks and the nearest sides not yet tried."""
    anchor, pencils = reading.anchor(sheet), reading.pencils(sheet)

    def name(cell: Cell) -> str:
        named = " with ".join(looks[cell].name.lower() for looks in (sheet.tiles, sheet.finds) if cell in looks)
        return f"{named}, to {reading.name(sheet.exits[cell])}" if cell in sheet.exits else named

    def where(cell: Cell) -> str:
        return " and ".join(bearings(minus(cell, anchor))) or "there too"

    sentences = [f"{'You' if reading.seat in pencils else 'It began at'}: {name(anchor) or 'unknown'}."]
    for way in COMPASS:
        known = sheet.sides.get(side(anchor, way), "tried in vain" if side(anchor, way) in sheet.tried else "not tried")
        if known in ("open", "gap"):
            known = name(step(anchor, way)) or "open"
        sentences.append(f"{way.capitalize()}: {'pages disagree' if known == 'clash' else known}.")
    sentences += [f"Player {seat}: {where(cell)}." for seat, cell in pencils.items() if seat != reading.seat]
    others = sorted(set(near) - {anchor}, key=lambda cell: (sum(map(abs, minus(cell, anchor))), cell))
    names = [name(cell) for cell in others if cell not in sheet.exits]
    usual = max(dict.fromkeys(names), key=names.count, default="")
    sentences += [f"{name(cell).capitalize()}: {where(cell)}." for cell in others if name(cell) != usual]
    if clashes := list(sheet.sides.values()).count("clash"):
        sentences.append(f"Sides that the pages disagree on: {clashes}.")
    leads, tried = [], {*sheet.sides, *sheet.tried}
    for cell in others:
        if untried := [way for way in COMPASS if side(cell, way) not in tried]:
            leads.append(f"From {where(cell)}, not tried: {', '.join(untried)}.")
    return sentences + leads[:_LEADS]
