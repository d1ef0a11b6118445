"""Whole games, played by a bot."""

from dungeonrules.interpreter.engine.compiler import compile_body
from dungeonrules.interpreter.engine.execution import turns
from dungeonrules.interpreter.engine.execution.map_building import build
from dungeonrules.interpreter.engine.execution.policies import Bot
from dungeonrules.interpreter.engine.runtime import Run
from dungeonrules.interpreter.engine.search_bot import Searcher
from dungeonrules.interpreter.model.pack import Blueprint, Pack, Policy
from dungeonrules.interpreter.state.chance import Chance, Unopened
from dungeonrules.interpreter.state.world import World


def bot_for(policy: Policy, seed: int) -> Bot:
    return (Searcher if policy.searches else Bot)(policy, Unopened(abs(seed) + 2**64))


def new_run(pack: Pack, seed: int, bot: str | None = None, listening: bool = False) -> Run:
    chooser = bot_for(pack.bots[bot or pack.game.bot], seed)
    return Run(pack, compile_body, World(), Chance.seeded(seed), chooser, listening)


def play_out(run: Run, players: int, most_actions: int) -> None:
    """Play from the start until the game ends or has taken `most_actions`."""
    turns.begin(run, players)
    while not run.world.ending and run.world.turns < most_actions:
        run.world.trail.clear()
        turns.act(run)


def host_map(pack: Pack, seed: int, players: int, name: str | None = None) -> tuple[Run, Blueprint]:
    """A game as it starts. If that has no map, or not the one named, the map is built there and then."""
    run = new_run(pack, seed)
    turns.begin(run, players)
    built = run.world.map.blueprint
    blueprint = pack.maps[name or built or next(iter(pack.maps))]
    if blueprint.name != built:
        turns.as_action(run, lambda: build(run, blueprint, blueprint.at), then_ends=False)
    return run, blueprint
