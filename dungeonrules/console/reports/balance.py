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
from dungeonrules.tools.playtest.balance.skill import cautions, skill
from dungeonrules.tools.playtest.balance.study import Study
from dungeonrules.tools.playtest.balance.troubles import troubles
from dungeonrules.tools.playtest.balance.wording import difference, percent
from dungeonrules.tools.playtest.simulation.tally import UNFINISHED

_WIDEST = 100
_IN_FULL, _LISTED = 3, 6  # findings of one kind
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


def print_balance(balance: Balance, called: Sequence[str], everything: bool) -> None:
    study, found = balance.study, findings(balance)
    sections = [list(_heading(balance)), list(_troubles(study, called))]
    if balance.stopped == "hopeless":
        sections.append([line for caution in cautions(study) for line in _said(caution, style="yellow", indent=0)])
    elif study.everywhere:
        sections.append(list(_stand_outs(study, found, everything)))
        sections.append([_title("How much does skill matter?"), *_said(skill(study)), *charts.bots(study)])
        sections[-1] += [line for caution in cautions(study) for line in _said(caution, style="yellow")]
        sections += charts.questions(study, found, everything)
        if balance.line and any(each.kind == "exploit" for each in found):
            sections += charts.questions(balance.line, found, everything)
        sections += [charts.entries(study, everything), list(_endings(study, everything))]
        sections += [list(_never(balance, found, everything)), list(_footing(study, everything))]
    page = [line for lines in sections if lines for line in (*lines, Text())][:-1]
    for line in page:
        line.rstrip()
    terminal().print(Text("\n").join(page), soft_wrap=True)


def _title(words: str) -> Text:
    return plain(words, "bold")


def _said(words: str, line: str = "", style: str = "", indent: int = 2, bullet: str = "") -> list[Text]:
    """Wrapped here, so that a file gets the same page as a terminal."""
    console = terminal()
    text = plain(words, style) + plain(f" {line}" * bool(line), "dim")
    lines = text.wrap(console, max(min(console.width, _WIDEST) - indent - len(bullet), 20))
    starts = [bullet, *[" " * len(bullet)] * len(lines)]
    return [Text(" " * indent + start) + each for start, each in zip(starts, lines, strict=False)]


def _heading(balance: Balance) -> Iterator[Text]:
    version, seeds = balance.study.version, balance.study.census.tally.games
    name, seats = (
        version.pack.game.title or version.pack.name,
        f" for {version.players} players" * (version.players > 1),
    )
    bot = version.bot + " (it sees everything)" * version.sees_everything
    yield from _said(f"{name}: {balance.games:,} games{seats} on {seeds:,} seeds, played by {bot}", "", "bold", 0)
    if balance.stopped:
        yield plain(_STOPPED[balance.stopped], "yellow")


def _troubles(study: Study, called: Sequence[str]) -> Iterator[Text]:
    for trouble in list(troubles(study))[:_LISTED]:
        yield from _said(trouble.text, trouble.line, "red" if trouble.outcome == "error" else "yellow", indent=0)
        if trouble.seed is not None:
            replay = ["dungeonrules", "play", *called, "--seed", str(trouble.seed), "--bot", study.version.bot]
            replay += ["--players", str(study.version.players)] * (study.version.players > 1)
            yield plain(f"  Watch one: {for_shell(*replay)}")


def _stand_outs(study: Study, found: list[Finding], everything: bool) -> Iterator[Text]:
    settled = {each.question for each in found if each.kind == "dominant"}  # its chart shows how the rivals fare
    found = [
        each
        for each in found
        if everything or each.kind in ("dominant", "decisive") or not each.question or each.question not in settled
    ]
    kinds = list(dict.fromkeys((each.kind, each.is_of_a_line) for each in found if each.kind != "unseen"))
    if study.judged_by:
        yield _title("What stands out")
    if study.judged_by and not kinds:
        yield from _said("Nothing, in these games. A smaller or rarer flaw would take more of them: see --games.")
    for kind, is_of_a_line in kinds:
        alike = [each for each in found if (each.kind, each.is_of_a_line) == (kind, is_of_a_line)]
        in_full = len(alike) if everything else _IN_FULL if kind in ("dominant", "decisive") else 1
        for each in alike[:in_full]:
            yield from _said(each.text, each.line, bullet="- ", indent=0)
        if rest := alike[in_full:]:
            rows: Cells = [[each.label, difference(each.gap), plain(each.line, "dim")] for each in rest if each.gap]
            yield plain(f"  {_ALSO[kind]}:")
            yield from columns(rows[:_LISTED], "<><", indent=4)
            yield from _more(len(rows) - _LISTED, indent=4)


def _more(count: int, indent: int = 2) -> list[Text]:
    return [plain(f"{'':{indent}}and {count:,} more", "dim")] if count > 0 else []


def _endings(study: Study, everything: bool) -> Iterator[Text]:
    census = study.census
    endings = [ending for ending in census.tally.endings if ending.first.outcome not in UNFINISHED]
    shown = endings if everything else endings[:_LISTED]
    if endings:
        yield _title("Where do games end?")
    for ending in shown:
        first, key = ending.first, (ending.first.outcome, ending.first.line)
        line = plain(f"  {percent(ending.games / census.tally.games):>4}  {first.outcome:<4}  ")
        line += plain(f"{first.line}  ", "dim") + plain("e.g. " * ending.text_varies + first.text)
        line.truncate(min(max(terminal().width, 60), _WIDEST), overflow="ellipsis")
        parts = [f"usually near action {median_low(census.lengths[key].elements()):,}"]
        for word, counts in (("at", ending.where), ("with", census.facing[key]), ("after", ending.after)):
            parts += [f"{word} {common}"] if (common := _commonest(counts, ending.games)) else []
        yield line
        yield from _said("; ".join(parts), style="dim", indent=14)
    yield from _more(len(endings) - len(shown))


def _commonest(counts: Counter[str], games: int) -> str:
    return ", ".join(
        f"{name} ({percent(count / games)})" for name, count in counts.most_common(2) if count > games / 10
    )


def _never(balance: Balance, found: list[Finding], everything: bool) -> Iterator[Text]:
    never = [each for each in found if each.kind == "unseen"]
    shown = never if everything else never[: 2 * _LISTED]
    yield _title("What is never seen?")
    yield plain(f"  In {balance.seen.games:,} games with nothing left out: " + ("" if never else "everything came up."))
    yield from columns([[each.label, plain(each.line, "dim")] for each in shown], "<<", indent=4)
    yield from _more(len(never) - len(shown), indent=4)


def _footing(study: Study, everything: bool) -> Iterator[Text]:
    words = f"± is a 95% margin. Every figure is as {study.version.bot} plays."
    yield from _said(words + " --all shows every question and entry." * (not everything), style="dim", indent=0)
