"""Foundry's roll tables and Datasworn's books."""

import json

import pytest
from support.import_output import messages

from dungeonrules import limits

GEMS = {"_id": "gems01", "name": "Gems", "results": [{"text": "jet", "weight": 3}, {"text": "opal", "weight": 1}]}


def purse(*results, **more):
    ranged = [{"range": [face, face]} | result for face, result in enumerate(results, 1)]
    return {"name": "Purse", "formula": f"1d{len(results)}", "results": ranged} | more


@pytest.mark.parametrize(
    "link",
    [
        {"type": 1, "text": "Gems", "collection": "RollTable", "resultId": "gems01"},
        {"type": 2, "text": "Gems", "documentCollection": "mine.loot", "documentId": "gems01"},
        {"type": "document", "text": "Gems", "documentCollection": "RollTable", "documentId": "gems01"},
        {"type": "document", "name": "Gems", "documentUuid": "Compendium.mine.loot.RollTable.gems01"},
        {"type": "text", "description": "<p>@UUID[RollTable.gems01]{Gems}</p>"},
        {"type": 0, "text": "@RollTable[Gems]"},
    ],
)
def test_a_foundry_link_is_a_roll(imported, odds, link):
    imported(json.dumps([purse({"text": "Lint"}, link), GEMS]), "x.json")
    assert odds("purse") == {"Lint": "1/2", "jet": "3/8", "opal": "1/8"}


def test_tables_in_several_files_roll_on_each_other(imported, odds, write):
    text = json.dumps(purse({"text": "One of @UUID[RollTable.gems01]{the gems}"}))
    assert imported(text, "x.json", [(1, "not-rollable")]) == {"purse": ("1d1", {"1": "One of the gems"})}
    imported(text, "x.json", options=[write(json.dumps(GEMS), "gems.json")])
    assert odds("purse") == {"One of the gems (jet)": "3/4", "One of the gems (opal)": "1/4"}


def test_a_compendium_has_a_table_on_each_line(imported):
    assert list(imported(f"{json.dumps(GEMS)}\n{json.dumps(purse({'text': 'Lint'}))}\n", "x.db")) == ["gems", "purse"]


@pytest.mark.parametrize(
    ("result", "text"),
    [
        ({"text": "[[2d4]] pence, [[/r d6x[luck] # why]] pins"}, "$(2d4) pence, $(1d6!) pins"),
        ({"text": "[[/gmroll 1d4]]{A few} pins"}, "A few ($(1d4)) pins"),
        ({"text": "[[/check nerve]]{Be brave} or be &amp;Reference[afraid]"}, "Be brave or be afraid"),
        ({"text": "A @UUID[Actor.abc]{newt} with $gold"}, "A newt with $$gold"),
        ({"name": "Pin", "description": "<p>Bent.</p><p>Sharp 📌</p>"}, "Pin: Bent. Sharp 📌"),
        ({"type": "document", "name": "Newt", "documentUuid": "Actor.abc"}, "Newt"),
        ({"type": "pack", "text": "Newt", "documentCollection": "mine.stable", "documentId": "abc"}, "Newt"),
    ],
)
def test_foundry_text(imported, result, text):
    assert imported(json.dumps(purse(result)), "x.json") == {"purse": ("1d1", {"1": text})}


def test_foundry_gives_every_result_that_a_roll_falls_in(imported):
    table = purse({"text": "Lint", "range": [1, 3]}, {"text": "Pin", "range": [3, 4]}, formula="1d4")
    assert imported(json.dumps(table), "x.json") == {"purse": ("1d4", {"1-2": "Lint", "3": "Lint; Pin", "4": "Pin"})}


