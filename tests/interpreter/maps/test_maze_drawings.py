"""Mazes drawn by hand, and the `map` command."""

import re
import textwrap
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.paths import DOCS

import dungeonrules
from dungeonrules.interpreter.engine.bots import new_runtime
from dungeonrules.interpreter.engine.execution import turns
from dungeonrules.interpreter.engine.view import picture
from dungeonrules.interpreter.loading.reader import read
from dungeonrules.problems import PackError
from dungeonrules.tools.lint import lint

GOOD = """\
floor 1
    +---+---+---+
  E   .   ~>  M |
    +   +   +   +
    | S   C   . |
    +   +   +   +
    |Oa1  .$: . |
    +---+---+---+
floor 2
    +---+---+---+
    | .   .   . |
    +   +   +   +
    | S   B   . |
    +   +   +   +
    | .   .  Oa2|
    +---+---+---+
"""
ABOVE, INDENT = 3, 6  # the lines before the drawing in its file, and the spaces before each of its own


def variant(drawing):
    return "maps:\n  labyrinth:\n    drawing: |\n" + textwrap.indent(drawing, " " * INDENT)


@cache
def labyrinth():
    return dungeonrules.load("labyrinth", ["hand-drawn"])


def drawn(drawing):
    """Reads a file and builds its drawing, without the wait of loading the whole pack again."""
    blueprint = labyrinth().maps["labyrinth"]
    blueprint.node = read(variant(drawing).encode(), "mine.yaml").documents[0]["maps"]["labyrinth"]
    blueprint.options["drawing"] = blueprint.node["drawing"].text
    turns.start_game(run := new_runtime(labyrinth(), 1), 1)
    return picture(run, everything=True).lines()


def problems(drawing):
    with pytest.raises(PackError) as raised:
        drawn(drawing)
    return [(each.at.line - ABOVE, each.at.column - INDENT, each.advice) for each in raised.value.problems]


@pytest.mark.parametrize(
    ("old", "new", "line", "column", "message"),
    [
        ("~>  M", "~^  M", 3, 11, "`river` does not end in a `mouth`"),
        ("~>  M", "~   M", 3, 11, "which way it runs"),
        ("~>  M", "~>| M", 3, 11, "A wall crosses this `river`"),
        ("~>  M ", "~>  ~<", 3, 11, "runs in a circle"),
        ("~>  M", ".   M", 3, 15, "No `river` ends in this `mouth`"),
        ("S   B", "S   .", 5, 11, "`chasm` does not end in a `base`"),
        ("S   C", "S   .", 13, 11, "No `chasm` ends in this `base`"),
        ("S   B", ".   B", 5, 7, "`stairs` leads nowhere"),
        ("Oa2", " . ", 7, 6, "leads only to itself"),
        ("Oa2", "Oa1", 15, 14, "is `a1` already"),
        ("Oa2", " O ", 15, 15, "does not say where it leads"),
        ("S   C", "S   Z", 5, 11, "No tile is drawn as `Z`"),
        ("S   C ", "S   C>", 5, 11, "`>` means nothing"),
        (".$: .", ".$# .", 7, 13, "No wall is drawn as `#`"),
        (".$: .", ". : .", 1, 1, "no `treasure`"),
        (".$: . ", ".$: .$", 7, 15, "one `treasure` too many"),
        (
            "C   . |\n    +   +   +   +\n    |Oa1  .$",
            "C$  . |\n    +   +   +   +\n    |Oa1  . ",
            5,
            11,
            "No player can come",
        ),
        ("  E   .", "    | .", 1, 1, "no `entrance`"),
        ("  E   .", "  E | .", 3, 5, "A wall blocks this `entrance`"),
        ("  E   .", "      .", 3, 5, "The outer wall has a gap"),
        ("  E   .", "  E   E", 3, 7, "`entrance` is inside the maze"),
        ("C   . |", "C   . :", 5, 17, "The outer wall cannot be broken"),
        ("C   . |", "C   . |     x", 5, 23, "`x` is off the map"),
        ("floor 2", "floor 3", 9, 7, "This is floor 2"),
        ("floor 1", "level 1", 1, 1, "starts with `floor 1`"),
        ("M |\n    +   +   +   +", "M |\n    +   +    +  +", 4, 13, "A corner is missing"),
        ("M |\n    +   +   +   +\n", "M |\n", 5, 5, "out of step"),
        ("M |\n    +   +   +   +", "M |\n    +   +   +---+", 3, 15, "may never get back"),
        ("+   +   +   +\n    |Oa1", "+   +   +---+\n    |Oa1", 7, 15, "may never get back"),
    ],
)
def test_a_mistake_is_reported_where_it_is(old, new, line, column, message):
    wrong = GOOD.replace(old, new, 1)
    assert [found[:2] for found in problems(wrong) if message in found[2]][:1] == [(line, column)]


def test_all_the_mistakes_come_at_once_and_lint_gives_them(write):
    path = write(variant(GOOD.replace("S   C", "Y   Z")))
    assert [(each.code, each.at.line) for each in lint("labyrinth", [str(path)])] == [("bad-map", 5 + ABOVE)] * 2


