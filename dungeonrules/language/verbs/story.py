"""Verbs that tell the story, and end it."""

from dungeonrules.language.code import Frame, Step
from dungeonrules.language.runtime import Run
from dungeonrules.language.text import sentence
from dungeonrules.language.verbs.registry import Line, verb
from dungeonrules.language.verbs.steps import compile_steps
from dungeonrules.problems import Fault


@verb("say: $foe is upon you!", "text")
def say(line: Line) -> Step:
    """Tells the players something."""
    if not line.value and line.verb.name == "say":
        fix = "Write the words after the colon; if they start with `#`, put them in quotes."
        line.scope.names.report(line.at, Fault.WRONG_SHAPE, "`say:` has nothing to say.", fix)
    text, at = sentence(line.scope, line.value), line.at
    value, rolls = text.value, text.rolls

    def said(run: Run, frame: Frame) -> None:
        if run.narrating or rolls:
            run.tell("say", value(run, frame), at)

    return said


@verb("stop: The door is locked.", "text")
def stop(line: Line) -> Step:
    """Says its text, if any, and ends this rule, row or action. In a `before` hook, it cancels what was to happen."""
    said = say(line)
    line.scope.stops += 1
    return lambda run, frame: said(run, frame) or True


@verb("secretly:", "steps")
def secretly(line: Line) -> Step:
    """Runs its steps without showing their rolls or changes. What they `say` is still heard."""
    steps = compile_steps(line.scope, line.value)

    def hidden(run: Run, frame: Frame) -> bool | None:
        with run.showing("secret"):
            return steps(run, frame)

    return hidden


def _ending(line: Line, outcome: str) -> Step:
    text, at = sentence(line.scope, line.value).value, line.at
    line.scope.use("ending", outcome, at)
    line.scope.stops += 1

    def ended(run: Run, frame: Frame) -> bool:
        run.end(outcome, frame["me"], text(run, frame), at)
        return True

    return ended


@verb("win: You see daylight.", "text")
def win(line: Line) -> Step:
    """Ends the game at once: this player has won."""
    return _ending(line, "win")


@verb("fail: You die in the dark.", "text")
def fail(line: Line) -> Step:
    """Puts this player out. When nobody is left, the game is lost."""
    return _ending(line, "loss")


@verb("tie: You go home.", "text")
def tie(line: Line) -> Step:
    """Ends the game at once, neither won nor lost: its outcome is `draw`."""
    return _ending(line, "draw")
