"""Rolling dice or a table outside a game."""

from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from typing import Any, NamedTuple

from dungeonrules.interpreter.engine.bots import new_runtime
from dungeonrules.interpreter.engine.execution import effects, turns
from dungeonrules.interpreter.engine.execution.stats import clamp_stats
from dungeonrules.interpreter.engine.execution.values import clamp, format_value
from dungeonrules.interpreter.engine.narration.events import Event
from dungeonrules.interpreter.engine.runtime import Runtime
from dungeonrules.interpreter.language.resolver.calls import rollable
from dungeonrules.interpreter.language.resolver.scope import Scope
from dungeonrules.interpreter.language.resolver.symbols import SymbolTable
from dungeonrules.interpreter.language.verbs.flow import RollRow
from dungeonrules.interpreter.model.pack import GameSection, Origin, Pack, Table
from dungeonrules.interpreter.model.things import WORLD, Policy
from dungeonrules.interpreter.model.tree import Formula
from dungeonrules.interpreter.model.types import is_assignable
from dungeonrules.interpreter.model.yaml_nodes import YamlNode
from dungeonrules.problems import NOWHERE, Code, PackError, Position, pack_error, suggest
from dungeonrules.text import format_number

NO_PACK = Pack("", Origin(""), GameSection("", WORLD), bots={"random": Policy("random", NOWHERE)})


class RollResult(NamedTuple):
    value: Any  # a number, a flag or text
    events: list[Event]


def parse_roll(what: str, pack: Pack) -> Table | Formula:
    """What someone typed: the name of a table, or an expression."""
    names, node = SymbolTable.of(pack), YamlNode.from_text(what, "the roll")
    scope = Scope(names, within="command line")
    found = pack.tables.get(what.strip()) or scope.formula(scope.expression(node))
    if isinstance(found, Table):
        rollable(scope, found, node.at)
    names.finish_all()
    if names.problems:
        raise PackError(*sorted(set(names.problems)))
    return found


def parse_stats(typed: Iterable[str], pack: Pack) -> dict[str, Any]:
    """`progress=3`, for the player's stats that are numbers or flags."""
    stats, values = pack.game.player.kind.stats, {}
    for each in typed:
        name, _, text = (part.strip() for part in each.partition("="))
        at = Position("--stat", lines=[each])
        if name not in stats:
            fix = suggest(name, stats) or "Stats come from a pack with a player; name one with --pack."
            raise pack_error(at, Code.UNKNOWN_NAME, f"The player has no stat `{name}`.", fix)
        value = parse_roll(text, pack) if text else None
        if not isinstance(value, Formula) or not value.is_constant or not is_assignable(value.type, stats[name].type):
            fix = f"Write `--stat {name}=VALUE`, where the value is {stats[name].type} and rolls no dice."
            raise pack_error(at, Code.WRONG_TYPE, f"`{name}` cannot be set to `{text}`.", fix)
        values[name] = value.constant
    return values


def new_game(pack: Pack, seed: int, bot: str | None = None) -> Runtime:
    """A roll may read stats, so it is made in a game that a bot has just set up."""
    runtime = new_runtime(pack, seed, bot)
    turns.start_game(runtime, pack.game.players[0])
    runtime.world.trail.clear()
    return runtime


def set_stats(runtime: Runtime, stats: Mapping[str, Any]) -> None:
    """All are set before any is checked, since one may be the `max` of another."""
    me = runtime.world.player
    for name, value in stats.items():
        runtime.world.set_stat(me, name, value)
    for name, value in stats.items():
        stat = me.kind.stats[name]
        if (stat.low or stat.high) and clamp(runtime, me, stat, value) != value:
            ends = (("from", stat.low), ("to", stat.high))
            span = " ".join(f"{word} {format_number(end.run(runtime, me, me))}" for word, end in ends if end)
            moving = " Give its bound a value with `--stat` too." if stat.dynamic_bounds else ""
            at, message = Position("--stat", lines=[f"{name}={value}"]), f"`{name}` is never {format_number(value)}."
            raise pack_error(at, Code.WRONG_TYPE, message, f"It runs {span}.{moving}")
    clamp_stats(runtime, me)


def roll(
    what: Table | Formula,
    pack: Pack,
    seed: int,
    times: int,
    faces: Iterable[int] = (),
    stats: Mapping[str, Any] | None = None,
) -> Iterator[RollResult]:
    runtime = new_game(pack, seed)
    set_stats(runtime, stats or {})
    runtime.world.trail.clear()
    runtime.narrator.narrating = runtime.narrator.knowledge.shows_secrets = True
    runtime.chance.forced.extend(faces)
    for _ in range(times):
        runtime.narrator.events = []
        value = _once(runtime, what)
        yield RollResult(value, runtime.narrator.events)
        runtime.world.rewind()


def _once(runtime: Runtime, what: Table | Formula) -> Any:
    me, results = runtime.world.player, []

    def steps() -> None:
        if isinstance(what, Formula):
            value = what.run(runtime, me)
            results.append(value if isinstance(value, int | Fraction) else format_value(runtime, value, what.at))
        else:
            effects.roll(runtime, me, RollRow(what.at, table=what))

    turns.run_as_action(runtime, steps, then_ends=False)
    if results:
        return results[0]
    told = [event.text for event in runtime.narrator.events if event.kind in ("say", "row", "end")]
    changes = [event.text for event in runtime.narrator.events if event.kind == "change" and not event.minor]
    return " ".join(told) or ", ".join(changes) or (format_steps(runtime.last_row[1].node) if runtime.last_row else "")


def format_steps(node: YamlNode) -> str:
    """Steps on one line, as they were written."""
    if node.pairs:
        return "; ".join(f"{key.text}: {format_steps(value)}".removesuffix(": ") for key, value in node)
    return "; ".join(map(format_steps, node.items)) or node.text
