"""Menus that inform, things that can be examined, and the screens before and after a game."""

import re

import pytest
from replays import released
from support.screen_driver import bots_answers, drive, keys_for, pressing, read_on
from support.sessions import VAULT, rules_of, start, steps, typed

from dungeonrules import bundled
from dungeonrules.console.playing.camera import Camera
from dungeonrules.console.playing.opening import opening
from dungeonrules.console.playing.scoring import account
from dungeonrules.engine.saving import saves, scores

SHOP = """
game: {player: hero, title: Shop}
kinds:
  people: {stats: {gold: 3, curse: {start: 7, hidden: true}}}
  goods: {fields: {price: number}}
people: [hero]
goods:
  rope: {price: 1, about: Fifty feet of it.}
  charm: {price: 2, gives: {gold: 1, curse: 1}}
  bane: {price: 0, about: Nobody knows that you have it.}
start:
  - gain: 2 rope
  - gain: charm
  - secretly: {gain: bane}
screen:
  sheet:
    show:
      - gold
      - $[Pack $(me.goods where it.price > 0)]
actions:
  town:
    sleep:
      when: gold > 9
      why_not: a bed costs 10
      do: {say: Zzz.}
    sell:
      each: good in me.goods where it is rope
      label: Sell $good
      do: {remove: good}
    shop:
      do:
        - let: luck = 1d6
        - choose:
            Browse:
              - choose: good from goods
            Chat:
              - say: The bane is in your pack.
              - choose: reply from [1, 2]
"""
PARTY = """
game: {player: band}
kinds: {bands: , heroes: {stats: {life: {start: 3, max: 3}}}}
bands: [band]
heroes: [ada, bo]
start:
  - gain: ada
  - gain: bo
actions:
  camp:
    for: me.heroes
    work: {do: {lose: 1 life}}
"""
BOARD = """
game: {player: thief}
kinds: {people: , tiles: }
people: [thief]
tiles: [lawn]
maps:
  garden: {shape: grid, terrain: lawn, drawing: "@ . .\\n. . .\\n"}
start:
  - build: garden
actions:
  sneak:
    go:
      do:
        - choose: spot from reachable(me)
        - move: me to spot
"""


def test_equal_options_are_one_on_the_screen_and_each_has_its_id_in_json(load, run, write):
    (screen,) = pressing(start(load(SHOP)), "")
    assert screen.count("Sell Rope") == 1 and "Sell Rope ×2" in screen
    (first,) = steps(run("play", write(SHOP), "--json"))
    assert [option["id"] for option in first["question"]["options"]] == ["rope", "rope-2", "shop"]
    assert first["question"]["unavailable"] == [{"id": "sleep", "label": "Sleep", "why": "a bed costs 10"}]
    assert "Pack Rope, Charm" in run("play", write(SHOP), input=typed("rope-2")).stdout


def test_an_option_that_cannot_be_taken_stays_with_its_reason_and_keeps_its_key(load):
    session = start(load(SHOP))
    before, after = pressing(session, "s")
    assert "- Sleep" in before and "(a bed costs 10)" in before
    assert after.endswith("Sleep: a bed costs 10")
    assert session.game.turn == 0


def test_a_question_can_be_left_until_something_is_rolled(load):
    session = start(load(SHOP))
    session.answer("shop")
    assert not session.back_out()
    session.answer("browse")
    assert session.back_out()
    assert (session.game.question.options[0].id, session.marks) == ("browse", set())
    session.answer("chat")
    assert session.back_out()
    assert session.marks == {"undo"}


def test_what_has_been_told_cannot_be_taken_back_in_a_game_with_no_undo(load):
    session = start(load(SHOP.replace("title: Shop", "undo: false")))
    for answer in ("shop", "chat"):
        session.answer(answer)
    assert not session.back_out()


def test_a_shop_can_be_left_during_the_start_and_after_a_resume():
    session = start(released("valhalla"), saves.new_path("valhalla"))
    for answer in ("freelancer", "buy_equipment"):
        session.answer(answer)
    resumed = type(session).resume(session.slot.path)
    assert resumed.back_out() and resumed.back_out()
    assert resumed.game.question.options[0].id == "marine"


def test_only_what_the_sheet_names_can_be_examined(load, run, write):
    sheet = pressing(start(load(SHOP)), "S")[-1]
    assert "Rope  Fifty feet of it." in sheet and "Charm  +1 Gold\n" in sheet
    assert "Bane" not in sheet and "urse" not in sheet
    assert "Rope: Fifty feet of it." in run("play", write(SHOP), input=typed("sheet")).stdout


def test_the_map_has_a_cursor_that_goes_round_what_is_on_it():
    session = start(released("cave"), seed=806542)
    pages = pressing(session, ["M", "tab", "tab"])[1:]
    named = {line.partition("  ")[0] for page in pages for line in page.split("\n")}
    assert {"Explorer", "Entrance", "Goal"} <= named


