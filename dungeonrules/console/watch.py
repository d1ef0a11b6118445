"""A bot's game, printed as it is played."""

from dungeonrules.console.panels import panel_sentences
from dungeonrules.console.playing.reading_out import say, tell
from dungeonrules.console.playing.wording import OUTCOMES, counted, credit
from dungeonrules.interpreter.engine import bots
from dungeonrules.interpreter.engine.bots import SearchBot
from dungeonrules.interpreter.engine.execution import turns
from dungeonrules.interpreter.engine.view import view
from dungeonrules.problems import PackError
from dungeonrules.text import format_number
from dungeonrules.tools.playtest.simulation.playing import Version


def watch(version: Version, seed: int) -> None:
    cheat = ", which sees everything," * version.sees_everything
    say(f"{credit(version.pack)}. The bot {version.bot}{cheat} plays seed {seed}.")
    runtime = bots.new_runtime(version.pack, seed, narrating=True)
    runtime.chooser = version.bot_for(seed)
    try:
        for _ in bots.play_actions(runtime, version.players, version.most_actions):
            tell(runtime.narrator.events)
    except PackError:
        tell(runtime.narrator.events)  # what led up to a rule that failed is the best clue to it
        raise
    last, result, length = view(runtime), turns.game_result(runtime), counted(runtime.world.turns, "turn")
    say(*panel_sentences(last.panels), *(last.map.lines() if last.map else ()))
    score = f" Score: {format_number(result.score)}." if result and result.score is not None else ""
    if isinstance(runtime.chooser, SearchBot) and runtime.chooser.gave_up:
        say("The bot gave up a search that ran out of steps, so it may have missed a win.")
    say(f"{OUTCOMES[result.outcome] if result else 'Stalled'} after {length}.{score}")
