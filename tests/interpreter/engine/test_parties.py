"""Parties: one player with several members, who act in turn."""

import json
import re

import pytest
from support.paths import DOCS

from dungeonrules import Game, PackError
from dungeonrules.session.saving.playthrough import Playthrough
from dungeonrules.tools.lint import lint

PARTY = """
game: {player: company, players: 1-2}
kinds:
  companies: {stats: {gold: 0, rounds: 0}}
  heroes: {stats: {life: 2}}
  monsters:
companies: [company]
heroes: [ann, bob, cat]
monsters: [rat]
start:
  - for each in players:
      - for hero in heroes: {each gains: hero}
  - spawn: rat
actions:
  fight:
    when: here.monsters
    for: me.heroes where it.life > 0
    wait: {do: {player gains: life gold}}
    trip: {do: {last(player.heroes) loses: 2 life}}
    slay: {do: {remove: first(here.monsters)}}
    ponder: {do: {choose: bet from 1 to 2}}
    then: {gain: 1 rounds}
  calm:
    leave: {do: {win: Home.}}
"""


def ids(game):
    return [option.id for option in game.question.options]


def reopened(game, pack=None):
    return Playthrough.restore(pack or game.pack, json.loads(json.dumps(game.stored())))[0]


def found(path):
    """The code of each problem, and the line that it is on."""
    return [(problem.code, problem.at.source_line.strip()) for problem in lint(path)]


def test_each_member_acts_in_turn_and_then_comes_once_a_round(load):
    game, asked = Playthrough(load(PARTY), 1), []
    for answer in ("wait", "ponder", 1, "wait", "trip", "wait", "slay"):
        asked.append((game.question.actor, game.view().stats["rounds"]))
        game.answer(answer)
        game = reopened(game)
    assert asked == [("Ann", 0), ("Bob", 0), ("Bob", 0), ("Cat", 0), ("Ann", 1), ("Bob", 1), ("Ann", 2)]
    assert (game.question.actor, ids(game), game.view().stats) == ("", ["leave"], {"gold": 6, "rounds": 3})
    assert game.undo()
    assert (game.question.actor, game.view().stats["rounds"]) == ("Ann", 2)


def test_a_player_keeps_the_turn_for_the_whole_round(load):
    game, seats = Game(load(PARTY), 1, players=2), []
    for _ in range(7):
        seats.append(game.question.seat)
        game.answer("wait")
    assert seats == [1, 1, 1, 2, 2, 2, 1]


def test_simulate_covers_the_members_and_a_search_answers_for_them(write, run):
    pack = write(PARTY + "bots: {seer: {searches: [wait, slay, leave]}}")
    report = json.loads(run("simulate", pack, "--games", 2, "--jobs", 1, "--json").stdout)
    assert (report["actions"]["mean"], report["stats"]["bob.life"]["mean"]) == (2, 2)


@pytest.mark.parametrize(
    ("old", "new", "fix"),
    [
        ("player gains: life", "gain: life", "`player gains: life gold`"),
        ("gains: life gold", "gains: rounds gold", "`player.rounds`"),
        ("for: me.heroes", "for: hero in me.heroes", "`for: me.heroes where it.life > 0`"),
        ("{remove: first(here.monsters)}", "{if player does dare: stop}", "`hero does: test_luck as lucky`"),
    ],
)
def test_a_slip_in_a_party_gets_one_message_with_its_mend(old, new, fix, write):
    (problem,) = lint(write(PARTY.replace(old, new)))
    assert fix in problem.fix


def test_lint_sees_what_can_never_reach_anyone(write):
    pack = """
        game: {player: party}
        kinds: {parties: , heroes: {stats: {life: 5, guard: 0}}, items: }
        parties: [party]
        heroes:
          dwarf: {before losing life: stop}
        items:
          helmet: {before losing life: stop}
          lantern: {gives: {guard: 1}}
          totem: {before trap: stop}
        rules: {trap: {say: Click.}}
        start: [gain: dwarf, gain: helmet, gain: lantern, first(me.heroes) gains: totem]
        actions: {main: {go: {do: trap}, leave: {do: {win: Out.}}}}
    """
    assert [(code, line.split(":")[0]) for code, line in found(write(pack))] == [
        ("out-of-reach", name) for name in ("helmet", "lantern", "totem")
    ]
    mended = pack.replace("gain: helmet, gain: lantern", "first(me.heroes) gains: any(items)")
    assert found(write(mended.replace("do: trap", "do: {first(me.heroes) does: trap}"))) == []


