"""The reports of `simulate`."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain

from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn
from rich.text import Text

from dungeonrules.console.diagnostics import report
from dungeonrules.console.output import terminal
from dungeonrules.console.reports.charts import Cells, bar, columns, percent, plain
from dungeonrules.console.reports.margins import places_for, plus_minus, signed
from dungeonrules.console.reports.practice import doubts_of, learning_curve
from dungeonrules.quoting import for_shell
from dungeonrules.tools.playtest.simulation import Simulation
from dungeonrules.tools.playtest.simulation.estimates import Estimate, Mean, share_interval
from dungeonrules.tools.playtest.simulation.playing import Version
from dungeonrules.tools.playtest.simulation.tally import OUTCOMES, UNFINISHED, Change, Ending, Paired, Tally

_PLURALS = dict(zip(OUTCOMES, ("wins", "losses", "draws", "stalled", "errors"), strict=True))
_MOST_LISTED = 8
_NOISE = "within noise"
_STOPPED = {
    "interrupted": "Interrupted",
    "hopeless": "Too many games never finish, so this stopped",
    "killed": "A worker was killed, so this stopped",
}

Called = Sequence[str]  # the words that name a version on the command line


@contextmanager
def progress_bar(games: int, doing: str = "Playing") -> Iterator[Callable[[int], None]]:
    console = terminal(stderr=True)
    parts = TextColumn(doing), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn(), TextColumn("Ctrl-C stops")
    if not console.is_terminal:
        yield lambda done: None
        return
    with Progress(*parts, console=console, transient=True) as progress:
        task = progress.add_task("", total=games)
        yield lambda done: progress.update(task, completed=done)


def print_playtest(simulation: Simulation, called: Sequence[Called], rows: bool, table: Sequence[Text] = ()) -> None:
    """A `table` of all the versions takes the place of comparing them one by one."""
    tallies = simulation.tallies
    sections = [list(_heading(simulation))]
    if simulation.games and not simulation.changes:
        sections += [_outcomes(tallies[0]), _averages(tallies[0]), _histogram(tallies[0]), _endings(tallies[0])]
        sections += [_rows(tallies[0], rows), learning_curve(tallies[0].version)]
    elif table:
        sections.append(list(table))
        for tally, words in zip(tallies[1:], called[1:], strict=True) if rows else ():
            sections.append([plain(for_shell(*words), "bold"), *_rows(tally, every=True)])
    elif simulation.games:
        for tally, change, words in zip(tallies[1:], simulation.changes, called[1:], strict=True):
            sides = [for_shell(*called[0]), for_shell(*words)]
            if tally.version.pack is tallies[0].version.pack:
                sides = [tallies[0].version.bot, tally.version.bot]
            title = plain(" → ".join(sides), "bold")
            sections.append([title, *_change(tallies[0], tally, change, brief=len(tallies) > 2)])
            sections.append(_rows(tally, every=True) if rows else [])
    sections += [section for tally, words in zip(tallies, called, strict=True) for section in troubles(tally, words)]
    sections.append([plain(doubt, "yellow") for doubt in dict.fromkeys(chain(*map(doubts_of, tallies)))])
    terminal().print(Text("\n\n").join(Text("\n").join(lines) for lines in sections if lines), soft_wrap=True)


def _heading(simulation: Simulation) -> Iterator[Text]:
    versions, games = [tally.version for tally in simulation.tallies], simulation.games
    bots = " and ".join(dict.fromkeys(map(bot_label, versions)))
    seats = f" for {versions[-1].players} players" * (versions[-1].players > 1)
    each = " each, on the same seeds" * (len(versions) > 1)
    name = versions[-1].pack.game.title or versions[-1].pack.name
    yield plain(f"{name}: {games:,} game{'s' * (games != 1)}{seats}{each}, played by {bots}", "bold")
    if simulation.stopped:
        yield plain(f"{_STOPPED[simulation.stopped]} after {games:,} of {simulation.asked:,}.", "yellow")


def bot_label(version: Version) -> str:
    if not version.sees_everything:
        return version.bot
    why = "a search bot" if version.pack.bots[version.bot].searches else "it reads a secret"
    return f"{version.bot} ({why}: it sees everything)"


def _outcomes(tally: Tally) -> list[Text]:
    counts = {_PLURALS[name]: count for name, count in tally.outcomes.items() if count or name in ("win", "loss")}
    if tally.version.players > 1:
        counts |= {f"wins by player {seat}": count for seat, count in tally.wins_by_seat.items()}
    rows: Cells = []
    for name, count in counts.items():
        low, high = share_interval(count, tally.games)
        rows.append([name, f"{count:,}", percent(count / tally.games), plain(f"{low:.1%} to {high:.1%}", "dim")])
    return [Text.assemble(("Outcomes", "bold"), (", with 95% intervals", "dim")), *columns(rows, "<>><")]


def _figures(tally: Tally) -> Mapping[str, Mean]:
    """A stat called `score` is nearly always the score, and then is not shown twice. Nor is one that is always 0."""
    figures = dict(tally.measures)
    for name, mean in tally.stats.items():
        if figures.get(name) != mean and (mean.value or mean.squares):
            figures[f"{name} (stat)" if name in figures else name] = mean
    return figures


def _is_constant(mean: Mean) -> bool:
    return mean.count > 1 and not mean.varied


def _averages(tally: Tally) -> list[Text]:
    cells = []
    for name, mean in _figures(tally).items():
        places = places_for(mean.estimate)
        margin = "never varied" if _is_constant(mean) else plus_minus(mean.estimate, places)
        cells.append([plain(name), plain(f"{mean.value:,.{places}f}"), plain(margin, "dim")])
    if not cells:
        return []
    half = (len(cells) + 1) // 2
    rows = [[*left, *right] for left, right in zip(cells[:half], [*cells[half:], [Text()] * 3], strict=False)]
    finished = tally.games - sum(tally.outcomes[outcome] for outcome in UNFINISHED)
    title = "Averages at the end" + f", of the {finished:,} that finished" * (finished < tally.games)
    return [plain(title, "bold"), *columns(rows, "<><<><"), _too_rare(finished)]


def _too_rare(games: int) -> Text:
    """By the rule of three: a chance of 3 in N fails to come up in N games one time in twenty."""
    what = f"A chance under 1 in {games // 3:,}" if games >= 6 else "Even a likely thing"
    return plain(f"  {what} may not have come up, and could move any average.", "dim")


def _histogram(tally: Tally) -> list[Text]:
    if not (bars := tally.histogram):
        return []
    most, total = max(each.games for each in bars), sum(each.games for each in bars)
    rows: Cells = [
        [f"{low:,}" + f" to {high:,}" * (high > low), percent(games / total), bar(games / most, 40)]
        for low, high, games in bars
    ]
    return [plain("Score" if tally.charted == "score" else "Length, in actions", "bold"), *columns(rows, ">><")]


def _endings(tally: Tally) -> list[Text]:
    endings = [ending for ending in tally.endings if ending.first.outcome not in UNFINISHED]
    lines = [plain("What ended the games", "bold")] if endings else []
    for ending in endings:
        first = ending.first
        line = plain(f"  {percent(ending.games / tally.games):>6}  {first.outcome:<4}  ")
        line += plain(f"{first.line}  ", "dim") + plain("e.g. " * ending.text_varies + first.text)
        line.truncate(max(terminal().width, 60), overflow="ellipsis")
        lines += [line, *_circumstances(ending, indent=16)]
    return lines


def _circumstances(ending: Ending, indent: int) -> Iterator[Text]:
    for word, counts in (("at", ending.where), ("after", ending.after)):
        if counts:
            yield plain(f"{'':{indent}}{word} {_commonest(counts, ending.games)}", "dim")


def _commonest(counts: Counter[str], games: int) -> str:
    return ", ".join(f"{name} ({percent(count / games, 0)})" for name, count in counts.most_common(3))


def _rows(tally: Tally, every: bool) -> list[Text]:
    rows: Cells = []
    for table, counts in tally.rows.items():
        rolls, never = sum(counts.values()), [label for label, count in counts.items() if not count]
        listed = ", ".join(never[:_MOST_LISTED]) + f" and {len(never) - _MOST_LISTED} more" * (
            len(never) > _MOST_LISTED
        )
        note = "never rolled" if not rolls else f"never: {listed}" if never else ""
        rows.append([table, f"{rolls:,}", "rolls", plain(note, "yellow")])
        for label, count in counts.items() if every and rolls else ():
            rows.append([f"  {label}", f"{count:,}", percent(count / rolls), bar(count / max(counts.values()), 30)])
    hint = "" if every else " (--rows counts each row)"
    return [Text.assemble(("Tables", "bold"), (hint, "dim")), *columns(rows, "<>><")] if rows else []


def _change(old: Tally, new: Tally, change: Change, brief: bool) -> list[Text]:
    rows = _outcome_changes(old, new, change, brief)
    rows += [_figure_change(name, pair) for name, pair in change.measures.items()]
    quiet = []
    for name, pair in () if brief else change.stats.items():
        if pair == change.measures.get(name) or not (pair.difference.value or pair.difference.varied):
            continue
        if pair.difference.estimate.within_noise:
            quiet.append(name)
        else:
            rows.append(_figure_change(name, pair))
    lines = columns(rows, "<><><")
    if quiet:
        lines.append(plain(f"  Also {_NOISE}: {', '.join(quiet)}.", "dim"))
    if change.finished < change.games:
        seeds = f"{change.finished:,} of {change.games:,}"
        lines.append(plain(f"  Averages are of the seeds on which both games finished: {seeds}.", "yellow"))
    if old.version.pack is not new.version.pack and old.version.pack.digest == new.version.pack.digest:
        lines.append(plain("  These two have the same rules; any change comes from their bots.", "yellow"))
    return lines


def _outcome_changes(old: Tally, new: Tally, change: Change, brief: bool) -> Cells:
    """Wins always; another outcome if it came up, and was not how every game ended."""
    rows: Cells = []
    for outcome in OUTCOMES:
        shares = [tally.outcomes[outcome] / tally.games for tally in (old, new)]
        if outcome != "win" and shares in ([0, 0], [1, 1]):
            continue
        if brief and outcome == "loss" and old.outcomes["win"] + new.outcomes["win"]:
            continue
        points = Estimate(*(100 * part for part in change.of_outcome(outcome)))
        before, after = (percent(share, places_for(points)) for share in shares)
        rows.append([_PLURALS[outcome], before, "→", after, _difference(points)])
    return rows


def _figure_change(name: str, pair: Paired) -> list[str | Text]:
    estimate = pair.difference.estimate
    before, after = (f"{mean.value:,.{places_for(estimate)}f}" for mean in (pair.before, pair.after))
    if not _is_constant(pair.difference):
        difference = _difference(estimate)
    elif estimate.value:
        difference = plain(f"({estimate.value:+,g} in each of these games)".replace("-", "−"), "bold")
    else:
        difference = plain("(no change in any of these games)", "dim")
    return [name, before, "→", after, difference]


def _difference(estimate: Estimate) -> Text:
    words = f"({signed(estimate, places_for(estimate))})"
    return plain(f"{words} {_NOISE}", "dim") if estimate.within_noise else plain(words, "bold")


def troubles(tally: Tally, called: Called) -> Iterator[list[Text]]:
    version = tally.version
    if tally.gave_up:
        games = f"{tally.gave_up:,} of {tally.games:,} game{'s' * (tally.games != 1)} of {for_shell(*called)}"
        cause = "  A search ran out of steps. The bot then follows its `plays`, or picks at random, and may miss a win."
        yield [plain(f"The search bot {version.bot} gave up in {games}", "bold yellow"), plain(cause)]
    for ending in [ending for ending in tally.endings if ending.first.outcome in UNFINISHED][:_MOST_LISTED]:
        first, games = ending.first, f"{ending.games:,} game{'s' * (ending.games != 1)}"
        if first.problem:
            lines = [plain(f"{games} stopped with an error", "bold red"), report([first.problem])]
        else:
            limit = f"no end within {version.most_actions:,} actions, or as much work (see --max-actions)"
            lines = [plain(f"{games} stalled: {limit}", "bold yellow"), *_circumstances(ending, indent=2)]
        replay = ["dungeonrules", "play", *called, "--seed", str(first.seed), "--bot", version.bot]
        replay += ["--players", str(version.players)] * (version.players > 1)
        yield [*lines, plain(f"  Watch one: {for_shell(*replay)}")]
