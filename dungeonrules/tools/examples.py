"""Run a pack's worked examples, for `dungeonrules test`."""

from collections.abc import Iterator

from dungeonrules.interpreter.engine.bots import new_runtime
from dungeonrules.interpreter.engine.execution import turns
from dungeonrules.interpreter.engine.execution.hooks import Frame
from dungeonrules.interpreter.engine.execution.values import display_name
from dungeonrules.interpreter.engine.runtime import NeedsAnswer, Runtime
from dungeonrules.interpreter.engine.tape import Tape, WrongAnswer
from dungeonrules.interpreter.model.expressions import Operation
from dungeonrules.interpreter.model.pack import Example, Pack
from dungeonrules.interpreter.model.tree import Formula
from dungeonrules.problems import Code, PackError, Problem, pack_error

SEED = 1


def check_example(pack: Pack, example: Example) -> list[Problem]:
    """Run an example, and return a problem for each way in which it fails."""
    runtime = new_runtime(pack, SEED, narrating=True)
    runtime.narrator.knowledge.shows_secrets = True
    try:
        return list(_failures(runtime, example, _play(runtime, example)))
    except PackError as error:
        cause = error.problems[0]
        return [cause if cause.code == Code.EXAMPLE else _failure(example, f"it stops at {cause.at}. {cause.advice}")]


def _failure(example: Example, why: str, fix: str = "") -> Problem:
    return Problem(example.at, Code.EXAMPLE, f"`{example.name}` fails: {why}", fix)


def _play(runtime: Runtime, example: Example) -> Frame:
    """Play an example, and return its local names. The default bot answers what is asked while the scene is set."""
    frame: Frame = {}

    def set_the_scene() -> None:
        turns.seat_players(runtime, example.players or runtime.pack.game.players[0])
        if example.start:
            example.start.run(runtime, runtime.world.seated[0], frame)
        else:
            runtime.pack.start.run(runtime, runtime.world.seated[0])
        example.given.run(runtime, runtime.world.seated[0], frame)

    turns.run_as_action(runtime, set_the_scene, then_ends=False)
    runtime.narrator.events.clear()
    runtime.chance.forced.extend(example.dice)
    runtime.chooser = tape = Tape([answer.text for answer in example.answers])
    try:
        if steps := example.steps:
            turns.run_as_action(runtime, lambda: steps.run(runtime, runtime.world.seated[0], frame))
        while tape.position < len(tape.answers) and not runtime.world.ending:
            turns.play_action(runtime)
    except NeedsAnswer as unanswered:
        question = unanswered.ask()
        ids = ", ".join(option.id for option in question.options) or f"{question.min} to {question.max}"
        raise PackError(_failure(example, f'it has no answer to "{question.prompt}"', f"Add one: {ids}.")) from None
    except WrongAnswer as wrong:
        answer = example.answers[tape.position - 1]
        message = f"`{answer.text}` is not on offer at this point."
        raise pack_error(answer.at, Code.EXAMPLE, message, str(wrong)) from None
    if tape.position < len(tape.answers):
        raise PackError(_failure(example, "the game ends before its last answer.", "Remove those left over."))
    return frame


def _failures(runtime: Runtime, example: Example, frame: Frame) -> Iterator[Problem]:
    events = runtime.narrator.events
    told = "\n".join(event.text for event in events)
    story = f"What happened: {' | '.join(event.text for event in events if not event.minor)[:1500] or 'nothing'}"
    for event in events:
        if event.kind == "problem":
            yield _failure(example, f"it meets this. {event.text}")
    for condition in example.expect:
        if not condition.run(runtime, runtime.world.seated[0], frame):
            message = f"In `{example.name}`, this does not hold{_describe_left_side(runtime, condition, frame)}."
            yield Problem(condition.at, Code.EXAMPLE, message, story)
    for words in example.says:
        if words.text not in told:
            yield Problem(words.at, Code.EXAMPLE, f"In `{example.name}`, this is never shown.", story)
    for words in example.never_says:
        if words.text in told:
            yield Problem(words.at, Code.EXAMPLE, f"In `{example.name}`, this is shown.", story)
    result = turns.game_result(runtime)
    if example.outcome and example.outcome != (outcome := result.outcome if result else "playing"):
        yield _failure(example, f"the outcome is `{outcome}`, not `{example.outcome}`.", story)
    if runtime.chance.forced:
        yield _failure(example, f"{len(runtime.chance.forced)} of its dice were not rolled.", story)


def _describe_left_side(runtime: Runtime, condition: Formula, frame: Frame) -> str:
    """Say what the left side of a failed comparison came to."""
    if not isinstance(condition.tree, Operation) or len(condition.tree.parts) != 2 or condition.rolls:
        return ""
    left = Formula("", condition.at, takes_frame=True).define(condition.tree.parts[0])
    value = left.run(runtime, runtime.world.seated[0], frame)
    return f": `{left.tree.source}` is {display_name(runtime, value, left.at)}"
