"""Dice notation and the ranges of table rows."""

from fractions import Fraction

import icepool
import pytest
from icepool import d4, d6, d10
from support.exact_odds import distribution
from support.sample_packs import one_table

from dungeonrules.tools.lint import lint
from dungeonrules.tools.odds.rolling import NO_PACK, parse_roll, roll


@pytest.mark.parametrize(
    ("typed", "faces", "value"),
    [
        ("2D6", "3,4", 7),
        ("d6", "5", 5),
        ("1d6 + 2", "5", 7),
        ("2d4+-2", "3,4", 5),
        ("d6 x 10", "4", 40),
        ("d6x10", "4", 40),
        ("2d6 × 10", "1,2", 30),
        ("1d8−3", "7", 4),
        ("1d8 – 3", "7", 4),
        ("4d6kh3", "3,5,1,2", 10),
        ("4d6k3", "3,5,1,2", 10),
        ("4d6dl1", "3,5,1,2", 10),
        ("4d6dh1", "3,5,1,2", 6),
        ("2d20kh", "4,17", 17),
        ("2d20kl1", "4,17", 4),
        ("3d8d1", "8,1,4", 12),
        ("1d6!", "6,6,2", 14),
        ("d%", "100", 100),
        ("4dF", "-1,0,1,1", 1),
        ("d66", "2,5", 25),
        ("(1d4)d6", "2,6,5", 11),
        ("1d6!=3", "3", False),
        ("round(15 * 1.5 * 1.4)", "", 32),
        ("round(-2.5)", "", -2),
        ("2 + 3 * 4 - 6 / 2 / 3", "", 13),
        ("0.1 + 0.2 = 0.3", "", True),
        ("d%", "00", 100),
        ("3 * [1, 2] - [2, 2, 9] + [5] * 2", "", "1, 1, 1, 2, 5, 5"),
    ],
)
def test_dice_notation_gives_the_expected_roll(rolled, typed, faces, value):
    assert rolled(typed, faces) == value


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("50000000d8", "limit"),
        ("1d99999999999", "sides"),
        ("3d1!", "for ever"),
        ("1d0", "no sides"),
        ("1/0", "zero"),
        ("1/(1d1-1)", "zero"),
        ("4d6r1", "`4d6ro1`"),
        ("1d6!>4", "not a roll"),
        ("2d6kh3", "keeps 3"),
        ("2d6 kh1", "kh1"),
        ("1,5", ",5"),
        ("2d", "`d`"),
        ("(" * 5000 + "1", "limit"),
        ("9" * 5000, "limit"),
    ],
)
def test_bad_dice_name_the_cause(run, typed, words):
    result = run("roll", typed)
    assert result.exit_code == 1
    assert words in result.stderr


@pytest.mark.parametrize(
    ("roll", "rows", "hits"),
    [
        ("d66", ["11-36: a", "41-66: b"], {"3,6": "a", "4,1": "b"}),
        ("d100", ["01–03: a", "04-90: b", "91-00: c"], {"3": "a", "4": "b", "100": "c"}),
        ("d%", ["01-99: a", "00: b"], {"99": "a", "100": "b"}),
        ("d100 - 1", ["00: a", "01-99: b"], {"1": "a", "100": "b"}),
        ("d6 - 4", ["-3--1: a", "0: b", "1 to 2: c"], {"1": "a", "3": "a", "4": "b", "5": "c"}),
        ("d6", ["1-2, 6: a", "3-5: b"], {"2": "a", "3": "b", "6": "a"}),
        ("d20", ["<5: a", "5-9: b", "10+: c"], {"4": "a", "5": "b", "10": "c"}),
        ("d20", ["4 or less: a", "5 - 14: b", "15 or more: c"], {"4": "a", "14": "b", "15": "c"}),
        ("d10", ["1-8: a", "9-0: b"], {"8": "a", "10": "b"}),
        ("d10", ["1-9: a", "0: b"], {"9": "a", "10": "b"}),
        ("d6", ["- 1-3: a", "- 4-6: b"], {"3": "a", "4": "b"}),
    ],
)
def test_row_ranges_are_parsed(write, rolled, roll, rows, hits):
    pack = write(one_table(roll, *rows))
    assert lint(pack) == []
    assert {faces: rolled("t", faces, pack) for faces in hits} == hits


