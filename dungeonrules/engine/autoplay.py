"""Whole games, played by a bot."""

from random import Random

from dungeonrules.engine import turns
from dungeonrules.engine.choosers import Bot, Chooser
from dungeonrules.engine.run import Run
from dungeonrules.engine.searching import Searcher
from dungeonrules.engine.state import BLUEPRINT
from dungeonrules.language.pack import Blueprint, Pack, Policy


def bot_for(policy: Policy, seed: int) -> Chooser:
    return (Searcher if policy.searches else Bot)(policy, Random(abs(seed) + 2**64).random)


def new_run(pack: Pack, seed: int, bot: str | None = None, narrating: bool = False) -> Run:
    return Run(pack, seed, bot_for(pack.bots[bot or pack.game.bot], seed), narrating)


def play_out(run: Run, players: int, most_actions: int) -> None:
    """Play from the start until the game ends or has taken `most_actions`."""
    turns.begin(run, players)
    for _ in range(most_actions):
        if turns.is_over(run):
            break
        run.trail.clear()
        turns.act(run)


def host_map(pack: Pack, seed: int, players: int, name: str | None = None) -> tuple[Run, Blueprint]:
    """A game as it starts. If that has no map, or not the one named, the map is built there and then."""
    run = new_run(pack, seed)
    turns.begin(run, players)
    built = run.map.stats.get(BLUEPRINT)
    blueprint = pack.maps[name or built or next(iter(pack.maps))]
    if blueprint.name != built:
        turns.as_action(run, lambda: run.build(blueprint, blueprint.at), check_ends=False)
    return run, blueprint
