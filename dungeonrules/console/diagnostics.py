"""Problems, as a compiler shows them."""

from collections.abc import Iterable

from rich.cells import cell_len
from rich.text import Text

from dungeonrules.console.output import terminal
from dungeonrules.problems import Problem, printable

_WIDEST = 100


def report(problems: Iterable[Problem]) -> Text:
    return Text("\n\n").join(map(_one, problems))


def print_problems(problems: Iterable[Problem], stderr: bool = True) -> None:
    terminal(stderr).print(report(problems), soft_wrap=True)


def _one(problem: Problem) -> Text:
    place, colour = problem.place, "bold red" if problem.severity == "error" else "bold yellow"
    text = Text.assemble(
        (printable(f"{place}:{place.column}: "), "bold"),
        (f"{problem.severity}: ", colour),
        printable(problem.message),
        (f" [{problem.code}]", "dim"),
    )
    if line := printable(place.source_line):
        start = max(0, place.column - _WIDEST + 20) if len(line) > _WIDEST else 0
        gutter = f"{place.line:>5} | "
        text.append(f"\n{gutter}", "dim").append(line[start : start + _WIDEST])
        text.append(f"\n{'| ':>{len(gutter)}}", "dim")
        text.append(" " * cell_len(line[start : place.column - 1]) + "^", colour)
    if problem.fix:
        text.append(f"\n{'':8}{printable(problem.fix)}", "green")
    return text
