"""Keys keep their meaning, hints are whole, and nothing on the screen jumps."""

from itertools import permutations

import pytest
from replays import released
from support.screen_driver import bots_answers, drive, keys_for, pressing, read_on
from support.sessions import VAULT, start

from dungeonrules.console.playing.camera import marked, whole_part
from dungeonrules.console.playing.hotkeys import Hotkeys
from dungeonrules.console.playing.log import Dice, story_lines
from dungeonrules.console.playing.menu import Menu
from dungeonrules.console.playing.menu_lines import menu_lines
from dungeonrules.console.playing.opening import opening
from dungeonrules.console.playing.remarks import Remark
from dungeonrules.console.playing.story import beats
from dungeonrules.console.playing.why import why
from dungeonrules.engine.events import Event, Option, Question
from dungeonrules.engine.saving import saves
from dungeonrules.maps.picture import Glyph, Picture, Pin, spell

DUEL = """
game: {player: hero}
formulas:
  felt(who, harm): max(0, harm - who.armour)
kinds: {people: {stats: {health: 50, armour: 2, luck: -1}}}
people: [hero]
actions:
  fight:
    go:
      do:
"""


def keys(hotkeys, *labels):
    question = Question("choice", "Which?", tuple(Option(label, label) for label in labels))
    return {option.label: key for key, option in hotkeys.assign(question).items()}


def test_dice_that_share_a_digit_keep_it_and_add_a_letter_in_any_order():
    hotkeys = Hotkeys()
    assert keys(hotkeys, "Fire, Time die 1", "Fire, Combat die 4") == {
        "Fire, Time die 1": "1",
        "Fire, Combat die 4": "4",
    }
    expected = {"Fire, Time die 1": "1t", "Fire, Combat die 1": "1c", "Fire, Time die 4": "4"}
    assert all(keys(hotkeys, *labels) == expected for labels in permutations(expected))
    two_ties = {"Time die 5": "5t", "Agility die 5": "5a", "Time die 1": "1t", "Combat die 1": "1c"}
    assert keys(hotkeys, *two_ties) == two_ties


@pytest.mark.parametrize(
    ("pressed", "taken"), [("5r", ["Red 5"]), ("r", []), ("5xr", []), ("52", ["Red 2"]), ("55b", ["Blue 5"])]
)
def test_a_shared_digit_waits_for_its_letter_which_does_nothing_alone(load, pressed, taken):
    session = start(load(DUEL + "        - choose: {Red 5: stop, Blue 5: stop, Red 2: stop}\n"))
    pressing(session, "g" + pressed)
    assert [event.text for event in session.journal.events if event.kind == "answer"] == ["Go", *taken]


def test_things_that_differ_only_in_their_number_are_named_once():
    told = [Event("change", text) for text in ("+Red die 2", "+Blue die 5", "+Red die 6", "−Red die 2")]
    assert beats(told)[0].changes() == "+Red die 2, 6, +Blue die 5, −Red die 2"


def test_the_games_keep_their_keys_beside_a_save_and_a_wrong_key_says_so(load):
    before = drive(None, lambda *_: "", main=opening)[0]
    start(load(VAULT), saves.new_path("vault"))
    after, wrong = drive(None, lambda *_: "z", main=opening)
    games = [line for line in before.split("\n") if line[:1].isdigit()]
    assert games and "Continue" in after and all(line in after for line in games)
    assert "does nothing" in wrong and "does nothing" not in after


def test_hints_are_whole_while_stakes_are_awaited_and_the_wait_is_shown():
    def player(front, screens):
        front.scene.foresight.finish()
        yield from keys_for(front, "Sword")

    awaiting = drive(start(released("gauntlet"), seed=3), player, is_hasty=True)[-1]
    assert "working out the odds…" in awaiting and "…)" not in awaiting
    assert "working out" not in pressing(start(released("gauntlet"), seed=3), "")[0]


def drawn(hints, height, remarks):
    menu = Menu(Question("menu", "Well?", tuple(Option(label, label, about) for label, about in hints.items())))
    return [line.plain.rstrip() for line in menu_lines(menu, 80, height, height, remarks)]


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
    _, upper, lower = (line.plain for line in menu_lines(Menu(question), 80, 3, 3, {}))
    assert upper.index("Wait") == lower.index("Run")


