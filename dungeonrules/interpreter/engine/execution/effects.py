"""What each simple verb does in a game. Each function is given the run, who acts, its step, and the step's values."""

from collections.abc import Callable, Sequence
from typing import Any

from dungeonrules import costs
from dungeonrules.interpreter.engine.execution import map_building, map_growth, piles, stats, things, turns
from dungeonrules.interpreter.engine.execution.menus import item_id
from dungeonrules.interpreter.engine.execution.rolls import roll_row
from dungeonrules.interpreter.engine.execution.values import called, drawn, in_play, read, spoken
from dungeonrules.interpreter.engine.runtime import Barred, Choice, Choices, Run
from dungeonrules.interpreter.language.verbs.flow import DoField, RollRow, Turn
from dungeonrules.interpreter.language.verbs.notebook import STROKES, Sketch
from dungeonrules.interpreter.language.verbs.pages import ClosePage, TurnTo
from dungeonrules.interpreter.language.verbs.piles import Deal, Draw, Put, PutAll, PutFrom
from dungeonrules.interpreter.language.verbs.questions import Ask, ChooseItem, ChooseNumber
from dungeonrules.interpreter.language.verbs.stats import Assign, Change
from dungeonrules.interpreter.language.verbs.story import End, Say, Stop
from dungeonrules.interpreter.language.verbs.things import Build, Enter, Move, Remove, RemoveAll, Reveal
from dungeonrules.interpreter.model.numbers import Number, tidy, whole
from dungeonrules.interpreter.model.steps import ChooseBranch, Effect, Telling
from dungeonrules.interpreter.model.things import DIRECTION, Place, Thing, place_of
from dungeonrules.interpreter.model.tree import Rule
from dungeonrules.problems import Fault, mistake


def say(run: Run, me: Thing, step: Telling, *blanks: Any) -> None:
    if run.narrator.has_room:
        run.narrator.tell("say", spoken(run, step.values[0], blanks), step.at)


def raise_unless_building(run: Run) -> None:
    """For a handler. What is said while a map is made is never heard, so a mistake in it does no harm."""
    if not run.building:
        raise


def end(run: Run, me: Thing, step: End, text: str) -> None:
    turns.end(run, me, step.outcome, text, step.at)


def roll(run: Run, me: Thing, step: RollRow) -> None:
    row = roll_row(run, me, step.table)
    if isinstance(row.result, Rule):
        run.last_row = step.table, row
        row.result.run(run, me)
    else:
        value = row.result.run(run, me)
        if run.narrator.has_room:
            run.narrator.tell("row", called(run, value, step.at), row.at)


def do_field(run: Run, me: Thing, step: DoField, subject: Any, this: Any) -> None:
    subject = in_play(subject, step.at, step.values[0].source)
    steps = read(run, me, this, step.field.name, step.at)
    if isinstance(steps, Rule) and not run.world.is_out(subject):
        steps.run(run, subject, this)


def move(run: Run, me: Thing, step: Move, what: Any, where: Any) -> None:
    if type(what) is not Thing or type(where) is not Place:
        what, where = in_play(what, step.at, step.values[0].source), in_play(where, step.at, step.values[1].source)
    things.move(run, what, where, step.at)


def enter(run: Run, me: Thing, step: Enter, what: Any, where: Any) -> None:
    explores = type(what) is Thing and (what.seat or what.kind in run.pack.member_kinds)
    if explores and isinstance(where, Place) and map_growth.is_unknown(run, where):
        map_growth.enter(run, me, what, where, step.at)
    else:
        move(run, me, step, what, where)


def reveal(run: Run, me: Thing, step: Reveal, what: Any) -> None:
    named = what if isinstance(what, tuple) else (what,)
    run.meter.spend(2 * len(named), step.at)
    places = [place_of(in_play(each, step.at)) for each in named if each is not None]
    map_growth.reveal(run, me, filter(None, places), step.at)


def remove(run: Run, me: Thing, step: Remove, what: Any) -> None:
    if what:
        things.move(run, in_play(what, step.at), None, step.at)


