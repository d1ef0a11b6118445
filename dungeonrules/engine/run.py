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
from dungeonrules.language.rules import Blueprint, Row, Rules, Table
from dungeonrules.language.runtime import Choice, spend, work_out
from dungeonrules.language.things import CONTENTS, EXITS, HOLDER, SEAT, TRACKS, Entry, Stat, Thing, capital
from dungeonrules.language.values import Number, whole
from dungeonrules.language.working import Working
from dungeonrules.problems import Place, mistake

if TYPE_CHECKING:
    from dungeonrules.engine.choosers import Chooser


class Run(State):
    """One game in progress. `chooser` answers for the players."""

    def __init__(self, rules: Rules, seed: int, chooser: Chooser, narrating: bool = True) -> None:
        super().__init__(rules)
        self.generator = Random(seed if seed >= 0 else str(seed))  # `Random` ignores a sign
        self.random = self.generator.random
        self.chooser = chooser
        self.narrating = narrating
        self.events: list[Event] = []
        self.forced: deque[int] = deque()  # faces that the next dice must show
        self.rows: Counter[Row] | None = None  # set this to count the rows that come up
        self.last_row: tuple[Table, Row] | None = None
        self.ended_at: Place | None = None
        self.budget = limits.STEPS
        self.working = None
        self.prompt = ""
        self.memo: dict[Any, Any] = {}
        self.rolls = "open"  # or minor, or secret: how rolls and changes are shown just now
        self.hooks_running: set[Any] = set()

    # Events

    def tell(self, kind: str, text: str, place: Place, data: tuple[Any, ...] = ()) -> None:
        if self.narrating and (text or data):
            self._emit(kind, text, place, data=data)

    def _report(self, kind: str, text: str, place: Place, detail: str = "", minor: bool = False) -> None:
        """Something that the engine noticed, as against something that the pack said."""
        minor = minor or self.rolls == "minor"
        if self.rolls != "secret" and not (self.rules.game.secret and (minor or kind == "roll")):
            self._emit(kind, text, place, detail=detail, minor=minor)

    def _emit(self, kind: str, text: str, place: Place, **more: Any) -> None:
        spend(self, 50, place)
        seat = self.player.stats[SEAT] if self.player else 1
        # In a secret game, even the line that spoke could give the map away.
        self.events.append(Event(kind, text, seat, None if self.rules.game.secret else place, **more))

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

    def _whose(self, thing: Thing, place: Place) -> str:
        return "" if thing is self.player else f"{capital(self.describe(thing, place))} "

    # Chance

    def throw(self, dice: Dice, place: Place) -> list[int]:
        results = dice.throw(partial(self._face, dice, place, count(1)))
        if self.working:
            self.working.thrown = dice, results
        return results

    def _face(self, dice: Dice, place: Place, thrown: Iterator[int], faces: range) -> int:
        face = faces[int(self.random() * len(faces))]
        if self.narrating and self.forced:
            face = self.forced.popleft()
            if face not in faces:
                fix = f"Its faces are {faces[0]} to {faces[-1]}."
                raise mistake(place, "bad-face", f"A die of `{dice.text}` cannot show {face}.", fix)
        elif self.narrating and self.rolls != "secret" and not self.rules.game.secret:
            face = self.chooser.face(self, dice, next(thrown), face)
        return face

    def show_working(self, working: Working) -> None:
        heading = f"{working.label}: " if working.label else ""
        self._report("roll", heading + working.text(), working.tree.place, heading + working.text(full=True))

    def roll_table(self, table: Table, me: Thing, place: Place) -> Row:
        roll = table.roll or BROKEN
        if self.narrating and table.secret:
            working, self.working = self.working, None
            with self.showing("secret"):
                number = work_out(self, roll, {"me": me}, place)
            self.working = working
        else:
            number = work_out(self, roll, {"me": me}, place)
        row = table.row_for(number if type(number) is int else whole(number, roll.tree.place), roll.tree.place)
        if row.value is None:
            self.last_row = table, row
        if self.rows is not None:
            self.rows[row] += 1
        if self.narrating and not table.secret:
            self._report("roll", f"{table.title}, row {row.label}", row.place, minor=True)
        return row

    # Stats

    def assign(self, thing: Any, name: str, value: Any, place: Place) -> None:
        stat = self.stat_of(thing, name, place)
        before = thing.stats[name]
        self.write(thing, stat, value, place)
        if self.narrating and not stat.hidden and thing.stats[name] != before:
            text = f"{self._whose(thing, place)}{stat.label} is now {self.describe(thing.stats[name], place)}"
            self._report("change", text, place, minor=True)

    def change(self, thing: Any, name: str, amount: Number, sign: int, place: Place) -> None:
        stat = self.stat_of(thing, name, place)
        if amount <= 0:
            return
        if not self.rules.hooked or (hook := f"{'gaining' if sign > 0 else 'losing'} {name}") not in self.rules.hooked:
            if self.narrating:
                self._add(thing, stat, amount, sign, place)
            else:
                self.write(thing, stat, thing.stats[name] + sign * amount, place)
            return

        def changed(run: Any, frame: Frame) -> bool:
            frame["amount"] = self._add(thing, stat, max(frame["amount"], 0), sign, place)
            return not frame["amount"]

        hooks.run_with_hooks(self, hook, changed, {"me": thing, "amount": amount}, place, after_stop=False)

    def _add(self, thing: Thing, stat: Stat, amount: Number, sign: int, place: Place) -> Number:
        before: Number = thing.stats[stat.name]
        self.write(thing, stat, before + sign * amount, place)
        after: Number = thing.stats[stat.name]
        just_rolled = self.events and self.events[-1].kind == "roll" and not self.events[-1].minor
        if self.narrating and not stat.hidden and (after != before or just_rolled):  # a roll should lead somewhere
            detail = f"{stat.label}: from {self.describe(before, place)} to {self.describe(after, place)}"
            by = signed(after - before) if after != before else "+0" if sign > 0 else "−0"
            self._report("change", f"{self._whose(thing, place)}{by} {stat.label}", place, detail)
        return sign * (after - before)

    # Things

    def spawn(self, entry: Entry, holder: Thing, given: dict[str, Any], me: Thing, place: Place) -> Thing:
        if self.narrating:
            with self.showing("minor"):
                thing = self.create(entry, given, place)
        else:
            thing = self.create(entry, given, place)
        self.arrive(thing, holder, me, place)
        return thing

    def arrive(self, thing: Thing, holder: Thing, me: Thing, place: Place) -> None:
        self.move(thing, holder, place)
        hooks.appear(self, thing, me)

    def move(self, thing: Thing, holder: Thing | None, place: Place) -> None:
        source = thing.stats[HOLDER]
        if holder is source:
            return
        if holder:
            self._check_room(thing, holder, place)
            self.put(holder, CONTENTS, (*holder.stats[CONTENTS], thing))
        elif SEAT in thing.stats and thing in self.players:
            raise mistake(place, "bad-move", "A player cannot be removed.", "To put them out of the game, use `fail:`.")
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
                self.settle(owner if thing.entry.gives else thing, place)
            if owner and self.narrating and SEAT in owner.stats:
                self._report("change", f"{self._whose(owner, place)}{sign}{self.describe(thing, place)}", place)

    def _check_room(self, thing: Thing, holder: Thing, place: Place) -> None:
        held = len(holder.stats[CONTENTS])
        if held >= limits.HELD + limits.PLACES * 4 * (holder is self.map):
            raise mistake(
                place, "limit", f"One thing can hold at most {limits.HELD:,} others.", "Count them in a stat."
            )
        outer: Thing | None = holder
        while outer:
            if outer is thing:
                raise mistake(place, "bad-move", "This would put a thing inside itself.", "Move it somewhere else.")
            self.budget -= 1
            outer = outer.stats[HOLDER]
        spend(self, held >> 2, place)

    # Questions and turns

    def choose(self, me: Thing, topic: str, choices: Sequence[Choice], place: Place) -> Choice:
        choice = turns.chooser_for(self, me).choice(self, me, topic, choices, place)
        self.prompt = ""
        return choice

    def choose_number(self, me: Thing, topic: str, low: int, high: int, place: Place) -> int:
        number = turns.chooser_for(self, me).number(self, me, topic, low, high, place)
        self.prompt = ""
        return number

    def with_hooks(self, name: str, steps: Step, frame: Frame, place: Place) -> None:
        hooks.run_with_hooks(self, name, steps, frame, place)

    def take_turn(self, thing: Thing, place: Place) -> None:
        turns.monster_turn(self, thing, place)

    def end(self, outcome: str, me: Thing, text: str, place: Place) -> None:
        turns.end(self, outcome, me, text, place)

    def build(self, blueprint: Blueprint, place: Place) -> None:
        building.build(self, blueprint, place)
