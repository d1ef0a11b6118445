"""The small words: dice that are rerolled or counted, ranges, pools, text, and rules that give a value."""

import json
from fractions import Fraction

import icepool
import pytest
from icepool import d4, d6, d10

from dungeonrules import Game, PackError
from dungeonrules.analysis.odds import distribution
from dungeonrules.analysis.rolling import NO_PACK, roll, understand_roll
from dungeonrules.lint import lint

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
    die, formula = DICE[typed], understand_roll(typed, NO_PACK)
    expected = {value: Fraction(count, die.denominator()) for value, count in die.items() if count}
    assert distribution(formula, NO_PACK) == expected
    values = [each.value for each in roll(formula, NO_PACK, 1, 300)]
    assert set(values) <= set(expected)
    assert abs(sum(values) / 300 - die.mean()) <= 4 * die.sd() / 300**0.5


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
def test_values(typed, faces, value, run):
    assert json.loads(run("roll", typed, "--json", *["--faces", faces] * bool(faces)).stdout)["value"] == value


PLURALS = (
    "wolf/wolves, thief/thieves, knife/knives, ruby/rubies, key/keys, mouse/mice, die/dice, human/humans, hero/heroes, "
    "ratman/ratmen, box/boxes, potion of speed/potions of speed"
)


@pytest.mark.parametrize("pair", PLURALS.split(", "))
def test_plurals(pair):
    one, several = pair.split("/")
    assert next(roll(understand_roll(f'plural(2, "{one}")', NO_PACK), NO_PACK, 1, 1)).value == f"2 {several}"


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
def test_a_slip_gets_its_mend(typed, advice, run):
    assert advice in " ".join(run("roll", typed).stderr.split())


@pytest.mark.parametrize(("dice", "low", "high"), [("3d10cs>=8", 0, 3), ("1d6ro1", 1, 6), ("1d6rr<3", 3, 6)])
def test_import_passes_the_dice_through_and_lint_knows_their_range(dice, low, high, write, run, tmp_path):
    rows = "".join(f"| {number} | Row {number} |\n" for number in range(low, high + 1))
    source = write(f"# Omens\n\n| {dice} | Omen |\n|---|---|\n{rows}", "omens.md")
    assert run("import", source, "-o", tmp_path / "omens.yaml").exit_code == 0
    assert f"roll: {dice}" in (tmp_path / "omens.yaml").read_text("utf-8")
    assert lint(tmp_path / "omens.yaml") == []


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
