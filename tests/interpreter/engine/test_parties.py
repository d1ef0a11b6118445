"""Parties, decks and pages; and options that stay on the menu with their reasons."""

import json

import pytest

import dungeonrules
from dungeonrules import Game, PackError, WrongAnswer, bundled
from dungeonrules.analysis.rulebook import rulebook
from dungeonrules.engine.saving.playthrough import Playthrough
from dungeonrules.lint import lint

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

DECK = """
game: {player: dealer}
kinds:
  people:
    stats:
      deck: {start: spades + hearts, face_down: true}
      hand: {start: [], type: list of cards}
  cards: {fields: {rank: number}}
people: [dealer]
cards:
  spades: {each: rank in 2 to 4}
  hearts: {each: "rank in 2, 14", colour: red}
actions:
  main:
    go:
      do:
        - STEPS
    show: {each: card in hand, do: {win: Done.}}
"""

BOOK = """
game: {player: reader}
kinds: {people: {stats: {gold: 0}}, monsters: }
people: [reader]
monsters: [wolf]
start: {turn_to: 1}
actions:
  fight:
    when: here.monsters
    slay: {do: {remove: first(here.monsters)}}
pages:
  1:
    text: A gate.
    choices:
      Bribe:
        - when: gold > 0
        - why_not: you have $gold gold
        - turn_to: 3
      Climb: 2
  2:
    text: A wolf, and a coin.
    do: [spawn: wolf, gain: 1 gold]
    when: not here.monsters
    choices: {Go back: 1}
  3:
    do: {win: Inside.}
"""

SHOP = """
game: {player: buyer}
kinds: {people: {stats: {gold: 2}}, wares: {fields: {price: number}, stats: {wear: 0}}}
people: [buyer]
wares: {rope: {price: 1}, sword: {price: 5}, lamp: {price: 2}}
start: [gain: 2 rope, spawn: rope in me with wear = 1]
actions:
  main:
    rest: {when: gold > 2, why_not: a bed costs 3, key: r, do: stop}
    buy: {each: ware in wares, when: ware.price <= gold, why_not: $(ware.price - gold) short, do: stop}
    sell: {each: ware in me.wares, when: gold = 0, why_not: you are not desperate, do: stop}
    hide: {when: gold = 0, why_not: $("later" if gold = 1), do: stop}
    drop: {do: {choose: ware from me.wares}}
    haggle:
      do:
        - choose:
            Smile:
            Bribe: {when: gold > 4, why_not: too poor, win: Done.}
            Leave:
"""


def ids(game):
    return [option.id for option in game.question.options]


def barred(game):
    return [(each.option.id, each.why, each.place) for each in game.question.unavailable]


def reopened(game, pack=None):
    return Playthrough.restore(pack or game.pack, json.loads(json.dumps(game.stored())))[0]


def found(path):
    """The code of each problem, and the line that it is on."""
    return [(problem.code, problem.at.source_line.strip()) for problem in lint(path)]


def test_an_option_that_cannot_be_taken_keeps_its_place_and_says_why(load):
    game = Game(load(SHOP), 1)
    assert ids(game) == ["rope", "lamp", "drop", "haggle"]
    assert barred(game) == [("rest", "a bed costs 3", 0), ("sword", "3 short", 1), ("sell", "you are not desperate", 2)]
    with pytest.raises(WrongAnswer, match="3 short"):
        game.answer("sword")
    game.answer("haggle")
    assert (ids(game), barred(game)) == (["smile", "leave"], [("bribe", "too poor", 1)])


def test_only_things_that_cannot_be_told_apart_are_the_same_option(load):
    game = Game(load(SHOP), 1)
    game.answer("drop")
    assert [option.same_as for option in game.question.options] == ["", "rope", ""]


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


@pytest.mark.parametrize(
    ("steps", "deck", "hand"),
    [
        ("draw: 2 from deck to hand", "s4 h2 h14", "s2 s3"),
        ("[draw: card from deck, move: card to deck]", "s3 s4 h2 h14 s2", ""),
        ("[draw: 3 from deck to hand, move: spades_3 from hand to deck]", "h2 h14 s3", "s2 s4"),
        ("[draw: 2 from deck to hand, move: hand to deck]", "s4 h2 h14 s2 s3", ""),
        ("move: deck where it is hearts from deck to hand", "s2 s3 s4", "h2 h14"),
        ("move: deck to deck", "s2 s3 s4 h2 h14", ""),
    ],
)
def test_piles(steps, deck, hand, load):
    game = Playthrough(load(DECK.replace("STEPS", steps)), 1)
    game.answer("go")
    stats = reopened(game)._run.world.player.stats
    assert [" ".join(f"{card.id[0]}{card.constants['rank']}" for card in stats[pile]) for pile in stats] == [deck, hand]
    assert game.undo()
    assert ids(game) == ["go"]


