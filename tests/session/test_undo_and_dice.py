"""Undo, rolling your own dice, and `why`."""

import pytest
from support.sessions import VAULT, resume, rules_of, start, story, typed

from dungeonrules.interpreter.engine.narration.narrator import Narrator
from dungeonrules.interpreter.engine.tape import WrongAnswer
from dungeonrules.session.story import why

SECRET = VAULT.replace("  score: gold\n", "  score: gold\n  secret: true\n  undo: false\n")


def test_undo_takes_back_whole_turns_and_the_same_action_brings_the_same_dice(load):
    session = start(load(VAULT))
    stories = [story(session)]
    for answers in (["dig", "take_them"], ["bet", 3], ["dig"]):
        for answer in answers:
            session.answer(answer)
        stories.append(story(session))
    for earlier in reversed(stories[:-1]):
        assert session.undo()
        assert story(session) == earlier
    assert not session.undo()
    assert session.game.view().stats["gold"] == 0
    for answer in ("dig", "take_them", "bet", 3, "dig"):
        session.answer(answer)
    assert story(session) == stories[-1]


def test_a_pack_may_forbid_undo_but_a_question_can_be_left_until_something_happens(load):
    session = start(load(SECRET))
    before = story(session)
    session.answer("bet")
    assert not session.undo()
    assert session.back_out()
    assert (story(session), session.marks, session.game.question.kind) == (before, set(), "menu")
    session.answer("dig")
    assert not session.back_out()


def test_own_dice_are_checked_and_used(load):
    session = start(load(VAULT), own_dice=True)
    session.answer("dig")
    for wrong in ("7", "0", "3 7", "1 2 3", "six", "2.5"):
        with pytest.raises(WrongAnswer):
            session.answer_typed(wrong)
    assert session.answer_typed("6, 5")[-1].text == "You find 11 coins."
    session.answer("take_them")
    assert session.game.question.max == 3


def test_enter_rolls_what_the_game_would_have(load):
    own, usual = start(load(VAULT), own_dice=True), start(load(VAULT))
    own.answer("dig")
    own.answer_typed("")
    usual.answer("dig")
    assert story(own) == story(usual)


def test_secret_rolls_and_map_making_never_ask_for_dice(load):
    assert start(load(SECRET), own_dice=True).answer("dig")[-1].kind == "say"
    assert start(rules_of("cave"), own_dice=True).game.question.kind == "menu"
    assert start(rules_of("labyrinth"), own_dice=True).game.question.kind == "menu"


@pytest.mark.parametrize(("typed_before", "gold"), [([], None), ([5], 5), ([5, 2], 5)])
def test_a_save_keeps_a_face_that_was_typed_for_a_secret_die(load, tmp_path, monkeypatch, typed_before, gold):
    pack = load("""
        game: {player: hero}
        kinds: {heroes: {stats: {gold: 0, doom: {start: 0, hidden: true}}}}
        heroes: [hero]
        actions:
          main:
            dig: {do: [set: doom = 1d6, let: bonus = 1d4, choose: x from 1 to 9, gain: doom + bonus gold]}
    """)
    usual = start(pack)
    usual.answer("dig")
    with monkeypatch.context() as earlier:
        earlier.setattr(Narrator, "shows_throw", True)  # as in 0.2.0
        session = start(pack, tmp_path / "save.json", own_dice=True)
        for answer in ("dig", *typed_before):
            session.answer(answer)
    for answer in [*[2] * (len(typed_before) < 2), 9]:
        session = resume(tmp_path / "save.json")
        session.answer(answer)
    assert session.game.view().stats["gold"] == (gold or usual.game.viewer.stats["doom"]) + 2


def test_why_gives_faces_modifiers_their_givers_the_row_and_the_line(run, write):
    table = "tables:\n  loot:\n    roll: 1d6 + floor(luck)\n    rows:\n      4 or less: Dust.\n      5+: A ruby.\n"
    pack = write(VAULT.replace("    bet:\n", "    look:\n      do:\n        - roll: loot\n    bet:\n") + table)
    run("play", pack, "--own-dice", input=typed("look", "4"))
    text = run("resume", input=typed("why")).stdout
    line = pack.read_text().splitlines().index("      5+: A ruby.") + 1
    assert "d6 4 + 1" in text
    assert "Lamp +1" in text
    assert f"row 5+  pack.yaml:{line}" in text


def test_why_keeps_a_packs_secrets(load):
    session = start(load(SECRET))
    session.answer("dig")
    assert [(line.text, line.source) for line in why(session.journal.events)] == [
        ("› Dig", ""),
        ("You find 7 coins.", ""),
    ]
