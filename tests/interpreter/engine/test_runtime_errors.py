"""Errors during play: where they are reported, and what becomes of the game."""

import json

import pytest
from support.sample_packs import BAD_LABEL
from support.sessions import steps, typed

import dungeonrules
from dungeonrules import Game, PackError
from dungeonrules.tools.lint import lint


def report(run, *words):
    return json.loads(run(*words, "--json").stdout)


def test_what_is_said_while_a_map_is_made_cannot_fail(thief_pack):
    rules = thief_pack("""
        guards:
          post: {after appearing: {say: $(1 / loot)}}
        maps:
          yard: {shape: cave, sections: guards, section_count: 1}
        start: {build: yard}
        actions: {vault: {leave: {do: {win: Out.}}}}
    """)
    assert Game(dungeonrules.load(rules), seed=1).question


def test_a_circle_of_rules_is_blamed_on_its_first_however_deep_the_caller(thief_pack):
    rules = thief_pack("""
        rules:
          ping: {if loot = 0: {do: pong}}
          pong: {if loot = 0: {do: ping}}
        actions: {vault: {go: {do: ping}}}
    """)
    game = Game(dungeonrules.load(rules), seed=1)

    def from_depth(depth):
        return from_depth(depth - 1) if depth else game.answer("go")

    for depth in range(4):
        with pytest.raises(PackError, match=r"case\.yaml:2:.*calls itself"):
            from_depth(depth)


def test_a_state_that_no_menu_covers_is_described(thief_pack):
    rules = thief_pack("""
        actions:
          vault: {when: loot = 0, go: {do: {gain: 7 loot}}}
          street: {when: loot > 9, run: {do: {win: Away.}}}
    """)
    with pytest.raises(PackError, match=r"case\.yaml:1:1.*no menu's `when` holds.*`loot` is 7"):
        Game(dungeonrules.load(rules), seed=1).answer("go")


def test_game_names_what_is_wrong_with_its_arguments():
    rules = dungeonrules.load("gauntlet")
    with pytest.raises(TypeError, match=r"dungeonrules\.load"):
        Game("gauntlet")
    with pytest.raises(TypeError, match="`players` is a whole number"):
        Game(rules, players="1")
    with pytest.raises(ValueError, match="at most 1,000 digits"):
        Game(rules, seed=10**4298)


def test_a_failing_label_is_told_and_the_game_goes_on(thief_pack, run):
    rules = thief_pack(BAD_LABEL)
    assert any("divides by zero" in problem.message for problem in lint(rules))
    assert report(run, "simulate", rules, "--games", 10)["outcomes"]["win"] == 10
    _, told, last = steps(run("play", rules, "--json", input=typed("spend", "share")))
    assert (told["events"][-1]["kind"], last["result"]["outcome"]) == ("problem", "win")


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
def test_a_runaway_rule_names_its_line_and_leaves_the_game_as_it_was(hero_game, steps):
    hero_game = hero_game(f"""
        formulas: {{deep(n): deep(n + 1) if n >= 0 else 0}}
        rules: {{again: {{if health > 0: {{do: again}}}}}}
        actions: {{main: {{run: {{do: [lose: 1 health, {steps}]}}, wait: {{do: {{gain: 1 total}}}}}}}}
    """)
    before = hero_game.view()
    with pytest.raises(PackError) as error:
        hero_game.answer("run")
    (problem,) = error.value.problems
    assert problem.code in ("runaway", "limit")
    assert problem.at.file.endswith("case.yaml")
    assert hero_game.view() == before
    hero_game.answer("wait")
    assert hero_game.view().stats["total"] == 1


def test_a_panel_that_fails_leaves_the_stats(write, run):
    pack = write("""
        game: {player: hero}
        kinds: {people: {stats: {gold: 0}}}
        people: [hero]
        screen: {sheet: {show: [$(1 / gold)]}}
        actions: {main: {leave: {do: {win: Out.}}}}
    """)
    step = json.loads(run("play", pack, "--json", input="").stdout)
    assert step["view"]["stats"] == {"gold": 0}
    assert "zero" in step["error"]
