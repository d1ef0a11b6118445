"""Two games that differ only in their secrets look the same, and have the same stakes."""

from random import Random

import pytest
from support.bundled_packs import load as bundled
from support.sessions import any_answer, typed

import dungeonrules
from dungeonrules.interpreter.engine.execution.things import create, move
from dungeonrules.interpreter.model.things import Place
from dungeonrules.session.saving.playthrough import Playthrough
from dungeonrules.session.stakes_text import in_full, menu_phrases
from dungeonrules.tools.lint import lint
from dungeonrules.tools.odds.stakes import Lookahead
from dungeonrules.tools.odds.stakes.summary import End

CURSED = """
    game: {player: hero}
    settings: {secret: 1}
    kinds:
      heroes:
        stats:
          gold: 0
          curse: {start: secret + 1d100, hidden: true}
          deck: {start: "[secret, 9 - secret, 1d4]", face_down: true}
          hand: {start: "[]", type: list of number}
          tally: {start: 0, bookkeeping: true}
          limit: {start: secret, hidden: true}
          will: {start: 2, max: limit + 3}
        fields: {skill: stat}
    heroes:
      hero:
        skill: curse
        before losing will: [set: amount = amount + curse, let: sum = 1d6 + amount, set: amount = 1]
    formulas:
      doom: curse * 2
      tested(bonus): 1d20 + bonus + curse
    tables:
      omen: {roll: 1d6, type: number, rows: {1-6: secret}}
      fate:
        roll: 1d1 + first(deck)
        rows:
          2: Nothing.
          3+: Nothing.
    rules:
      peek: [result: first(deck)]
      toss: [let: side = 0, {if 1d1 + secret > 4: {set: side = 1}}, set: tally = side]
      mark: [set: tally = 1]
      face(level):
        - if 1d20 + 500 > level: {say: Faced.}
      guess(answer):
        - choose:
            Low: {if answer < 5: {win: Right.}}
            High: {if answer > 4: {win: Right.}}
    actions:
      main:
        try:
          do:
            STEPS
        pay: {do: [{gain: 1 gold}, {gain: 1 curse}, {gain: 1 tally}, {gain: tally gold}]}
"""
GUESS = "{choose: {Low: {if x < 5: {win: Right.}}, High: {if x > 4: {win: Right.}}}}"
ROLLS = [
    "{if 1d20 + 500 > curse: {say: Passed.}}",
    "{let: sum = 1d6 + doom}",
    "{let: sum = tested(2)}",
    "{let: sum = 1d6 * first(deck)}",
    "{let: sum = (secret + curse - curse)d6}",
    "{let: sum = 1d6 if curse > 18 else 1d8}",
    '{let: "sum = 1d6 + me[me.skill]"}',
    "[{let: x = curse}, {let: sum = 1d6 + x}]",
    "{do: face(curse)}",
    "{set: curse = 1d6 + secret}",
    "{gain: omen curse}",
    "{set: deck = sorted(deck by 1d1000 * secret)}",
    "[{let: x = peek}, {let: sum = 1d6 + x}]",
    "[{let: x = first(deck)}, {let: sum = 1d6 + x}]",
    "[{set: tally = curse}, {let: sum = 1d6 + tally}]",
    "[{if first(deck) < 5: {let: x = 1d6}}, {else: {let: x = 1d8}}]",
    "[{if first(deck) < 5: {do: face(1)}}, {else: {do: face(2)}}]",
    "{let: sum = 1d6 + max(will)}",
    "{lose: 1 will}",
    "{roll: fate}",
]
QUESTIONS = [
    f"[{{let: x = first(deck)}}, {GUESS}]",
    f"[{{draw: x from deck}}, {GUESS}]",
    f'[{{let: "x = any([secret])"}}, {GUESS}]',
    f"[{{secretly: {{let: x = secret + 1d1 - 1}}}}, {GUESS}]",
    f"[{{let: x = peek}}, {GUESS}]",
    f"[{{let: x = 1}}, {{if first(deck) > 4: {{set: x = 8}}}}, {GUESS}]",
    f"[{{let: x = first(deck)}}, {{if gold > 9: {{say: It is $x.}}}}, {GUESS}]",
    f"[{{let: x = first(deck)}}, {{ask: It is $x.}}, {{ask: Well?}}, {GUESS}]",
    "[{set: tally = first(deck)}, {choose: {Low: {if tally < 5: {win: Right.}}, High: []}}]",
    "[{if first(deck) < 5: {do: mark}}, {choose: {Low: {if tally: {win: Right.}}, High: []}}]",
    "[{secretly: {do: toss}}, {choose: {Low: {if tally: {win: Right.}}, High: []}}]",
    "{do: guess(first(deck))}",
    "[{if first(deck) < 5: {do: guess(1)}}, {else: {do: guess(8)}}]",
    "{secretly: {do: guess(secret + 1d1 - 1)}}",
    "{choose: {Low: {if first(deck) < 5: {win: Right.}}, High: {draw: 1 from deck to hand}}}",
]


