"""A bot's game, printed as it is played."""

from dungeonrules.console.ascii import use_stand_ins
from dungeonrules.console.panels import panel_sentences
from dungeonrules.console.plain import say, tell
from dungeonrules.console.wording import OUTCOMES, counted, credit
from dungeonrules.engine import autoplay, turns
from dungeonrules.engine.state import TURNS
from dungeonrules.engine.view import view
from dungeonrules.language.rules import Rules
from dungeonrules.language.values import show_number

_MOST_ACTIONS = 10_000


def watch(rules: Rules, bot: str, seed: int, players: int) -> None:
    use_stand_ins()
    say(f"{credit(rules)}. The bot {bot} plays seed {seed}.")
    run = autoplay.new_run(rules, seed, bot, narrating=True)
    try:
        autoplay.play_out(run, players, _MOST_ACTIONS)
    finally:  # what led up to a rule that failed is the best clue to it
        tell(run.events)
    last, result, length = view(run), turns.result(run), counted(run.world.stats[TURNS], "turn")
    say(*panel_sentences(last.panels), *(last.map.lines() if last.map else ()))
    score = f" Score: {show_number(result.score)}." if result and result.score is not None else ""
    say(f"{OUTCOMES[result.outcome] if result else 'Stalled'} after {length}.{score}")
