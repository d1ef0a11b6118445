"""The `simulate` command: its figures, errors, stalls, sweeps and intervals."""

import json
import math
import os
import random
import runpy
import shlex
import signal
import statistics
import sys

import pexpect
import pytest
from support.paths import TESTS

import dungeonrules
from dungeonrules import Game, PackError, limits
from dungeonrules.tools.playtest import simulation
from dungeonrules.tools.playtest.simulation import SimulationConfig, simulate, workers
from dungeonrules.tools.playtest.simulation.estimates import Mean, paired_share_difference, wilson_interval
from dungeonrules.tools.playtest.simulation.games import play_game

THOROUGH = bool(os.environ.get("DUNGEONRULES_THOROUGH"))
GAME = """
    game: {player: diver, score: pearls, players: 1-2}
    settings: {need: 5, gift: 0, mishap: 0}
    kinds:
      divers:
        stats: {pearls: 0}
    divers: {diver: {}}
    actions:
      sea:
        dive:
          do:
            - gain: 1d4 + gift pearls
            - roll: sea
    tables:
      sea:
        roll: 1d6 + mishap
        rows:
          1-6:
            - if 1d6 >= need:
                - win: You surface.
            - fail: The eel has you.
          7: Nothing happens.
          8+:
            - gain: 1 / (pearls - pearls) pearls
"""


@pytest.fixture
def playtest(run, write):
    def playtest(*words, pack=GAME):
        result = run("simulate", write(pack), *words, "--json")
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout)

    return playtest


def endless(steps):
    return f"actions:\n  room:\n    wait:\n      do:\n        - repeat {steps}:\n            - let: x = 1\n"


def test_the_figures_match_a_game_with_known_chances(playtest):
    report = playtest("--games", 1500)
    low, high = report["intervals"]["win"]
    assert report["games"] == sum(report["outcomes"].values()) == 1500
    assert report["outcomes"]["win"] == pytest.approx(500, abs=4 * math.sqrt(1500 * 2 / 9))
    assert high - low == pytest.approx(2 * 1.96 * math.sqrt(2 / 9 / 1500), rel=0.05)
    error = math.sqrt(1.25 / 1500)  # 1d4 has a variance of 1.25
    assert report["stats"]["pearls"]["mean"] == pytest.approx(2.5, abs=4 * error)
    assert report["stats"]["pearls"]["margin"] == pytest.approx(1.96 * error, rel=0.05)
    assert report["rows"] == {"sea": {"1-6": 1500, "7": 0, "8+": 0}}
    assert [bar["low"] for bar in report["histogram"]["bars"]] == [1, 2, 3, 4]
    loss = report["endings"][0]
    assert (loss["line"], loss["text"], loss["games"]) == (
        "pack.yaml:20",
        "The eel has you.",
        report["outcomes"]["loss"],
    )
    assert loss["after"] == {"sea 1-6": loss["games"]}


def test_the_page_shows_outcomes_endings_and_rows(run, write):
    output = " ".join(run("simulate", write(GAME), "--games", 100, "--set", "need=1", "--rows").output.split())
    for words in ("wins 100 100.0% 96.3% to 100.0%", "pack.yaml:19 You surface.", "never: 7, 8+", "1-6 100 100.0%"):
        assert words in output


def test_wins_are_counted_by_seat(playtest):
    first, second = playtest("--games", 900, "--players", 2)["wins_by_seat"]
    assert (first, second) == (pytest.approx(300, abs=45), pytest.approx(200, abs=40))


def test_a_seed_fixes_the_games_and_another_shares_none(playtest):
    assert playtest("--games", 50) == playtest("--games", 50) != playtest("--games", 50, "--seed", 1)
    assert not set(simulation.seeds_for(1, 1000)) & set(simulation.seeds_for(2, 1000))


def test_any_number_of_jobs_gives_the_same_result(playtest, write, monkeypatch):
    words = "--games", 300, "--set", "mishap=2", "--against", write(GAME)
    alone = playtest(*words, "--jobs", 1)
    monkeypatch.setattr(workers, "WORTH_SHARING", 0)
    monkeypatch.setattr(workers, "_BATCH_SECONDS", 0.002)
    assert playtest(*words, "--jobs", 2) == alone


def test_workers_refuse_a_pack_that_has_changed(load, write, monkeypatch):
    config = SimulationConfig.of(load(GAME))
    write(GAME.replace("need: 5", "need: 4"))
    monkeypatch.setattr(workers, "WORTH_SHARING", 0)
    with pytest.raises(dungeonrules.PackError, match="changed"):
        simulate([config], 2, jobs=2)


def test_an_error_is_no_loss_and_its_seed_replays_it(playtest, run, write):
    assert playtest("--games", 600, "--set", "mishap=2")["outcomes"]["error"] == pytest.approx(120, abs=30)
    output = run("simulate", write(GAME), "--games", 40, "--set", "mishap=2").output
    assert "pack.yaml:23" in output and "divides by zero" in output
    assert "divides by zero" in run(*shlex.split(output.partition("Watch one: dungeonrules ")[2])).output


def test_a_stall_is_no_loss(playtest):
    report = playtest("--games", 3, "--max-actions", 50, pack=endless(1))
    assert report["outcomes"] == {"win": 0, "loss": 0, "draw": 0, "stalled": 3, "error": 0}
    assert report["endings"][0]["seed"] == 1


