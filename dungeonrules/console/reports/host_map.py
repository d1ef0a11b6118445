"""Printing a whole map, with its legend."""

from dungeonrules.console.lines import terminal, words
from dungeonrules.console.panels import legend, picture_lines
from dungeonrules.console.streams import keeping_columns
from dungeonrules.interpreter.maps.picture import Picture
from dungeonrules.session.panels import size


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
