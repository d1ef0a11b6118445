"""Small packs that strain the language: each does with one entry what is often a special case in code."""

import pytest

import dungeonrules
from dungeonrules import Game, PackError, WrongAnswer

HERO = """
game: {player: hero}
kinds:
  heroes:
    stats:
      health: {start: 10, min: 0, max: 10}
      aim: 0
      total: 0
  items: {}
  dice:
    stats: {value: 1d6}
heroes: {hero: {}}
dice:
  die: {name: $this.value}
ends:
  - if health = 0:
      - fail: Dead.
"""


@pytest.fixture
def game(write):
    def game(text, **options):
        write(HERO, "pack/hero.yaml")
        return Game(dungeonrules.load(write(text, "pack/case.yaml").parent), **{"seed": 1} | options)

    return game


def said(events):
    return [event.text for event in events if event.kind == "say"]


def test_an_item_cancels_one_death(game):
    game = game("""
        items:
          charm:
            after losing health:
              - if health = 0:
                  - set: health = 3
                  - remove: this
        start: {gain: 2 charm}
        actions: {main: {fall: {do: {lose: 99 health}}}}
    """)
    for _ in range(2):
        game.answer("fall")
        assert (game.result, game.view().stats["health"]) == (None, 3)
    game.answer("fall")
    assert game.result.outcome == "loss"


@pytest.mark.parametrize(("blow", "left"), [("5", 7), ("2", 10), ("1", 10), ("-4", 10)])
def test_armour_softens_a_blow_and_never_heals(game, blow, left):
    game = game(f"""
        items:
          armour:
            before losing health: {{set: amount = amount - 2}}
        start: [gain: armour, set: health = 10]
        actions: {{main: {{hit: {{do: {{lose: {blow} health}}}}}}}}
    """)
    game.answer("hit")
    assert game.view().stats["health"] == left


def test_a_passive_bonus_counts_only_while_held(game):
    game = game("""
        items:
          scope: {gives: {aim: 2}}
        actions:
          main:
            take: {do: {gain: scope}}
            drop: {do: {move: first(me.items) to here}}
    """)
    aims = []
    for answer in ("take", "take", "drop", "drop"):
        game.answer(answer)
        aims.append(game.view().stats["aim"])
    assert aims == [2, 4, 2, 0]


def test_a_pool_of_dice_is_spent_one_by_one(game):
    game = game("""
        start: {gain: 3 die}
        actions:
          main:
            spend:
              when: me.dice
              do:
                - choose: spent from me.dice
                - gain: spent.value total
                - remove: spent
            rest: {do: {say: Resting.}}
    """)
    game.answer("spend")
    assert [option.id for option in game.question.options] == ["die", "die-2", "die-3"]
    faces = [int(option.label) for option in game.question.options]
    for answer in ("die-2", "spend", "die", "spend", "die"):
        game.answer(answer)
    assert game.view().stats["total"] == sum(faces)
    assert [option.id for option in game.question.options] == ["rest"]


@pytest.mark.parametrize(
    ("held", "answers", "left"), [("rope, lamp, map, pie", "pie rope map", "Lamp"), ("pie", "pie", "nothing")]
)
def test_lose_three_items_of_your_choice(game, held, answers, left):
    game = game(f"""
        items: [rope, lamp, map, pie]
        start:
          - for item in [{held}]:
              - gain: item
        actions:
          main:
            quake:
              do:
                - say: The ground shakes.
                - repeat 3:
                    - choose: item from me.items
                    - remove: item
                - say: Left with $me.items.
    """)
    story = [text for answer in ["quake", *answers.split()] for text in said(game.answer(answer))]
    assert story == ["The ground shakes.", f"Left with {left}."]


@pytest.mark.parametrize(("length", "ends_at"), [(1, "mouth"), (2, "mouth"), (3, "river 1"), (5, "river 3")])
def test_a_river_carries_you_two_places_and_no_further_than_its_mouth(load, length, ends_at):
    rules = load(f"""
        game: {{player: swimmer}}
        kinds:
          people: {{}}
          tiles: {{stats: {{next: none, to_go: 0}}}}
        people: [swimmer]
        tiles:
          mouth: {{name: mouth}}
          river:
            name: river $this.to_go
            after arrive:
              - repeat 2:
                  - if here.next:
                      - move: me to here.next
        rules:
          arrive:
        actions:
          main:
            dive:
              do:
                - spawn: mouth as top
                - repeat {length}:
                    - let: below = top
                    - spawn: river as top with next = below, to_go = below.to_go + 1
                - move: me to top
                - do: arrive
                - say: At $here
    """)
    assert said(Game(rules).answer("dive")) == [f"At {ends_at}"]


def test_hooks_come_from_what_is_held_and_acted_on_but_not_from_the_floor(game):
    game = game("""
        items:
          held: {before strike: {say: held}}
          target: {before strike: {say: target}, after strike: {say: after}}
          dropped: {before strike: {say: dropped}}
        rules:
          strike(what): {say: body}
        actions:
          main:
            go:
              do:
                - spawn: dropped
                - spawn: target as it_there
                - gain: held
                - do: strike(it_there)
    """)
    assert said(game.answer("go")) == ["held", "target", "body", "after"]


def test_a_before_hook_can_cancel_and_a_hook_cannot_re_enter_itself(game):
    game = game("""
        items:
          curse: {after losing health: {lose: 1 health}}
          ward: {before gaining total: {stop: No.}}
        start: [gain: curse, gain: ward]
        actions: {main: {go: {do: [lose: 1 health, gain: 5 total]}}}
    """)
    game.answer("go")
    assert game.view().stats == {"health": 8, "aim": 0, "total": 0}


