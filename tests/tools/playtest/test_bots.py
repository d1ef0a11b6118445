"""Bots in `simulate`: searches, and the label on a bot that reads a secret."""

import json

import pytest
from replays import released
from support.bundled_packs import load as bundled

from dungeonrules import limits
from dungeonrules.tools.playtest.simulation.games import SimulationConfig


def report(run, *words):
    return json.loads(run(*words, "--json").stdout)


SEARCH = """
    actions:
      vault:
        work: {do: {%s}}
        trip: {do: {fail: Caught.}}
    ends: {if %s: {win: Open.}}
    bots:
      seer: {searches: [work, trip]}
"""


@pytest.mark.parametrize(
    "progress", [("gain: 1 loot", "loot = 3"), ('set: "cards = cards + [1]"', "count(cards) = 5")], ids=str
)
def test_a_search_bot_tells_positions_apart_by_any_stat(thief_pack, run, progress):
    found = report(run, "simulate", thief_pack(SEARCH % progress), "--games", 20)
    assert (found["outcomes"]["win"], found["bot_gave_up"]) == (20, 0)


def test_a_search_that_gives_up_is_reported(thief_pack, run, monkeypatch):
    monkeypatch.setattr(limits, "SEARCH_FUEL", 2_000)
    rules = thief_pack(SEARCH % ("gain: 1 loot", "loot = 1000"))
    assert report(run, "simulate", rules, "--games", 3)["bot_gave_up"] == 3
    assert "The search bot seer gave up in 3 of 3 games" in run("simulate", rules, "--games", 3).output
    assert "gave up a search" in run("play", rules, "--bot", "seer", "--seed", 1).output


PEEKING = """
    game: {player: hero}
    kinds:
      heroes:
        stats:
          deck: {start: shuffled(cards)FACE}
      cards:
      rooms:
        fields: {width: number, height: number, exits: number}
        every: {width: 3, height: 3, exits: 2}
    heroes: [hero]
    cards: [good, bad]
    rooms: [hall, vault]
    maps:
      keep: {shape: rooms, area: hall, start: hall, goal: vault, shown: SHOWN}
    start: {build: keep}
    screen: {sheet: {show: [Cards: LINE]}}
    actions:
      main:
        go: {each: way in exits(here), do: {move: "me to beyond(here, way)"}}
        quit: {do: {tie: Home.}}
    bots:
      sly: {plays: [go: "PICK"]}
"""
WAY_ON = "first(options where beyond(here, it) = first(route(here, first(map.rooms where it is vault))))"


@pytest.mark.parametrize(
    ("face", "line", "shown", "pick", "sees"),
    [
        (", face_down: true", "$deck", "always", "first(deck) is good", True),
        (", face_down: true", "$deck", "always", "count(deck) > 1", False),
        ("", "$(count(deck))", "always", "first(deck) is good", True),
        (", face_down: false", "$(count(deck))", "always", "first(deck) is good", False),
        ("", "$deck", "always", "first(deck) is good", False),
        ("", "$deck", "explored", WAY_ON, True),
        ("", "$deck", "explored", "count(reachable(here)) > 2", True),
        ("", "$deck", "explored", "last(exits(here))", False),
        ("", "$deck", "always", WAY_ON, False),
    ],
)
def test_a_bot_that_reads_a_secret_is_labelled(run, write, face, line, shown, pick, sees):
    pack = PEEKING.replace("FACE", face).replace("LINE", line).replace("SHOWN", shown).replace("PICK", pick)
    words = "simulate", write(pack), "--games", 1, "--max-actions", 5
    assert json.loads(run(*words, "--json").stdout)["bot_sees_everything"] == sees
    assert ("sees everything" in run(*words).output) == sees


def test_only_the_bundled_search_bot_sees_everything():
    assert not SimulationConfig.of(bundled("valhalla")).sees_everything
    assert not SimulationConfig.of(released("valhalla")).sees_everything
    assert SimulationConfig.of(bundled("labyrinth", "small")).sees_everything
