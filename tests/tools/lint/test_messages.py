"""A first draft's slips: each message gives a mend that works."""

import re

import pytest
from support.paths import DOCS

from dungeonrules import Game, PackError
from dungeonrules.lint import lint

GENRES = (DOCS / "genres.md").read_text(encoding="utf-8")
APART = re.search(r"### A party on a board.*?```yaml\n(.*?)```", GENRES, re.S)[1]
PACK = """
game: {player: brigade}
settings: {goal: 3}
kinds:
  brigades:
    stats:
      roof: 10
      hand: {start: [], type: list of cats}
  volunteers:
    stats: {breath: 4}
    fields: {speed: number}
  cats:
brigades: [brigade]
volunteers: {bess: {speed: 1}}
cats: [tom, tib]
rules:
  refill: {set: "hand = 2 * [tom] + [tib] + 3 * [tom]"}
start: [gain: bess, spawn: tom, spawn: tib, do: refill]
actions:
  rescue:
    for: me.volunteers
    act:
      do:
        - say: STEP
ends:
  - if roof < goal: {win: Done.}
"""


def with_step(step, more=""):
    return PACK.replace("say: STEP", step) + more


def unreadable(path):
    return [problem for problem in lint(path) if problem.code in ("needs-quotes", "bad-yaml")]


def advice(path):
    return " ".join(f"{problem.message} {problem.fix}" for problem in lint(path))


@pytest.mark.parametrize(
    "value",
    ["shuffled(2 * [a] + 3 * [b])", "shuffled([a, b] + [b])", "max(1, count([a]))", "2 * [a] + [b]", "oh :( a[1] b[2]"],
)
@pytest.mark.parametrize("line", ["deck: {{start: {}, face_down: true}}", "deck: {{min: 0, start: {}}}"])
def test_the_whole_value_is_put_in_quotes(value, line, write):
    (problem,) = unreadable(write(f"kinds:\n  people:\n    stats:\n      {line.format(value)}\n"))
    assert problem.fix == f'Put it in quotes: "{value}"'


def test_a_second_slip_on_a_line_is_shown_as_it_was_typed(write):
    line = "formulas: {one: 2 * [a], two: 3 * [b]}"
    found = [(problem.at.source_line, problem.at.column) for problem in unreadable(write(line))]
    assert found == [(line, line.index("2") + 1), (line, line.index("3") + 1)]


@pytest.mark.parametrize(
    ("step", "words"),
    [
        ("do: refill", "`player.hand`, or run the rule with `player does: …`"),
        ("gain: speed breath", "`me.speed`"),
        ("if player.hand is empty: {say: None.}", "`not player.hand`"),
        ("if player.hand is not empty: {say: Some.}", "just `player.hand`"),
        ("say: $(first(me.volunteers).breath)", "`first(me.volunteers)` came to nothing"),
        ("first(me.volunteers) loses: 1 breath", "`first(me.volunteers)` came to nothing"),
        ("move: first(me.cats) to here", "`first(me.cats)` came to nothing"),
        ("remove: cats", "`remove: everywhere(cats)`"),
        ("player loses: 1 + breath / 3 roof", "`floor(1 + breath / 3)`"),
        ("set: breath = 1 if player.hand else breath / 2", "may leave a fraction in `breath`"),
    ],
)
def test_a_slip_in_a_step(step, words, write):
    assert words in advice(write(with_step(step)))


@pytest.mark.parametrize(
    "step",
    [
        "player does: refill",
        "gain: me.speed breath",
        "player loses: floor(breath / 3) roof",
        "gain: 1.5 + 1d4 / 2 breath",
    ],
)
def test_the_mends_are_sound(step, write):
    assert lint(write(with_step(step))) == []


def test_a_stat_that_starts_with_a_point_takes_fractions(write):
    assert lint(write(with_step("player loses: breath / 3 roof").replace("roof: 10", "roof: 10.0"))) == []


def test_a_pack_may_have_its_own_empty(write):
    assert lint(write(with_step("if first(here.cats) is empty: {say: Hm.}").replace("tib", "empty"))) == []


@pytest.mark.parametrize(
    ("line", "mend"),
    [
        ("cats", "Cats: $me.cats"),
        ("Carrying: cats", "Carrying: $me.cats"),
        ("speed", "Speed: $me.speed"),
        ("goal", "Goal: $goal"),
    ],
)
def test_a_panel_is_told_how_to_show_what_is_no_stat(line, mend, write):
    screen = "screen:\n  crew:\n    of: me.volunteers\n    show:\n      - {}\n"
    assert f"`{mend}`" in advice(write(PACK + screen.format(line)))
    assert lint(write(PACK + screen.format(mend))) == []


def test_remove_takes_a_list(load):
    game = Game(load(with_step("remove: here.cats\n        - player loses: 4 + count(here.cats) roof")), seed=1)
    game.answer("act")
    assert game.view().stats["roof"] == 6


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


def test_show_reads_plainly_and_leaves_out_what_only_a_bot_uses(write, run):
    more = "formulas: {strays: everywhere(cats), whim: hunch > 1, hunch: count(strays)}\n"
    more += "bots: {keen: {plays: [act: whim]}}"
    book = " ".join(run("show", write(with_step("if me is bess: {remove: strays}", more))).stdout.split())
    assert "2 copies of Tom, Tib and 3 copies of Tom" in book
    assert "Strays The cats anywhere on the map" in book
    assert "If you are Bess" in book
    assert "Whim" not in book
    assert "Hunch" not in book