def pair_of(load, steps, own_dice=False):
    packs = (load(CURSED.replace("STEPS", steps), settings=[f"secret={n}"]) for n in (1, 8))
    return [Playthrough(pack, 1, own_dice=own_dice) for pack in packs]


def seen(game):
    stakes = Lookahead(game).finish()
    told = [(event.kind, event.text, event.detail, event.data) for event in game.events]
    words = menu_phrases(game.pack, stakes), {id: (in_full(each), each.as_json()) for id, each in stakes.items()}
    return told, game.question, game.view(), words


@pytest.mark.parametrize("steps", ROLLS + QUESTIONS)
def test_hidden_stats_and_face_down_lists_do_not_leak(load, steps):
    pair = pair_of(load, steps)
    assert seen(pair[0]) == seen(pair[1])
    for game in pair:
        game.answer("try")
    assert seen(pair[0]) == seen(pair[1])


@pytest.mark.parametrize("steps", ROLLS)
def test_a_player_with_their_own_dice_rolls_only_what_the_story_shows(load, steps):
    asked = []
    for game in pair_of(load, steps, own_dice=True):
        assert game.question.kind == "menu"
        events, questions = game.answer("try"), []
        while game.question.kind == "die":
            questions.append(game.question)
            events += game.answer(1)
        assert len(questions) == sum(event.kind == "roll" for event in events)
        asked.append(questions)
    assert asked[0] == asked[1]


@pytest.mark.parametrize(
    ("before", "between"),
    [
        ("{gain: 1 gold}", "{if limit > 4: {gain: 1d6 curse}}"),
        ("{gain: 1 gold}", "{let: x = 1d6 if first(deck) > 4 else 0}"),
        ("{gain: 1 gold}", "{let: x = (limit - 1)d6}"),
        ("{let: x = first(deck)}", '{if x > 4: {let: "y = any(1, 2)"}}'),
        ("{gain: 1 gold}", "{draw: 1 from deck to hand}"),  # or a player could peek at it
    ],
)
def test_there_is_no_going_back_past_a_secret_whether_or_not_it_called_for_dice(load, before, between):
    for game in pair_of(load, f'[{before}, {{choose: "a from [1, 2]"}}, {between}, {{choose: "b from [1, 2]"}}]'):
        game.answer("try")
        game.answer(1)
        assert game.in_action and not game.can_back_out


def test_a_secret_that_is_read_later_does_not_stop_going_back(load):
    for game in pair_of(load, '[{choose: "a from [1, 2]"}, {choose: "b from [1, 2]"}, {if limit > 4: {win: Done.}}]'):
        game.answer("try")
        game.answer(1)
        assert game.can_back_out


@pytest.mark.parametrize("steps", [ROLLS[0], ROLLS[2], QUESTIONS[0]])
@pytest.mark.parametrize("mode", [["--plain"], ["--json", "--stakes"]])
def test_the_commands_show_the_same_whatever_the_secret(run, write, steps, mode):
    pack, lines = write(CURSED.replace("STEPS", steps)), typed("stakes", "why", "try", "why", "stakes", "sheet")
    one, other = (
        run("play", pack, *mode, "--seed", 1, "--no-save", "--set", f"secret={n}", input=lines) for n in (1, 8)
    )
    assert one.exit_code == 0
    assert one.output.replace("secret=1", "") == other.output.replace("secret=8", "")


def test_a_guess_is_said_to_be_unknown(run, write):
    pack = write(CURSED.replace("STEPS", QUESTIONS[0]))
    assert "Low: unknown." in run("play", pack, "--plain", "--no-save", input=typed("try", "stakes")).output


