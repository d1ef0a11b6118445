"""Making, wrapping and joining lines of styled text."""

import sys
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import zip_longest

from rich.console import Console
from rich.style import Style
from rich.text import Text

from dungeonrules.colours import terminal_colour
from dungeonrules.problems import printable


def terminal(stderr: bool = False) -> Console:
    """Return a console that reads no markup or emoji codes, and does not break long lines in a pipe."""
    piped = not (sys.stderr if stderr else sys.stdout).isatty()
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, soft_wrap=piped)


Lines = list[Text]
KEY = "bold cyan"  # the style of a key that can be pressed
_MEASURER = Console(markup=False)


def words(text: str, style: str | Style = "") -> Text:
    """Return a pack's or a player's text as one safe line."""
    return Text.assemble((printable(text).replace("\n", " "), style))


@lru_cache(maxsize=512)
def paint(colour: str, background: str = "", bold: bool = False) -> Style:
    return Style(color=terminal_colour(colour), bgcolor=terminal_colour(background), bold=bold or None)


def wrap(texts: Iterable[Text], width: int, hang: int = 0) -> Lines:
    """Wrap each text to a width. `hang` indents all but its first line."""
    lines: Lines = []
    for text in texts:
        if text.cell_len <= width and "\n" not in text.plain:
            lines.append(text)
        else:
            first, *rest = text.wrap(_MEASURER, max(width - hang, 2))
            lines += [first, *indented(rest, hang)]
    return lines


def flow(cells: Iterable[Text], width: int, gap: int = 2) -> Lines:
    """Put cells side by side, starting a new line between cells rather than within one."""
    lines: Lines = []
    for cell in cells:
        if lines and lines[-1].cell_len + gap + cell.cell_len <= width:
            lines[-1] = Text.assemble(lines[-1], " " * gap, cell)
        else:
            lines += wrap([cell], width, hang=1)
    return lines


def fit(line: Text, width: int) -> Text:
    """Cut or pad a line to exactly that width."""
    line = Text.assemble(line)
    line.rstrip()
    line.truncate(max(width, 1), overflow="ellipsis", pad=True)
    return line


def beside(columns: Sequence[Lines], widths: Sequence[int], gap: int = 2) -> Lines:
    """Put columns of lines side by side."""
    rows = zip_longest(*columns, fillvalue=Text())
    return [Text(" " * gap).join(fit(cell, width) for cell, width in zip(row, widths, strict=False)) for row in rows]


def heading(title: str, width: int, colour: str = "") -> Text:
    """Return a title with a rule after it."""
    line = words(title, paint(colour, bold=True))
    line.truncate(max(width, 1), overflow="ellipsis")
    rule = "─" * (width - line.cell_len - 1 if title else width)
    return line.append(f" {rule}" if title and rule else rule, paint(colour) + Style(dim=True))


def indented(lines: Iterable[Text], columns: int) -> Lines:
    return [Text(" " * columns) + line for line in lines]


def window_start(focus: int, length: int, room: int) -> int:
    """Return where a window of size `room` starts, to have the focus in its middle without passing either end."""
    return max(0, min(focus - room // 2, length - room))


def padded(lines: Lines, height: int) -> Lines:
    """Cut or pad lines to exactly that height."""
    return (lines + [Text()] * height)[: max(height, 0)]
