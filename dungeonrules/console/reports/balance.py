"""The report of `balance`: one page, the most important first."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from statistics import median_low

from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn
from rich.text import Text

from dungeonrules.console.output import terminal
from dungeonrules.console.reports import balance_charts as charts
from dungeonrules.console.reports.charts import Cells, columns, plain
from dungeonrules.quoting import for_shell
from dungeonrules.tools.playtest.balance import Balance
from dungeonrules.tools.playtest.balance.findings import Finding, findings
from dungeonrules.tools.playtest.balance.skill import cautions, describe_skill
from dungeonrules.tools.playtest.balance.study import Study
from dungeonrules.tools.playtest.balance.troubles import failures
from dungeonrules.tools.playtest.balance.wording import format_effect, percent
from dungeonrules.tools.playtest.simulation.tally import UNFINISHED

_MAX_WIDTH = 100
_MAX_IN_FULL, _MAX_LISTED = 3, 6  # findings of one kind
_STOPPED = {
    "interrupted": "Interrupted. This is what the games so far show.",
    "hopeless": "Too many games never finish, so nothing was forced or forbidden.",
    "killed": "A worker was killed. This is what the games so far show.",
}
_ALSO = {
    "dominant": "Also always right",
    "decisive": "Also deciding games",
    "useless": "Also never worth taking",
    "underused": "Also taken too seldom",
    "overused": "Also taken too often",
    "idle": "Also making no difference",
}


@contextmanager
def progress_bar() -> Iterator[Callable[[float], None]]:
    console = terminal(stderr=True)
    parts = (
        TextColumn("Measuring"),
        BarColumn(),
        TaskProgressColumn(),
        TimeRemainingColumn(),
        TextColumn("Ctrl-C stops"),
    )
    with Progress(*parts, console=console, transient=True, disable=not console.is_terminal) as progress:
        task = progress.add_task("", total=1)
        yield lambda done: progress.update(task, completed=done)


def print_balance(balance: Balance, arguments: Sequence[str], show_all: bool) -> None:
    study, found = balance.study, findings(balance)
    sections = [list(_heading(balance)), list(_failures(study, arguments))]
    if balance.stopped == "hopeless":
        sections.append([line for caution in cautions(study) for line in _wrap(caution, style="yellow", indent=0)])
    elif study.all_games:
        sections.append(list(_findings(study, found, show_all)))
        sections.append(
            [_title("How much does skill matter?"), *_wrap(describe_skill(study)), *charts._bots_chart(study)]
        )
        sections[-1] += [line for caution in cautions(study) for line in _wrap(caution, style="yellow")]
        sections += charts._question_charts(study, found, show_all)
        if balance.line and any(each.kind == "exploit" for each in found):
            sections += charts._question_charts(balance.line, found, show_all)
        sections += [charts._entries_chart(study, show_all), list(_endings(study, show_all))]
        sections += [list(_never_seen(balance, found, show_all)), list(_footer(study, show_all))]
    page = [line for lines in sections if lines for line in (*lines, Text())][:-1]
    for line in page:
        line.rstrip()
    terminal().print(Text("\n").join(page), soft_wrap=True)


def _title(words: str) -> Text:
    return plain(words, "bold")


def _wrap(words: str, line: str = "", style: str = "", indent: int = 2, bullet: str = "") -> list[Text]:
    """Wrapped here, so that a file gets the same page as a terminal."""
    console = terminal()
    text = plain(words, style) + plain(f" {line}" * bool(line), "dim")
    lines = text.wrap(console, max(min(console.width, _MAX_WIDTH) - indent - len(bullet), 20))
    starts = [bullet, *[" " * len(bullet)] * len(lines)]
    return [Text(" " * indent + start) + each for start, each in zip(starts, lines, strict=False)]


def _heading(balance: Balance) -> Iterator[Text]:
    config, seeds = balance.study.config, balance.study.baseline.tally.games
    name, seats = (
        config.pack.game.title or config.pack.name,
        f" for {config.players} players" * (config.players > 1),
    )
    bot = config.bot + " (it sees everything)" * config.sees_everything
    yield from _wrap(f"{name}: {balance.games:,} games{seats} on {seeds:,} seeds, played by {bot}", "", "bold", 0)
    if balance.stopped:
        yield plain(_STOPPED[balance.stopped], "yellow")


def _failures(study: Study, arguments: Sequence[str]) -> Iterator[Text]:
    for failure in list(failures(study))[:_MAX_LISTED]:
        yield from _wrap(failure.text, failure.line, "red" if failure.outcome == "error" else "yellow", indent=0)
        if failure.seed is not None:
            replay = ["dungeonrules", "play", *arguments, "--seed", str(failure.seed), "--bot", study.config.bot]
            replay += ["--players", str(study.config.players)] * (study.config.players > 1)
            yield plain(f"  Watch one: {for_shell(*replay)}")


def _findings(study: Study, found: list[Finding], show_all: bool) -> Iterator[Text]:
    settled = {each.question for each in found if each.kind == "dominant"}  # its chart shows how the rivals fare
    found = [
        each
        for each in found
        if show_all or each.kind in ("dominant", "decisive") or not each.question or each.question not in settled
    ]
    kinds = list(dict.fromkeys((each.kind, each.in_strategy) for each in found if each.kind != "unseen"))
    if study.deciding_metrics:
        yield _title("What stands out")
    if study.deciding_metrics and not kinds:
        yield from _wrap("Nothing, in these games. A smaller or rarer flaw would take more of them: see --games.")
    for kind, in_strategy in kinds:
        alike = [each for each in found if (each.kind, each.in_strategy) == (kind, in_strategy)]
        in_full = len(alike) if show_all else _MAX_IN_FULL if kind in ("dominant", "decisive") else 1
        for each in alike[:in_full]:
            yield from _wrap(each.text, each.line, bullet="- ", indent=0)
        if rest := alike[in_full:]:
            rows: Cells = [
                [each.label, format_effect(each.effect), plain(each.line, "dim")] for each in rest if each.effect
            ]
            yield plain(f"  {_ALSO[kind]}:")
            yield from columns(rows[:_MAX_LISTED], "<><", indent=4)
            yield from _and_more(len(rows) - _MAX_LISTED, indent=4)


def _and_more(count: int, indent: int = 2) -> list[Text]:
    return [plain(f"{'':{indent}}and {count:,} more", "dim")] if count > 0 else []


def _endings(study: Study, show_all: bool) -> Iterator[Text]:
    baseline = study.baseline
    endings = [ending for ending in baseline.tally.endings if ending.first.outcome not in UNFINISHED]
    shown = endings if show_all else endings[:_MAX_LISTED]
    if endings:
        yield _title("Where do games end?")
    for ending in shown:
        first, key = ending.first, (ending.first.outcome, ending.first.line)
        line = plain(f"  {percent(ending.games / baseline.tally.games):>4}  {first.outcome:<4}  ")
        line += plain(f"{first.line}  ", "dim") + plain("e.g. " * ending.text_varies + first.text)
        line.truncate(min(max(terminal().width, 60), _MAX_WIDTH), overflow="ellipsis")
        parts = [f"usually near action {median_low(baseline.lengths[key].elements()):,}"]
        for word, counts in (("at", ending.where), ("with", baseline.company[key]), ("after", ending.after)):
            parts += [f"{word} {common}"] if (common := _commonest(counts, ending.games)) else []
        yield line
        yield from _wrap("; ".join(parts), style="dim", indent=14)
    yield from _and_more(len(endings) - len(shown))


def _commonest(counts: Counter[str], games: int) -> str:
    return ", ".join(
        f"{name} ({percent(count / games)})" for name, count in counts.most_common(2) if count > games / 10
    )


def _never_seen(balance: Balance, found: list[Finding], show_all: bool) -> Iterator[Text]:
    never = [each for each in found if each.kind == "unseen"]
    shown = never if show_all else never[: 2 * _MAX_LISTED]
    yield _title("What is never seen?")
    yield plain(
        f"  In {balance.coverage.games:,} games with nothing left out: " + ("" if never else "everything came up.")
    )
    yield from columns([[each.label, plain(each.line, "dim")] for each in shown], "<<", indent=4)
    yield from _and_more(len(never) - len(shown), indent=4)


def _footer(study: Study, show_all: bool) -> Iterator[Text]:
    words = f"± is a 95% margin. Every figure is as {study.config.bot} plays."
    yield from _wrap(words + " --all shows every question and entry." * (not show_all), style="dim", indent=0)