def test_turns_pass_after_an_edit_has_taken_the_party_off_its_menu(load):
    game = Playthrough(load(PARTY), 1, players=2)
    game.answer("wait")
    alone = PARTY.replace("    for: me.heroes where it.life > 0\n", "").replace("life gold", "1 gold")
    game, seats = Playthrough.restore(load(alone), game.stored())[0], []
    for _ in range(4):
        seats.append(game.question.seat)
        game.answer("wait")
    assert seats == [1, 2, 1, 2]


def test_turns_pass_after_ends_has_cut_a_round_short(load):
    text = PARTY.replace("leave: {do: {win: Home.}}", "leave: {do: {say: Not yet.}}")
    game = Game(load(text + "ends:\n  - if gold > 0: {remove: first(here.monsters)}\n"), 1, players=2)
    seats = []
    for answer in ("wait", "leave", "leave", "leave"):
        seats.append(game.question.seat)
        game.answer(answer)
    assert seats == [1, 2, 1, 2]


SCOUTS = """
game: {player: troop}
kinds:
  troops: {stats: {scouts_out: {start: [], type: list of scouts, bookkeeping: true}}}
  scouts: {stats: {water: 5}}
  tiles:
troops: [troop]
scouts:
  ida: {symbol: I}
  lost_boy: {symbol: L}
tiles: {sand: , well: {symbol: W}}
maps:
  desert:
    shape: grid
    shown: explored
    terrain: sand
    drawing: |
      @ . I W . L
    legend: {I: ida, L: lost_boy, W: well}
start:
  - build: desert
  - set: scouts_out = everywhere(scouts) where it is ida
  - move: me to map
actions:
  march:
    for: scouts_out
    east:
      do:
        - move: me to beyond(here, east)
        - lose: 2 water
        - last(everywhere(scouts)) loses: 1 water
"""


def test_a_member_on_a_board_explores_as_a_player_does(write, run):
    before = run("play", write(SCOUTS), input="map\n").stdout
    assert "I Ida" in before
    assert "W Well" not in before
    after = run("play", write(SCOUTS), input="east\nmap\n").stdout
    assert "Ida loses 2 Water" in after
    assert "W Well" in after
    assert "Lost boy" not in after  # of the party's kind, but not found yet


def test_a_member_who_enters_an_unknown_place_rolls_it(load):
    text = SCOUTS.replace("tiles: {", "tiles: {haze: , ").replace(
        "    terrain: sand\n", "    terrain: sand\n    unknown: haze\n"
    )
    text = (
        text.replace("I W . L", "I ? . L")
        .replace("W: well", '"?": haze')
        .replace("- lose: 2 water", "- say: At $here.")
    )
    assert "At Sand." in [event.text for event in Game(load(text), 1).answer("east")]


GENRES = (DOCS / "genres.md").read_text(encoding="utf-8")
APART = re.search(r"### A party on a board.*?```yaml\n(.*?)```", GENRES, re.S)[1]


def test_members_who_stand_apart_keep_their_order_and_meet_their_own_cells(load):
    game = Game(load(APART), seed=1)
    for answer in ("run", "b2", "run", "e1", "run", "b1"):  # Bess passes Olly, who puts out a fire; she enters smoke
        game.answer(answer)
    (crew,) = game.view().panels
    assert [(name.text, breath.value) for name, breath in crew.lines] == [("Bess", 6 - 1 - 2), ("Olly", 6 - 1)]
    assert "@" not in repr(game.view().map)


def test_a_member_who_stands_apart_is_told_of_the_players_stats(load):
    game = Game(load(APART.replace("lose: 1 breath", "do: muster") + "rules: {muster: {say: $crew}}"), seed=1)
    game.answer("run")
    with pytest.raises(PackError) as caught:
        game.answer("b2")
    assert "`player.crew`" in caught.value.problems[0].fix
