"""How well `auto` learns each game from nothing, and how long it takes: `python -m tests.benchmarks.auto [GAME…]`."""

import argparse
import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import replace
from tempfile import TemporaryDirectory

import dungeonrules
from dungeonrules.tools.playtest.learning.training import train
from dungeonrules.tools.playtest.simulation import simulate
from dungeonrules.tools.playtest.simulation.games import SimulationConfig, can_be_won
from tests.benchmarks.figures import Figure, as_installed
from tests.benchmarks.release import PACKS, ROOT, released_python
from tests.support import small_games

GAMES = {file.stem: file for file in sorted(small_games.FOLDER.iterdir())}
GAMES |= {name: ROOT / "tables" / name for name in ("gauntlet", "cave", "valhalla")}
GAMES |= {folder.name: folder for folder in (ROOT / "docs" / "roof-fund", *sorted((ROOT / "starters").iterdir()))}
GAMES["first-valhalla"] = PACKS.parents[1] / "0.1.0" / "packs" / "valhalla"
TEST_GAMES = dict.fromkeys(small_games.OPTIMA, 5000) | {"deck": 1000, "hex": 1000, "party": 400, "grid": 200}
TEST_GAMES |= {"valhalla": 400, "first-valhalla": 400}
_USUAL_TEST_GAMES = 2000
_STRENGTH_GAMES = 1000
_STRENGTH_MARGIN = 1.1  # two such samples of one player differ by less than this


def strength(config, games, jobs):
    """Return the win rate, or else the mean score, on seeds that were not practised."""
    [tally] = simulate([config], games, 0, jobs).tallies
    if can_be_won(config.pack):
        return f"{tally.outcomes['win'] / tally.games:.1%}"
    return f"{tally.metrics['score'].value:.0f}"


def _practise_and_report(python, folder):
    """Return the CPU seconds of practice, of games and of `balance`, and the share of those games that were won."""
    pack = str(PACKS / "valhalla")
    playing = ["simulate", pack, "--bot", "auto", "--seed", "0", "--games"]
    seconds, reports = [], []
    with TemporaryDirectory() as cache:
        env = as_installed(cache) | {"DUNGEONRULES_CACHE": cache}
        for words in ([*playing, "1"], [*playing, str(_STRENGTH_GAMES)], ["balance", pack]):
            command = [python, "-m", "dungeonrules", *words, "--jobs", "1", "--json"]
            before = os.times()
            reports.append(json.loads(subprocess.check_output(command, cwd=folder or cache, env=env)))
            after = os.times()
            seconds.append(after.children_user + after.children_system - before.children_user - before.children_system)
    return *seconds, reports[1]["outcomes"]["win"] / _STRENGTH_GAMES


def balance_against_the_release() -> Iterator[Figure]:
    """Time `balance` on the released Dark Valhalla, from an empty cache. It takes about half an hour."""
    with released_python() as old:
        *theirs, their_wins = _practise_and_report(old, None)
    *ours, our_wins = _practise_and_report(sys.executable, ROOT)
    titles = "Practising Dark Valhalla", f"{_STRENGTH_GAMES:,} games by `auto`", "The `balance` report"
    rows = [*zip(titles, ours, theirs, (0.5, None, None), strict=True)]
    rows.append(("Practice and report", ours[0] + ours[2], theirs[0] + theirs[2], 0.5))
    for title, new, old_seconds, limit in rows:
        yield Figure(title, f"{new:.0f} s", f"{old_seconds:.0f} s as released", new / old_seconds, limit)
    losses = (1 - our_wins) / (1 - their_wins)
    yield Figure(
        "`auto`'s losses", f"{1 - our_wins:.1%}", f"{1 - their_wins:.1%} as released", losses, _STRENGTH_MARGIN
    )


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("names", nargs="*", default=list(GAMES))
    parser.add_argument("--runs", type=int, nargs="+", default=[0], help="Each practises on other seeds.")
    parser.add_argument("--jobs", type=int, default=1, help="With more, the CPU time leaves out the workers.")
    options = parser.parse_args()
    for name in options.names:
        pack = dungeonrules.load(GAMES[name])
        games = TEST_GAMES.get(name, _USUAL_TEST_GAMES)
        if name in small_games.OPTIMA:
            print(name, f"best possible {small_games.OPTIMA[name]():.1%}", end="", flush=True)
        else:
            print(name, "scripted", strength(SimulationConfig.of(pack), games, options.jobs), end="", flush=True)
        for run in options.runs:
            start = time.process_time()
            model = train(config := SimulationConfig.of(pack, "auto"), None, options.jobs, seed=run)
            practice = f"{time.process_time() - start:.0f} CPU s, {model.games} games, {model.stopped}"
            print(f" | {strength(replace(config, model=model), games, options.jobs)} ({practice})", end="", flush=True)
        print()


if __name__ == "__main__":
    main()