def test_what_can_be_known_is_still_told(load):
    game = dungeonrules.Game(load(CURSED.replace("STEPS", ROLLS[0])), 1)
    stakes = Lookahead(game).finish()
    assert stakes["try"].chance(End.UNKNOWN) == 1
    assert stakes["pay"].ends == {End.GOES_ON: 1}
    assert stakes["pay"].as_json()["change"] == {"gold": 2}
    assert game.view().stats == {"gold": 0, "deck": 3, "hand": "nothing", "will": 2}
    [roll] = [event.text for event in game.answer("try") if event.kind == "roll"]
    assert roll.startswith("d20 ") and roll.endswith(" against ?")


@pytest.mark.parametrize(
    "telling",
    [
        "{draw: x from deck}, {say: It is $x.}",
        "{draw: x from deck}, {ask: It is $x. Well?}",
        "{let: x = peek}, {if gold: {say: Rich with $x.}}, {else: {say: Poor with $x.}}",
        "{let: x = 8}, {if first(deck) < 5: [{say: A low one.}, {set: x = 1}]}",
    ],
)
def test_what_the_pack_has_told_is_no_secret(load, telling):
    game = dungeonrules.Game(load(CURSED.replace("STEPS", f"[{telling}, {GUESS}]")), 1)
    game.answer("try")
    assert [each.chance(End.WIN) for each in Lookahead(game).finish().values()] == [1, 0]


def test_a_rule_shows_its_dice_where_no_secret_calls_it(load):
    game = dungeonrules.Game(load(CURSED.replace("STEPS", "[{if curse > 0: {do: face(1)}}, {do: face(2)}]")), 1)
    assert [event.text.split()[-1] for event in game.answer("try") if event.kind == "roll"][-1] == "2"


PILES = """
    game: {player: hero}
    formulas: {left: count(deck)}
    kinds: {heroes: {stats: {life: 5, deck: DECK}}}
    heroes: [hero]
    start: START
    actions: {main: {cut: {do: [{draw: card from deck}, {lose: card life}]}, MORE}}
    screen: SCREEN
"""
EMPTY = '{start: "[]", type: list of number}'


def piles(load, deck='"shuffled([1, 2, 9])"', start="[]", more="", screen=""):
    text = PILES.replace("DECK", deck).replace("START", start).replace("MORE", more).replace("SCREEN", screen)
    return dungeonrules.Game(load(text), 1)


@pytest.mark.parametrize(
    "written",
    [
        {},
        {"screen": "{s: {show: [life]}}"},
        {"screen": "{s: {show: [life, Cards: $left]}}"},
        {"more": "search: {do: {choose: found from deck}}"},
        {"deck": EMPTY, "start": '{move: "shuffled([1, 2, 9]) to deck"}'},
        {"deck": '"[1, 2, 9]"', "start": "{set: deck = sorted(deck by 1d100)}"},
    ],
)
def test_a_shuffled_list_is_face_down_with_nothing_written(load, written):
    game = piles(load, **written)
    assert game.view().stats["deck"] == 3
    assert Lookahead(game).finish()["cut"].chance(End.UNKNOWN) == 1


@pytest.mark.parametrize(
    "written",
    [
        {"screen": "{s: {show: [life, deck]}}"},
        {"screen": "{s: {show: [life, Cards: $deck]}}"},
        {"more": "take: {each: card in deck, do: {gain: card life}}"},
        {"deck": '{start: "shuffled([1, 2, 9])", face_down: false}'},
    ],
)
def test_a_shuffled_list_is_face_up_if_the_pack_shows_it_or_says_so(load, written):
    game = piles(load, **written)
    top = int(game.view().stats["deck"].split(",")[0])
    assert Lookahead(game).finish()["cut"].as_json()["change"]["life"] == -top


@pytest.mark.parametrize(
    ("written", "warns"),
    [
        ({"screen": "{s: {show: [life, Cards: $left]}}"}, False),
        ({"screen": "{s: {show: [life, Next: $(first(deck))]}}"}, True),
        ({"deck": '{start: "[1, 2]", face_down: true}', "screen": "{s: {show: [Cards: $deck]}}"}, True),
        ({"deck": '{start: "[1, 2]", face_down: true}', "more": "wait: {about: past $deck, do: {win: Done.}}"}, True),
    ],
)
def test_lint_warns_of_text_that_shows_a_face_down_list(load, written, warns):
    problems = lint(piles(load, **written).pack.origin.pack)
    assert any(problem.code == "secret-read" for problem in problems) == warns


