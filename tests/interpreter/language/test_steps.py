"""Steps and rules acting on things, stats and tables."""

import pytest
from support.sample_packs import TIMED_GAME, brigade_with_step, one_table

import dungeonrules
from dungeonrules import Game, PackError
from dungeonrules.tools.lint import lint


def said(events):
    return [event.text for event in events if event.kind == "say"]


def test_a_pool_of_dice_is_spent_one_by_one(hero_game):
    hero_game = hero_game("""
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
    hero_game.answer("spend")
    assert [option.id for option in hero_game.question.options] == ["die", "die-2", "die-3"]
    faces = [int(option.label) for option in hero_game.question.options]
    for answer in ("die-2", "spend", "die", "spend", "die"):
        hero_game.answer(answer)
    assert hero_game.view().stats["total"] == sum(faces)
    assert [option.id for option in hero_game.question.options] == ["rest"]


@pytest.mark.parametrize(
    ("held", "answers", "left"), [("rope, lamp, map, pie", "pie rope map", "Lamp"), ("pie", "pie", "nothing")]
)
def test_lose_three_items_of_your_choice(hero_game, held, answers, left):
    hero_game = hero_game(f"""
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
    story = [text for answer in ["quake", *answers.split()] for text in said(hero_game.answer(answer))]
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


def test_an_entry_whose_name_needs_a_roll_goes_by_its_id(hero_game):
    assert said(hero_game("actions: {main: {look: {do: {say: It is a $die.}}}}").answer("look")) == ["It is a Die."]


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


def test_two_of_one_entry_are_alike_but_not_equal(hero_game):
    hero_game = hero_game("""
        items: [rope]
        start:
          - gain: rope
          - spawn: rope as other
          - let: mine = first(me.items)
          - say: $(mine is other) $(me has other) $(mine = other) $(me.items has other)
        actions: {main: {wait: {do: {say: Hm.}}}}
    """)
    assert said(hero_game.events) == ["Yes yes no no"]


def test_a_line_of_a_panel_can_have_a_when(hero_game):
    hero_game = hero_game("""
        screen:
          sheet: {show: [{Total: $total, when: total > 0}]}
          spare_room: {show: [aim]}
        actions: {main: {add one: {do: {set: "total = 1, aim = total + 1"}}}}
    """)
    assert [(panel.title, len(panel.lines)) for panel in hero_game.view().panels] == [("Hero", 0), ("Spare room", 1)]
    hero_game.answer("add_one")
    assert [[each.text for (each,) in panel.lines] for panel in hero_game.view().panels] == [["1"], ["2"]]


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


GAME = """
game: {player: hero}
kinds:
  people: {stats: {luck: 7, health: {start: 3, min: 1, max: luck + 2}, seen: 0}}
  items:
people: [hero]
items:
  charm: {before lucky: {result: true}}
  curse: {after lucky: {set: result = not result}}
tables:
  quip: {no_repeats: true, rows: [A, B, C]}
rules:
  lucky:
    - gain: 1 seen
    - result: 2d6 <= luck
  fib(n):
    - if n < 2: {result: n}
    - result: fib(n - 1) + fib(n - 2)
  dare:
    - choose: {Big: {result: 5}, Nothing: }
actions:
  main:
    go: {do: [STEPS]}
"""


def played(load, steps, *answers, **options):
    game = Game(load(GAME.replace("STEPS", steps)), 1, **options)
    said = [event.text for answer in ("go", *answers) for event in game.answer(answer) if event.kind in ("say", "row")]
    return game, said


@pytest.mark.parametrize(
    ("steps", "answers", "said"),
    [
        ("if lucky: {say: Y}, else: {say: N}, say: $seen", [3, 4], ["Y", "1"]),
        ("if not lucky: {say: N}", [4, 4], ["N"]),
        ("if luck: {say: Y}, else if lucky: {say: N}, say: $seen", [], ["Y", "0"]),
        ("if not luck: {say: N}, else if lucky: {say: Y}", [1, 1], ["Y"]),
        ("gain: charm, say: $lucky $seen", [], ["Yes 0"]),
        ("gain: curse, me does: lucky as fate, say: $fate", [1, 1], ["No"]),
        ("say: $(fib(10))", [], ["55"]),
        ("gain: (dare or 1) seen, say: $seen", ["big"], ["5"]),
        ("gain: (dare or 1) seen, say: $seen", ["nothing"], ["1"]),
        ("say: $(min(health)) to $(max(me.health)), gain: 1 luck, say: $(max(health))", [], ["1 to 9", "10"]),
        ("choose: n from 1 to 3 where it != 2, say: $n", [3], ["3"]),
        ("say: $(2d6rr1)", [1, 1, 2, 6], ["8"]),
    ],
)
def test_steps_with_your_own_dice(steps, answers, said, load):
    assert played(load, steps, *answers, own_dice=True)[1] == said


@pytest.mark.parametrize(
    ("steps", "words"),
    [
        ("if luck and lucky: stop", "no rule can be run here"),
        ("while lucky: stop", "no rule can be run here"),
        ("choose: {Try: {when: lucky}}", "no rule can be run here"),
        ("say: $(chance(lucky))", "no rule can be run here"),
        ("gain: lucky seen", "a number is needed"),
        ("result: 3", "Only a rule"),
        ("say: $(max(seen))", "`seen` has no `max`"),
    ],
)
def test_what_cannot_work_is_refused_at_load(steps, words, load):
    with pytest.raises(PackError, match=words):
        load(GAME.replace("STEPS", steps))


@pytest.mark.parametrize(
    ("value", "mend"),
    [
        ("seen or 'none'", 'seen if seen else "none"'),
        ("me or seen", "me if me else seen"),
        ("luck * [1d6]", "faces((luck)d6)"),
    ],
)
def test_lint_warns_of_what_does_not_mean_what_it_says(value, mend, write):
    pack = "kinds: {people: {stats: {luck: 2, seen: 0}}}\npeople: [hero]\ngame: {player: hero}\n"
    (problem,) = lint(write(f"{pack}start:\n  say: $({value})"))
    assert f"`{mend}`" in problem.fix


def test_flavour_does_not_repeat_until_it_must(load):
    _, said = played(load, "roll: quip", *["go"] * 29)
    assert all(sorted(said[start : start + 3]) == ["A", "B", "C"] for start in range(0, 30, 3))
    assert all(said[index] != said[index + 1] for index in range(29))


def test_a_pack_keeps_its_own_use_of_each_new_word(load):
    pack = load("""
        game: {player: hero}
        kinds:
          people: {stats: {faces: 2, result: 4}}
          pages: {fields: {each: number, text: list of number}}
        people: [hero]
        pages: {folio: {each: 3, text: [1]}}
        formulas: {abs(n): 10, "a(n)": 20, ware: 1}
        tables: {nth: {rows: {1: 100}}}
        rules: {draw: {say: $(abs(1) + a(1) + nth(1) + faces + result + folio.each)}}
        actions:
          main:
            for: {each: ware in pages, when: ware = 1, do: draw}
    """)
    assert Game(pack, 1).answer("folio")[-1].text == "139"


def test_negative_damage_heals_nobody(write, run):
    example = "examples: {low: {dice: [1], answers: go, expect: time = 5}}\n"
    assert run("test", write(TIMED_GAME + example)).stdout == "pack: 1 passed, 0 failed\n"


def test_a_row_may_roll_its_own_table_twice(write, rolled):
    pack = write(one_table("d6", "1-5: coin", "6: [roll: t, roll: t]"))
    assert lint(pack) == []
    assert rolled("t", "6,1,2", pack) == "coin coin"


def test_remove_takes_a_list(load):
    game = Game(load(brigade_with_step("remove: here.cats\n        - player loses: 4 + count(here.cats) roof")), seed=1)
    game.answer("act")
    assert game.view().stats["roof"] == 6