def test_drawing_without_replacement_is_a_warning(imported):
    assert imported(json.dumps(purse({"text": "Lint"}, replacement=False)), "x.json", [(1, "guessed-roll")])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"name": "A", "formula": "1d4", "results": [\n{"text": "a", "range": [1, 3]}]}', (2, "off-table")),
        ('{"name": "A", "formula": "1d4", "results": [\n{"text": "a", "range": [1]}]}', (2, "bad-range")),
        ('{"name": "A", "results": [\n{"text": "a"},\n{"text": null}]}', (3, "bad-table")),
        ('{"name": "A",\n"results": [}', (2, "bad-table")),
        ('{"name": "A"}', (1, "bad-table")),
        ("[" * 5000, (1, "limit")),
        ("[" * (limits.YAML_DEPTH + 1), (1, "limit")),
        ("[" * limits.YAML_DEPTH, (1, "bad-table")),
        ('{"name": "' + "[" * 5000 + '"}', (1, "bad-table")),
    ],
    ids=range(9),
)
def test_mistakes_in_json_are_named_by_their_lines(run, write, text, message):
    result = run("import", write(text, "x.json"))
    assert (result.exit_code, result.stdout, messages(result)) == (1, "", [message])


BOOK = """
_id: marsh
datasworn_version: 0.1.0
oracles:
  fen:
    name: Fen
    _source:
      title: The Marsh Book
      authors: [{name: The Fen Society}]
      license: https://example.org/licence
    contents:
      bird:
        name: Bird
        dice: 1d2
        rows:
          - {roll: {min: 1, max: 1}, text: heron}
          - {roll: {min: 2, max: 2}, text: snipe}
          - {roll: null, text: dodo}
      sight:
        name: Sight
        column_labels: {text2: Sound}
        rows:
          - {roll: {min: 1, max: 20}, text: "__Mist__, so [Rest](datasworn:move:marsh/camp/rest)", text2: none}
          - roll: {min: 21, max: 40}
            text: "[Bird](datasworn:oracle_rollable:marsh/fen/bird)"
            oracle_rolls: [{oracle: "oracle_rollable:marsh/fen/bird"}]
          - roll: {min: 41, max: 60}
            text: A pair
            oracle_rolls: [{oracle: marsh/oracles/fen/bird, number_of_rolls: 2, duplicates: keep}]
          - {roll: {min: 61, max: 80}, text: A nest, template: {text: "A {{text>oracle_rollable:marsh/fen/bird}} nest"}}
          - {roll: {min: 81, max: 100}, text: Roll again., oracle_rolls: [{oracle: null}]}
truths:
  tide:
    name: Tide
    options:
      - {roll: {min: 1, max: 50}, summary: It rises., description: Slowly.}
      - {roll: {min: 51, max: 100}, description: It falls.}
"""


def test_a_datasworn_book(imported, tmp_path):
    sights = {
        "1-20": "Mist, so Rest; Sound: none",
        "21-40": "$(bird)",
        "41-60": "A pair: $(bird); $(bird)",
        "61-80": "A $(bird) nest",
        "81-100": "Roll again. $(sight)",
    }
    assert imported(BOOK, "x.yaml") == {
        "bird": ("1d2", {"1": "heron", "2": "snipe"}),
        "sight": ("1d100", sights),
        "tide": ("1d100", {"1-50": "It rises. Slowly.", "51-100": "It falls."}),
    }
    comments = [line for line in (tmp_path / "imported.yaml").read_text("utf-8").splitlines() if "# >" in line]
    for kept in ("The Marsh Book", "The Fen Society", "https://example.org/licence", "dodo"):
        assert sum(kept in line for line in comments) == 1


def test_a_link_to_a_table_that_was_left_out_is_text(run, write):
    result = run("import", write(BOOK.replace("dice: 1d2", "dice: 1d3"), "x.yaml"))
    assert messages(result) == [(16, "off-table"), (23, "not-rollable")]
    assert "21-40: Bird\n" in result.stdout


def test_a_roll_with_other_dice_is_not_made_with_the_tables_own(imported):
    book = BOOK.replace('marsh/fen/bird"}]', 'marsh/fen/bird", dice: 1d1}]')
    assert "$(" not in imported(book, "x.yaml", [(24, "not-rollable")])["sight"][1]["21-40"]