def test_rows_that_came_up_in_secret_are_not_counted_out(load):
    pack = load("""
        game: {player: hero}
        kinds: {heroes: }
        heroes: [hero]
        tables: {lot: {type: number, no_repeats: true, rows: [1, 2]}}
        start: {let: burnt = lot}
        actions: {main: {draw: {do: {if lot = 1: {win: One.}}}}}
    """)
    for seed in range(4):
        game = dungeonrules.Game(pack, seed)
        assert game.events == []
        assert Lookahead(game).finish()["draw"].chance(End.UNKNOWN) == 1


def test_a_row_in_a_prompt_that_is_never_shown_is_a_secret(load):
    pack = load("""
        game: {player: hero}
        kinds: {heroes: }
        heroes: [hero]
        tables: {lot: {type: number, no_repeats: true, rows: [1, 2]}}
        actions: {main: {wonder: {do: {ask: "Is it $(lot)?"}}, leave: {do: {win: Out.}}}}
    """)
    game = dungeonrules.Game(pack, 1)
    game.answer("wonder")
    assert [event.kind for event in game.events] == ["answer"]


def test_a_row_that_a_bound_cuts_short_is_a_secret(load):
    pack = load("""
        game: {player: hero}
        kinds: {heroes: {stats: {hp: {start: 1, min: 0}}}}
        heroes: [hero]
        tables: {lot: {secret: true, no_repeats: true, type: number, rows: [2, 3]}}
        actions: {main: {fall: {do: [lose: lot hp, gain: 5 hp]}}}
    """)
    game = dungeonrules.Game(pack, 1)
    game.answer("fall")
    assert Lookahead(game).finish()["fall"].chance(End.UNKNOWN) == 1


def test_a_list_is_not_shown_before_the_question_that_offers_it(load):
    pack = load("""
        game: {player: hero}
        kinds: {heroes: {stats: {gold: 0, deck: "shuffled([1, 2, 3])", aside: {start: "[]", type: list of number}}}}
        heroes: [hero]
        screen: {sheet: {show: [gold]}}
        actions: {main: {deal: {do: {draw: 1 from deck to aside}}, take: {do: {choose: card from aside}}}}
    """)
    games = [dungeonrules.Game(pack, seed) for seed in range(6)]
    for game in games:
        game.answer("deal")
    assert all(game.view() == games[0].view() for game in games)


def test_rolls_do_not_give_away_what_a_companion_chose(load):
    pack = load("""
        game: {player: hero}
        kinds: {heroes: , pets: }
        heroes: [hero]
        pets: {rat: {plays: []}}
        start: {gain: rat}
        actions: {party: {for: me.pets, act: {do: {choose: {Dare: {if 1d2 = 1: []}, Wait: []}}}}}
    """)
    for seed in range(6):
        game = dungeonrules.Game(pack, seed)
        game.answer("act")
        assert not [event for event in game.events if event.kind == "roll"]


def test_a_page_is_a_secret_until_it_has_been_turned_to(load):
    pack = load("""
        game: {player: hero}
        kinds: {heroes: {stats: {life: 5}}}
        heroes: [hero]
        start: {turn_to: hall}
        pages:
          hall: {text: Two doors., choices: {Left: pit, Right: stairs}}
          pit: {do: {fail: You fall.}}
          stairs: {do: {lose: 1 life}, choices: {Back: hall}}
    """)
    game = dungeonrules.Game(pack, 1)
    assert [each.chance(End.UNKNOWN) for each in Lookahead(game).finish().values()] == [1, 1]
    game.answer("right")
    game.answer("back")
    stakes = Lookahead(game).finish()
    assert (stakes["left"].chance(End.UNKNOWN), stakes["right"].as_json()["change"]) == (1, {"life": -1})


def test_an_option_for_an_unexplored_cell_has_only_its_address(load):
    pack = load("""
        game: {player: hero}
        kinds: {heroes: , tiles: }
        heroes: [hero]
        tiles: {lawn: , pit: {symbol: O, about: It is deep., colour: red}}
        maps: {m: {shape: grid, shown: explored, terrain: lawn, drawing: "@ . O", legend: {O: pit}}}
        start: {build: m}
        actions: {main: {leap: {each: "spot in around(here, 2)", do: {move: me to spot}}}}
    """)
    options = dungeonrules.Game(pack, 1).question.options
    assert [(each.label, each.about, each.colour) for each in options] == [("B1", "", ""), ("C1", "", "")]


