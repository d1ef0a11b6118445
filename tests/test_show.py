import re

import pytest
from markdown_it import MarkdownIt
from rich.cells import cell_len

import dungeonrules
from dungeonrules import bundled

PACK = """
    game: {player: walker}
    settings:
      bite: 1d4 + 1   # what a beast does
    kinds:
      people:
        stats:
          health: {start: 10, min: 0, max: 12}
          luck: {start: 0, min: 0, max: 2}
      beasts:
        stats: {size: 1}
        fields: {teeth: number}
    people:
      walker:
    beasts:
      rat: {teeth: 1d4, about: Small and cross.}
      wolf: {size: 3, teeth: bite}
      stoat:
        teeth: 2
        gives: {luck: 2}
        after losing health:
          - remove: this
    tables:
      weather:
        roll: 2d6
        rows: {2-4: Storm, 5-9: Cloud, 10+: Sun}
      path:
        roll: 1d4 + luck
        rows:
          1: {roll: weather}
          2:
            - say: Ouch, says $me.
            - lose: 2 * bite health
          3:
            - if health <= 3:
                - fail: Too tired.
            - else:
                - set: health = health + 1
          4:
            - choose:
                Hide: {do: wait}
                Shout: {spawn: wolf}
          5+: {gain: any(beasts)}
      mood:
        rows: {0 or less: Glum, 1+: Glad}
    rules:
      wait:
        - stop
"""


@pytest.fixture
def show(run, write):
    """The lines, with the spaces between columns made single."""

    def show(*words, pack=PACK):
        result = run("show", write(pack), *words)
        assert result.exit_code == 0, result.stderr
        return [" ".join(line.split()) for line in result.stdout.splitlines()]

    return show


def test_a_table_has_its_chances(show):
    # 6, 24 and 6 of the 36 ways to roll two dice.
    assert show("weather") == [
        "Weather",
        "Roll 2d6.",
        "Roll Chance Result",
        "2-4 16.7% Storm",
        "5-9 66.7% Cloud",
        "10+ 16.7% Sun",
    ]


def test_a_chart_has_none(show):
    assert show("Mood") == ["Mood", "Look up Result", "0 or less Glum", "1+ Glad"]


def test_steps_are_put_into_words(show):
    assert show("path")[1:] == [
        "Roll 1d4 + luck. Chances are for a new game.",
        "Roll Chance Result",
        "1 25.0% Roll on Weather.",
        "2 25.0% “Ouch, says [your name].” Lose 2 × (1d4 + 1) health.",
        "3 25.0% If health ≤ 3: “Too tired.” You lose.",
        "Otherwise: Add 1 to health.",
        "4 25.0% Choose one:",
        "• Hide: → Wait.",
        "• Shout: Bring in wolf.",
        "5+ – Gain one of the beasts at random.",
    ]


def test_a_kind_is_a_table_of_its_entries(show):
    assert show("beasts")[1:] == [
        "Name Size Teeth Notes",
        "Rat 1 1d4 Small and cross.",
        "Wolf 3 1d4 + 1",
        "Stoat 1 2 Gives: luck +2",
        "After losing health: Remove this one.",
    ]
    assert show("wolf", "--set", "bite=7")[2:] == ["Wolf 3 7"]
    assert "Walker Health: 10 (0 to 12)" in show("people")


def test_the_whole_book_has_settings_and_rules(show):
    assert {"Bite 1d4 + 1 (what a beast does)", "Wait Go no further.", "Weather", "Beasts"} <= set(show())


def test_a_wrong_name_gets_the_nearest(run, write):
    result = run("show", write(PACK), "wether")
    assert result.exit_code == 1
    assert "Did you mean `weather`?" in result.stderr


def test_a_table_too_large_to_work_out_is_still_shown(show):
    lines = show(pack="tables: {heap: {roll: 1000d1000kh500, rows: {500+: Lots}}}")
    assert "The chances cannot be worked out." in lines[-3]
    assert lines[-1] == "500+ Lots"


def test_text_stays_text(run, write):
    texts = ["[bold]a|b[/bold]", "*x* _y_ `z` ~~w~~", "<script>&amp;", "![a](b) \\", ":skull: # 1. costs $5"]
    rows = "".join(f"\n      - '{text}'" for text in texts)
    pack = write(f'game: {{title: "<b>\\e[31m", about: "1. - # x"}}\ntables:\n  odd:\n    rows:{rows}')
    terminal = run("show", pack).stdout
    assert all(text in terminal for text in texts)
    assert "\x1b" not in terminal
    tokens = MarkdownIt().enable(["table", "strikethrough"]).parse(run("show", pack, "--markdown").stdout)
    parts = [part for token in tokens for part in token.children or ()]
    assert {part.type for part in parts} == {"text"}
    assert {*texts, "1. - # x", "<b>\ufffd[31m"} <= {part.content for part in parts}


@pytest.mark.parametrize("game", bundled.games())
def test_each_game_is_whole_and_fits_the_screen(run, game):
    rules, book = dungeonrules.load(game), run("show", game, env={"COLUMNS": "80"}).stdout
    assert max(map(cell_len, book.splitlines())) <= 80
    assert not re.search(r"\$[a-z(]", book)
    for name in (*rules.rules, *rules.settings, *(entry.id for entry in rules.entries.values() if entry.plays)):
        assert name.replace("_", " ") in book.lower()
    assert book.count("Roll  ") >= sum(bool(table.roll) for table in rules.tables.values())
    assert "cannot be worked out" not in book
