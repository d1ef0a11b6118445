"""Keys keep their meaning, hints are whole, and nothing on the screen jumps."""

from itertools import permutations

import pytest
from playing import VAULT, start
from replays import released
from screens import bots_answers, drive, keys_for, pressing, read_on

from dungeonrules.console.playing.camera import whole_part
from dungeonrules.console.playing.hotkeys import Hotkeys
from dungeonrules.console.playing.log import Dice, story_lines
from dungeonrules.console.playing.menu import Menu
from dungeonrules.console.playing.menu_lines import menu_lines
from dungeonrules.console.playing.opening import opening
from dungeonrules.console.playing.remarks import Remark
from dungeonrules.console.playing.story import beats
from dungeonrules.console.playing.why import why
from dungeonrules.engine.events import Option, Question
from dungeonrules.engine.saving import saves
from dungeonrules.maps.picture import Picture, spell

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


def test_dice_that_share_a_digit_have_letters_of_their_own_in_any_order():
    hotkeys = Hotkeys()
    assert keys(hotkeys, "Fire, Time die 1", "Fire, Combat die 4") == {
        "Fire, Time die 1": "1",
        "Fire, Combat die 4": "4",
    }
    expected = {"Fire, Time die 1": "t", "Fire, Combat die 1": "c", "Fire, Agility die 1": "a", "Fire, Time die 4": "4"}
    assert all(keys(hotkeys, *labels) == expected for labels in permutations(expected))
    two_ties = {"Time die 5": "i", "Agility die 5": "a", "Time die 1": "t", "Combat die 1": "c"}
    assert keys(hotkeys, *two_ties) == two_ties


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
    assert drawn(hints, 5, odds)[1].endswith("a strong stomach)  50% gold")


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


def test_a_map_that_scrolls_settles_at_one_height_and_keeps_its_legend():
    session, rules = start(released("valhalla"), seed=6), []

    def player(front, screens):
        for label in bots_answers(session.game)[:40]:
            yield from read_on(front)
            if front.scene.picture and "@" in "".join(screens[-1]):
                rules.append(next(row for row, line in enumerate(screens[-1]) if line.startswith("─")))
                assert "@ Sapper" in "\n".join(screens[-1])
            yield from keys_for(front, label)

    drive(session, player, is_hasty=True)
    assert rules.count(max(rules, key=rules.count)) >= len(rules) * 2 // 3 > 15


def test_a_short_menu_starts_where_the_tallest_did(load):
    screens = pressing(start(load(VAULT)), "d")
    assert (
        len({next(row for row, line in enumerate(each.split("\n")) if line.endswith("─" * 40)) for each in screens})
        == 1
    )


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
    assert "vault (7)" in pressing(session, " ")[-1]


def test_a_stray_esc_stays_out_of_the_story_and_the_top_line_counts_turns_played(load):
    first, stray, _, later = pressing(start(load(VAULT)), ["escape", "d", "1"])
    assert stray.split("\n") == [*first.split("\n")[:-1], "There is nothing to back out of."]
    assert "1 turn played" in later
