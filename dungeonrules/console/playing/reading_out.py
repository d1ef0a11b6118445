"""What plain mode prints: the story, a menu and a picture, a line at a time."""

from collections.abc import Iterable

import click

from dungeonrules.console.ascii import keeping_columns
from dungeonrules.console.fullscreen.story import Dice
from dungeonrules.interpreter.engine.examine import Description
from dungeonrules.interpreter.engine.narration.events import Event
from dungeonrules.interpreter.maps.picture import Picture
from dungeonrules.problems import printable
from dungeonrules.session import story
from dungeonrules.session.menu import Menu


def say(*lines: str) -> None:
    for line in lines:
        click.echo(printable(line))


def tell(events: Iterable[Event], answers: bool = True, dice: Dice = Dice.BRIEF) -> None:
    for beat in story.beats(events):
        said = f"> {beat.text}" * answers if beat.kind == "answer" else beat.text
        rolls = "; ".join(beat.dice(sums=dice is Dice.SUMS)) if dice is not Dice.NONE else ""
        if line := " ".join(filter(None, (said, beat.changes(), rolls and f"({rolls})"))):
            say(*(("", line, "") if beat.kind == "problem" else (line,)))


def offer(menu: Menu, briefly: bool = False) -> None:
    question = menu.question
    prompt = f"{question.actor}: {question.prompt}" if question.actor else question.prompt
    rows = menu.rows
    if not rows:
        say(f"{prompt} ({question.min} to {question.max}{'; Enter rolls for you' * (question.kind == 'die')})")
    elif briefly:
        say(f"{prompt} ({', '.join(row.key or row.option.id for row in rows if row.why_not is None)})")
    else:
        say(prompt)
        for row in rows:
            about = f" ({row.option.about})" if row.option.about else ""
            if row.why_not is None:
                say(f"  {row.key or row.option.id}: {row.label}{about}")
            else:
                say(f"  Not now: {row.option.label} ({row.why_not})")


def draw(picture: Picture) -> None:
    legend = ", ".join(f"{glyph.character} {meaning}" for glyph, meaning in picture.legend)
    with keeping_columns():
        say(*filter(None, [picture.title]), *picture.lines(), *filter(None, [legend, picture.words]))


def explain(things: Iterable[Description]) -> None:
    for thing in things:
        say(f"{thing.name}: {'; '.join(filter(None, (thing.about.removesuffix('.'), thing.facts)))}.")
