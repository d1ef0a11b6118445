"""Plain text, as it is typed or pasted from a PDF."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby

from dungeonrules.problems import Position
from dungeonrules.tools.importing.grids import Block, Line, Row
from dungeonrules.tools.importing.lists import cut_lists
from dungeonrules.tools.importing.sheets import cut_sheet

_RULE = re.compile(r"[-=_*+`~\s]*|```.*")


def read(start: Position) -> list[Block]:
    return list(blocks_of(lines_of(start.lines, start)))


def lines_of(texts: Iterable[str], start: Position) -> Iterator[Line]:
    apart = True
    for number, typed in enumerate(texts, start.line):
        if _RULE.fullmatch(typed):
            apart = True
            continue
        indent = len(typed.expandtabs(4)) - len(typed.expandtabs(4).lstrip())
        yield Line(replace(start, line=number), typed.strip().replace("\xa0", " "), indent=indent, apart=apart)
        apart = False


def blocks_of(lines: Iterable[Line]) -> Iterator[Block]:
    """Lines with bars or tabs in them are rows of cells. Among the rest are lists."""
    for has_cells, run in groupby(lines, _has_cells):
        if has_cells:
            yield from cut_sheet([Row(line.at, _cells(line.text), apart=line.apart) for line in run])
        else:
            yield from cut_lists([_without_tabs(line) for line in run])


def _has_cells(line: Line) -> bool:
    """A word processor puts a tab after the number or bullet of a list."""
    is_listed = re.fullmatch(r"(?:[^\t]{1,9}[.)]|[-*•·])\t[^\t]*", line.text)
    return not line.level and (line.text.startswith("|") or ("\t" in line.text and not is_listed))


def _without_tabs(line: Line) -> Line:
    return replace(line, text=line.text.replace("\t", " "))


def _cells(text: str) -> list[str]:
    if not text.startswith("|"):
        return [cell.strip() for cell in text.split("\t")]
    cells = re.split(r"(?<!\\)\|", re.sub(r"^\||(?<!\\)\|$", "", text))
    return [cell.replace("\\|", "|").strip() for cell in cells]
