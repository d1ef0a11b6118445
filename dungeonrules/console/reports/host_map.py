"""Printing a whole map, with its legend."""

from dungeonrules.console.ascii import keeping_columns
from dungeonrules.console.lines import words
from dungeonrules.console.output import terminal
from dungeonrules.console.panels import legend, picture_lines, size
from dungeonrules.interpreter.maps.picture import Picture


@keeping_columns()
def print_map(title: str, picture: Picture) -> None:
    console = terminal()
    heading = words(", ".join(filter(None, (title, picture.title))), "bold")
    for line in [
        heading,
        words(""),
        *picture_lines(picture, *size(picture)),
        words(""),
        *legend(picture, console.width),
    ]:
        line.rstrip()
        console.print(line, soft_wrap=True)
