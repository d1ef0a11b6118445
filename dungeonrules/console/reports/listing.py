"""Rows in columns, for `list` and `scores`."""

from collections.abc import Sequence

from rich.table import Table

from dungeonrules.console.lines import terminal, words


def print_table(title: str, rows: Sequence[Sequence[str]], headings: Sequence[str] = ()) -> None:
    """Print rows under a title. The first column is highlighted and never wraps."""
    console = terminal()
    table = Table(*headings, box=None, show_header=bool(headings), header_style="dim", padding=(0, 0, 0, 2))
    for row in rows:
        table.add_row(words(row[0], "cyan"), *map(words, row[1:]))
    for column in table.columns:
        column.overflow = "fold"
    table.columns[0].no_wrap = True
    console.print(words(title, "bold"))
    if not console.is_terminal:
        console.width = 1000  # a row is a line, for whatever reads the pipe
    console.print(table, soft_wrap=False)
