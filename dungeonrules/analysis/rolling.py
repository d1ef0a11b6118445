"""Rolling dice or a table outside a game."""

from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from typing import Any, NamedTuple

from dungeonrules.engine import turns
from dungeonrules.engine.autoplay import new_run
from dungeonrules.engine.events import Event
from dungeonrules.engine.run import Run
from dungeonrules.language.builtin import WORLD
from dungeonrules.language.calls import rollable
from dungeonrules.language.code import VARIES, Code
from dungeonrules.language.names import Names
from dungeonrules.language.nodes import Node
from dungeonrules.language.pack import Origin, Pack, Policy, Setup, Table
from dungeonrules.language.scope import Scope
from dungeonrules.language.types import fits
from dungeonrules.language.verbs.flow import table_roller
from dungeonrules.problems import NOWHERE, Fault, PackError, Position, mistake, suggest

NO_PACK = Pack("", Origin(""), Setup("", WORLD), bots={"random": Policy("random", NOWHERE)})


class Rolled(NamedTuple):
    value: Any  # a number, a flag or text
    events: list[Event]


def understand_roll(what: str, pack: Pack) -> Table | Code:
    """What someone typed: the name of a table, or an expression."""
    names, node = Names.of(pack), Node.typed(what, "the roll")
    scope = Scope(names, ("roll",))
    found = pack.tables.get(what.strip()) or scope.expression(node)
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
        code = understand_roll(text, pack) if text else None
        if not isinstance(code, Code) or code.fixed is VARIES or not fits(code.type, stats[name].type):
            fix = f"Write `--stat {name}=VALUE`, where the value is {stats[name].type} and rolls no dice."
            raise mistake(at, Fault.WRONG_TYPE, f"`{name}` cannot be set to `{text}`.", fix)
        low, high = (
            end.fixed if end and end.fixed is not VARIES else None for end in (stats[name].low, stats[name].high)
        )
        if (low is not None and code.fixed < low) or (high is not None and code.fixed > high):
            span = " ".join(f"{word} {end}" for word, end in (("from", low), ("to", high)) if end is not None)
            raise mistake(at, Fault.WRONG_TYPE, f"`{name}` is never {text}.", f"It runs {span}.")
        values[name] = code.fixed
    return values


def fresh_game(pack: Pack, seed: int) -> Run:
    """A roll may read stats, so it is made in a game that the default bot has just set up."""
    run = new_run(pack, seed)
    turns.begin(run, pack.game.players[0])
    run.trail.clear()
    return run


def roll(
    what: Table | Code,
    pack: Pack,
    seed: int,
    times: int,
    faces: Iterable[int] = (),
    stats: Mapping[str, Any] | None = None,
) -> Iterator[Rolled]:
    run = fresh_game(pack, seed)
    run.player.stats.update(stats or {})
    run.narrating = True
    run.forced.extend(faces)
    for _ in range(times):
        run.events = []
        value = _once(run, what)
        yield Rolled(value, run.events)
        run.rewind()


def _once(run: Run, what: Table | Code) -> Any:
    frame, results = {"me": run.player}, []

    def steps() -> None:
        if isinstance(what, Code):
            value = what.value(run, frame)
            results.append(value if isinstance(value, int | Fraction) else run.describe(value, what.tree.at))
        else:
            table_roller(what, what.at)(run, frame)

    turns.as_action(run, steps, check_ends=False)
    if results:
        return results[0]
    told = [event.text for event in run.events if event.kind in ("say", "row", "end")]
    changes = [event.text for event in run.events if event.kind == "change" and not event.minor]
    return " ".join(told) or ", ".join(changes) or (summary(run.last_row[1].node) if run.last_row else "")


def summary(node: Node) -> str:
    """Steps on one line, as they were written."""
    if node.pairs:
        return "; ".join(f"{key.text}: {summary(value)}".removesuffix(": ") for key, value in node)
    return "; ".join(map(summary, node.items)) or node.text
