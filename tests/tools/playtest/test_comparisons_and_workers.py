"""What `simulate` claims when it compares, and how its worker processes start and stop."""

import json
import os
import re
import signal
import subprocess
import sys
import time
from concurrent.futures import BrokenExecutor
from multiprocessing import active_children

import pytest
from support.sessions import COMMAND

from dungeonrules.tools.playtest.simulation import Version, processes, simulate
from dungeonrules.tools.playtest.simulation.processes import TaskQueue

# The first roll is the score. Below `floor_roll` the game never ends.
GAME = """
    game: {player: hero, score: gold}
    settings: {floor_roll: 1, bonus: 0, prize: 1000000}
    kinds: {heroes: {stats: {gold: 1d6, gems: 1}}}
    heroes: [hero]
    actions:
      main:
        leave:
          do:
            - if 1d1000000 >= prize + 1:
                - gain: 1 gems
            - if gold >= floor_roll:
                - gain: bonus gold
                - win: Out.
        rest: {do: {fail: Asleep.}}
    bots:
      keen: {plays: [leave]}
      idle: {plays: [rest]}
"""


@pytest.fixture
def playtest(run, write):
    return lambda *words: run("simulate", write(GAME), "--jobs", 1, "--games", 120, "--max-actions", 3, *words)


def test_the_three_figures_of_a_comparison_come_from_the_same_games(playtest, write):
    words = "--set", "floor_roll=6", "--set", "bonus=10", "--against", write(GAME)
    report = json.loads(playtest(*words, "--json").stdout)
    score, finished = report["change"]["score"], report["outcomes"]["win"]
    assert (score["before"], score["after"], score["difference"]) == (6, 16, 10)
    assert report["change"]["finished"] == finished
    text = " ".join(playtest(*words).stdout.split())
    assert "score 6.00 → 16.00 (+10 " in text
    assert f"both games finished: {finished} of 120" in text


def test_two_bots_are_compared(playtest):
    words = "--bot", "keen", "--bot", "idle"
    assert "keen → idle wins 100% → 0% (−100 " in " ".join(playtest(*words).stdout.split())
    report = json.loads(playtest(*words, "--json").stdout)
    (other,) = report["bots"]
    assert (report["bot"], other["bot"], other["change"]["outcomes"]["win"]["difference"]) == ("keen", "idle", -1)
    assert playtest(*words, "--sweep", "bonus=1,2").exit_code == 2


@pytest.mark.parametrize(("bot", "share"), [("keen", "100.0%"), ("idle", "0.0%")])
@pytest.mark.parametrize("values", ["1", "1,2"])
def test_wins_are_shown_when_they_are_all_or_none(playtest, bot, share, values):
    text = playtest("--bot", bot, "--sweep", f"bonus={values}").stdout
    assert re.findall(r"^  (?:now )?(\d+) +([\d.]+%)", text, re.M)[1:] == [(each, share) for each in values.split(",")]


def test_a_figure_that_never_varied_is_not_called_certain(playtest):
    text = playtest().stdout
    assert re.search(r"gems +1\.00 +never varied", text)
    assert "under 1 in 40 may not have come up" in text
    stats = json.loads(playtest("--json").stdout)["stats"]
    assert (stats["gems"]["varied"], stats["gold"]["varied"]) == (False, True)


def test_a_small_margin_is_not_rounded_to_nothing(playtest):
    text = playtest("--games", 2000, "--set", "prize=998000").stdout
    assert 0 < float(re.search(r"gems +[\d.]+ +± ([\d.]+)", text)[1]) < 0.005


@pytest.mark.parametrize(
    ("words", "warning"),
    [
        ("roll -1d4 --seed 1 --seed=2", "--seed is given more than once, and only the last counts: 2"),
        ("roll 2d6 --faces 1 --faces 2", "--faces is given"),
        ("roll 1d6 --pack cave --pack gauntlet", "--pack is given"),
        ("odds strength --pack gauntlet --stat strength=9 --stat strength=12", "--stat strength is given"),
        ("show gauntlet --set hero_hp=1 --set hero_hp=2", "--set hero_hp is given"),
        ("simulate gauntlet --games 1 --against cave --against gauntlet", "--against is given"),
        ("roll 1d6 --seed 1 --seed 1 --json --json", ""),
        ("show gauntlet --set hero_hp=1 --set rest_healing=2", ""),
    ],
)
def test_no_option_is_dropped_in_silence(run, words, warning):
    result = run(*words.split())
    assert result.exit_code == 0
    assert warning in result.stderr if warning else not result.stderr


def test_a_killed_worker_ends_the_run_with_the_games_so_far(load, monkeypatch):
    def kill_one(games):
        if games == 500:
            active_children()[0].kill()

    monkeypatch.setattr(processes, "WORTH_SHARING", 0)
    result = simulate([Version.of(load(GAME))], 10_000_000, jobs=2, progress=kill_one)
    assert result.stopped == "killed"
    assert result.tallies[0].outcomes["win"] == result.games >= 500
    assert not active_children()


def test_windows_gets_no_more_workers_than_it_can_wait_on(write, run, monkeypatch):
    asked = []

    def pool(jobs, *_):
        asked.append(jobs)
        raise BrokenExecutor

    monkeypatch.setattr(processes, "WORTH_SHARING", 0)
    monkeypatch.setattr(processes, "ProcessPoolExecutor", pool)
    monkeypatch.setattr(processes, "sys", type("Windows", (), {"platform": "win32"}))
    result = run("simulate", write(GAME), "--jobs", 200)
    assert asked == [60]
    assert (result.exit_code, "A worker was killed" in result.stderr) == (1, True)


@pytest.mark.skipif(sys.platform != "linux", reason="sends Unix signals")
def test_workers_do_not_outlive_a_killed_run(write, tmp_path):
    command = [*COMMAND, "simulate", write(GAME), "--games", "100000000", "--jobs", "2"]
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, env=environment) as child:
        while child.poll() is None and not any(tmp_path.glob("dungeonrules-*/*")):
            time.sleep(0.002)
        child.kill()
        child.communicate(timeout=60)  # the workers share its output, which ends only when they all have
    assert child.returncode == -signal.SIGKILL


WORKERS = """
import os, signal, time
from dungeonrules.tools.playtest.simulation.processes import start_workers

if __name__ == "__main__":
    with start_workers(2) as queue:
        for _ in range(20):  # one at a time, so that the second worker starts only after these
            queue.send(os.getpid)()
        for reply in [queue.send(time.sleep, 0.01) for _ in range(50)]:
            reply()
    print("done")
else:  # a worker imports this file as it starts
    os.kill(os.getpid(), signal.SIGINT)
"""


@pytest.mark.skipif(os.name != "posix", reason="sends a signal to one process")
def test_ctrl_c_does_not_reach_a_worker_that_is_starting(write):
    done = subprocess.run([sys.executable, write(WORKERS, "workers.py")], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("done\n", "")


@pytest.mark.skipif(os.name != "posix", reason="sends a signal to one process")
def test_ctrl_c_waits_until_a_worker_has_been_started_and_is_not_lost(tmp_path):
    submitted = []

    class Pool:
        def submit(self, *task):
            signal.raise_signal(signal.SIGINT)
            submitted.append(task)

    with pytest.raises(KeyboardInterrupt):
        TaskQueue(Pool(), tmp_path).send(print)
    assert submitted
