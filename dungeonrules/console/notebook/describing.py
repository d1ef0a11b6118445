"""A sheet in words, for a screen reader."""

from dungeonrules.console.notebook.reading import Reading
from dungeonrules.console.notebook.sheets import CLASH, Sheet, minus
from dungeonrules.interpreter.maps.board import COMPASS, step
from dungeonrules.interpreter.maps.picture import Look
from dungeonrules.interpreter.maps.squares import side
from dungeonrules.interpreter.model.things import Cell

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
        return named + "".join(f", to {reading.name(other)}" for other in reading.exits(sheet, cell))

    def where(cell: Cell) -> str:
        return " and ".join(bearings(minus(cell, anchor))) or "there too"

    sentences = [f"{'You' if reading.seat in pencils else 'It began at'}: {name(anchor) or 'unknown'}."]
    for way in COMPASS:
        known = sheet.sides.get(side(anchor, way), "tried in vain" if (anchor, way) in sheet.tried else "not tried")
        if known == "not tried" and reading.atlas.faces_out(sheet, anchor, way):
            known = "outer wall"
        if known in ("open", "gap"):
            known = name(step(anchor, way)) or "open"
        sentences.append(f"{way.capitalize()}: {'pages disagree' if known == 'clash' else known}.")
    sentences += [f"Player {seat}: {where(cell)}." for seat, cell in pencils.items() if seat != reading.seat]
    others = sorted(set(near) - {anchor}, key=lambda cell: (sum(map(abs, minus(cell, anchor))), cell))
    names = [name(cell) for cell in others if not reading.exits(sheet, cell)]
    usual = max(dict.fromkeys(names), key=names.count, default="")
    sentences += [f"{name(cell).capitalize()}: {where(cell)}." for cell in others if name(cell) != usual]
    if sheet.clashes:
        sentences.append(f"Places where the pages disagree: {sheet.clashes}.")
    leads = []
    for cell in others:
        if untried := reading.atlas.openings(sheet, cell):
            leads.append(f"From {where(cell)}, not tried: {', '.join(untried)}.")
    return sentences + leads[:_LEADS]


def landmarks(reading: Reading, sheet: Sheet) -> list[Look]:
    """What has been found on it, and then each sort of tile but the usual, rarest first."""
    atlas = reading.atlas
    looks = sorted(dict.fromkeys(sheet.tiles.values()), key=lambda look: atlas.counts.get(look, atlas.seen[look]))
    return list(dict.fromkeys([*sheet.finds.values(), *(look for look in looks if look not in (atlas.usual, CLASH))]))


def count_untried(reading: Reading, sheet: Sheet) -> int:
    return sum(len(reading.atlas.openings(sheet, cell)) for cell in sheet.tiles)
