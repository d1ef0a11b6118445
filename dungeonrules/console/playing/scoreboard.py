"""Scores as lines. Only games by the same variants are ranked together."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from dungeonrules.console.lines import Lines, flow, words
from dungeonrules.console.playing.wording import OUTCOMES, counted
from dungeonrules.session.saving.scores import Score


def boards(scores: Iterable[Score]) -> list[list[Score]]:
    found = defaultdict(list)
    for score in scores:
        found[score.pack, *score.variants].append(score)
    return [found[key] for key in sorted(found)]


def board(ranked: Sequence[Score], most: int, width: int, own: str = "") -> Lines:
    """The best few; and the game whose id is `own`, however it did."""
    places = list(range(len(ranked)))[:most]
    if (mine := next((place for place, score in enumerate(ranked) if score.id == own), 0)) >= most:
        places[-1:] = [mine]
    widest = max((len(ranked[place].score or "") for place in places), default=0)
    lines = []
    for place in places:
        score, style = ranked[place], "bold reverse" * (ranked[place].id == own)
        outcome = "Ended" if (score.outcome, score.players) == ("draw", 1) else OUTCOMES[score.outcome]
        result = f"{outcome} in {counted(score.turns, 'turn')}"
        line = words(f"{place + 1:>2}. {score.score or '':>{widest}}  {result} ", style)
        details = (words(each, "dim") for each in (*score.marks, score.name, score.date))
        lines.append(flow([line, *details], width)[0])
    return lines