def played(load, steps, *faces):
    session = start(load(DUEL + "".join(f"        - {step}\n" for step in steps)), own_dice=True)
    for answer in ("go", *faces):
        session.answer(answer)
    return session.journal.events


def test_why_tells_a_formula_that_is_handed_a_roll_in_words(load):
    events = played(load, ["lose: felt(me, 1d6 + luck) health"], 6)
    assert "d6 6 − 1 (Luck) = 5, which becomes 3 (felt for Hero)" in why(events)[1].plain


@pytest.mark.parametrize(("width", "kept"), [(60, "Mine Theirs Wear"), (26, "Mine Theirs"), (14, "Mine")])
def test_the_dice_that_decided_are_the_last_to_go(load, width, kept):
    steps = ["let: mine = 1d6", "let: theirs = 1d6", "say: A hit.", "let: wear = 1d6"]
    text = " ".join(line.plain for line in story_lines(beats(played(load, steps, 1, 2, 3)), width, Dice.BRIEF))
    assert [name for name in ("Mine", "Theirs", "Wear") if name in text] == kept.split()


@pytest.mark.parametrize("size", [(60, 20), (80, 24)])
def test_the_divider_never_moves_and_a_fight_takes_nothing_from_the_sheet(size):
    session, rows, fights = start(released("valhalla"), seed=6), [], []

    def player(front, screens):
        for label in bots_answers(session.game)[:30]:
            yield from read_on(front)
            shown = "\n".join(screens[-1])
            if front.scene.picture:
                rows.append(next(row for row, line in enumerate(screens[-1]) if line.startswith("─")))
                assert "@" in "".join(screens[-1][: rows[-1]])
            if size == (80, 24) and "Threat" in shown:
                fights.append(shown)
                assert "Hellrunner" in shown and "@ Sapper" in shown
            yield from keys_for(front, label)

    drive(session, player, size, is_hasty=True)
    assert len(set(rows)) == 1 and len(rows) > 20 and (fights or size != (80, 24))


def test_an_arrow_stands_beside_a_label():
    pins = [Pin(column, 0, 2, "", (), None, None, ()) for column in (2, 4)]
    picture = Picture(rows=(tuple(spell(". 0.4 . ")),))
    assert [marked(picture, {pin: Glyph("←")}).lines() for pin in pins] == [[".←0.4 ."], [". 0.4←."]]


def test_a_short_menu_starts_where_the_tallest_did(load):
    screens = pressing(start(load(VAULT)), "d")
    rows = {next(row for row, line in enumerate(each.split("\n")) if "? " + "─" * 20 in line) for each in screens}
    assert len(rows) == 1


def test_tab_does_not_scroll_the_map():
    before, after = (screen.split("\n") for screen in pressing(start(released("cave"), seed=806542), ["tab"]))
    assert [line[:50] for line in before[1:6]] == [line[:50] for line in after[1:6]]


def test_a_map_that_is_too_wide_is_cut_between_its_parts():

    picture = Picture(rows=(tuple(spell("#### #@## ####")),), focus=(6, 0))
    assert ["".join(glyph.character for glyph in whole_part(picture, width).rows[0]) for width in (9, 14)] == [
        "#@##",
        "#### #@## ####",
    ]


def test_a_long_reason_for_a_score_is_wrapped(load):
    name = "coins that were carried all the long way up out of the vault"
    session = start(load(VAULT.replace("score: gold", "score: 100 + 2 * gold").replace("gold", name.replace(" ", "_"))))
    for answer in ("dig", "take_them", "leave"):
        session.answer(answer)
    assert "at 2 each" in " ".join(line[:48].strip() for line in pressing(session, " ")[-1].split("\n"))


def test_a_stray_esc_stays_out_of_the_story_and_the_top_line_counts_turns_played(load):
    first, stray, _, later = pressing(start(load(VAULT)), ["escape", "d", "1"])
    assert stray.split("\n") == [*first.split("\n")[:-1], "There is nothing to back out of."]
    assert "1 turn played" in later
