"""Verbs that tell the story, and end it."""

from dataclasses import KW_ONLY, dataclass
from typing import ClassVar

from dungeonrules.interpreter.language.resolver.operators import sentence
from dungeonrules.interpreter.language.verbs.blocks import resolve_steps
from dungeonrules.interpreter.language.verbs.registry import Clause, verb
from dungeonrules.interpreter.model.steps import Effect, Narration, Secretly
from dungeonrules.interpreter.model.tree import Step
from dungeonrules.interpreter.state.world import Outcome
from dungeonrules.problems import Code


class Say(Narration):
    wording = "{}"


class Stop(Narration):
    wording = "{} Go no further"
    stops = True


@dataclass(eq=False, slots=True)
class End(Effect):
    """Values: its text."""

    _: KW_ONLY
    outcome: Outcome
    stops: ClassVar[bool] = True


@verb("say: $foe is upon you!", "text")
def say(line: Clause) -> Step:
    """Tells the players something."""
    if not line.value:
        fix = "Write the words after the colon; if they start with `#`, put them in quotes."
        line.scope.names.report(line.at, Code.WRONG_SHAPE, "`say:` has nothing to say.", fix)
    return Say(line.at, (sentence(line.scope, line.value),))


@verb("stop: The door is locked.", "text")
def stop(line: Clause) -> Step:
    """Says its text, if any, and ends this rule, row or action. In a `before` hook, it cancels what was to happen."""
    return Stop(line.at, (sentence(line.scope, line.value),))


@verb("secretly:", "steps")
def secretly(line: Clause) -> Step:
    """Runs its steps without showing their rolls or changes. What they `say` is still heard."""
    return Secretly(line.at, resolve_steps(line.scope, line.value))


def _ending(line: Clause, outcome: Outcome) -> Step:
    return End(line.at, (sentence(line.scope, line.value),), outcome=outcome)


@verb("win: You see daylight.", "text")
def win(line: Clause) -> Step:
    """Ends the game at once: this player has won."""
    return _ending(line, Outcome.WIN)


@verb("fail: You die in the dark.", "text")
def fail(line: Clause) -> Step:
    """Puts this player out, so that nothing more is done as them. When nobody is left, the game is lost."""
    return _ending(line, Outcome.LOSS)


@verb("tie: You go home.", "text")
def tie(line: Clause) -> Step:
    """Ends the game at once, neither won nor lost: its outcome is `draw`."""
    return _ending(line, Outcome.DRAW)
