"""Results that were easy to get wrong without anyone noticing."""

import json
from fractions import Fraction
from math import comb

import pytest
from support.pack_generator import MAPS, Author
from support.sessions import start, steps, typed

import dungeonrules
from dungeonrules import Game, PackError, limits
from dungeonrules.console.playing import story
from dungeonrules.console.playing.session import Session
from dungeonrules.lint import lint

PARTY = """
    game: {player: thief, players: 1-3}
    kinds:
      thieves:
        stats: {loot: 0, grit: {start: 3, min: 0}, cards: "[1, 2]", queue: "[]"}
      tools:
        fields: {use: steps or none}
      guards:
        stats: {life: 2}
    thieves: [thief]
"""


@pytest.fixture
def pack(write):
    def pack(text):
        write(PARTY, "pack/party.yaml")
        return write(text, "pack/case.yaml").parent

    return pack


def report(run, *words):
    return json.loads(run(*words, "--json").stdout)


def chances(run, *words):
    return {each["value"]: Fraction(each["chance"]) for each in report(run, "odds", *words)["outcomes"]}


def said(events):
    return [event.text for event in events if event.kind == "say"]


# Out is out

DEATHS = {
    "a step": "fail: Caught.",
    "a rule": "do: alarm",
    "a rule in a rule": "do: outer",
    "a row": "roll: patrol",
    "a field": "do: snare.use",
    "a before hook": "lose: 1 grit",
    "an after hook": "gain: 1 loot",
    "a thing that appears": "spawn: sentry",
    "a loop": "repeat 2: {do: alarm}",
    "a secret": "secretly: {do: alarm}",
    "someone else's rule": "first(players where it != me) does: betray(me)",
}


@pytest.mark.parametrize("death", DEATHS.values(), ids=DEATHS)
def test_a_player_who_is_out_does_nothing_more(pack, death):
    rules = pack(f"""
        tools:
          snare:
            use: {{do: alarm}}
            before losing grit: {{do: alarm}}
            after gaining loot: {{do: alarm}}
        guards:
          sentry: {{after appearing: {{do: alarm}}}}
        tables:
          patrol: {{rows: [{{do: alarm}}]}}
        rules:
          alarm: {{fail: Caught.}}
          outer: [{{do: alarm}}, {{say: Still here.}}]
          betray(friend): {{friend does: alarm}}
        start: {{gain: snare}}
        actions:
          vault:
            crack:
              do:
                - {death}
                - choose: card from cards
                - win: The jewels are yours.
            then: {{say: Still here.}}
    """)
    game = Game(dungeonrules.load(rules), seed=1, players=2)
    assert said(game.answer("crack")) == []
    assert (game.result, game.question.kind, game.question.seat) == (None, "menu", 2)


def test_a_player_who_is_out_at_the_start_is_never_asked(pack):
    rules = pack("start: {fail: Caught.}\nactions: {vault: {crack: {do: {win: Rich.}}}}")
    game = Game(dungeonrules.load(rules), seed=1, players=2)
    assert game.question.seat == 2
    game.answer("crack")
    assert game.result.name == "Player 2"


# Simulate and play


def test_a_mistake_in_what_is_said_counts_in_simulate(pack, run):
    rules = pack("""
        actions:
          vault:
            split: {do: [{set: loot = 1d4 - 1}, {say: Each gets $(12 / loot).}, {win: Done.}]}
    """)
    loaded, failed = dungeonrules.load(rules), 0
    for seed in range(1, 41):
        try:
            Game(loaded, seed).answer("split")
        except PackError:
            failed += 1
    outcomes = report(run, "simulate", rules, "--games", 40)["outcomes"]
    assert failed > 0
    assert (outcomes["error"], outcomes["win"]) == (failed, 40 - failed)


def test_what_is_said_while_a_map_is_made_cannot_fail(pack):
    rules = pack("""
        guards:
          post: {after appearing: {say: $(1 / loot)}}
        maps:
          yard: {shape: cave, sections: guards, section_count: 1}
        start: {build: yard}
        actions: {vault: {leave: {do: {win: Out.}}}}
    """)
    assert Game(dungeonrules.load(rules), seed=1).question


