"""One option in full, with all that it may come to."""

from collections import defaultdict

from rich.text import Text

from dungeonrules.console.lines import Lines, flow, words, wrap
from dungeonrules.console.playing.remarks import remark_text
from dungeonrules.session.menu import Row
from dungeonrules.session.stakes_task import StakesTask

_FIGURES = 5  # columns, as for "~100%"


def explanation(row: Row, foresight: StakesTask, width: int) -> Lines:
    """What has the same chance shares a line, but says it anew: they may never come together."""
    lines = [words(row.label, "bold"), *[words(row.option.about)] * bool(row.option.about)]
    lines += [words(f"Not now: {row.why_not}", "yellow")] if row.why_not is not None else []
    lines += [Text("This gives up the game.", "bright_red")] * row.option.gives_up
    lines += [Text("Working out the chances…", "dim")] * foresight.is_pending
    lines = wrap(lines, width)
    by_chance: dict[str, Lines] = defaultdict(list)
    for chance, remark in foresight.in_full(row.option.id):
        text = f"{chance} {remark.text}." if by_chance[chance] and chance != "100%" else f"{remark.text}."
        by_chance[chance].append(remark_text([remark._replace(text=text)], len(text) * 2))
    for chance, outcomes in by_chance.items():
        for index, line in enumerate(flow(outcomes, max(width - _FIGURES - 1, 2), gap=1)):
            lines.append(words(f"{'' if index else chance:>{_FIGURES}} ", "bold") + line)
    return lines
