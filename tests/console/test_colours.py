"""Colour names as people write them, and the warning for an unknown one."""

import pytest
from rich.color import ANSI_COLOR_NAMES, Color

from dungeonrules.console.lines import paint
from dungeonrules.tools.lint import lint

CATS = "kinds: {cats: {}}\ncats:\n  tom:\n    colour: %s\n"


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("orange", "#ffa500"),
        ("Light Blue", "#add8e6"),
        ("forest-green", "#228b22"),
        ("Grey", "grey58"),
        ("Bright Red", "bright_red"),
        ('"#f00"', "#ff0000"),
        ("#F80", "#ff8800"),
        ("#12ab9c  # sea", "#12ab9c"),
        ("rgb(1, 20, 255)", "#0114ff"),
        ("color(208)", "dark_orange"),
    ],
)
def test_a_colour_as_people_write_it(load, write, written, meant):
    assert lint(write(CATS % written)) == []
    text = load(CATS % written).source["cats"]["tom"]["colour"].text
    assert paint(text).color.get_truecolor() == Color.parse(meant).get_truecolor()


def test_brown_is_not_the_webs_red():
    red, green, blue = paint("brown").color.get_truecolor()
    assert red > green > 1.5 * blue


def test_each_of_the_terminals_colours_keeps_its_name():
    assert {name: paint(name).color.number for name in ANSI_COLOR_NAMES} == ANSI_COLOR_NAMES


@pytest.mark.parametrize(
    ("written", "fix"),
    [
        ("ornage", "Did you mean `orange`?"),
        ("link evil", "such as"),
        ('"#ff00"', "such as"),
        ("rgb(1,2,256)", "such as"),
    ],
)
def test_an_unknown_colour_is_a_warning_at_its_line(write, written, fix):
    (problem,) = lint(write(CATS % written))
    assert (problem.code, problem.severity, problem.at.line, problem.at.column) == ("unknown-colour", "warning", 4, 13)
    assert fix in problem.fix
    assert paint(written.strip('"')).color is None


def test_a_default_is_checked_once_and_a_colour_that_is_filled_in_is_not(write):
    (problem,) = lint(write("kinds:\n  cats:\n    every: {colour: blakc}\ncats: [tom, tib]\n"))
    assert problem.at.line == 3
    assert lint(write(CATS % '$("red" if 1 > 0 else "blue")')) == []
