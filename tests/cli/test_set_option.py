"""`--set ENTRY.NAME=VALUE`, and sweeps over a range."""

import json

import pytest

import dungeonrules

GAME = """
    game: {player: hero, score: gold}
    settings: {need: 4, rate: 0.25}
    kinds:
      people:
        stats:
          most: {start: 9, name: Full Health}
          hp: {start: most, min: 0, max: most}
          gold: 0
          luck: 0
      beasts:
        stats: {hp: 3}
        fields: {bite: number, trick: steps or none}
        every: {bite: 1}
      cards:
        fields: {rank: number, worth: number}
        every: {gives: {luck: 1, gold: 2}}
    people: [hero]
    beasts:
      dire_wolf: {name: Old Grey, hp: 5, bite: 2}
      rat:
    cards:
      clubs: {each: rank in 2 to 4, worth: this.rank * 10}
    start: {gain: clubs_2}
    actions:
      main:
        wait: {do: {gain: dire_wolf.bite gold}}
        go:
          do:
            - if 1d6 >= need + 0 * rate: {win: Out.}
            - fail: Lost.
    bots: {keen: {plays: [go]}}
"""


@pytest.mark.parametrize(
    ("settings", "asked", "value"),
    [
        (["dire_wolf.bite=7"], "dire_wolf.bite * 10 + rat.bite", 71),
        (["rat.bite=7"], "dire_wolf.bite * 10 + rat.bite", 27),
        (["rat.bite = need * 2d1", "need=5"], "rat.bite", 10),
        (["Dire Wolf.Bite=7"], "dire_wolf.bite", 7),
        (["old grey.bite=7"], "dire_wolf.bite", 7),
        (["rat.name=Mr. Nibbles"], "rat.name", "Mr. Nibbles"),
        (["hero.hp=4"], "hp * 10 + most", 49),
        (["player.Full Health=20"], "hp", 20),
        (["clubs.worth=5"], "clubs_2.worth + clubs_4.worth", 10),
        (["clubs_3.worth=1"], "clubs_2.worth + clubs_3.worth + clubs_4.worth", 61),
        (["Clubs 3.worth=1", "clubs.worth=5"], "clubs_2.worth + clubs_3.worth", 6),
        (["clubs.gives.luck=5"], "luck * 10 + gold", 52),
        (["clubs_2.luck=5"], "luck * 10 + gold", 52),
        (["clubs_3.luck=5"], "luck * 10 + gold", 12),
    ],
)
def test_one_value_changes(run, write, settings, asked, value):
    words = [word for setting in settings for word in ("--set", setting)]
    assert json.loads(run("roll", asked, "--pack", write(GAME), *words, "--json").stdout)["value"] == value


def test_it_wins_over_a_variant_and_leaves_no_trace(load, write):
    variant = str(write("people: {hero: {gold: 5, luck: 7}}", "rich.yaml"))
    stats = dungeonrules.Game(load(GAME, variants=[variant], settings={"hero.gold": 1})).view().stats
    assert (stats["gold"], stats["luck"]) == (1 + 2, 7 + 1)
    assert dungeonrules.Game(load(GAME, variants=[variant])).view().stats["gold"] == 5 + 2


def test_the_digest_follows_the_value(load):
    changes = ({}, {"dire_wolf.bite": 3}, {"clubs_2.worth": 1}, {"clubs_3.worth": 1}, {"dire_wolf.bite": 2})
    plain, *others, same = (load(GAME, settings=each).digest for each in changes)
    assert (len({plain, *others}), same) == (4, plain)


def test_a_save_keeps_it_and_its_score_is_marked(run, write, tmp_path):
    save = tmp_path / "game.json"
    run("play", write(GAME), "--set", "Dire Wolf.bite=50", "--save", save, "--json", input="wait\n")
    last = json.loads(run("resume", save, "--json", input="wait\n").stdout.splitlines()[-1])
    assert last["view"]["stats"]["gold"] == 2 + 50 + 50
    run("resume", save, "--plain", input="go\n")
    assert "edited rules" in " ".join(run("scores", "--all").stdout.split())


def test_the_rulebook_shows_one_of_a_family_apart(run, write):
    text = " ".join(run("show", write(GAME), "cards", "--set", "clubs_2.worth=77").stdout.split())
    assert text.count("77") == 1
    assert text.index("Clubs 2") < text.index("77") < text.index("One for each Rank")


@pytest.mark.parametrize(
    ("setting", "status", "words"),
    [
        ("dire_wolff.bite=1", 1, "Did you mean `dire_wolf`?"),
        ("rat.bight=1", 1, "Did you mean `bite`?"),
        ("gold=1", 1, "as in `hero.gold`"),
        ("beasts.bite=1", 1, "as in `dire_wolf.bite`"),
        ("settings.need=1", 1, "the setting `need`"),
        ("clubs_9.worth=1", 1, "no entry `clubs_9`"),
        ("clubs.rank=1", 1, "as in `clubs_2.rank`"),
        ("clubs.gives.lucj=1", 1, "Did you mean `luck`?"),
        ("rat.trick=1", 1, "write a variant"),
        ("rat.bite=true", 1, "a number is needed"),
        ("rat.=1", 1, "Choose from"),
        (".=1", 1, "no entry"),
        ("hero.hp=10", 0, "will start at 9"),
        ("hero.hp=10", 0, "Set `hero.most` too"),
        ("hero.hp=-1", 0, "will start at 0"),
    ],
)
def test_a_wrong_set_option_is_explained(run, write, setting, status, words):
    result = run("roll", "1", "--pack", write(GAME), "--set", setting)
    assert (result.exit_code, words in result.stderr) == (status, True)


@pytest.mark.parametrize(
    ("sweep", "values"),
    [
        ("need=2..5", "2 3 4 5"),
        ("need=1..-1", "-1 0 1"),
        ("need=1..8..3", "1 4 7 8"),
        ("need=0..100", "0 10 20 30 40 50 60 70 80 90 100"),
        ("need=1d4, 7..8", "1d4 7 8"),
        ("need=1..2..0.5", "1.0 1.5 2.0"),
        ("rate=0..1", "0.0 0.1 0.2 0.3 0.4 0.5 0.6 0.7 0.8 0.9 1.0"),
        ("rat.bite=3..3", "3"),
    ],
)
def test_a_range_is_swept(run, write, sweep, values):
    report = json.loads(run("simulate", write(GAME), "--sweep", sweep, "--games", 1, "--json").stdout)
    assert [each["set"] for each in report["sweep"]] == [f"{sweep.split('=')[0]}={each}" for each in values.split()]


@pytest.mark.parametrize("values", ["1..", "..5", "1...5", "1d4..1d8", "1..5..0", "1..999999999..1", "1..15,1..15"])
def test_a_bad_range_is_refused(run, write, values):
    result = run("simulate", write(GAME), "--sweep", f"need={values}")
    assert (result.exit_code, "health=10..30" in result.stderr) == (2, True)


def test_a_sweep_is_one_table_that_fits(run, write, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    words = "--sweep", "need=1,7,max(1, 2, 3, 4, 5, 6) + 1000", "--set", "hero.gold=1000d1000", "--games", 30
    lines = run("simulate", write(GAME), *words).stdout.splitlines()
    rows = {line.split()[0]: line for line in lines if "%" in line}
    assert list(rows) == ["now", "1", "7", "max(1,"]
    assert ("100.0%" in rows["1"], "█" in rows["1"], " 0.0%" in rows["7"], "█" in rows["7"]) == (
        True,
        True,
        True,
        False,
    )
    assert max(map(len, lines)) <= 80
