"""What is shown on a screen to itself: the help, the journal, the sheet and the map."""

from collections.abc import Sequence
from functools import partial

from rich.text import Text

from dungeonrules.console.fullscreen.pages import MapPager, TextPager
from dungeonrules.console.fullscreen.play_screen import Scene
from dungeonrules.console.fullscreen.story import WIDEST, story_lines
from dungeonrules.console.lines import KEY, Lines, heading, words, wrap
from dungeonrules.console.panels import described, panel_columns
from dungeonrules.console.playing import wording
from dungeonrules.console.playing.why import why
from dungeonrules.interpreter.engine.narration.events import Event
from dungeonrules.interpreter.maps.picture import Picture, Pin
from dungeonrules.problems import printable
from dungeonrules.session import story
from dungeonrules.session.commands import commands

_WAYS = (
    ({"north", "south", "east", "west"}, "arrows", "move"),
    ({"northwest", "northeast", "southwest", "southeast"}, "7 9 1 3", "move diagonally, as on the number pad"),
    ({"up", "down"}, "<  >", "go up, go down"),
)


def help_page(scene: Scene) -> TextPager:
    game = scene.session.game
    directions = {row.option.direction for row in scene.menu.compass} if scene.menu else set()
    keys = [(key, meaning) for ways, key, meaning in _WAYS if ways & directions]
    if scene.menu and scene.menu.rows and not directions:
        keys = [("arrows", "pick an option; Enter takes it")]
    keys += [(command.key, command.meaning) for command in commands(scene.session, scene.view)[1:]]
    listed = [Text.assemble((f"{key:9}", KEY), meaning) for key, meaning in keys]

    def text(width: int) -> Lines:
        rules = wrap([Text(printable(wording.rules_in_brief(game)))], min(width, WIDEST))
        return [*rules, Text(), heading("Keys", width), *wrap(listed, width, hang=9)]

    return TextPager(wording.credit(game.pack), text)


def why_page(scene: Scene) -> TextPager:
    def text(width: int) -> Lines:
        return wrap(why(scene.session.journal.events, min(width, WIDEST)), width, hang=2)

    return TextPager("Why did that happen?", text)


def journal_page(scene: Scene) -> TextPager:
    several = scene.session.game.players > 1

    def block(turn: Sequence[Event], width: int) -> Lines:
        notes = story.notes(turn, scene.view.seat)
        return [
            words(story.turn_title(turn, several), "bold underline"),
            *story_lines(story.beats(turn), width, scene.dice),
            *wrap((words(f"Note: {note.text}", "italic") for note in notes), width),
        ]

    return TextPager(
        "Journal", [], (partial(block, turn) for turn in story.turns_backwards(scene.session.journal.events))
    )


def sheet_page(scene: Scene) -> TextPager:
    things = described(scene.session.game.on_the_sheet(scene.view))

    def text(width: int) -> Lines:
        explained = [Text(), heading("What these are", width), *wrap(things, min(width, WIDEST), hang=2)]
        return panel_columns(scene.view.panels, width) + explained * bool(things)

    return TextPager("Sheet", text)


def map_page(scene: Scene, picture: Picture) -> MapPager:
    def describe(pin: Pin) -> Lines:
        return described(scene.session.game.at_pin(pin))

    return MapPager(picture, describe)
