"""The story and the score go by the typed fields of events, in a new game and in a journal of any age."""

import json
import shutil
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest
from replays import RELEASES, frozen
from support.screen_driver import bots_answers
from support.sessions import VAULT, journal_of, resume, start

import dungeonrules
from dungeonrules import bundled
from dungeonrules.interpreter.engine.narration.events import ItemChange, StatChange, StatSet
from dungeonrules.session.ending import break_down_score
from dungeonrules.session.story import beats

# What release 0.2.0 made of each released save: its story so far, and its score after `play_on`.
RELEASED = json.loads(Path(__file__).with_name("released_stories.json").read_text(encoding="utf-8"))
BLOW = "            - foe loses: damage hp\n"


def gauntlet(folder=None):
    """A game that the pack's own bot has played to its end."""
    session = start(dungeonrules.load(folder or "gauntlet"), seed=3)
    for label in bots_answers(session.game):
        session.answer(next(option.id for option in session.game.question.options if option.label == label))
    return session


@pytest.mark.parametrize("above", ["            # A comment.\n", "\n"])
def test_a_comment_or_a_blank_line_does_not_change_the_story(tmp_path, above):
    rules = shutil.copytree(bundled.folder("tables") / "gauntlet", tmp_path / "gauntlet") / "rules.yaml"
    text = rules.read_text(encoding="utf-8")
    assert BLOW in text
    rules.write_text(text.replace(BLOW, above + BLOW), encoding="utf-8")
    usual, edited = (gauntlet(folder).journal.events for folder in (None, rules.parent))
    assert any(getattr(event.change, "follows_say", False) for event in edited)
    assert beats(edited) == beats(usual)


def test_the_words_of_a_change_matter_to_neither_the_story_nor_the_score():
    session = gauntlet()
    events = session.journal.events
    before = beats(events), break_down_score(session)
    events[:] = [replace(event, text="?", detail="?") if event.change else event for event in events]
    assert (beats(events), break_down_score(session)) == before
    assert before[1].items


def test_a_journal_keeps_each_sort_of_change_under_keys_that_the_last_release_knows(load, tmp_path):
    steps = "        - gain: (1 / 3) gold\n        - set: health = 4\n        - let: find"
    session = start(load(VAULT.replace("        - let: find", steps)), save := tmp_path / "game.json")
    session.answer("dig")
    changes = [event.change for event in session.journal.events]
    assert {ItemChange("", "Rope", True), StatSet("", "Health", 4)} <= set(changes)
    assert StatChange("", "Gold", Fraction(1, 3), True, Fraction(1, 3)) in changes
    assert [event.change for event in resume(save).journal.events] == changes
    first, *lines = map(json.loads, journal_of(save).read_text().splitlines())
    keys = {key for line in lines for event in line["events"] for key in event}
    assert (first["format"], keys) == (1, {"kind", "text", "seat", "detail", "minor", "place", "data"})


def play_on(session):
    """To the end, in those games that giving up or always taking the first option will end."""
    for _ in range(30):
        if not (question := session.game.question):
            return
        options = sorted(question.options, key=lambda option: not option.gives_up)
        session.answer(options[0].id if options else question.min)


@pytest.mark.parametrize("saved", RELEASED)
def test_a_released_save_has_the_story_and_the_score_that_the_release_gave_it(tmp_path, saved):
    release, name = saved.split("/")
    save = shutil.copytree(RELEASES / release / "saves", tmp_path / "saves") / f"{name}.json"
    session = resume(save, pack=str(frozen(name, release)), variants=json.loads(save.read_bytes())["variants"])
    story = [
        [beat.text, beat.tone, *(f"{text} {tone}".strip() for text, tone in beat.outcomes), *beat.dice]
        for beat in beats(session.journal.events)
    ]
    assert [" | ".join(filter(None, parts)) for parts in story] == RELEASED[saved]["story"]
    session.slot = None
    play_on(session)
    assert [[str(amount), cause] for amount, cause in break_down_score(session).items] == RELEASED[saved]["score"]
