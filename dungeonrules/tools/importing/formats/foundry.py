"""Read Foundry VTT's roll tables. Up to version 12 a result has `text`; from 13, `name` and `description`."""

import re
from collections.abc import Iterator
from itertools import pairwise

from dungeonrules import limits
from dungeonrules.interpreter.model.yaml_nodes import YamlNode
from dungeonrules.problems import Code, PackError, Problem, pack_error
from dungeonrules.tools.importing.dice import inline_roll, one_die
from dungeonrules.tools.importing.formats import html
from dungeonrules.tools.importing.formats.trees import text_of, whole_number
from dungeonrules.tools.importing.grids import Grid, Mark, MarkType, Row, format_range, ranges_for_weights, strip_marks

_LABEL = r"(?:\{([^{}]*)\})?"
_INLINE_ROLL = re.compile(rf"\[\[(?:/(\w+) ?)?((?:[^\[\]]|\[[^\[\]]*\])*+)\]\]{_LABEL}")
_REFERENCE = re.compile(rf"[@&](\w+)\[([^\[\]]*)\]{_LABEL}")
_ROLL_COMMAND = re.compile(r"r|roll|(gm|b|blind|s|self|p|public)r(oll)?")
_DOCUMENTS = ("UUID", "Compendium", "RollTable")


def read(node: YamlNode) -> Iterator[Grid | Problem]:
    """Yield every table, whether it is alone, in a list, or anywhere in an adventure or a module's export."""
    if node["results"].shape == "list" and ("name" in node or "formula" in node):
        try:
            yield _grid(node)
        except PackError as error:
            yield error.problems[0]
    else:
        for child in [*node.items, *(value for _, value in node)]:
            yield from read(child)


def _grid(table: YamlNode) -> Grid:
    name = text_of(table["name"])
    results = table["results"].items
    if not results:
        raise PackError(Problem(table.at, Code.BAD_TABLE, f"`{name}` has no results.", "Add some.", "warning"))
    formula = _formula(text_of(table["formula"]))
    if formula and any(result["range"].items for result in results):
        rows = _rows_from_ranges(results)
    else:  # Foundry works out the ranges and the formula from the weights
        weights = [_weight(result) for result in results]
        labels = ranges_for_weights(weights)
        rows = [Row(each.at, [label, _cell(each)]) for each, label in zip(results, labels, strict=True)]
        formula = one_die(sum(weights))
    grid = Grid(rows, Row(table.at, ["", ""]), titles=[name], formula=formula)
    # An exported table has lost its `_id`, and keeps it only as its source.
    sources = [table["_id"], table["flags"]["core"]["sourceId"], table["_stats"]["compendiumSource"]]
    sources += [table["_stats"]["exportSource"]["uuid"], table["flags"]["exportSource"]["uuid"]]
    grid.ids = [_id(text) for source in sources if (text := text_of(source))] + [_id(name)]
    grid.notes = [strip_marks(_text(table["description"]))]
    grid.credit = [f"{key}: {text}" for key in ("author", "license") if (text := text_of(table[key]))]
    if table["replacement"].text.lower() == "false":
        message = f"Foundry draws each result of `{name}` only once. Here, a result can come up again."
        grid.warn_of_guess(message, "To draw without repeats, make a deck: see the recipes.")
    return grid


def _formula(formula: str) -> str:
    """Return the dice as a pack writes them, with no [flavour]. Foundry explodes with `x`, and its `r` rerolls once."""
    formula = " ".join(re.sub(r"\[[^\[\]]*\]|#.*", "", formula).split())
    return re.sub(r"(?<=\d)r(?=[<=\d])", "ro", re.sub(r"(?i)(d\d+)x(?![\w<>=])", r"\1!", formula))


def _weight(result: YamlNode) -> int:
    weight = whole_number(result["weight"]) if result["weight"] else 1
    if weight is None or weight < 1:
        message = "This result's `weight` is not a whole number above 0."
        raise pack_error(result.at, Code.BAD_RANGE, message, "Correct it in Foundry, and export the table again.")
    return weight


def _rows_from_ranges(results: list[YamlNode]) -> list[Row]:
    """Return rows that do not overlap. Where ranges do, Foundry gives every result that the roll falls in."""
    starting: dict[int, list[tuple[int, YamlNode, str]]] = {}
    for result in results:
        low, high, *_ = [*map(whole_number, result["range"].items), None, None]
        if low is None or high is None or low > high:
            message = "This result's `range` is not two whole numbers, the lower first."
            raise pack_error(result.at, Code.BAD_RANGE, message, "Correct it in Foundry, and export the table again.")
        starting.setdefault(low, []).append((high, result, _cell(result)))
        starting.setdefault(high + 1, [])
    rows = []
    drawn: list[tuple[int, YamlNode, str]] = []
    for low, after in pairwise(sorted(starting)):
        drawn = [each for each in drawn if each[0] >= low] + starting[low]
        if len(drawn) > limits.IMPORT_RESULTS_PER_ROLL or sum(len(cell) for _, _, cell in drawn) > 2 * limits.TEXT:
            message = (
                f"The results for a roll of {low} are past the limit of {limits.TEXT:,} characters or 100 results."
            )
            raise pack_error(drawn[-1][1].at, Code.LIMIT, message, "Make them fewer, or shorter.")
        if drawn:
            text = "; ".join(cell for _, _, cell in drawn if cell)
            rows.append(Row(drawn[-1][1].at, [format_range(low, after - 1), text]))
    return rows


def _cell(result: YamlNode) -> str:
    name = _text(result["name"]) or _text(result["text"])
    description = _text(result["description"])
    collection = text_of(result["documentCollection"]) or text_of(result["collection"])
    target = text_of(result["documentUuid"]) or text_of(result["documentId"]) or text_of(result["resultId"])
    if result["type"].text not in ("0", "text") and (target or collection):
        is_table = re.search(r"(?i)\b(roll)?tables?\b", f"{collection} {target}")
        kind = MarkType.CALL if is_table else MarkType.MAYBE
        name = str(Mark(kind, _id(target or strip_marks(name)), name or target))
    if strip_marks(name) == strip_marks(description):
        return name
    return ": ".join(filter(None, (name, description)))


def _id(reference: str) -> str:
    """Return the id for a name, or for the last part of a UUID."""
    return f"foundry {reference.partition('#')[0].rpartition('.')[2]}"


def _text(node: YamlNode) -> str:
    """Return a node's HTML as one line, with Foundry's rolls and links as marks."""
    return _REFERENCE.sub(_reference, _INLINE_ROLL.sub(_roll, html.as_cell(text_of(node))))


def _roll(match: re.Match[str]) -> str:
    command, formula, shown = match.groups()
    if command and not _ROLL_COMMAND.fullmatch(command):  # a game system's own button
        return f"{shown or formula or command}{Mark(MarkType.NOTE, f'/{command} {formula}')}"
    roll = inline_roll(_formula(formula))
    return f"{shown} ({roll})" if shown and shown.replace(" ", "") != formula.replace(" ", "") else str(roll)


def _reference(match: re.Match[str]) -> str:
    kind, target, shown = match.groups()
    if kind not in _DOCUMENTS:
        return shown or target
    is_table = "RollTable" in (kind, *target.split("."))
    return str(Mark(MarkType.LINK if is_table else MarkType.MAYBE, _id(target), shown or target))