def test_a_circle_of_rules_is_blamed_on_its_first_however_deep_the_caller(pack):
    rules = pack("""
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


# Search bots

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
def test_a_search_bot_tells_positions_apart_by_any_stat(pack, run, progress):
    found = report(run, "simulate", pack(SEARCH % progress), "--games", 20)
    assert (found["outcomes"]["win"], found["bot_gave_up"]) == (20, 0)


def test_a_search_that_gives_up_is_reported(pack, run, monkeypatch):
    monkeypatch.setattr(limits, "SEARCH", 2_000)
    rules = pack(SEARCH % ("gain: 1 loot", "loot = 1000"))
    assert report(run, "simulate", rules, "--games", 3)["bot_gave_up"] == 3
    assert "The search bot seer gave up in 3 of 3 games" in run("simulate", rules, "--games", 3).output
    assert "gave up a search" in run("play", rules, "--bot", "seer", "--seed", 1).output


# Odds


def test_odds_do_not_say_what_a_row_has_just_changed(pack, run):
    rules = pack("tables:\n  safe:\n    rows:\n      - [{gain: 5 loot}, {say: You hold $loot.}]\n      - Empty.")
    assert set(chances(run, "safe", "--pack", rules)) == {"gain: 5 loot; You hold $loot.", "Empty."}


def test_odds_by_a_modifier_that_has_no_bounds(pack, run):
    rules = pack("tables: {lock: {roll: 1d6 + loot, rows: {3 or less: Jammed., 4+: Open.}}}")
    opens = {
        each["modifier"]: each["rows"]["4+"] for each in report(run, "odds", "lock", "--pack", rules)["by_modifier"]
    }
    assert {modifier: opens[modifier] for modifier in (-3, 0, 2, 3)} == {-3: "0", 0: "1/2", 2: "5/6", 3: "1"}


def test_odds_of_a_long_plain_table(write, run):
    rules = write("tables:\n  names:\n    rows:\n" + "".join(f"      - name {row}\n" for row in range(5_000)))
    assert list(chances(run, "names", "--pack", rules).values()) == [Fraction(1, 5_000)] * 5_000


@pytest.mark.parametrize(
    ("asked", "words"),
    [("true if 1d2=1 else 1", "a number or to a yes or no"), ("first([1d6] where it > 4) + 1", "came to nothing")],
)
def test_odds_that_have_no_answer(run, asked, words):
    result = run("odds", asked)
    assert (result.exit_code, words in result.stderr) == (1, True)


def test_a_pool_is_summed_and_its_note_counts_successes(run):
    assert chances(run, "6d10>=8")[False] == Fraction(1 + 6, 10**6)  # all ones, or one of the six a two
    (note,) = report(run, "odds", "6d10>=8")["notes"]
    hit = Fraction(3, 10)
    assert chances(run, note.split("`")[-2]) == {n: comb(6, n) * hit**n * (1 - hit) ** (6 - n) for n in range(7)}


def test_d88_is_one_die_and_its_note_reads_digits(run):
    assert list(chances(run, "d88")) == list(range(1, 89))
    (note,) = report(run, "odds", "d88")["notes"]
    assert list(chances(run, note.split("`")[-2])) == [10 * ten + unit for ten in range(1, 9) for unit in range(1, 9)]


def test_exploding_dice_are_added_up_before_they_are_kept(run):
    assert report(run, "roll", "4d6!kh3", "--faces", "6,5,1,2,3")["value"] == 11 + 2 + 3
    assert "Roll20's `!!`" in run("odds", "4d6!kh3").output


@pytest.mark.parametrize("asked", ["2d6 >= 8", "1d20>=8", "d66", "d100", "4d6kh3", "1d6!"])
def test_dice_with_one_reading_have_no_note(run, asked):
    assert "notes" not in report(run, "odds", asked)


def test_a_stat_past_a_moving_maximum_is_refused(write, run):
    rules = write("game: {player: ox}\nkinds: {oxen: {stats: {most: 5, load: {start: 0, max: most}}}}\noxen: [ox]")
    assert "`load` is never 9" in run("odds", "load", "--pack", rules, "--stat", "load=9").stderr
    assert chances(run, "load", "--pack", rules, "--stat", "load=9", "--stat", "most=9") == {9: 1}


# Messages, in place of tracebacks and of bad advice


@pytest.mark.parametrize(
    ("step", "words"),
    [
        ("gain: any(cards - cards) loot", "came to nothing, but a number is needed"),
        ("set: queue = queue + [pick.use]", "A stat cannot hold steps"),
        ("first(here.guards) does: bleed", "`me loses: 1 life`"),
    ],
)
def test_a_mistake_in_a_step_is_named(pack, step, words):
    rules = pack(f"""
        tools: {{pick: {{use: {{say: Click.}}}}}}
        rules: {{bleed: {{lose: 1 {"life" if "bleed" in step else "grit"}}}}}
        actions:
          vault:
            go:
              do:
                - {step}
    """)
    (error,) = [problem for problem in lint(rules) if problem.severity == "error"]
    assert words in error.advice


def test_a_state_that_no_menu_covers_is_described(pack):
    rules = pack("""
        actions:
          vault: {when: loot = 0, go: {do: {gain: 7 loot}}}
          street: {when: loot > 9, run: {do: {win: Away.}}}
    """)
    with pytest.raises(PackError, match=r"case\.yaml:1:1.*no menu's `when` holds.*`loot` is 7"):
        Game(dungeonrules.load(rules), seed=1).answer("go")


def test_a_saved_list_whose_items_have_changed_sort_starts_afresh(write, run, tmp_path):
    text = """
        game: {player: thief}
        kinds: {thieves: {stats: {loot: 0, hand: "%s"}}}
        thieves: [thief]
        actions: {vault: {cash: {do: {gain: %s loot}}}}
    """
    run("play", write(text % ("[north]", "count(hand)")), "--json", "--save", tmp_path / "save")
    write(text % ("[2, 9]", "sum(hand by it)"))
    opening, after = steps(run("resume", tmp_path / "save", "--json", input=typed("cash")))
    assert "`thief.hand`" in opening["events"][-1]["text"]
    assert after["view"]["stats"]["loot"] == 11


def test_game_names_what_is_wrong_with_its_arguments():
    rules = dungeonrules.load("gauntlet")
    with pytest.raises(TypeError, match=r"dungeonrules\.load"):
        Game("gauntlet")
    with pytest.raises(TypeError, match="`players` is a whole number"):
        Game(rules, players="1")
    with pytest.raises(ValueError, match="at most 1,000 digits"):
        Game(rules, seed=10**4298)


@pytest.mark.parametrize("digits", [1_001, 4_299, 9_000])
@pytest.mark.parametrize("command", ["play gauntlet", "simulate gauntlet", "roll d6", "map cave"])
def test_a_huge_seed_is_refused(run, command, digits):
    result = run(*command.split(), "--seed", "9" * digits)
    assert (result.exit_code, "a seed may have at most" in result.stderr) == (2, True)


def test_the_longest_seed_is_saved_and_resumed(run):
    run("play", "gauntlet", "--json", "--seed", "9" * 1_000)
    assert steps(run("resume", "--json", input=typed("retire")))[-1]["result"]["seed"] == 10**1_000 - 1


# A label that fails

BAD_LABEL = """
    actions:
      vault:
        spend: {do: [{say: Spent.}, {set: grit = 0}]}
        share: {label: Share $(6 / grit), do: {win: Done.}}
"""


def test_a_failing_label_is_told_and_the_game_goes_on(pack, run):
    rules = pack(BAD_LABEL)
    assert any("divides by zero" in problem.message for problem in lint(rules))
    assert report(run, "simulate", rules, "--games", 10)["outcomes"]["win"] == 10
    _, told, last = steps(run("play", rules, "--json", input=typed("spend", "share")))
    assert (told["events"][-1]["kind"], last["result"]["outcome"]) == ("problem", "win")


def test_a_problem_stands_apart_from_the_story(pack, run):
    assert "Spent.\n\nA problem in the tables" in run("play", pack(BAD_LABEL), "--plain", input=typed("spend")).output
    session = start(dungeonrules.load(pack(BAD_LABEL)))
    *_, before, problem = story.beats(session.answer("spend"))
    assert before.text == "Spent."
    assert (problem.kind, problem.text[:23]) == ("problem", "A problem in the tables")


def test_a_failing_label_does_not_cost_an_edited_game_its_story(pack, tmp_path):
    start(dungeonrules.load(pack(BAD_LABEL)), tmp_path / "save").answer("spend")
    pack(BAD_LABEL.replace("Done.", "Over."))
    assert said(Session.resume(tmp_path / "save").journal.events) == ["Spent."]


# Maps that rules have meddled with


@pytest.mark.parametrize("shown", ["always", "explored"])
@pytest.mark.parametrize("meddling", ["remove: spot", "move: spot to first(map.areas)", "build: land"])
@pytest.mark.parametrize("land", MAPS, ids=lambda land: land["shape"])
def test_a_map_is_drawn_whatever_becomes_of_its_places(write, land, meddling, shown):
    verb, _, phrase = meddling.partition(": ")
    walk = [{"let": "spot = here"}, {"move": "me to any(reachable(here)) or here"}]
    back = [{"move": "me to spot"}, {"move": "me to any(map.areas) or here"}]
    parts = {key: Author(0).kinds()[key] for key in ("areas", "walls")}
    rules = {
        "game": {"player": "mole"},
        "kinds": parts | {"moles": {}, "items": {}},
        "moles": ["mole"],
        "items": ["coin"],
        "areas": {"hall": {}, "pit": {"layout": "entrance"}},
        "walls": {"stone": {"share": 20}},
        "maps": {"land": land | {"shown": shown}},
        "start": {"build": "land"},
        "actions": {
            "dig": {
                "leave": {"do": [*walk, {"if spot != first(map.areas)": {verb: phrase}}]},
                "return": {"do": [*walk, {"if spot != first(map.areas)": {verb: phrase}}, *back]},
            }
        },
    }
    loaded = dungeonrules.load(write(json.dumps(rules)))
    for seed in range(4):
        game = Game(loaded, seed)
        for answer in ("leave", "return", "leave"):
            game.answer(answer)
            assert game.view().map.lines()


def test_a_sum_shows_what_a_table_came_to(run, write):
    pack = write("tables: {load: {roll: 1d6, rows: {1-3: 10, 4-6: 20}}}")
    assert run("roll", "load + 1", "--pack", pack, "--faces", 5).stdout == "21  ((d6 5: 20) + 1 = 21)\n"
