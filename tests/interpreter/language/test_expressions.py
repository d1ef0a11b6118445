"""Expressions: their values, plurals in text, and the messages for mistakes in them."""

import json
import re

import pytest

from dungeonrules.tools.lint import lint
from dungeonrules.tools.odds.rolling import NO_PACK, parse_roll, roll


@pytest.mark.parametrize(
    ("typed", "faces", "value"),
    [
        ("2d6ro1", "1,1,4", 5),
        ("2d6rr1", "1,1,3,4", 7),
        ("3d10cs>=8 + 1", "8,7,10", 3),
        ("faces(3d6)", "5,2,3", "2, 3, 5"),
        ("1 + 1 to 2 * 2", "", "2, 3, 4"),
        ("sum([]) + sum(1 to 4)", "", 10),
        ("3 to 2", "", "nothing"),
        ("nth(5 to 9, 0) or nth(5 to 9, 6) or nth(5 to 9, 5)", "", 9),
        ("remainder(-1, 6) + remainder(7.5, 2) * 2", "", 8),
        ('[a("owl"), a("unicorn"), a("hour"), a("the rat")]', "", "an owl, a unicorn, an hour, the rat"),
        ('plural(1, "a wolf")', "", "1 wolf"),
        ('plural(0, "torch")', "", "0 torches"),
        ('plural(2, "ox", "oxen")', "", "2 oxen"),
        ('"A$[; $(1d2 - 1) more]."', "1", "A."),
        ('"A$[; $(1d2 - 1) more]."', "2", "A; 1 more."),
        ('"$[5] and $[ $(2)"', "", "$[5] and $[ 2"),
        ('"A$[, $(a(none))]$(plural(2, none))$(7 if 1d2 = 1)."', "2", "A."),
        ('"odd" if 1d2 = 1', "2", ""),
    ],
)
def test_an_expression_gives_its_value(typed, faces, value, run):
    assert json.loads(run("roll", typed, "--json", *["--faces", faces] * bool(faces)).stdout)["value"] == value


PLURALS = (
    "wolf/wolves, thief/thieves, knife/knives, ruby/rubies, key/keys, mouse/mice, die/dice, human/humans, hero/heroes, "
    "ratman/ratmen, box/boxes, potion of speed/potions of speed"
)


@pytest.mark.parametrize("pair", PLURALS.split(", "))
def test_plural_follows_english(pair):
    one, several = pair.split("/")
    assert next(roll(parse_roll(f'plural(2, "{one}")', NO_PACK), NO_PACK, 1, 1)).value == f"2 {several}"


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        ("2d6r1", "`2d6ro1` to reroll once, or `2d6rr1`"),
        ("2d6r<3", "`2d6ro<3` to reroll once, or `2d6rr<3`"),
        ("1d6rr<7", "for ever"),
        ("2d6ro<1", "rerolls no face"),
        ("6d10cs >= 8", "no spaces"),
        ("6d10!cs>=8", "count(faces(6d10!) where it >= 8)"),
        ("faces(3d6 + 1)", "dice alone"),
        ("max([1, 2])", "`highest([1, 2])`"),
        ("1 + (2 to 6)", "`any(2 to 6)`"),
        ("1 to 10000000000", "limit"),
        ("remainder(1, 0)", "divides by zero"),
    ],
)
def test_a_mistake_comes_with_its_fix(typed, advice, run):
    assert advice in " ".join(run("roll", typed).stderr.split())


@pytest.mark.parametrize("written", ["level % 3", "level%3", "level mod 3"])
def test_the_advice_for_a_remainder_works(run, write, written):
    pack = "settings: {level: 11}\nformulas:\n  odd: %s\n"
    (problem,) = lint(write(pack % written))
    assert "remainder" in problem.message
    mended = write(pack % re.search("`(.*)`", problem.fix)[1])
    assert json.loads(run("roll", "odd", "--pack", mended, "--json").stdout) == {"value": 2}


@pytest.mark.parametrize(
    ("written", "words"),
    [
        ("25%", "d100 <= 25"),
        ("25% chance", "d100 <= 25"),
        ("1d6 % 2", "`remainder(1d6, 2)`"),
        ("2 * 5 % 3", "`remainder(a, b)`"),
        ("3W6", "Write `3d6`"),
        ("max(1, 2T6 + 1)", "Write `2d6`"),
        ("1к20", "Write `1d20`"),
    ],
)
def test_a_mistake_in_an_expression_is_named(run, written, words):
    assert words in run("roll", written).stderr
