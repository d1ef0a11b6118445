"""How the full screen lays out a menu's options and hints."""

from replays import released
from support.screen_driver import drive, keys_for, pressing
from support.sessions import VAULT, start

from dungeonrules.console.fullscreen.menu import menu_lines
from dungeonrules.interpreter.engine.narration.events import Event, ItemChange, Option, Question
from dungeonrules.session.menu import Menu
from dungeonrules.session.stakes_task import Remark
from dungeonrules.session.story import beats


def test_things_that_differ_only_in_their_number_are_named_once():
    changes = [ItemChange("", "Red die 2", True), ItemChange("", "Blue die 5", True), ItemChange("", "Red die 6", True)]
    told = [Event("change", each.text(), change=each) for each in (*changes, ItemChange("", "Red die 2", False))]
    assert beats(told)[0].changes() == "+Red die 2, 6, +Blue die 5, −Red die 2"


def test_hints_are_whole_while_stakes_are_awaited_and_the_wait_is_shown():
    def player(front, screens):
        while front.controller.work():
            pass
        yield from keys_for(front, "Sword")

    awaiting = drive(start(released("gauntlet"), seed=3), player, is_hasty=True)[-1]
    assert "working out the odds…" in awaiting and "…)" not in awaiting
    assert "working out" not in pressing(start(released("gauntlet"), seed=3), "")[0]


def drawn(hints, height, remarks):
    menu = Menu(Question("menu", "Well?", tuple(Option(label, label, about) for label, about in hints.items())))
    return [line.plain.rstrip() for line in menu_lines(menu.view(remarks), 80, height, height)]


def test_a_hint_takes_the_room_that_its_row_has():
    hints = {"Open the storeroom": "needs a severed hand, and a strong stomach", "Rest": "", "Wait": "", "Run": "far"}
    assert f"({hints['Open the storeroom']})" in drawn(hints, 3, {})[1]
    odds = {
        "Open the storeroom": [Remark("50% gold", is_chancy=True), Remark("lose Severed hand")],
        "Run": [Remark("50% lose 1–6 Health", is_chancy=True), Remark("25% meet Something large", is_chancy=True)],
    }
    lines = drawn(hints, 5, odds)
    assert "(needs a severed hand" in lines[1] and lines[1].index("50%") == lines[4].index("50%")


def test_a_grid_has_straight_columns():
    hints = {"Open the storeroom": "needs a severed hand, and a key", "Rest": "", "Wait": "", "Run": "far"}
    question = Question("choice", "Well?", tuple(Option(label, label, about) for label, about in hints.items()))
    _, upper, lower = (line.plain for line in menu_lines(Menu(question).view(), 80, 3, 3))
    assert upper.index("Wait") == lower.index("Run")


def test_a_short_menu_starts_where_the_tallest_did(load):
    screens = pressing(start(load(VAULT)), "d")
    rows = {next(row for row, line in enumerate(each.split("\n")) if "? " + "─" * 20 in line) for each in screens}
    assert len(rows) == 1
