"""The things of one game, and their stats. Every write can be taken back."""

from collections import Counter
from typing import Any, cast

from dungeonrules.language import runtime
from dungeonrules.language.builtin import WORLD
from dungeonrules.language.code import VARIES, Code
from dungeonrules.language.pack import Pack, Rule
from dungeonrules.language.reading import not_a_thing
from dungeonrules.language.runtime import spend, work_out
from dungeonrules.language.things import CONTENTS, HOLDER, Entry, Stat, Thing, title
from dungeonrules.language.types import NUMBER, type_of
from dungeonrules.language.values import Number, show_number, tidy
from dungeonrules.language.working import Working
from dungeonrules.problems import Fault, PackError, Position, mistake

# The stats of `State.world`.
MAP, PLAYERS, PLAYER, SEATED, ENDING, TURNS = "@map", "@players", "@player", "@seated", "@ending", "@turns"
BLUEPRINT = "@blueprint"  # of a map: the name that it was built from

Trail = list[tuple[dict[str, Any], str, Any]]  # where, which key, and what was there before


class State:
    budget: int
    working: Working | None

    def __init__(self, pack: Pack) -> None:
        self.pack = pack
        self.trail: Trail = []
        self.world = Thing(WORLD)
        self.world.stats |= {MAP: Thing(WORLD), PLAYERS: (), PLAYER: None, SEATED: (), ENDING: None, TURNS: 0}
        self._run = cast(runtime.Run, self)

    @property
    def player(self) -> Thing:
        return self.world.stats[PLAYER]  # type: ignore[no-any-return]

    @property
    def players(self) -> tuple[Thing, ...]:
        """Those still in the game; `SEATED` has them all."""
        return self.world.stats[PLAYERS]  # type: ignore[no-any-return]

    @property
    def map(self) -> Thing:
        return self.world.stats[MAP]  # type: ignore[no-any-return]

    def put(self, thing: Thing, key: str, value: Any) -> None:
        stats = thing.stats
        self.trail.append((stats, key, stats.get(key, VARIES)))
        stats[key] = value

    def rewind(self, mark: int = 0) -> None:
        """Take back every write since the trail was `mark` long."""
        while len(self.trail) > mark:
            stats, key, value = self.trail.pop()
            if value is VARIES:
                del stats[key]
            else:
                stats[key] = value

    def read(self, thing: Any, name: str, me: Thing, at: Position) -> Any:
        if not isinstance(thing, Thing):
            raise not_a_thing(thing, name, at)
        if name in thing.stats:
            return self._with_bonuses(thing, name, at) if name in self.pack.given else thing.stats[name]
        entry = thing.entry
        if code := entry.fields.get(name):
            if name == "name" and thing is entry:
                return self._entry_name(entry, code, me, at)
            return self._value(code, me, thing, at)
        if thing is entry and name in entry.starts and not entry.starts[name].rolls:
            return self._value(entry.starts[name], thing, thing, at)
        raise self._lacks(thing, name, at)

    def _entry_name(self, entry: Entry, code: Code, me: Thing, at: Position) -> Any:
        """A name that rolls, or reads a stat that rolls, is known only once a thing has appeared."""
        try:
            return title(entry.id) if code.rolls else self._value(code, me, entry, at)
        except PackError as error:
            if error.problems[0].code != Fault.NO_VALUE:
                raise
            return title(entry.id)

    def _value(self, code: Code, me: Thing, this: Thing, at: Position) -> Any:
        return code.fixed if code.fixed is not VARIES else work_out(self._run, code, {"me": me, "this": this}, at)

    def _with_bonuses(self, thing: Thing, name: str, at: Position) -> Any:
        value, holder, held = thing.stats[name], thing.stats[HOLDER], thing.stats[CONTENTS]
        spend(self._run, len(held), at)
        for giver in (*held, holder) if holder else held:
            if (code := giver.entry.gives.get(name)) and (bonus := self._value(code, thing, giver, at)):
                value += bonus
                if self.working:
                    self.working.givers.append(f"{self.describe(giver, at)} {signed(bonus)}")
        return self.within_bounds(thing, thing.entry.kind.stats[name], value, at)

    def within_bounds(self, thing: Thing, stat: Stat, value: Number, at: Position) -> Number:
        high, low = stat.high, stat.low
        if high and value > (most := self._value(high, thing, thing, at) if high.fixed is VARIES else high.fixed):
            value = most
        if low and value < (least := self._value(low, thing, thing, at) if low.fixed is VARIES else low.fixed):
            value = least
        return value

    def stat_of(self, thing: Any, name: str, at: Position) -> Stat:
        """The stat that is about to be changed."""
        if not isinstance(thing, Thing):
            raise not_a_thing(thing, name, at)
        if name not in thing.stats or name not in thing.entry.kind.stats:
            raise self._lacks(thing, name, at)
        return thing.entry.kind.stats[name]

    def write(self, thing: Thing, stat: Stat, value: Any, at: Position) -> None:
        if stat.type is NUMBER:
            value = tidy(self.within_bounds(thing, stat, value, at) if stat.high or stat.low else value, at)
        elif stat.type.name != "any" and type_of(value).name not in (stat.type.name, "none"):
            message = f"`{stat.name}` holds {stat.type}, but this is {type_of(value)}."
            raise mistake(at, Fault.WRONG_TYPE, message, f"Give it {stat.type}.")
        if thing.stats[stat.name] is not value:
            self.put(thing, stat.name, value)
        if stat.bounds:
            self.settle(thing, at)

    def settle(self, thing: Thing, at: Position) -> None:
        """Bring stats back within bounds that may have moved."""
        self.budget -= len(thing.stats)
        for name, stat in thing.entry.kind.stats.items():
            if stat.moving_bounds and name in thing.stats:
                value = self.within_bounds(thing, stat, thing.stats[name], at)
                if value != thing.stats[name]:
                    self.put(thing, name, value)

    def _lacks(self, thing: Thing, name: str | None, at: Position) -> Exception:
        entry = thing.entry
        if name is None:
            return mistake(
                at, Fault.NO_VALUE, "This needs the name of a stat, but it came to nothing.", "Check it with `if`."
            )
        if name not in entry.kind.stats:
            fix = f"Declare it for the {entry.kind.name}, or check with `is` first."
            return mistake(at, Fault.NO_VALUE, f"`{entry.id}` has no `{name}`.", fix)
        if thing is entry:
            message = f"`{entry.id}` has not appeared here, so its `{name}` has no value yet."
            return mistake(at, Fault.NO_VALUE, message, "Use one that was spawned or gained.")
        return mistake(at, Fault.NO_VALUE, f"`{name}` is used before it has a value.", "List it earlier under `stats`.")

    def describe(self, value: Any, at: Position) -> str:
        """A value in words."""
        if isinstance(value, Thing):
            return str(self.read(value, "name", self.player or value, at))
        if isinstance(value, tuple):
            spend(self._run, len(value), at)
            words = [self.describe(item, at) for item in value]
            if value and isinstance(value[0], Thing):
                words = [name if count == 1 else f"{name} ×{count}" for name, count in Counter(words).items()]
            return ", ".join(words) or "nothing"
        if isinstance(value, str):
            return value
        if isinstance(value, bool):
            return "yes" if value else "no"
        return "nothing" if value is None or isinstance(value, Rule) else show_number(value)

    def create(self, entry: Entry, given: dict[str, Any], at: Position) -> Thing:
        """A new thing, not yet anywhere, with its stats rolled."""
        thing = Thing(entry)
        stats, frame, run = thing.stats, {"me": thing, "this": thing}, self._run
        spend(run, 10 + len(entry.starts), at)
        for stat in entry.kind.stats.values():
            if stat.name in given:
                value = given[stat.name]
            elif (value := (code := entry.starts[stat.name]).fixed) is VARIES:
                value = work_out(run, code, frame, at)
            fixed_bounds = (stat.high or stat.low) and not stat.moving_bounds
            stats[stat.name] = self.within_bounds(thing, stat, value, at) if fixed_bounds else value
        self.settle(thing, at)
        if entry.fields["name"].rolls:
            stats["name"] = work_out(run, entry.fields["name"], frame, at)
        return thing


def signed(number: Number) -> str:
    return f"+{show_number(number)}" if number >= 0 else f"−{show_number(-number)}"
