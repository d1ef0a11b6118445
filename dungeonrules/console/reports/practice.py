"""Practice by `auto`: its progress, its learning curve, and what to make of its figures."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING

from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn
from rich.text import Text

from dungeonrules.console.output import terminal
from dungeonrules.console.reports.charts import Cells, bar, columns, percent, plain
from dungeonrules.tools.playtest.simulation.playing import Version
from dungeonrules.tools.playtest.simulation.tally import Tally

if TYPE_CHECKING:
    from dungeonrules.tools.playtest.learning.schedule import Schedule

_SPARKS = "▁▂▃▄▅▆▇█"
_CURVE_ROWS = 6  # of the learning curve
_PRACTICE_STOPPED = {
    "levelled": ", until it stopped improving",
    "limit": ", which is as long as it takes unasked (--practice asks for more)",
    "asked": ", as asked",
    "interrupted": ", and was cut short; the same command goes on from there",
}


def practised(config: Version, games: int | None, jobs: int) -> Version:
    """Ready to play. Only `auto` needs practice, and only once for each version of a pack."""
    if not config.is_auto:
        return config
    from dungeonrules.tools.playtest.learning import (
        cache,
        training,  # numpy takes a while
    )

    if (model := training.cached_model(config, games)) is None:
        with _progress() as on_update:
            model = training.train(config, games, jobs, on_update)
        file = cache.file_for(config.pack, config.players, games)
        try:
            if model.games:
                cache.save(config.pack, file, model)
        except OSError as error:
            words = f"What auto learned cannot be kept in {file.parent}: {error.strerror}."
            terminal(stderr=True).print(plain(f"{words} Set DUNGEONRULES_CACHE to another folder.", "yellow"))
    return replace(config, model=model)


@contextmanager
def _progress() -> Iterator[Callable[["Schedule"], None]]:
    console = terminal(stderr=True)
    if not console.is_terminal:
        yield lambda schedule: None
        return
    parts = TextColumn("Practising"), BarColumn(10), TaskProgressColumn(), TextColumn("{task.description}")
    with Progress(*parts, TextColumn("Ctrl-C stops"), console=console, transient=True) as progress:
        task = progress.add_task("", total=1)
        yield lambda schedule: progress.update(
            task, completed=schedule.overall_progress, description=_sparkline(schedule)
        )


def _sparkline(schedule: "Schedule") -> str:
    if not schedule.stages:
        return ""
    has_won = any(stage.wins.value for stage in schedule.stages)
    values = [(stage.wins if has_won else stage.score).value for stage in schedule.stages][-24:]
    low, span = min(values), max(values) - min(values) or 1
    curve = "".join(_SPARKS[round((value - low) / span * (len(_SPARKS) - 1))] for value in values)
    return f"{curve} " + (f"wins {percent(values[-1], 0)}" if has_won else f"scores {values[-1]:,.0f}")


def learning_curve(config: Version) -> list[Text]:
    if (model := config.model) is None:
        return []
    start = ", from what it knew before" * model.resumed
    lines = [
        plain("Practice", "bold"),
        plain(f"  auto played {model.games:,} games{start}{_PRACTICE_STOPPED[model.stopped]}."),
    ]
    stages = [
        ("at random", model.random_play),
        *((f"by game {each.games:,}", each) for each in model.curve(_CURVE_ROWS)),
    ]
    has_won, has_score = any(stage.wins.value for _, stage in stages), bool(config.pack.game.score)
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


def why_no_change(tally: Tally) -> str:
    """When a value seems to do nothing."""
    if tally.config.is_auto:
        return "Check that a rule uses it."
    return f"{tally.config.bot} may never make use of it: try --bot auto."