def test_a_die_that_the_player_rolls_does_not_say_what_it_must_beat(load):
    game = dungeonrules.Game(load(CURSED.replace("STEPS", "{if curse < 1d20: {say: Passed.}}")), 1, own_dice=True)
    game.answer("try")
    assert game.question.prompt.endswith("(against ?)")


def test_a_menu_that_a_secret_picks_does_not_leak(load):
    pack = CURSED.replace("STEPS", "{fail: Wrong.}").replace(
        "      main:", "      other: {when: first(deck) < 5, try: {do: {win: Right.}}, pay: same as main}\n      main:"
    )
    one, other = (dungeonrules.Game(load(pack, settings=[f"secret={n}"]), 1) for n in (1, 8))
    assert seen(one) == seen(other)


def test_a_hosted_game_names_no_place(load):
    pack = load("""
        game: {player: hero, secret: true}
        kinds: {heroes: , floors: {stats: {noise: 0}}}
        heroes: [hero]
        floors: [lair]
        maps: {m: {shape: cave, sections: floors, section_count: 1}}
        start: {build: m}
        actions: {main: {shout: {do: {gain: 1 here.noise}}}}
    """)
    assert [event.text for event in dungeonrules.Game(pack, 1).answer("shout")] == ["Shout"]


def scramble(game, chance):
    """Changes what the players have not seen, by this test's own reckoning: nobody has been there."""
    run, world = game.runtime, game.runtime.world
    places = [each for each in world.map.contents if isinstance(each, Place)]
    unseen = [each for each in places if game.pack.game.secret or (each.exits and not each.visits)]
    unseen = [each for each in unseen if not each.stats.get("mapped")]
    entries = [place.entry for place in unseen]
    strays = [entry for entry in game.pack.entries.values() if entry.kind.name in ("enemies", "items")]
    for place in unseen:
        place.entry = chance.choice([entry for entry in entries if entry.kind is place.kind])
        stray = create(run.for_display, chance.choice(strays))
        stray.holder, place.contents = place, (*(each for each in place.contents if each.seat), stray)
    for place in places:
        exits = [exit for exit in place.exits if not exit.barrier or exit.barrier.entry.constants["symbol"]]
        if game.pack.game.secret:
            exits = [exit._replace(wall=chance.choice([exit.wall, None])) for exit in place.exits]
        place.geometry = (
            place.cells,
            tuple(exits) or place.exits,
        )  # walls go, and hidden doors become rock
    for thing in (world.player, *world.player.holder.contents):
        for stat in game.pack.secret_stats.get(thing.kind, ()):
            value = thing.stats[stat.name]
            if stat.face_down:
                thing.stats[stat.name] = tuple(chance.sample(value, len(value)))
            elif type(value) is int:
                thing.stats[stat.name] = value + 1


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize(("name", "variant"), [("valhalla", ""), ("labyrinth", "small"), ("deck", "")])
def test_unexplored_rooms_a_maze_and_a_deck_do_not_leak(name, variant, seed):
    game, chance = dungeonrules.Game(bundled(name, variant), seed), Random(seed)
    for _ in range(2 + 2 * seed):
        if game.question:
            game.answer(any_answer(game.question, chance))
    while game.question and game.question.kind != "menu":
        game.answer(any_answer(game.question, chance))
    if game.question:
        before = seen(game)
        scramble(game, chance)
        assert seen(game) == before


def test_the_way_back_is_known_and_the_way_on_is_not():
    game = dungeonrules.Game(bundled("valhalla"), 1)
    game.answer("marine")
    assert Lookahead(game).finish()["north"].chance(End.UNKNOWN) == 1
    game.answer("north")
    while "south" not in (option.id for option in game.question.options) or game.question.kind != "menu":
        game.answer(game.question.options[0].id)
    stakes = Lookahead(game).finish()
    assert (stakes["south"].ends, stakes["south"].as_json()["change"]) == ({End.GOES_ON: 1}, {"time": -1})


def test_a_hidden_door_does_not_leak():
    game = dungeonrules.Game(bundled("valhalla"), 1)
    game.answer(game.question.options[0].id)
    run, chance = game.runtime, Random(1)
    room = next(each for each in run.world.map.contents if each.exits[1:] and any(exit.wall for exit in each.exits))
    move(run, run.world.player, room, room.entry.at)
    run.world.trail.clear()
    game._play()
    before = seen(game)
    assert "search" in before[-1][0]
    scramble(game, chance)
    assert seen(game) == before
