"""Piles of cards, and the pages of a gamebook."""

import json

import pytest

import dungeonrules
from dungeonrules import Game, PackError, bundled
from dungeonrules.session.saving.playthrough import Playthrough
from dungeonrules.tools.lint import lint
from dungeonrules.tools.rulebook.book import rulebook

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


def ids(game):
    return [option.id for option in game.question.options]


def barred(game):
    return [(each.option.id, each.why, each.place) for each in game.question.unavailable]


def reopened(game, pack=None):
    return Playthrough.restore(pack or game.pack, json.loads(json.dumps(game.stored())))[0]


def found(path):
    """The code of each problem, and the line that it is on."""
    return [(problem.code, problem.at.source_line.strip()) for problem in lint(path)]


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
    stats = reopened(game).runtime.world.player.stats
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


def test_odds_can_turn_to_a_page(write, run):
    book = "game: {player: me_}\nkinds: {people: }\npeople: [me_]\nstart: {turn_to: porch}\npages:\n"
    book += "  porch: {choices: {Knock: hall}}\n  hall: {do: [{if 1d4 = 1: {win: In.}}, {fail: Out.}]}\n"
    printed = run("odds", "turn_to: hall", "--pack", write(book)).stdout
    assert "25.0%  Victory" in printed
    assert "75.0%  Defeat" in printed
