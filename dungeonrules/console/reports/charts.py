"""The bars and columns that reports are drawn with."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

from rich.cells import cell_len
from rich.text import Text

from dungeonrules.problems import printable

Cells = list[list[str | Text]]

_EIGHTHS = " ▏▎▍▌▋▊▉"


def plain(words: str, style: str = "") -> Text:
    """Return words on one line, with no markup or control characters, since they may come from a pack."""
    return Text(" ".join(printable(words).split("\n")), style)


def bar(share: float | Fraction, width: int) -> Text:
    """Draw a bar that fills this share of the width, to an eighth of a character."""
    full, eighths = divmod(round(share * width * 8), 8)
    return Text(("█" * full + _EIGHTHS[eighths]).rstrip(), "cyan")


def columns(rows: Iterable[Sequence[str | Text]], align: str, indent: int = 2) -> list[Text]:
    """Lay rows out in columns. `align` has `<` or `>` for each column, and an empty column takes no room."""
    cells = [[cell if isinstance(cell, Text) else plain(cell) for cell in row] for row in rows]
    widths = [max((cell_len(row[index].plain) for row in cells), default=0) for index in range(len(align))]
    lines = []
    for row in cells:
        line = Text(" " * indent)
        for cell, side, width in zip(row, align, widths, strict=True):
            gap = " " * (width - cell_len(cell.plain))
            padded = (cell, gap) if side == "<" else (gap, cell)
            line += Text.assemble(*padded, "  " if width else "")
        line.rstrip()
        lines.append(line)
    return lines
