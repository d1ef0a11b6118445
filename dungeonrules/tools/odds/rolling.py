"""Rolling dice or a table outside a game."""

from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from typing import Any, NamedTuple

from dungeonrules.interpreter.engine.bots import new_run
from dungeonrules.interpreter.engine.execution import effects, turns
from dungeonrules.interpreter.engine.execution.stats import settle
from dungeonrules.interpreter.engine.execution.values import describe, within_bounds
from dungeonrules.interpreter.engine.narration.events import Event
from dungeonrules.interpreter.engine.runtime import Run
from dungeonrules.interpreter.language.resolver.calls import rollable
from dungeonrules.interpreter.language.resolver.scope import Scope
from dungeonrules.interpreter.language.resolver.symbols import Names
from dungeonrules.interpreter.language.verbs.flow import RollRow
from dungeonrules.interpreter.model.pack import Origin, Pack, Policy, Setup, Table
from dungeonrules.interpreter.model.things import WORLD
from dungeonrules.interpreter.model.tree import Formula
from dungeonrules.interpreter.model.types import fits
from dungeonrules.interpreter.model.yaml_nodes import Node
from dungeonrules.problems import NOWHERE, Fault, PackError, Position, mistake, suggest
from dungeonrules.text import show_number

NO_PACK = Pack("", Origin(""), Setup("", WORLD), bots={"random": Policy("random", NOWHERE)})


class Rolled(NamedTuple):
    value: Any  # a number, a flag or text
    events: list[Event]


def understand_roll(what: str, pack: Pack) -> Table | Formula:
    """What someone typed: the name of a table, or an expression."""
    names, node = Names.of(pack), Node.typed(what, "the roll")
    scope = Scope(names, within="command line")
    found = pack.tables.get(what.strip()) or scope.formula(scope.expression(node))
    if isinstance(found, Table):
        rollable(scope, found, node.at)
    names.finish_all()
    if names.problems:
        raise PackError(*sorted(set(names.problems)))
    return found


def understand_stats(typed: Iterable[str], pack: Pack) -> dict[str, Any]:
    """`progress=3`, for the player's stats that are numbers or flags."""
    stats, values = pack.game.player.kind.stats, {}
    for each in typed:
        name, _, text = (part.strip() for part in each.partition("="))
        at = Position("--stat", lines=[each])
        if name not in stats:
            fix = suggest(name, stats) or "Stats come from a pack with a player; name one with --pack."
            raise mistake(at, Fault.UNKNOWN_NAME, f"The player has no stat `{name}`.", fix)
        value = understand_roll(text, pack) if text else None
        if not isinstance(value, Formula) or not value.is_fixed or not fits(value.type, stats[name].type):
            fix = f"Write `--stat {name}=VALUE`, where the value is {stats[name].type} and rolls no dice."
            raise mistake(at, Fault.WRONG_TYPE, f"`{name}` cannot be set to `{text}`.", fix)
        values[name] = value.fixed
    return values


def fresh_game(pack: Pack, seed: int, bot: str | None = None) -> Run:
    """A roll may read stats, so it is made in a game that a bot has just set up."""
    run = new_run(pack, seed, bot)
    turns.begin(run, pack.game.players[0])
    run.world.trail.clear()
    return run


def give_stats(run: Run, stats: Mapping[str, Any]) -> None:
    """All are set before any is checked, since one may be the `max` of another."""
    me = run.world.player
    for name, value in stats.items():
        run.world.set_stat(me, name, value)
    for name, value in stats.items():
        stat = me.kind.stats[name]
        if (stat.low or stat.high) and within_bounds(run, me, stat, value) != value:
            ends = (("from", stat.low), ("to", stat.high))
            span = " ".join(f"{word} {show_number(end.run(run, me, me))}" for word, end in ends if end)
            moving = " Give its bound a value with `--stat` too." if stat.moving_bounds else ""
            at, message = Position("--stat", lines=[f"{name}={value}"]), f"`{name}` is never {show_number(value)}."
            raise mistake(at, Fault.WRONG_TYPE, message, f"It runs {span}.{moving}")
    settle(run, me)


def roll(
    what: Table | Formula,
    pack: Pack,
    seed: int,
    times: int,
    faces: Iterable[int] = (),
    stats: Mapping[str, Any] | None = None,
) -> Iterator[Rolled]:
    run = fresh_game(pack, seed)
    give_stats(run, stats or {})
    run.world.trail.clear()
    run.narrator.listening = run.narrator.knowledge.tells_all = True
    run.chance.forced.extend(faces)
    for _ in range(times):
        run.narrator.events = []
        value = _once(run, what)
        yield Rolled(value, run.narrator.events)
        run.world.rewind()


def _once(run: Run, what: Table | Formula) -> Any:
    me, results = run.world.player, []

    def steps() -> None:
        if isinstance(what, Formula):
            value = what.run(run, me)
            results.append(value if isinstance(value, int | Fraction) else describe(run, value, what.at))
        else:
            effects.roll(run, me, RollRow(what.at, table=what))

    turns.as_action(run, steps, then_ends=False)
    if results:
        return results[0]
    told = [event.text for event in run.narrator.events if event.kind in ("say", "row", "end")]
    changes = [event.text for event in run.narrator.events if event.kind == "change" and not event.minor]
    return " ".join(told) or ", ".join(changes) or (summary(run.last_row[1].node) if run.last_row else "")


def summary(node: Node) -> str:
    """Steps on one line, as they were written."""
    if node.pairs:
        return "; ".join(f"{key.text}: {summary(value)}".removesuffix(": ") for key, value in node)
    return "; ".join(map(summary, node.items)) or node.text
