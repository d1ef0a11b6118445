"""Show problems as a compiler does: the message, the source line with a caret, and the fix."""

import textwrap
from collections.abc import Iterable

from rich.cells import cell_len
from rich.text import Text

from dungeonrules.console.lines import terminal
from dungeonrules.problems import Problem, printable

_PIPED_WIDTH = 100  # how much of a source line to show when there is no screen to fit


def render_problems(problems: Iterable[Problem], width: int | None = None) -> Text:
    """Return the problems as styled text. With no width, as in a pipe, each message stays on one line."""
    return Text("\n\n").join(_render(problem, width) for problem in problems)


def print_problems(problems: Iterable[Problem], stderr: bool = True) -> None:
    console = terminal(stderr)
    console.print(render_problems(problems, None if console.soft_wrap else console.width))


def _render(problem: Problem, width: int | None) -> Text:
    at = problem.at
    colour = "bold red" if problem.severity == "error" else "bold yellow"
    text = Text.assemble(
        (printable(f"{at}:{at.column}: "), "bold"),
        (f"{problem.severity}: ", colour),
        printable(problem.message),
        (f" [{problem.code}]", "dim"),
    )
    if line := printable(at.source_line):
        gutter = f"{at.line:>5} | "
        room = max(width - len(gutter), 30) if width else _PIPED_WIDTH
        start = max(0, at.column - room + 20) if len(line) > room else 0
        text.append(f"\n{gutter}", "dim").append(line[start : start + room])
        text.append(f"\n{'| ':>{len(gutter)}}", "dim")
        text.append(" " * cell_len(line[start : at.column - 1]) + "^", colour)
    if problem.fix:
        fix = printable(problem.fix)
        for part in textwrap.wrap(fix, max(width - 8, 20), break_on_hyphens=False) if width else [fix]:
            text.append(f"\n{'':8}{part}", "green")
    return text