def test_a_card_has_its_own_id_and_colour(load):
    game = Game(load(DECK.replace("STEPS", "draw: 4 from deck to hand")), 1)
    game.answer("go")
    assert [(each.id, each.colour) for each in game.question.options[3:]] == [("spades_4", ""), ("hearts_2", "red")]


@pytest.mark.parametrize(
    ("step", "code"),
    [
        ("draw: 6 from deck to hand", "empty-pile"),
        ("draw: card from hand", "empty-pile"),
        ("move: spades_2 from hand to deck", "no-value"),
        ("draw: card from cards", "not-a-stat"),
        ("move: 3 to deck", "wrong-type"),
        ("draw: 2 from deck", "bad-expression"),
    ],
)
def test_a_bad_draw_gets_a_message_at_its_line(step, code, write):
    assert found(write(DECK.replace("STEPS", step))) == [(code, f"- {step}")]


def test_a_book_is_read_saved_and_taken_back(load):
    game = Playthrough(load(BOOK), 1)
    assert (game.events[-1].text, barred(game)) == ("A gate.", [("bribe", "you have 0 gold", 0)])
    for offered in (["climb"], ["slay"], ["go_back"]):
        assert ids(game) == offered
        game.answer(offered[0])
        game = reopened(game)
    assert ids(game) == ["bribe", "climb"]
    with pytest.raises(PackError, match="no longer have `1`"):
        reopened(game, load(BOOK.replace(" 1:", " 7:").replace("to: 1", "to: 7").replace("back: 1", "back: 7")))
    assert game.undo()
    assert ids(game) == ["go_back"]


def test_a_page_serves_a_conversation_and_then_closes(load):
    pack = load("""
        actions: {main: {talk: {do: {turn_to: hermit}}, leave: {do: {win: Out.}}}}
        pages: {hermit: {text: Hm?, choices: {Pardon?: hermit, Goodbye: }}}
    """)
    game = Game(pack, 1)
    for answer, offered in (("talk", "pardon"), ("pardon", "pardon"), ("goodbye", "talk")):
        game.answer(answer)
        assert ids(game)[0] == offered
    assert lint(pack.origin.pack) == []


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("Go back: 1", "Go back: 41", ("unknown-name", "choices: {Go back: 41}")),
        ("turn_to: 3", "win: Bribed.", ("unused", "3:")),
        ("do: {win: Inside.}", "text: Inside.", ("dead-end", "3:")),
        ("Go back: 1", "Go back: {say: Hm.}", ("dead-end", "choices: {Go back: {say: Hm.}}")),
        ("do: {win: Inside.}", "do: {turn_to: 3}", ("circle", "do: {turn_to: 3}")),
        ("text: A gate.", "txet: A gate.", ("unknown-key", "txet: A gate.")),
        ("3:\n    do: {win: Inside.}", "3: Inside.", ("wrong-shape", "3: Inside.")),
        ("turn_to: 3", "turn to: 3", ("unknown-verb", "- turn to: 3")),
    ],
)
def test_a_slip_in_a_book_gets_a_message_at_its_line(old, new, problem, write):
    assert found(write(BOOK)) == []
    assert problem in found(write(BOOK.replace(old, new)))


@pytest.mark.parametrize(
    ("kind", "name", "words"),
    [("deck", "spades", "One for each Rank: 2 to 14."), ("gamebook", "jetty", "Turn to Boathouse.")],
)
def test_show_finds_a_suit_and_a_page(kind, name, words):
    (section,) = rulebook(dungeonrules.load(bundled.starters()[kind]), name)
    assert words in " ".join(line.text for line in section.rows[-1].lines)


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


def test_odds_can_turn_to_a_page(write, run):
    book = "game: {player: me_}\nkinds: {people: }\npeople: [me_]\nstart: {turn_to: porch}\npages:\n"
    book += "  porch: {choices: {Knock: hall}}\n  hall: {do: [{if 1d4 = 1: {win: In.}}, {fail: Out.}]}\n"
    printed = run("odds", "turn_to: hall", "--pack", write(book)).stdout
    assert "25.0%  Victory" in printed
    assert "75.0%  Defeat" in printed
