"""The full screen, driven without a terminal so that many games and sizes can be tried."""

import os
import random
from types import SimpleNamespace

import pytest
from playing import VAULT, rules_of, start

from dungeonrules import bundled
from dungeonrules.console.playing.fullscreen import FullScreen
from dungeonrules.console.playing.story import is_told

THOROUGH = bool(os.environ.get("DUNGEONRULES_THOROUGH"))


class Done(Exception):
    pass


def drive(session, player, size=(80, 24)):
    """`player` is a generator that is given the front end and a list of every screen so far, and yields keys."""
    screens = []

    def ask(draw):
        lines = draw(*size)
        screens.append([line.plain.rstrip() for line in lines])
        if size >= (80, 24):
            assert len(lines) <= size[1]
        if (key := next(keys, None)) is None:
            raise Done
        return key

    front = FullScreen(SimpleNamespace(ask=ask, console=SimpleNamespace(width=size[0])))
    keys = iter(player(front, screens))
    with pytest.raises(Done):
        front.play(session)
    return ["\n".join(screen) for screen in screens]


def story_on(screen, width):
    """The text under the rule that has no title, with no spaces, so that wrapping does not matter."""
    rule = next(at for at, line in enumerate(screen) if line.startswith("──"))
    wide = len(screen[rule].split(" ")[0])
    return "".join("".join(line[:wide].split()) for line in screen[rule + 1 : -1])


@pytest.mark.parametrize("size", [(80, 24), (40, 14), (132, 43)] if THOROUGH else [(80, 24), (40, 14)])
@pytest.mark.parametrize("game", bundled.games())
def test_all_that_happens_is_shown_before_the_next_question(game, size):
    session, chance = start(rules_of(game), seed=2), random.Random(2)

    def player(front, screens):
        told = first = 0
        for _ in range(200 if THOROUGH else 12):
            while front.scene.more:
                yield " "
            pages = [story_on(screen, size[0]) for screen in screens[first:]]
            for event in filter(is_told, session.journal.events[told:]):
                assert "".join(event.text.split()) in "".join(pages), screens[first:]
            if session.game.result:
                return
            menu, told, first = front.scene.menu, len(session.journal.events), len(screens)
            if size >= (80, 24):
                assert all(option.label in "\n".join(screens[-1]) for option in menu.listed)
            if menu.keys:
                yield chance.choice([key for key, option in menu.keys.items() if not option.gives_up])
            else:
                yield from str(menu.question.min)
                first = len(screens)
                yield "enter"

    drive(session, player, size)
    assert session.game.turn > 2


@pytest.mark.parametrize("size", [(80, 24), (12, 4), (1, 1)])
@pytest.mark.parametrize("game", bundled.games())
def test_no_key_at_any_size_brings_a_traceback(game, size):
    rules, chance = rules_of(game), random.Random(str(size))
    named = ["up", "down", "left", "right", "home", "end", "pageup", "pagedown", "tab", "backtab", "enter", "escape"]
    keys = [*named * 2, "backspace", *"1234sfmd?UWJMSN[]<> é\x00", "\x1b[15~"]
    session = start(rules, players=rules.game.players[-1], own_dice=size == (12, 4))
    count = 400 if THOROUGH else 30
    assert len(drive(session, lambda *_: chance.choices(keys, k=count), size)) == count + 1


def test_a_long_turn_is_paged_and_a_key_meant_for_the_menu_only_turns_the_page(load):
    lines = "".join(f"        - say: Line {number}.\n" for number in range(1, 41))
    session = start(load(VAULT.replace("        - let: find", f"{lines}        - let: find")))
    screens = drive(session, lambda *_: "d11")
    assert "Line 1." in screens[1] and "More" in screens[1] and "Take them" not in screens[1]
    assert all(any(f"Line {number}." in screen for screen in screens) for number in range(1, 41))
    assert "Take them" in screens[-1]
    assert session.game.view().stats["gold"] == 0


def test_a_menu_too_long_for_keys_or_screen_can_still_be_worked(load):
    tools = "".join(f"  very_long_named_tool_{number}: {{}}\n" for number in range(90))
    gains = "".join(f"  - gain: very_long_named_tool_{number}\n" for number in range(90))
    session = start(load(VAULT.replace("  rope: {}\n", f"  rope: {{}}\n{tools}").replace("  - gain: lamp\n", gains)))

    def player(front, screens):
        while front.scene.more:
            yield " "
        yield from ("r", "up")
        assert any("tool 89" in line for line in screens[-1])
        yield "enter"

    drive(session, player)
    assert session.journal.events[-1].text == "−Very long named tool 89"


def test_the_journal_scrolls_back_to_the_start(load):
    screens = drive(start(load(VAULT)), lambda *_: [*"d2" * 30, "J", "home"])
    assert "Turn 30" in screens[-2] and "The start" not in screens[-2]
    assert "The start\n+Rope, +Lamp\nTurn 1" in screens[-1]


def test_odd_colours_and_control_characters_are_harmless_and_a_drawing_keeps_its_lines(load):
    panel = "screen:\n  thief:\n    show:\n      - health\n      - |\n        /\\_/\\\n         (..)\n"
    pack = VAULT.replace("  thief: {}", '  thief: {colour: link evil, name: "Al\\e[2J"}') + panel
    (screen,) = drive(start(load(pack)), lambda *_: "")
    assert "Al\ufffd[2J" in screen
    assert "\n/\\_/\\\n (..)\n" in screen


def test_a_panel_that_fails_is_reported_and_play_goes_on(load):
    pack = VAULT + "screen:\n  thief:\n    show:\n      - Share: $(7 / (7 - gold))\n"
    screens = drive(start(load(pack)), lambda *_: ["d", "1", "escape", "b", "1", "enter"])
    assert "A problem in the tables" in screens[2]
    assert "+7 Gold" in screens[3]


def test_a_note_is_for_its_writer_alone():
    session = start(rules_of("labyrinth"), players=2)
    screens = drive(session, lambda *_: ["N", *"quiet", "enter", "s", "]", "J"])
    assert "Player 1 to play" in screens[7] and "quiet" in screens[7]
    assert "Player 2 to play" in screens[8]
    assert not any("quiet" in screen for screen in screens[8:])
