"""Read Datasworn's rulesets and expansions, as built (JSON) or as written (YAML), in versions 0.0.10 and 0.1."""

import re
from collections.abc import Iterator

from dungeonrules.interpreter.model.yaml_nodes import YamlNode
from dungeonrules.problems import Code, Problem
from dungeonrules.tools.importing.formats import markdown
from dungeonrules.tools.importing.formats.trees import text_of, whole_number
from dungeonrules.tools.importing.grids import (
    Grid,
    Mark,
    MarkType,
    Row,
    format_range,
    join_cells,
    marks_in,
    strip_marks,
)

_LINK = re.compile(r"\[([^\[\]]*)\]\((?:id|datasworn):([^()\s]*)\)")
_PLACEHOLDER = re.compile(r"\{\{(\w+)[:>]([^{}]*)\}\}")
_FOLDERS = ("oracles", "contents", "collections")  # keys that are no part of an id
_COLUMNS = ("text", "text2", "text3")
_MAX_ROLLS = 20


def is_package(root: YamlNode) -> bool:
    return "datasworn_version" in root or "oracles" in root or "oracle_type" in root


def read(root: YamlNode) -> Iterator[Grid | Problem]:
    return _tables(root, [text_of(root["_id"])], [], ())


def _tables(node: YamlNode, path: list[str], titles: list[str], credit: tuple[str, ...]) -> Iterator[Grid | Problem]:
    """Yield every table at or below the node, which inherits its path, titles and credit from those above it.

    A truth is a table too, and so are those inside moves and truths.
    """
    credit = _credit(node["_source"] or node) or credit
    if name := text_of(node["name"]):
        titles = [*titles, name]
    is_truth = any("min" in option or "roll" in option for option in node["options"].items)
    if rows := node["options" if is_truth else "rows"].items:
        grid = Grid([], Row(node.at, ["", ""]), titles=titles, formula=text_of(node["dice"]) or "1d100", credit=credit)
        yield _fill_grid(grid, node, rows, _id(text_of(node["_id"]) or "/".join(path)))
    for key, child in node:
        inner_path = path if key.text in _FOLDERS else [*path, key.text]
        for each in child.items or [child]:
            if each.shape == "mapping" and key.text != "rows":
                yield from _tables(each, inner_path, titles, credit)


def _credit(source: YamlNode) -> tuple[str, ...]:
    authors = ", ".join(text_of(author["name"]) for author in source["authors"].items)
    book, address, licence = (text_of(source[key]) for key in ("title", "url", "license"))
    if not (authors or licence):
        return ()
    return f"From: {book} {address}", f"By: {authors or 'not named'}", f"Licence: {licence or 'none given'}"


def _fill_grid(grid: Grid, table: YamlNode, rows: list[YamlNode], own_id: str) -> Grid | Problem:
    grid.ids = [own_id]
    grid.notes = [strip_marks(_text(table["summary"]))]
    if match := text_of(table["match"]["text"]):
        grid.notes.append(f"Match: {strip_marks(markdown.as_cell(match))}")
    for row in rows:
        rolls = row["roll"] if row["roll"].shape == "mapping" else row
        low, high = whole_number(rolls["min"]), whole_number(rolls["max"])
        cell = _cell(row, table["column_labels"], own_id)
        if low is not None and high is not None:
            grid.rows.append(Row(row.at, [format_range(low, high), cell]))
        elif text_of(rolls["min"]) or text_of(rolls["max"]) or text_of(row["roll"]):
            return Problem(row.at, Code.BAD_RANGE, "This row has no range.", "Give it a whole `min` and `max`.")
        else:
            grid.notes.append(f"Never rolled: {strip_marks(cell)}")
    if not grid.rows:
        return Problem(table.at, Code.NOT_A_ROW, "No row here has rolls.", "Give each a `min` and `max`.", "warning")
    return grid


def _cell(row: YamlNode, headings: YamlNode, own_id: str) -> str:
    """Return a row's text, followed by a mark for each further roll that it asks for."""
    columns = [(text_of(headings[key]), _text(row["template"][key] or row[key])) for key in _COLUMNS]
    cell = join_cells(columns) or " ".join(filter(None, (_text(row["summary"]), _text(row["description"]))))
    linked = {mark.target for mark in marks_in(cell)}
    further: list[str] = []
    notes = ""
    for roll in row["oracle_rolls"].items:
        oracle = text_of(roll["oracle"])
        times = whole_number(roll["number_of_rolls"]) or 1
        target = _id(oracle) if oracle else own_id
        if (dice := text_of(roll["dice"])) or times > _MAX_ROLLS:
            cell = strip_marks(cell)  # a link would roll the table's own dice
            described = f"{dice or times} on {oracle or 'this table'}"
            further.append(str(Mark(MarkType.UNREAD, described, described)))
            continue
        calls = times - 1 if target in linked else times  # a link in the text is one of the rolls
        further += [str(Mark(MarkType.CALL, target, oracle or "this table"))] * calls
        if times > 1 and text_of(roll["duplicates"]) in ("", "reroll"):
            notes = str(Mark(MarkType.NOTE, "roll again by hand if a result repeats"))
    if not further:
        return cell + notes
    return f"{cell}{' ' if strip_marks(cell).endswith(tuple('.:!?')) else ': '}{'; '.join(further)}{notes}"


def _id(reference: str) -> str:
    """Return one id for `classic/oracles/place` in version 0.0.10 and `oracle_rollable:classic/place` in 0.1."""
    return "datasworn " + re.sub(r"^([^/]*)/oracles/", r"\1/", reference.rpartition(":")[2])


def _text(node: YamlNode) -> str:
    text = _PLACEHOLDER.sub(_placeholder, text_of(node))
    return markdown.as_cell(_LINK.sub(_link, text)) if text else ""


def _link(match: re.Match[str]) -> str:
    shown, target = match.groups()
    is_oracle = re.match(r"[^/:]*/oracles/|[\w.]*oracle_rollable:", target)
    return str(Mark(MarkType.LINK, _id(target), shown)) if is_oracle else shown


def _placeholder(match: re.Match[str]) -> str:
    """Replace `{{text>…}}` with a roll, and drop `{{table>…}}`: it only prints a table that is imported anyway."""
    kind, target = match.groups()
    return "" if kind.startswith("table") else str(Mark(MarkType.CALL, _id(target), target.rpartition("/")[2]))