FUDGE = icepool.Die([-1, 0, 1])
DICE = {
    "6d10cs>=8": 6 @ (d10 >= 8),
    "6D10CS>8": 6 @ (d10 > 8),
    "4d6cs<3": 4 @ (d6 < 3),
    "4d6cs<=3": 4 @ (d6 <= 3),
    "3d6cs=6": 3 @ (d6 == 6),
    "3d6cs6": 3 @ (d6 == 6),
    "3d6cs>=1": 3 @ (d6 >= 1),
    "4dFcs>0": 4 @ (FUDGE > 0),
    "(1d4)d6cs>=5": d4 @ (d6 >= 5),
    "2d6ro1": 2 @ d6.reroll([1], depth=1),
    "2d6ro<3": 2 @ d6.reroll([1, 2], depth=1),
    "2d6ro<=3": 2 @ d6.reroll([1, 2, 3], depth=1),
    "2d6rr1": 2 @ d6.reroll([1], depth="inf"),
    "3d6rr3": 3 @ d6.reroll([3], depth="inf"),
    "2d6rr<3": 2 @ d6.reroll([1, 2], depth="inf"),
    "2d6rr<=5": 2 @ d6.reroll([1, 2, 3, 4, 5], depth="inf"),
    "4d6ro1kh3": d6.reroll([1], depth=1).highest(4, 3),
    "4d6rr2kl2": d6.reroll([2], depth="inf").lowest(4, 2),
    "5d6ro1cs>=5": 5 @ (d6.reroll([1], depth=1) >= 5),
    "1d4!!": d4.explode(depth=20),
    "count(faces(5d6) where it >= 5)": 5 @ (d6 >= 5),
    "count(faces(12d10) where it > 7)": 12 @ (d10 > 7),
    "count(faces(4d6kl3) where it > 4)": d6.pool(4).lowest(3).keep_outcomes([5, 6]).size(),
    "first(shuffled(1 to 52))": icepool.d(52),
    "nth(shuffled([1, 1, 2]), 2)": icepool.Die([1, 1, 2]),
    "sum(faces(4d6kh3))": d6.highest(4, 3),
    "nth(faces(3d6), 2)": d6.middle(3),
    "highest(faces(2d6ro1))": d6.reroll([1], depth=1).highest(2),
    "abs(1d6 - 1d6)": abs(d6 - d6),
    "remainder(1d10 - 5, 3)": (d10 - 5) % 3,
    "any(2 to 5)": d4 + 1,
    "first(shuffled([1, 1, 2, 6]))": icepool.Die([1, 1, 2, 6]),
}


@pytest.mark.parametrize("typed", DICE)
def test_odds_and_rolls_agree_with_icepool(typed):
    die, formula = DICE[typed], parse_roll(typed, NO_PACK)
    expected = {value: Fraction(count, die.denominator()) for value, count in die.items() if count}
    assert distribution(formula, NO_PACK) == expected
    values = [each.value for each in roll(formula, NO_PACK, 1, 300)]
    assert set(values) <= set(expected)
    assert abs(sum(values) / 300 - die.mean()) <= 4 * die.sd() / 300**0.5


@pytest.mark.parametrize(("dice", "low", "high"), [("3d10cs>=8", 0, 3), ("1d6ro1", 1, 6), ("1d6rr<3", 3, 6)])
def test_import_passes_the_dice_through_and_lint_knows_their_range(dice, low, high, write, run, tmp_path):
    rows = "".join(f"| {number} | Row {number} |\n" for number in range(low, high + 1))
    source = write(f"# Omens\n\n| {dice} | Omen |\n|---|---|\n{rows}", "omens.md")
    assert run("import", source, "-o", tmp_path / "omens.yaml").exit_code == 0
    assert f"roll: {dice}" in (tmp_path / "omens.yaml").read_text("utf-8")
    assert lint(tmp_path / "omens.yaml") == []