def test_a_pack_of_costly_stalls_is_given_up(playtest, monkeypatch):
    monkeypatch.setattr(limits, "STALLED_FUEL", 1_000_000)
    report = playtest("--games", 1_000_000, pack=endless(200_000))
    assert (report["stopped"], report["games"], report["outcomes"]["stalled"]) == ("hopeless", 1, 1)


def test_against_compares_two_versions_on_the_same_seeds(playtest, run, write):
    words = "--games", 1000, "--set", "need=4", "--set", "gift=2", "--against", write(GAME)
    report = playtest(*words)
    wins = report["change"]["outcomes"]["win"]
    assert wins["difference"] == (report["outcomes"]["win"] - report["against"]["outcomes"]["win"]) / 1000
    assert abs(wins["difference"] - 1 / 6) < wins["margin"] < 0.026  # on separate seeds it would be 0.043
    score = report["change"]["score"]
    assert (score["difference"], score["margin"], score["within_noise"], score["varied"]) == (2, 0, False, False)
    assert "(+2 in each of these games)" in run("simulate", write(GAME), *words).output


def test_no_change_is_within_noise(run, write):
    output = run("simulate", write(GAME), "--games", 50, "--against", write(GAME)).output
    assert all("within noise" in line for line in output.splitlines() if "±" in line)
    assert "same rules" in output


def test_a_sweep_compares_each_value_with_the_pack(playtest):
    sweep = playtest("--games", 60, "--sweep", "need=1, max(5, 2),7")["sweep"]
    assert [each["set"] for each in sweep] == ["need=1", "need=max(5, 2)", "need=7"]
    assert [each["change"]["outcomes"]["win"]["within_noise"] for each in sweep] == [False, True, False]
    assert (sweep[0]["outcomes"]["win"], sweep[2]["outcomes"]["win"]) == (60, 0)


def test_a_search_bot_is_labelled(run, write, playtest):
    pack = GAME + "    bots:\n      seer: {searches: [dive]}\n"
    assert playtest("--games", 1, "--bot", "seer", pack=pack)["bot_sees_everything"]
    for more in ([], ["--sweep", "need=1"]):
        assert "sees everything" in run("simulate", write(pack), "--games", 1, "--bot", "seer", *more).output


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        (["--bot", "randum"], 1, "Did you mean `random`?"),
        (["--players", 3], 1, "1 to 2"),
        (["--sweep", "nede=1,2"], 1, "Did you mean `need`?"),
        (["--sweep", "need"], 2, "health=10,20,30"),
        (["--games", 0], 2, "--games"),
    ],
)
def test_a_bad_option_is_explained(run, write, words, status, cause):
    result = run("simulate", write(GAME), *words)
    assert (result.exit_code, cause in result.stderr) == (status, True)


def test_tables_alone_are_no_game(run, write):
    assert "no game to play" in run("simulate", write("tables: {t: {rows: [a, b]}}")).stderr


def test_ctrl_c_reports_what_there_is(write):
    words = ["-m", "dungeonrules", "simulate", str(write(GAME)), "--games", "100000000", "--jobs", "2"]
    with pexpect.spawn(
        sys.executable, words, env=os.environ | {"TERM": "xterm"}, encoding="utf-8", timeout=60
    ) as child:
        child.expect(r"[1-9]\d{4,}/100000000")
        os.killpg(child.pid, signal.SIGINT)
        output = child.read()
    assert "Interrupted after" in output and "wins" in output and "Traceback" not in output


def test_intervals_match_published_ones():
    assert wilson_interval(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)  # Newcombe's example of Wilson's
    numbers, mean = [3, 9, 4, 4, 12, 7, 1, 8, 8, 5], Mean()
    for number in numbers:
        mean.add(number)
    assert mean.estimate == pytest.approx((6.1, 2.262 * statistics.stdev(numbers) / math.sqrt(10)), rel=2e-3)


@pytest.mark.parametrize("differing", [0.004, 0.05, 0.4])
def test_noise_is_seldom_called_a_change(differing):
    generator, alarms = random.Random(1), 0
    for _ in range(600):
        seeds = generator.choices((1, -1, 0), (differing / 2, differing / 2, 1 - differing), k=400)
        alarms += not paired_share_difference(seeds.count(1), seeds.count(-1), 400).within_noise
    assert alarms / 600 < 0.07


def test_the_gauntlet_plays_as_the_plain_version_does():
    """The figures are those of 300,000 plain games; each must be within four standard errors."""
    games = 60_000 if THOROUGH else 2_000
    plain = runpy.run_path(str(TESTS / "benchmarks" / "gauntlet_plain.py"))
    victories, scores = zip(*plain["sample"](plain["swordsman"], games), strict=True)
    config = SimulationConfig.of(dungeonrules.load("gauntlet"), "sword")
    played = [play_game(config, seed).stats for seed in range(games)]
    for wins, points in (
        (victories, scores),
        ([each["victories"] for each in played], [each["score"] for each in played]),
    ):
        for sample, expected in ((wins, 2.70), (points, 127), ([count == 0 for count in wins], 0.142)):
            assert abs(statistics.fmean(sample) - expected) < 4 * statistics.pstdev(sample) / math.sqrt(games)


def report(run, *words):
    return json.loads(run(*words, "--json").stdout)


def test_a_mistake_in_what_is_said_counts_in_simulate(thief_pack, run):
    rules = thief_pack("""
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
