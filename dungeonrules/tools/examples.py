"""Running a pack's worked examples."""

from collections.abc import Iterator

from dungeonrules.interpreter.engine.bots import new_run
from dungeonrules.interpreter.engine.execution import turns
from dungeonrules.interpreter.engine.execution.hooks import Frame
from dungeonrules.interpreter.engine.execution.values import called
from dungeonrules.interpreter.engine.runtime import Run
from dungeonrules.interpreter.engine.tape import Tape, Unanswered, WrongAnswer
from dungeonrules.interpreter.model.expressions import Operation
from dungeonrules.interpreter.model.pack import Example, Pack
from dungeonrules.interpreter.model.tree import Formula
from dungeonrules.problems import Fault, PackError, Problem, mistake

SEED = 1


def check_example(pack: Pack, example: Example) -> list[Problem]:
    run = new_run(pack, SEED, listening=True)
    run.narrator.knowledge.tells_all = True
    try:
        return list(_failures(run, example, _play(run, example)))
    except PackError as error:
        cause = error.problems[0]
        return [cause if cause.code == Fault.EXAMPLE else _failure(example, f"it stops at {cause.at}. {cause.advice}")]


def _failure(example: Example, why: str, fix: str = "") -> Problem:
    return Problem(example.at, Fault.EXAMPLE, f"`{example.name}` fails: {why}", fix)


def _play(run: Run, example: Example) -> Frame:
    """The default bot answers anything that is asked while the scene is set."""
    frame: Frame = {}

    def set_the_scene() -> None:
        turns.seat(run, example.players or run.pack.game.players[0])
        if example.start:
            example.start.run(run, run.world.seated[0], frame)
        else:
            run.pack.start.run(run, run.world.seated[0])
        example.given.run(run, run.world.seated[0], frame)

    turns.as_action(run, set_the_scene, then_ends=False)
    run.narrator.events.clear()
    run.chance.forced.extend(example.dice)
    run.chooser = tape = Tape([answer.text for answer in example.answers])
    try:
        if steps := example.steps:
            turns.as_action(run, lambda: steps.run(run, run.world.seated[0], frame))
        while tape.position < len(tape.answers) and not run.world.ending:
            turns.act(run)
    except Unanswered as unanswered:
        question = unanswered.ask()
        ids = ", ".join(option.id for option in question.options) or f"{question.min} to {question.max}"
        raise PackError(_failure(example, f'it has no answer to "{question.prompt}"', f"Add one: {ids}.")) from None
    except WrongAnswer as wrong:
        answer = example.answers[tape.position - 1]
        raise mistake(answer.at, Fault.EXAMPLE, f"`{answer.text}` is not on offer at this point.", str(wrong)) from None
    if tape.position < len(tape.answers):
        raise PackError(_failure(example, "the game ends before its last answer.", "Remove those left over."))
    return frame


def _failures(run: Run, example: Example, frame: Frame) -> Iterator[Problem]:
    events = run.narrator.events
    told = "\n".join(event.text for event in events)
    story = f"What happened: {' | '.join(event.text for event in events if not event.minor)[:1500] or 'nothing'}"
    for event in events:
        if event.kind == "problem":
            yield _failure(example, f"it meets this. {event.text}")
    for condition in example.expect:
        if not condition.run(run, run.world.seated[0], frame):
            message = f"In `{example.name}`, this does not hold{_left_side(run, condition, frame)}."
            yield Problem(condition.at, Fault.EXAMPLE, message, story)
    for words in example.says:
        if words.text not in told:
            yield Problem(words.at, Fault.EXAMPLE, f"In `{example.name}`, this is never shown.", story)
    for words in example.never_says:
        if words.text in told:
            yield Problem(words.at, Fault.EXAMPLE, f"In `{example.name}`, this is shown.", story)
    result = turns.result(run)
    if example.outcome and example.outcome != (outcome := result.outcome if result else "playing"):
        yield _failure(example, f"the outcome is `{outcome}`, not `{example.outcome}`.", story)
    if run.chance.forced:
        yield _failure(example, f"{len(run.chance.forced)} of its dice were not rolled.", story)


def _left_side(run: Run, condition: Formula, frame: Frame) -> str:
    """What the left side of a failed comparison came to."""
    if not isinstance(condition.tree, Operation) or len(condition.tree.parts) != 2 or condition.rolls:
        return ""
    left = Formula("", condition.at, takes_frame=True).define(condition.tree.parts[0])
    return f": `{left.tree.source}` is {called(run, left.run(run, run.world.seated[0], frame), left.at)}"