def test_what_is_off_the_screen_gets_a_pointer():
    picture = start(released("cave"), seed=806542).game.view().map  # the goal is at the far west
    whole, part = ("\n".join(line.plain for line in Camera().lines(picture, width, 13)) for width in (60, 20))
    assert "◀" not in whole and "◀X" in part and "@" in part


def test_a_group_sees_how_the_others_stand_unless_the_game_is_secret():
    (cave,), (maze,) = (pressing(start(released(game), players=3), "") for game in ("cave", "labyrinth"))
    assert all(f"Player {seat} ██" in cave for seat in (2, 3))
    assert "Player 2" not in maze


def test_a_party_has_a_row_each_and_the_question_says_whom_it_is_for(load, run, write):
    first, second = pressing(start(load(PARTY)), "w")
    assert "Ada: What do you do?" in first and "Bo: What do you do?" in second
    assert re.search(r"Ada █+░+ 2/3", second) and re.search(r"Bo  █+ 3/3", second)
    *_, step = steps(run("play", write(PARTY), "--json", input=typed("work")))
    assert step["question"]["actor"] == "Bo"
    assert step["view"]["party"] == [{"name": "Ada", "stats": {"life": 2}}, {"name": "Bo", "stats": {"life": 3}}]


def test_the_help_and_the_bottom_line_offer_only_what_works():
    maze = "\n".join(pressing(start(released("labyrinth", "small")), "? ", (120, 60))[:2])
    assert "notebook" in maze and "Variant small:" in maze
    assert not any(word in maze for word in ("take back", "undo", "diagonal", "why"))
    first, second = pressing(start(released("gauntlet"), seed=3), "r")
    assert "undo" not in first and "U undo" in second and "M map" not in second


def test_dying_undoing_and_ending_again_leaves_one_score(load):
    session = start(load(VAULT), saves.new_path("vault"))
    while not session.game.result:
        for answer in ("dig", "take_them"):
            session.answer(answer)
    session.undo()
    session.answer("leave")
    assert [(score.outcome, score.marks) for score in scores.read()[0]] == [("draw", ["undo"])]


def test_a_score_that_is_a_sum_is_worked_out(load):
    session = start(load(VAULT.replace("score: gold", "score: 0 if health = 0 else max(1, 100 + gold - 2 * health)")))
    for answer in ("dig", "take_them", "leave"):
        session.answer(answer)
    assert account(session)[0] == [(100, "For getting there"), (7, "Your Gold"), (-12, "Your Health: 6, at 2 each")]


def test_a_score_with_nothing_to_add_up_is_told_in_the_words_of_the_help(load):
    rules = "score: 0 if gold = 0 else 100 + gold\n  help: Dig. An empty purse scores nothing. Mind the roof."
    session = start(load(re.sub(r"  help:.*\n", "", VAULT).replace("score: gold", rules)))
    session.answer("leave")
    assert account(session) == ([], "An empty purse scores nothing.")


@pytest.mark.parametrize(("game", "seed"), [("gauntlet", 3), ("valhalla", 6)])
def test_a_score_that_is_a_stat_is_accounted_for_kill_by_kill(game, seed):
    session = start(released(game), seed=seed)

    def player(front, screens):
        for label in bots_answers(session.game):
            yield from read_on(front)
            yield from keys_for(front, label)

    drive(session, player, is_hasty=True)
    items, _ = account(session)
    assert sum(amount for amount, _ in items) == session.game.result.score > 0
    assert all("slain" in cause or "dead" in cause for _, cause in items)


def test_the_end_waits_for_a_key_that_is_no_option_and_leads_back_to_the_opening(load):
    session, asked = start(load(VAULT), saves.new_path("vault")), []

    def main(front):
        asked.append(front.play(session))
        opening(front)

    screens = drive(session, lambda *_: ["l", "y", "d", " ", "O", "s", "escape", "a"], main=main)
    assert "The end" in screens[3] and "Rank: your first game" in screens[4]
    assert asked == [True]
    assert "The Vault\n 1. 0  Ended in 1 turn" in screens[6]
    assert "The Vault: Thief, drawn on turn 1" in screens[8]


def test_the_opening_menu_has_every_game_with_its_variants_and_rules():
    keys = [key for number in range(len(bundled.games())) for key in (str(number + 1), "r", "escape", "escape")]
    shown = "\n".join(drive(None, lambda *_: keys, (60, 20), main=opening)).lower()
    for game in map(rules_of, bundled.games()):
        rules = " ".join(start(game).game.help().split()[:4])
        assert all(words.lower() in shown for words in (game.game.title, rules, *game.variants))


def test_a_wall_in_the_notebook_asks_first_and_another_way_is_taken_at_once():
    session = start(released("labyrinth", "small"), seed=3)  # there is a wall to the north, and none to the east
    screens = pressing(session, ["up", "up", "n", "up", "right"])
    assert "wall to the north" in screens[2]
    assert [event.text for event in session.journal.events if event.kind == "answer"] == ["North", "East"]


def test_a_cell_is_picked_on_the_map_with_the_arrows(load):
    session = start(load(BOARD))
    pressing(session, ["g", "right", "right", "down", "enter"])
    assert session.journal.events[-1].text.startswith("C2")
