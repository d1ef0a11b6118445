"""A few short games at random, to find what shows only in play, such as a panel that reads an enemy too early."""

from collections.abc import Iterator
from dataclasses import replace

from dungeonrules import costs
from dungeonrules.interpreter.checks.drawn_maps import TrialBudget
from dungeonrules.interpreter.engine.bots import new_runtime, play_actions
from dungeonrules.interpreter.engine.execution import turns
from dungeonrules.interpreter.engine.runtime import Runtime
from dungeonrules.interpreter.engine.view import view
from dungeonrules.interpreter.model.pack import Pack
from dungeonrules.problems import PackError, Problem
from dungeonrules.quoting import for_shell

_GAMES = 3
_ACTIONS = 60  # in each game


def play_trial_games(pack: Pack, budget: TrialBudget) -> Iterator[Problem]:
    """Yield the problems of the first trial game that fails, each with the command that plays that game again."""
    for seed in range(1, _GAMES + 1):
        if not pack.menus or budget.left < 0:
            return
        try:
            _play(new_runtime(pack, seed, "random", narrating=True), budget)
        except PackError as error:
            budget.charge_for_failure(error)
            variants = "".join(f" --variant {for_shell(variant)}" for variant in pack.origin.variants)
            replay = f"A trial game met this; `play{variants} --bot random --seed {seed}` shows how."
            yield from (replace(problem, fix=f"{problem.fix} {replay}") for problem in error.problems)
            return


def _play(runtime: Runtime, budget: TrialBudget) -> None:
    for _ in play_actions(runtime, runtime.pack.game.players[0], _ACTIONS):
        if runtime.narrator.warnings:
            raise PackError(*runtime.narrator.warnings)
        budget.charge(runtime.fuel, runtime.for_display.fuel)
        budget.left -= costs.LINT_EVENT * len(runtime.narrator.events)
        if turns.game_result(runtime) or runtime.world.turns % 10 == 0:
            view(runtime)
            budget.charge(runtime.for_display.fuel)
        if budget.left < 0:
            return
