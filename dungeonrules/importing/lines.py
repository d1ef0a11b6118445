"""A file of Markdown, CSV or pasted text, as lines of cells."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.rules_block.table import escapedSplit
from markdown_it.token import Token

from dungeonrules.importing.rolls import dice_in, is_range
from dungeonrules.problems import Fault, Position, mistake

_BLOCKS = MarkdownIt("commonmark", {"html": False}).enable("table").disable("inline")
_INLINE = MarkdownIt("commonmark", {"html": False})
_BOLD_LINE = 7  # a line that is all bold is a heading, below the six real levels
_BULLET = re.compile(r"[-*+•·] +")
_AFTER_RANGE = re.compile(r"(?= *([.):\]=]+|[-–—](?!\d))(?: +|(?!\d))| +|$)")
_LONGEST_RANGE = 40


@dataclass(eq=False)
class Line:
    """`numbered` is a range and its text; `cells` were cut at commas, tabs or bars; an `edge` ends any table."""

    kind: Literal["text", "heading", "numbered", "cells", "edge"]
    numbers: list[int]  # the lines of the file that it takes up
    cells: list[str]
    level: int = 0  # of a heading
    mark: str = ""  # what follows a numbered line's range, such as `.`
    typed: str = ""  # a numbered line, whole
    indented: bool = False
    lost: dict[int, str] = field(default_factory=dict)  # by cell: the Markdown that plain text cannot keep

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    def cell(self, index: int) -> str:
        return self.cells[index] if index < len(self.cells) else ""


def read_lines(source: Sequence[str], name: str) -> list[Line]:
    suffix = name.lower().rpartition(".")[2]
    is_markdown = suffix in ("md", "markdown") or any(re.match(r"\|? *:?-+:? *\|", line) for line in source)
    if suffix in ("csv", "tsv") or not is_markdown:
        rows, delimiter = _likeliest_delimiter(source, name)
        pasted = sum(bool(found.cells[1]) for line in source if "\t" not in line and (found := _numbered(line, "")))
        if rows > pasted or (suffix in ("csv", "tsv") and (rows or not pasted)):
            return list(_delimited(source, name, delimiter))
    return list(_typed(source, is_markdown or any(re.match(r"#+ \w", line) for line in source)))


def _tidy(cell: str) -> str:
    return " ".join(part.strip() for part in re.split(r"[\n\t]", cell) if part.strip())


def _likeliest_delimiter(source: Sequence[str], name: str) -> tuple[int, str]:
    """The one that leaves a range alone in a cell on most lines. In a tie, `1,2;Rats` is cut at the semicolon."""

    def rows(delimiter: str) -> int:
        lines = _delimited(source, name, delimiter, strict=False)
        return sum(len(line.filled) > 1 and any(map(is_range, line.cells)) for line in lines)

    return max(((rows(delimiter), delimiter) for delimiter in "\t;,"), key=lambda pair: pair[0])


def _delimited(source: Sequence[str], name: str, delimiter: str, strict: bool = True) -> Iterator[Line]:
    reader, done = csv.reader((f"{line}\n" for line in source), delimiter=delimiter, skipinitialspace=True), 0
    try:
        for cells in reader:
            typed = source[done : reader.line_num]
            if strict and not _is_well_quoted(typed, delimiter):
                if typed[1:]:  # a stray quotation mark has swallowed the rows below it
                    raise csv.Error
                cells = typed[0].split(delimiter)  # the marks in `"Run!" he cries` are part of the text
            line = Line("cells", list(range(done + 1, reader.line_num + 1)), [_tidy(cell) for cell in cells])
            done = reader.line_num
            if any(cell.strip("-=") for cell in line.cells) and not line.cells[0].startswith(("sep=", "```")):
                yield line
    except csv.Error:
        if strict:
            message = "A quotation mark on this line is not closed, or a cell is far too long."
            fix = "Close it, or save the file again from a spreadsheet."
            raise mistake(Position(name, done + 1, 1, source), Fault.BAD_TABLE, message, fix) from None


def _is_well_quoted(typed: Sequence[str], delimiter: str) -> bool:
    snug = (re.sub(rf'" +(?={delimiter}|$)', '"', line) for line in typed)
    try:
        list(csv.reader(snug, delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error:
        return False
    return True


def _typed(source: Sequence[str], is_markdown: bool) -> Iterator[Line]:
    headings, tables, labels = _structure(source) if is_markdown else ({}, {}, {})
    edges = {*tables, *tables.values()}
    in_tables = {index for start, end in tables.items() for index in range(start, end)}
    mark = ""
    for index, typed in enumerate(source):
        text, numbers = typed.strip(), [index + 1]
        text = text.lstrip("> ") if is_markdown and re.match(r">+( |$)", text) else text
        if index in edges or text.startswith("```"):
            yield Line("edge", [], [])
        if not re.search(r"[^-=_*|:+`~\s]", text):
            continue
        if index in headings:
            yield Line("heading", numbers, [_plain(headings[index][1])[0]], headings[index][0])
        elif "\t" in text or text[0] == "|" or index in in_tables:
            cells = escapedSplit(re.sub(r"^\||(?<!\\)\|$", "", text)) if "|" in text else typed.split("\t")
            plain = [_plain(cell) if is_markdown else (_tidy(cell), "") for cell in cells]
            yield Line("cells", numbers, [cell for cell, _ in plain], lost=dict(enumerate(lost for _, lost in plain)))
        else:
            words, lost = _plain(text) if is_markdown else (text, "")
            if index in labels:
                words = f"{labels[index]}. {words.partition(' ')[2]}"
            if line := _numbered(words, mark):
                mark = line.mark
                yield replace(line, numbers=numbers, lost={1: lost}, indented=typed[0].isspace())
            elif re.fullmatch(r"(\*\*|__)[^*_]+\1:?", text):
                yield Line("heading", numbers, [words], _BOLD_LINE)
            else:
                yield Line("text", numbers, [words], indented=typed[0].isspace())


def _numbered(text: str, usual_mark: str) -> Line | None:
    """The longest range that opens the line; but after `1 - Rats`, the line `2 - 3 wolves` is row 2."""
    text = text.strip()
    text = text[bullet.end() :] if (bullet := _BULLET.match(text)) else text
    readings = []
    for cut in _AFTER_RANGE.finditer(text[: _LONGEST_RANGE + 10]):
        if cut.start() <= _LONGEST_RANGE and is_range(label := text[: cut.start()].lstrip("([")):
            mark = cut[1] or ""
            rest = text[cut.start() :].strip().removeprefix(mark).strip()
            if label[-1] not in " .):":
                readings.append(Line("numbered", [], [label, rest], mark=mark, typed=text))
    usual = [line for line in readings if line.mark == usual_mark != ""]
    return (usual or readings)[-1] if readings else None


def _structure(source: Sequence[str]) -> tuple[dict[int, tuple[int, str]], dict[int, int], dict[int, int]]:
    """By line: each heading's level and text, each table's end, and the number of each list item that shows none."""
    headings, tables, labels = {}, {}, dict[int, int]()
    tokens = _BLOCKS.parse("\n".join(source))
    items: list[Token] = []
    lead_in = ""
    for index, token in enumerate(tokens):
        start, end = token.map or (0, 0)
        # Front matter would pass for a heading, since `---` underlines it.
        if token.type == "heading_open" and (token.markup[0] == "#" or end - start == 2):
            headings[start] = int(token.tag[1]), tokens[index + 1].content
        elif token.type == "table_open":
            tables[start] = end
        elif token.type == "inline" and token.level == 1:
            lead_in = token.content
        elif token.type == "list_item_open" and token.level == 1:
            items.append(token)
        elif token.type.endswith("list_close") and token.level == 0:
            starts = [item.map[0] for item in items if item.map]
            all_ones = all(item.info == "1" for item in items)
            bullets = not any(_numbered(source[start], "") for start in starts[:2])
            if all_ones or (bullets and dice_in(lead_in) == f"1d{len(items)}"):
                labels |= {start: number for number, start in enumerate(starts, 1)}
            items = []
    return headings, tables, labels


def _plain(markdown: str) -> tuple[str, str]:
    """The text that a reader would see, and a note of any emphasis or link that it had."""
    parts = _INLINE.parseInline(re.sub(r"(?i)<br ?/?>", " ", markdown.strip()))[0].children or []
    text, lost, literal = "", [], 0
    for part in parts:
        if part.tag in ("em", "strong"):
            # The stars in `1d6*10 or 2d6*10` are sums.
            if (part.nesting > 0 and text[-1:].isalnum()) or literal:
                text, literal = text + part.markup, literal + part.nesting
            else:
                lost.append("bold" if part.tag == "strong" else "italic")
        elif address := part.attrs.get("href") or part.attrs.get("src"):
            lost.append(f"link: {address}")
        text += part.content
    return _tidy(text), ", ".join(dict.fromkeys(lost))
