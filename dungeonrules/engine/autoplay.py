"""Whole games, played by a bot."""

from random import Random

from dungeonrules.engine import turns
from dungeonrules.engine.choosers import Bot, Chooser
from dungeonrules.engine.run import Run
from dungeonrules.engine.searching import Searcher
from dungeonrules.language.rules import Policy, Rules


def bot_for(policy: Policy, seed: int) -> Chooser:
    return (Searcher if policy.searches else Bot)(policy, Random(abs(seed) + 2**64).random)


def new_run(rules: Rules, seed: int, bot: str | None = None, narrating: bool = False) -> Run:
    return Run(rules, seed, bot_for(rules.bots[bot or rules.game.bot], seed), narrating)


def play_out(run: Run, players: int, most_actions: int) -> None:
    """Play from the start until the game ends or has taken `most_actions`."""
    turns.begin(run, players)
    for _ in range(most_actions):
        if turns.is_over(run):
            break
        run.trail.clear()
        turns.act(run)
