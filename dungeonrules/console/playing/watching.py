"""A bot's game, printed as it is played."""

from dungeonrules.console.panels import panel_sentences
from dungeonrules.console.playing.reading_out import say, tell
from dungeonrules.console.playing.wording import OUTCOMES, counted, credit
from dungeonrules.interpreter.engine import bots
from dungeonrules.interpreter.engine.bots import Searcher
from dungeonrules.interpreter.engine.execution import turns
from dungeonrules.interpreter.engine.view import view
from dungeonrules.text import show_number
from dungeonrules.tools.playtest.simulation.playing import Version


def watch(version: Version, seed: int) -> None:
    cheat = ", which sees everything," * version.sees_everything
    say(f"{credit(version.pack)}. The bot {version.bot}{cheat} plays seed {seed}.")
    run = bots.new_run(version.pack, seed, listening=True)
    run.chooser = version.bot_for(seed)
    try:
        turns.begin(run, version.players)
        while not run.world.ending and run.world.turns < version.most_actions:
            tell(run.narrator.events)
            run.narrator.events, run.world.trail = [], []
            turns.act(run)
    finally:  # what led up to a rule that failed is the best clue to it
        tell(run.narrator.events)
    last, result, length = view(run), turns.result(run), counted(run.world.turns, "turn")
    say(*panel_sentences(last.panels), *(last.map.lines() if last.map else ()))
    score = f" Score: {show_number(result.score)}." if result and result.score is not None else ""
    if isinstance(run.chooser, Searcher) and run.chooser.gave_up:
        say("The bot gave up a search that ran out of steps, so it may have missed a win.")
    say(f"{OUTCOMES[result.outcome] if result else 'Stalled'} after {length}.{score}")
