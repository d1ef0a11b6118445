"""One silent game, boiled down to a record that can pass between processes."""

import os
import time
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from dungeonrules import limits
from dungeonrules.engine import turns
from dungeonrules.engine.autoplay import new_run
from dungeonrules.engine.run import Run
from dungeonrules.engine.searching import Searcher
from dungeonrules.engine.state import SEATED, TURNS
from dungeonrules.language.pack import Pack, Row
from dungeonrules.language.things import HOLDER, SEAT, title
from dungeonrules.problems import NOWHERE, Fault, PackError, Position, Problem, mistake, suggest

MOST_ACTIONS = 2_000
PATIENCE = 50_000_000  # steps spent on games that never finish, before asking whether it is worth going on
STEPS_AN_ACTION = 2_500  # on average: a game of a few very costly actions is a stall too
_SECONDS_AN_ACTION = 0.02  # a last resort, for work that is not counted in steps, such as testing a new map
_SLOW = 100_000  # steps; quicker games do not look at the clock
_ACTION_COST = 50  # the engine's own share, in steps


@dataclass(frozen=True)
class Version:
    """What to play, and how."""

    pack: Pack
    bot: str
    players: int
    most_actions: int = MOST_ACTIONS

    @staticmethod
    def of(
        pack: Pack, bot: str | None = None, players: int | None = None, most_actions: int = MOST_ACTIONS
    ) -> "Version":
        """The same, checked, and with the pack's defaults."""
        if not pack.menus and not any(use.what == "ending" for use in pack.uses):
            fix = "Give it `actions` to play it. For its tables, try `odds` or `roll`."
            raise mistake(Position(pack.origin.pack), Fault.NO_GAME, f"`{pack.name}` has no game to play.", fix)
        if bot is not None and bot not in pack.bots:
            message = f"`{pack.name}` has no bot `{bot}`."
            raise mistake(Position("--bot", lines=[bot]), Fault.UNKNOWN_NAME, message, suggest(bot, pack.bots))
        seats = pack.game.players
        if players is not None and players not in seats:
            allowed = f"{seats[0]} to {seats[-1]}" if len(seats) > 1 else str(seats[0])
            message = f"`{pack.name}` cannot be played by {players}."
            raise mistake(
                Position("--players", lines=[str(players)]), Fault.BAD_PLAYERS, message, f"It is for {allowed}."
            )
        return Version(pack, bot or pack.game.bot, players or seats[0], most_actions)

    @property
    def sees_everything(self) -> bool:
        return bool(self.pack.bots[self.bot].searches)

    @cached_property
    def row_names(self) -> dict[Row, tuple[str, str]]:
        """A table and a range for each row that can be rolled. Charts are looked up, and have no part in chance."""
        return {row: (table.name, row.label) for table in self.pack.tables.values() if table.roll for row in table.rows}


class Played(NamedTuple):
    seed: int
    outcome: str  # win, loss, draw, stalled or error
    work: int  # steps
    rows: dict[tuple[str, str], int]
    measures: dict[str, float]  # `actions` and `score`, if the game finished
    stats: dict[str, float]  # the first player's, if the game finished
    line: str = ""  # of the ending or the error, as in `game.yaml:12`
    text: str = ""
    where: str = ""  # the place on the map
    after: str = ""  # the last row with steps that the last action rolled
    seat: int = 0  # of whoever ended it
    problem: Problem | None = None


def play(version: Version, seed: int) -> Played:
    run = new_run(version.pack, seed, version.bot)
    rows: Counter[Row] = Counter()
    run.rows = rows
    thinking = _left_to_think(run)
    work, most_work = 0, max(version.most_actions, MOST_ACTIONS) * STEPS_AN_ACTION
    deadline = time.process_time() + max(version.most_actions, MOST_ACTIONS) * _SECONDS_AN_ACTION
    try:
        turns.begin(run, version.players)
        for _ in range(version.most_actions):
            if turns.is_over(run) or work > most_work:
                break
            if work > _SLOW and time.process_time() > deadline:
                work = PATIENCE
                break
            work += limits.STEPS - run.budget + _ACTION_COST
            run.trail.clear()
            run.last_row = None
            turns.act(run)
        work += limits.STEPS - run.budget
        run.budget = limits.STEPS
        played = _ending(run, seed)
    except PackError as error:
        problem = error.problems[0]
        played = Played(seed, "error", 0, {}, {}, {}, _line(problem.at), problem.message, problem=problem)
    names = version.row_names
    work += thinking - _left_to_think(run)
    return played._replace(
        work=work + limits.STEPS - run.budget, rows={names[row]: count for row, count in rows.items()}
    )


def _left_to_think(run: Run) -> int:
    return run.chooser.budget if isinstance(run.chooser, Searcher) else 0


def _ending(run: Run, seed: int) -> Played:
    here = run.player.stats[HOLDER]
    where = title(here.entry.id) if here and here is not run.map else ""
    if not (result := turns.result(run)):
        return Played(seed, "stalled", 0, {}, {}, {}, where=where)
    measures = {"actions": float(run.world.stats[TURNS])}
    if result.score is not None:
        measures["score"] = float(result.score)
    first = run.world.stats[SEATED][0]
    values = {name: run.read(first, name, first, stat.at) for name, stat in first.entry.kind.stats.items()}
    stats = {name: float(value) for name, value in values.items() if type(value) in (int, bool, Fraction)}
    after = f"{run.last_row[0].name} {run.last_row[1].label}" if run.last_row else ""
    line, seat = _line(run.ended_at or NOWHERE), run.player.stats[SEAT]
    return Played(seed, result.outcome, 0, {}, measures, stats, line, result.text, where, after, seat)


def _line(at: Position) -> str:
    return f"{os.path.basename(at.file)}:{at.line}"