def test_dice_before_a_question_are_not_rolled_again(game):
    game = game("""
        actions:
          main:
            go:
              do:
                - let: face = 1d1000000
                - say: $face
                - choose: extra from 1 to 5
                - set: total = face + extra
    """)
    (face,) = said(game.answer("go"))
    for wrong in ("0", "6", "two", "", "1.5"):
        with pytest.raises(WrongAnswer):
            game.answer(wrong)
    assert said(game.answer(4)) == []
    assert game.view().stats["total"] == int(face) + 4


@pytest.mark.parametrize(
    "steps",
    [
        "{while total >= 0: {gain: 1 total}}",
        "{repeat 999999999999: {say: Again.}}",
        "{do: again}",
        "{set: total = deep(0)}",
        "{repeat 100: {set: total = (total + 2) * (total + 2)}}",
        "{while total >= 0: {gain: die}}",
    ],
)
def test_a_runaway_rule_names_its_line_and_leaves_the_game_as_it_was(game, steps):
    game = game(f"""
        formulas: {{deep(n): deep(n + 1) if n >= 0 else 0}}
        rules: {{again: {{if health > 0: {{do: again}}}}}}
        actions: {{main: {{run: {{do: [lose: 1 health, {steps}]}}, wait: {{do: {{gain: 1 total}}}}}}}}
    """)
    before = game.view()
    with pytest.raises(PackError) as error:
        game.answer("run")
    (problem,) = error.value.problems
    assert problem.code in ("runaway", "limit")
    assert problem.at.file.endswith("case.yaml")
    assert game.view() == before
    game.answer("wait")
    assert game.view().stats["total"] == 1


def test_a_stat_follows_its_maximum_down(load):
    rules = load("""
        game: {player: hero}
        kinds:
          heroes: {stats: {most: 10, health: {start: most, max: most}}}
          items: {}
        heroes: [hero]
        items: {belt: {gives: {most: 5}}}
        actions:
          main:
            wear: {do: [gain: belt, gain: 99 health]}
            doff: {do: {lose: belt}}
            age: {do: {lose: 3 most}}
    """)
    game, healths = Game(rules), []
    for answer in ("wear", "doff", "age"):
        game.answer(answer)
        healths.append(game.view().stats["health"])
    assert healths == [15, 10, 7]


def test_a_group_plays_on_until_one_wins_or_all_are_out(load):
    rules = load("""
        game: {player: hero, players: 1-3}
        kinds: {heroes: {}}
        heroes: [hero]
        actions: {main: {wait: {do: {say: $me}}, die: {do: {fail: Out.}}, escape: {do: {win: Free.}}}}
    """)
    game, seats = Game(rules, players=3), []
    for answer in ("wait", "die", "wait", "wait", "die"):
        seats.append(game.view().seat)
        game.answer(answer)
    assert (seats, game.result) == ([1, 2, 3, 1, 3], None)
    game.answer("escape")
    assert (game.result.outcome, game.result.name) == ("win", "Player 1")


def test_an_entry_whose_name_needs_a_roll_goes_by_its_id(game):
    assert said(game("actions: {main: {look: {do: {say: It is a $die.}}}}").answer("look")) == ["It is a Die."]


def test_a_place_appears_like_any_other_thing(load):
    rules = load("""
        game: {player: hero}
        kinds: {people: {}, floors: {stats: {dust: 0}}}
        people: [hero]
        floors: {sand: {after appearing: {set: this.dust = 7}}}
        maps: {pit: {shape: cave, sections: floors, legend: {s: sand}, drawing: "@s"}}
        start: [build: pit, say: $(sum(map.floors by it.dust))]
        actions: {main: {leave: {do: {win: Out.}}}}
    """)
    assert said(Game(rules).events) == ["14"]


def test_two_of_one_entry_are_alike_but_not_equal(game):
    game = game("""
        items: [rope]
        start:
          - gain: rope
          - spawn: rope as other
          - let: mine = first(me.items)
          - say: $(mine is other) $(me has other) $(mine = other) $(me.items has other)
        actions: {main: {wait: {do: {say: Hm.}}}}
    """)
    assert said(game.events) == ["Yes yes no no"]


def test_a_line_of_a_panel_can_have_a_when(game):
    game = game("""
        screen:
          sheet: {show: [{Total: $total, when: total > 0}]}
          spare_room: {show: [aim]}
        actions: {main: {add one: {do: {set: "total = 1, aim = total + 1"}}}}
    """)
    assert [(panel.title, len(panel.lines)) for panel in game.view().panels] == [("Hero", 0), ("Spare room", 1)]
    game.answer("add_one")
    assert [[each.text for (each,) in panel.lines] for panel in game.view().panels] == [["1"], ["2"]]


@pytest.mark.parametrize("test", ['weather = ""', "none != weather", '[""] has weather', '("") = weather'])
def test_a_roll_may_be_compared_with_empty_text(load, test):
    pack = load(f"""
        game: {{player: hero}}
        kinds: {{heroes: }}
        heroes: [hero]
        tables: {{weather: {{rows: [rain, sun]}}}}
        start:
          - let: same = {test}
          - win: Told.
    """)
    assert dungeonrules.Game(pack, seed=1).result.outcome == "win"
