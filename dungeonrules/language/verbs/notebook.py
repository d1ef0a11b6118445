"""The verb that keeps the players' notebooks in a secret game."""

from dungeonrules.language.builtin import DIRECTION
from dungeonrules.language.code import Frame, Step
from dungeonrules.language.runtime import Run
from dungeonrules.language.things import SEAT
from dungeonrules.language.types import THING
from dungeonrules.language.verbs.registry import Line, verb
from dungeonrules.problems import Fault, mistake, suggest

# What can be sketched, and what must follow the word.
STROKES = {"page": None, "off": None, "tile": THING, "find": THING} | dict.fromkeys(
    ("step", "wall", "gap", "firm"), DIRECTION
)


@verb("sketch: wall north")
def sketch(line: Line) -> Step:
    """Draws in this player's notebook, which knows only what is sketched. `step north` moves the pencil, `tile here`
    draws the tile under it, `find rope` marks a find there, and `page` starts afresh when the player is lost.
    `wall north` and `gap north` draw a wall and a broken one; `firm north` records that no wall there will break.
    `off` puts everyone's notebook away for the rest of the game."""
    phrase, at = line.phrase(), line.at
    word = phrase.name(line.usage)
    if word.name not in STROKES:
        raise mistake(word.at, Fault.UNKNOWN_NAME, f"A notebook has no `{word.name}`.", suggest(word.name, STROKES))
    wanted = STROKES[word.name]
    subject = line.scope.whole(phrase.expression(), wanted) if wanted else None
    phrase.finish()

    def sketched(run: Run, frame: Frame) -> None:
        if not run.narrating and not (subject and subject.rolls):
            return
        me, thing = frame["me"], subject.value(run, frame) if subject else None
        if SEAT not in me.stats or (subject and thing is None):
            return
        details: tuple[str, ...] = ()
        if thing and wanted is DIRECTION:
            details = (thing.entry.id,)
        elif thing:  # of the entry, since one thing's own looks could tell it from its fellows
            details = tuple(run.read(thing.entry, field, me, at) for field in ("name", "symbol", "colour"))
        run.tell("sketch", "", at, (me.stats[SEAT], word.name, *details))

    return sketched