def remove_all(run: Run, me: Thing, step: RemoveAll, items: tuple[Any, ...]) -> None:
    run.meter.spend(2 * len(items), step.at)
    for item in items:
        remove(run, me, step, item)


def build(run: Run, me: Thing, step: Build) -> None:
    map_building.build(run, step.blueprint, step.at)


def sketch(run: Run, me: Thing, step: Sketch, *subject: Thing | Number | None) -> None:
    if not (me.seat and run.narrator.has_room) or None in subject:
        return
    details: tuple[str | int, ...] = ()
    if subject and isinstance(subject[0], Number):
        details = (int(subject[0]),)
    elif subject and isinstance(subject[0], Thing):
        entry = subject[0].entry  # one thing's own looks could tell it from its fellows

        def looks(backstage: Run) -> tuple[str, ...]:
            return tuple(read(backstage, me, entry, field, step.at)[:200] for field in ("name", "symbol", "colour"))

        details = (entry.id,) if STROKES[step.stroke] is DIRECTION else drawn(run, looks, (entry.id, "", ""))
    run.narrator.tell("sketch", "", step.at, (me.seat, step.stroke, *details))


def ask(run: Run, me: Thing, step: Ask, *blanks: Any) -> None:
    run.prompt = spoken(run, step.values[0], blanks)


def _choose(run: Run, me: Thing, step: Effect | ChooseBranch, topic: str, choices: Sequence[Choice]) -> Any:
    run.meter.spend(costs.QUESTION + costs.OPTION * len(choices), step.at)
    chosen = turns.chooser_for(run, me).choice(run, me, topic, choices, step.at).value if choices else None
    run.prompt = ""
    return chosen


def choose_item(run: Run, me: Thing, step: ChooseItem, items: tuple[Any, ...]) -> Any:
    return _choose(run, me, step, step.topic, [Choice(item_id(item), item) for item in items])


def choose_branch(run: Run, me: Thing, step: ChooseBranch, *labels: Callable[[Run], str] | None) -> Any:
    """Gives the index of a branch. One that is not on offer has no label."""
    choices = [Choice(step.branches[index].id, index, label) for index, label in enumerate(labels) if label]
    return _choose(run, me, step, "", choices)


def choose_with_reasons(run: Run, me: Thing, step: ChooseBranch, reasons: Sequence[Any], *labels: Any) -> Any:
    """A branch with a `why_not` has that and its label among the reasons, whether or not it is on offer."""
    choices, barred = Choices(), []
    for index, (branch, label, reason) in enumerate(zip(step.branches, labels, reasons, strict=True)):
        if label:
            choices.append(Choice(branch.id, index, label))
        elif reason:
            barred.append(Barred(Choice(branch.id, index, reason[0]), reason[1], len(choices)))
    choices.barred = barred
    return _choose(run, me, step, "", choices)


def choose_number(run: Run, me: Thing, step: ChooseNumber, least: Number, most: Number) -> int:
    low, high = (whole(tidy(bound, step.at), step.at) for bound in (least, most))
    if low > high:
        raise mistake(step.at, Fault.DEAD_END, f"There is no number from {low} to {high}.", "Guard this with an `if`.")
    run.meter.spend(costs.QUESTION, step.at)
    number = turns.chooser_for(run, me).number(run, me, step.topic, low, high, step.at)
    run.prompt = ""
    return number


EFFECTS: dict[type[Effect], Callable[..., Any]] = {
    Ask: ask,
    Assign: stats.assign,
    Build: build,
    Change: stats.change,
    ChooseItem: choose_item,
    ChooseNumber: choose_number,
    ClosePage: turns.close_page,
    Deal: piles.deal,
    DoField: do_field,
    Draw: piles.draw,
    End: end,
    Enter: enter,
    Move: move,
    Put: piles.put,
    PutAll: piles.put_all,
    PutFrom: piles.put_from,
    Remove: remove,
    RemoveAll: remove_all,
    Reveal: reveal,
    RollRow: roll,
    Say: say,
    Sketch: sketch,
    Stop: say,
    Turn: turns.monster_turn,
    TurnTo: turns.turn_to,
}
