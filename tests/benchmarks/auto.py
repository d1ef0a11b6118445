"""How well `auto` learns each game from nothing, and how long it takes: `python -m tests.benchmarks.auto [GAME…]`."""

import argparse
import os
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import dungeonrules
from dungeonrules.tools.playtest.learning.training import train
from dungeonrules.tools.playtest.simulation import simulate
from dungeonrules.tools.playtest.simulation.games import SimulationConfig, can_be_won

ROOT = Path(__file__).parents[2]
PACKS = ROOT / "tests/fixtures/releases/0.1.0/packs"
GAMES = {name: PACKS / name for name in ("gauntlet", "cave", "roof-fund", "valhalla")}
GAMES |= {folder.name: folder for folder in sorted((ROOT / "starters").iterdir())}
JOBS = 2
TEST_GAMES = {"gauntlet": 5000, "cave": 3000, "roof-fund": 3000, "valhalla": 400, "grid": 200, "hex": 200, "party": 200}


def strength(config, games):
    """Return the win rate, or else the mean score, on seeds that were not practised."""
    [tally] = simulate([config], games, 0, JOBS).tallies
    if can_be_won(config.pack):
        return f"{tally.outcomes['win'] / tally.games:.1%}"
    return f"{tally.metrics['score'].value:.0f}"


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("names", nargs="*", default=list(GAMES))
    parser.add_argument("--runs", type=int, nargs="+", default=[0, 1, 2], help="Each practises on other seeds.")
    options = parser.parse_args()
    for name in options.names:
        pack = dungeonrules.load(GAMES[name])
        games = TEST_GAMES.get(name, 1000)
        print(name, "scripted", strength(SimulationConfig.of(pack), games), end="", flush=True)
        for run in options.runs:
            start = time.perf_counter()
            model = train(config := SimulationConfig.of(pack, "auto"), None, JOBS, seed=run)
            practice = f"{time.perf_counter() - start:.0f} s, {model.games} games, {model.stopped}"
            print(f" | {strength(replace(config, model=model), games)} ({practice})", end="", flush=True)
        print()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["DUNGEONRULES_CACHE"]:
        main()
