"""English and numbers, as messages and screens write them."""

from fractions import Fraction

import pytest

from dungeonrules import text

PAIRS = "knife knives, wolf wolves, thief thieves, life lives, die dice, ruby rubies, torch torches, box boxes, "
PAIRS += "axe axes, horse horses, maze mazes, hero heroes, glass glasses, key keys, pie pies, glove gloves"


@pytest.mark.parametrize(("one", "several"), [pair.split() for pair in PAIRS.split(", ")])
def test_singular_and_plural(one, several):
    assert text.pluralise(one) == several
    assert text.singularise(several) == one
    assert text.singularise(several.title()) == one.title()


@pytest.mark.parametrize("word", ["Health", "bonus", "glass", "s"])
def test_a_word_that_is_not_plural_stays(word):
    assert text.singularise(word) == word


@pytest.mark.parametrize("phrase", ["an hour", "an owl", "a unicorn", "a rope", "an 8"])
def test_the_article_goes_by_sound(phrase):
    assert text.with_article(phrase.partition(" ")[2]) == phrase


def test_a_percentage_is_never_rounded_to_certainty():
    shares = (0, Fraction(1, 10**6), 0.5, 0.999999, 1)
    assert [text.format_percent(share) for share in shares] == ["0.0%", "<0.1%", "50.0%", ">99.9%", "100.0%"]
    shares = (0, 0.004, 0.007, 0.993, 0.996, 1)
    assert [text.format_whole_percent(share) for share in shares] == ["0%", "<1%", "1%", "99%", ">99%", "100%"]


def test_the_story_and_the_rulebook_use_them(write, run):
    pack = "game: {player: cook}\nkinds: {people: {stats: {knives: 3}}, times: }\npeople: [cook]\ntimes: [hour]\n"
    path = write(pack + "actions: {main: {drop: {do: [{lose: 1d1 knives}, {gain: hour}]}}}\n")
    assert "You lose 1 Knife." in run("play", path, input="drop\n").stdout
    assert "an hour" in run("show", path).stdout.lower()
