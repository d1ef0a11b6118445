"""Menus: equal and disabled options, backing out of a question, and examining things."""

from replays import released
from support.screen_driver import pressing
from support.sessions import new_save, resume, start, steps, typed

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
    session = start(released("valhalla"), new_save("valhalla"))
    for answer in ("freelancer", "buy_equipment"):
        session.answer(answer)
    resumed = resume(session.slot.name)
    assert resumed.back_out() and resumed.back_out()
    assert resumed.game.question.options[0].id == "marine"


def test_only_what_the_sheet_names_can_be_examined(load, run, write):
    sheet = pressing(start(load(SHOP)), "S")[-1]
    assert "Rope  Fifty feet of it." in sheet and "Charm  +1 Gold\n" in sheet
    assert "Bane" not in sheet and "urse" not in sheet
    assert "Rope: Fifty feet of it." in run("play", write(SHOP), input=typed("sheet")).stdout
