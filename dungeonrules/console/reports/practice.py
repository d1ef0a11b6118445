"""Practice by `auto`: its progress, its learning curve, and what to make of its figures."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn
from rich.text import Text

from dungeonrules.console.output import terminal
from dungeonrules.console.reports.charts import Cells, bar, columns, percent, plain
from dungeonrules.tools.playtest.simulation.playing import Version
from dungeonrules.tools.playtest.simulation.tally import Tally

if TYPE_CHECKING:
    from dungeonrules.tools.playtest.learning.coaching import Coach
    from dungeonrules.tools.playtest.learning.memory import Learned

_LEVELS = "▁▂▃▄▅▆▇█"
_ROWS = 6  # of the learning curve
_STOPPED = {
    "levelled": ", until it stopped improving",
    "limit": ", which is as long as it takes unasked (--practice asks for more)",
    "asked": ", as asked",
    "interrupted": ", and was cut short; the same command goes on from there",
}


def practised(version: Version, games: int | None, jobs: int) -> Version:
    """Ready to play. Only `auto` needs practice, and only once for each version of a pack."""
    if not version.is_self_taught:
        return version
    from dungeonrules.tools.playtest.learning import memory, teaching  # numpy takes a while

    if (learned := teaching.remembered(version, games)) is None:
        with _progress() as watch:
            learned = teaching.teach(version, games, jobs, watch)
        file = memory.file_for(version.pack, version.players, games)
        try:
            if learned.games:
                memory.keep(version.pack, file, learned)
        except OSError as error:
            words = f"What auto learned cannot be kept in {file.parent}: {error.strerror}."
            terminal(stderr=True).print(plain(f"{words} Set DUNGEONRULES_CACHE to another folder.", "yellow"))
    return replace(version, learned=learned)


@contextmanager
def _progress() -> Iterator[Callable[["Coach"], None]]:
    console = terminal(stderr=True)
    if not console.is_terminal:
        yield lambda coach: None
        return
    parts = TextColumn("Practising"), BarColumn(10), TaskProgressColumn(), TextColumn("{task.description}")
    with Progress(*parts, TextColumn("Ctrl-C stops"), console=console, transient=True) as progress:
        task = progress.add_task("", total=1)
        yield lambda coach: progress.update(task, completed=coach.overall_progress, description=_so_far(coach))


def _so_far(coach: "Coach") -> str:
    if not coach.stages:
        return ""
    has_won = any(stage.wins.value for stage in coach.stages)
    values = [(stage.wins if has_won else stage.score).value for stage in coach.stages][-24:]
    low, span = min(values), max(values) - min(values) or 1
    curve = "".join(_LEVELS[round((value - low) / span * (len(_LEVELS) - 1))] for value in values)
    return f"{curve} " + (f"wins {percent(values[-1], 0)}" if has_won else f"scores {values[-1]:,.0f}")


def learning_curve(version: Version) -> list[Text]:
    if (learned := version.learned) is None:
        return []
    start = ", from what it knew before" * learned.had_a_start
    lines = [
        plain("Practice", "bold"),
        plain(f"  auto played {learned.games:,} games{start}{_STOPPED[learned.stopped]}."),
    ]
    stages = [("at random", learned.at_random), *((f"by game {each.games:,}", each) for each in learned.curve(_ROWS))]
    has_won, has_score = any(stage.wins.value for _, stage in stages), bool(version.pack.game.score)
    values = [max(0, (stage.wins if has_won else stage.score).value) for _, stage in stages]
    rows: Cells = [
        [
            when,
            f"wins {percent(stage.wins.value, 0)}" * has_won,
            f"score {stage.score.value:,.0f}" * has_score,
            bar(value / (max(values) or 1), 30),
        ]
        for (when, stage), value in zip(stages, values, strict=True)
    ]
    return [
        *lines,
        *columns(rows, "<<<<"),
        plain("  It tries things out as it practises, so it plays better than this.", "dim"),
    ]


def doubts_of(tally: Tally) -> list[str]:
    if tally.version.learned is None:
        return []
    from dungeonrules.tools.playtest.learning.doubts import doubts

    return doubts(tally)


def why_no_change(tally: Tally) -> str:
    """When a value seems to do nothing."""
    if tally.version.is_self_taught:
        return "Check that a rule uses it."
    return f"{tally.version.bot} may never make use of it: try --bot auto."


def practice_json(learned: "Learned") -> dict[str, Any]:
    curve = [{"games": games, "wins": wins.value, "score": score.value} for games, wins, score in learned.stages]
    at_random = {"wins": learned.at_random.wins.value, "score": learned.at_random.score.value}
    return {
        "games": learned.games,
        "stopped": learned.stopped,
        "resumed": learned.had_a_start,
        "curve": curve,
        "random": at_random,
    }