@pytest.mark.parametrize(
    "typed",
    [
        GOOD.replace(" . ", "   "),
        GOOD.replace("floor 1", "Floor 1:\n").replace("floor 2", "\n\nFLOOR 2"),
        GOOD.replace(".$:", "$ :"),
        GOOD.replace("S   C", "S\xa0\xa0\xa0C"),
        GOOD.replace("\n", "  \r\n"),
        GOOD.replace("\n  ", "\n"),
    ],
    ids=["blank ground", "headings", "treasure alone", "no-break spaces", "line ends", "less indented"],
)
def test_a_drawing_as_people_type_it_is_the_same_maze(typed):
    assert drawn(typed) == drawn(GOOD)


def test_a_huge_drawing_is_refused():
    assert "past the limit" in problems("floor 1\n" + "+---" * 100_000 + "+\n")[0][2]


@settings(max_examples=150)
@given(
    st.lists(
        st.tuples(st.integers(0, len(GOOD)), st.integers(0, 20), st.text("+-|:.~<>^vESOCBMa12$ \n", max_size=3)),
        max_size=3,
    )
)
def test_a_smudged_drawing_gives_a_maze_or_a_message(edits):
    text = GOOD.removeprefix("floor 1")
    for start, length, typed in edits:
        text = text[:start] + typed + text[start + (length if length > 15 else len(typed)) :]
    try:
        assert drawn(f"floor 1{text}")
    except PackError as error:
        assert {problem.code for problem in error.problems} == {"bad-map"}


def test_a_written_maze_reads_back_the_same(run, write):
    for seed, size in enumerate(["small", "medium"]):
        options = ("map", "labyrinth", "--variant", size, "--variant", "ice", "--seed", seed)
        path = write(run(*options, "--yaml").stdout)
        again = run("map", "labyrinth", "--variant", "ice", "--variant", path, "--seed", seed)
        assert (again.exit_code, again.stdout) == (0, run(*options).stdout)


def test_the_map_is_the_one_that_the_seed_plays(run):
    game = dungeonrules.Game(dungeonrules.load("labyrinth", ["small"], {"round_limit": 1}), seed=7)
    game.answer("skip")
    shown = run("map", "labyrinth", "--variant", "small", "--seed", 7).stdout
    assert "\n".join(game.view().map.lines()) in shown
    assert all(words in shown for words in ("seed 7", "$ Treasure", "E Entrance"))


def test_a_map_that_is_not_built_at_the_start_is_found_by_name(run):
    assert "Floor 3" in run("map", "labyrinth", "practice", "--variant", "small").stdout


@pytest.mark.parametrize("pack", ["cave", "valhalla"])
def test_other_games_have_maps_too(run, pack):
    first, second = (run("map", pack, "--seed", seed) for seed in (1, 2))
    assert (first.exit_code, second.exit_code) == (0, 0)
    assert first.stdout.splitlines()[1:] != second.stdout.splitlines()[1:]


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (["gauntlet"], 1, "has no `maps`"),
        (["labyrinth", "practise"], 1, "Did you mean `practice`?"),
        (["labyrinth", "--players", 7], 2, "1 to 6"),
        (["valhalla", "--yaml"], 1, "cannot be written as a drawing"),
    ],
)
def test_a_wrong_call_is_explained(run, words, status, message):
    result = run("map", *words)
    assert (result.exit_code, message in result.output) == (status, True)


def test_the_end_reveals_each_players_path(write):
    drawing = "floor 1\n  +---+---+\nE   .   .$|\n  +   +   +\n  | .   . |\n  +---+---+\n"
    game = dungeonrules.Game(dungeonrules.load("labyrinth", [str(write(variant(drawing)))]), seed=1, players=2)
    for answer in ["east", "east", "east", "south", "west", "east", "west"]:
        assert game.view().map is None
        game.answer(answer)
    assert "\n".join(game.view().map.lines()) == textwrap.dedent("""\
        Player 1
        ┌───────────┐
        │ 1E↔ . ↔ . │
        └───┐       │
            │ .   2.│
            └───────┘

        Player 2
        ┌───────────┐
        │ 1E→ .   . │
        └───┐ ↓     │
            │ . → 2.│
            └───────┘""")


def test_the_manuals_drawing_is_sound(write):
    manual = (DOCS / "maps" / "maze.md").read_text(encoding="utf-8")
    (example,) = [block for block in re.findall(r"```yaml\n(.*?)```", manual, re.S) if "drawing" in block]
    assert dungeonrules.Game(dungeonrules.load("labyrinth", [str(write(example))])).question


@pytest.mark.parametrize(
    "change", ["tiles: {bog: {reply: Bog., layout: single, how_many: 1}}", "walls: {hedge: {share: 30}}"]
)
def test_what_has_no_symbol_is_not_written_as_a_blank(run, write, change):
    result = run("map", "labyrinth", "--variant", "small", "--variant", write(change), "--yaml")
    assert (result.exit_code, "has no `symbol`" in result.output) == (1, True)
