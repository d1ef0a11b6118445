"""Everything that a verb can do to a game."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import count
from random import Random
from typing import TYPE_CHECKING, Any

from dungeonrules import limits
from dungeonrules.engine import building, hooks, turns
from dungeonrules.engine.events import Event
from dungeonrules.engine.state import State, signed
from dungeonrules.language.code import BROKEN, Frame, Step
from dungeonrules.language.dice import Dice
from dungeonrules.language.pack import Blueprint, Pack, Row, Table
from dungeonrules.language.runtime import Choice, spend, work_out
from dungeonrules.language.things import CONTENTS, EXITS, HOLDER, SEAT, TRACKS, Entry, Stat, Thing, capital
from dungeonrules.language.values import Number, whole
from dungeonrules.language.working import Working
from dungeonrules.problems import Fault, Position, mistake

if TYPE_CHECKING:
    from dungeonrules.engine.choosers import Chooser


class Run(State):
    """One game in progress. `chooser` answers for the players."""

    def __init__(self, pack: Pack, seed: int, chooser: Chooser, narrating: bool = True) -> None:
        super().__init__(pack)
        self.generator = Random(seed if seed >= 0 else str(seed))  # `Random` ignores a sign
        self.random = self.generator.random
        self.chooser = chooser
        self.narrating = narrating
        self.events: list[Event] = []
        self.forced: deque[int] = deque()  # faces that the next dice must show
        self.rows: Counter[Row] | None = None  # set this to count the rows that come up
        self.last_row: tuple[Table, Row] | None = None
        self.ended_at: Position | None = None
        self.budget = limits.STEPS
        self.working = None
        self.prompt = ""
        self.memo: dict[Any, Any] = {}
        self.rolls = "open"  # or minor, or secret: how rolls and changes are shown just now
        self.hooks_running: set[Any] = set()

    # Events

    def tell(self, kind: str, text: str, at: Position, data: tuple[Any, ...] = ()) -> None:
        if self.narrating and (text or data):
            self._emit(kind, text, at, data=data)

    def _report(self, kind: str, text: str, at: Position, detail: str = "", minor: bool = False) -> None:
        """Something that the engine noticed, as against something that the pack said."""
        minor = minor or self.rolls == "minor"
        if self.rolls != "secret" and not (self.pack.game.secret and (minor or kind == "roll")):
            self._emit(kind, text, at, detail=detail, minor=minor)

    def _emit(self, kind: str, text: str, at: Position, **more: Any) -> None:
        spend(self, 50, at)
        seat = self.player.stats[SEAT] if self.player else 1
        # In a secret game, even the line that spoke could give the map away.
        self.events.append(Event(kind, text, seat, None if self.pack.game.secret else at, **more))

    @contextmanager
    def showing(self, rolls: str) -> Iterator[None]:
        before = self.rolls
        self.rolls = before if before == "secret" else rolls
        try:
            yield
        finally:
            self.rolls = before

    @contextmanager
    def unobserved(self) -> Iterator[None]:
        """Nothing inside is told, and its dice are never forced or asked for."""
        narrating, self.narrating = self.narrating, False
        try:
            yield
        finally:
            self.narrating = narrating

    def _whose(self, thing: Thing, at: Position) -> str:
        return "" if thing is self.player else f"{capital(self.describe(thing, at))} "

    # Chance

    def throw(self, dice: Dice, at: Position) -> list[int]:
        results = dice.throw(partial(self._face, dice, at, count(1)))
        if self.working:
            self.working.thrown = dice, results
        return results

    def _face(self, dice: Dice, at: Position, thrown: Iterator[int], faces: range) -> int:
        face = faces[int(self.random() * len(faces))]
        if self.narrating and self.forced:
            face = self.forced.popleft()
            if face not in faces:
                fix = f"Its faces are {faces[0]} to {faces[-1]}."
                raise mistake(at, Fault.BAD_FACE, f"A die of `{dice.text}` cannot show {face}.", fix)
        elif self.narrating and self.rolls != "secret" and not self.pack.game.secret:
            face = self.chooser.face(self, dice, next(thrown), face)
        return face

    def show_working(self, working: Working) -> None:
        heading = f"{working.label}: " if working.label else ""
        self._report("roll", heading + working.text(), working.tree.at, heading + working.text(full=True))

    def roll_table(self, table: Table, me: Thing, at: Position) -> Row:
        roll = table.roll or BROKEN
        if self.narrating and table.secret:
            working, self.working = self.working, None
            with self.showing("secret"):
                number = work_out(self, roll, {"me": me}, at)
            self.working = working
        else:
            number = work_out(self, roll, {"me": me}, at)
        row = table.row_for(number if type(number) is int else whole(number, roll.tree.at), roll.tree.at)
        if row.value is None:
            self.last_row = table, row
        if self.rows is not None:
            self.rows[row] += 1
        if self.narrating and not table.secret:
            self._report("roll", f"{table.title}, row {row.label}", row.at, minor=True)
        return row

    # Stats

    def assign(self, thing: Any, name: str, value: Any, at: Position) -> None:
        stat = self.stat_of(thing, name, at)
        before = thing.stats[name]
        self.write(thing, stat, value, at)
        if self.narrating and not stat.hidden and thing.stats[name] != before:
            text = f"{self._whose(thing, at)}{stat.label} is now {self.describe(thing.stats[name], at)}"
            self._report("change", text, at, minor=True)

    def change(self, thing: Any, name: str, amount: Number, sign: int, at: Position) -> None:
        stat = self.stat_of(thing, name, at)
        if amount <= 0:
            return
        if not self.pack.hooked or (hook := f"{'gaining' if sign > 0 else 'losing'} {name}") not in self.pack.hooked:
            if self.narrating:
                self._add(thing, stat, amount, sign, at)
            else:
                self.write(thing, stat, thing.stats[name] + sign * amount, at)
            return

        def changed(run: Any, frame: Frame) -> bool:
            frame["amount"] = self._add(thing, stat, max(frame["amount"], 0), sign, at)
            return not frame["amount"]

        hooks.run_with_hooks(self, hook, changed, {"me": thing, "amount": amount}, at, after_stop=False)

    def _add(self, thing: Thing, stat: Stat, amount: Number, sign: int, at: Position) -> Number:
        before: Number = thing.stats[stat.name]
        self.write(thing, stat, before + sign * amount, at)
        after: Number = thing.stats[stat.name]
        just_rolled = self.events and self.events[-1].kind == "roll" and not self.events[-1].minor
        if self.narrating and not stat.hidden and (after != before or just_rolled):  # a roll should lead somewhere
            detail = f"{stat.label}: from {self.describe(before, at)} to {self.describe(after, at)}"
            by = signed(after - before) if after != before else "+0" if sign > 0 else "−0"
            self._report("change", f"{self._whose(thing, at)}{by} {stat.label}", at, detail)
        return sign * (after - before)

    # Things

    def spawn(self, entry: Entry, holder: Thing, given: dict[str, Any], me: Thing, at: Position) -> Thing:
        if self.narrating:
            with self.showing("minor"):
                thing = self.create(entry, given, at)
        else:
            thing = self.create(entry, given, at)
        self.arrive(thing, holder, me, at)
        return thing

    def arrive(self, thing: Thing, holder: Thing, me: Thing, at: Position) -> None:
        self.move(thing, holder, at)
        hooks.appear(self, thing, me)

    def move(self, thing: Thing, holder: Thing | None, at: Position) -> None:
        source = thing.stats[HOLDER]
        if holder is source:
            return
        if holder:
            self._check_room(thing, holder, at)
            self.put(holder, CONTENTS, (*holder.stats[CONTENTS], thing))
        elif SEAT in thing.stats and thing in self.players:
            raise mistake(
                at, Fault.BAD_MOVE, "A player cannot be removed.", "To put them out of the game, use `fail:`."
            )
        if source:
            held = source.stats[CONTENTS]
            index = held.index(thing)
            self.put(source, CONTENTS, held[:index] + held[index + 1 :])
        self.put(thing, HOLDER, holder)
        if holder and SEAT in thing.stats and EXITS in holder.stats:
            track, tracks = (
                (thing.stats[SEAT], source if source and EXITS in source.stats else None),
                holder.stats[TRACKS],
            )
            if track not in tracks:
                self.put(holder, TRACKS, (*tracks, track))
        for owner, sign in ((source, "−"), (holder, "+")):
            if owner and (thing.entry.gives or owner.entry.gives):
                self.settle(owner if thing.entry.gives else thing, at)
            if owner and self.narrating and SEAT in owner.stats:
                self._report("change", f"{self._whose(owner, at)}{sign}{self.describe(thing, at)}", at)

    def _check_room(self, thing: Thing, holder: Thing, at: Position) -> None:
        held = len(holder.stats[CONTENTS])
        if held >= limits.HELD + limits.PLACES * 4 * (holder is self.map):
            raise mistake(
                at, Fault.LIMIT, f"One thing can hold at most {limits.HELD:,} others.", "Count them in a stat."
            )
        outer: Thing | None = holder
        while outer:
            if outer is thing:
                raise mistake(at, Fault.BAD_MOVE, "This would put a thing inside itself.", "Move it somewhere else.")
            self.budget -= 1
            outer = outer.stats[HOLDER]
        spend(self, held >> 2, at)

    # Questions and turns

    def choose(self, me: Thing, topic: str, choices: Sequence[Choice], at: Position) -> Choice:
        choice = turns.chooser_for(self, me).choice(self, me, topic, choices, at)
        self.prompt = ""
        return choice

    def choose_number(self, me: Thing, topic: str, low: int, high: int, at: Position) -> int:
        number = turns.chooser_for(self, me).number(self, me, topic, low, high, at)
        self.prompt = ""
        return number

    def with_hooks(self, name: str, steps: Step, frame: Frame, at: Position) -> None:
        hooks.run_with_hooks(self, name, steps, frame, at)

    def take_turn(self, thing: Thing, at: Position) -> None:
        turns.monster_turn(self, thing, at)

    def end(self, outcome: str, me: Thing, text: str, at: Position) -> None:
        turns.end(self, outcome, me, text, at)

    def build(self, blueprint: Blueprint, at: Position) -> None:
        building.build(self, blueprint, at)
