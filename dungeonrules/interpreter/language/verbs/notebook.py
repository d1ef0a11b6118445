"""The verb that keeps the players' notebooks in a secret game."""

from dataclasses import KW_ONLY, dataclass

from dungeonrules.interpreter.language.verbs.registry import Clause, verb
from dungeonrules.interpreter.model.steps import Narration
from dungeonrules.interpreter.model.things import DIRECTION
from dungeonrules.interpreter.model.tree import Step
from dungeonrules.interpreter.model.types import NUMBER, THING
from dungeonrules.problems import Code, pack_error, suggest

# What can be sketched, and what must follow the word.
STROKES = {
    "page": None,
    "off": None,
    "tile": THING,
    "find": THING,
    "step": DIRECTION,
    "wall": DIRECTION,
    "gap": DIRECTION,
    "firm": DIRECTION,
    "tried": DIRECTION,
    "edge": DIRECTION,
    "stairs": DIRECTION,
    "carried": None,
    "drift": NUMBER,
    "one_of": NUMBER,
    "seek": THING,
}


@dataclass(eq=False, slots=True)
class Sketch(Narration):
    """Values: what follows the stroke, if anything does."""

    _: KW_ONLY
    stroke: str


@verb("sketch: wall north")
def sketch(line: Clause) -> Step:
    """Draws in this player's notebook, which knows only what is sketched. `step north` moves the pencil, `tile here`
    draws the tile under it, `find rope` marks a find there, and `page` starts afresh when the player is lost.
    `wall north` and `gap north` draw a wall and a broken one; `firm north` records that no wall there will break.
    `off` puts everyone's notebook away for the rest of the game. `tried`, `edge`, `stairs`, `carried`, `drift`,
    `one_of` and `seek` let it [reason about its pages](maps/maze.md#the-notebooks-strokes)."""
    phrase = line.phrase()
    word = phrase.name(line.usage)
    if word.name not in STROKES:
        raise pack_error(word.at, Code.UNKNOWN_NAME, f"A notebook has no `{word.name}`.", suggest(word.name, STROKES))
    wanted = STROKES[word.name]
    subject = (line.scope.whole(phrase.expression(), wanted),) if wanted else ()
    phrase.finish()
    return Sketch(line.at, subject, stroke=word.name)
