"""What the reports of `odds` and `simulate` are drawn with."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

from rich.cells import cell_len
from rich.text import Text

from dungeonrules.problems import printable

Cells = list[list[str | Text]]

_EIGHTHS = " ▏▎▍▌▋▊▉"


def plain(words: str, style: str = "") -> Text:
    """A pack's words, on one line."""
    return Text(" ".join(printable(words).split("\n")), style)


def percent(share: float | Fraction, places: int = 1) -> str:
    """Never rounds the possible to 0% or the uncertain to 100%."""
    least = 10.0**-places
    if share > 0 and share * 100 < least:
        return f"<{least:.{places}f}%"
    if share < 1 and share * 100 > 100 - least:
        return f">{100 - least:.{places}f}%"
    return f"{float(share * 100):.{places}f}%"


def bar(share: float | Fraction, width: int) -> Text:
    full, part = divmod(round(share * width * 8), 8)
    return Text(("█" * full + _EIGHTHS[part]).rstrip(), "cyan")


def columns(rows: Iterable[Sequence[str | Text]], align: str, indent: int = 2) -> list[Text]:
    """`align` has `<` or `>` for each column."""
    cells = [[cell if isinstance(cell, Text) else plain(cell) for cell in row] for row in rows]
    widths = [max((cell_len(row[index].plain) for row in cells), default=0) for index in range(len(align))]
    lines = []
    for row in cells:
        line = Text(" " * indent)
        for cell, side, width in zip(row, align, widths, strict=True):
            gap = " " * (width - cell_len(cell.plain))
            line += Text.assemble(*((cell, gap) if side == "<" else (gap, cell)), "  " * bool(width))
        line.rstrip()
        lines.append(line)
    return lines
