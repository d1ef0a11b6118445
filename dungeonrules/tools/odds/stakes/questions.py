"""A question that a look-ahead has come to, in a few words."""

import re
from functools import lru_cache
from itertools import pairwise

from dungeonrules.interpreter.engine.runtime import NeedsAnswer
from dungeonrules.interpreter.language.verbs.questions import Ask
from dungeonrules.interpreter.model.pack import Pack
from dungeonrules.interpreter.model.tree import Block
from dungeonrules.problems import Position

_LEAD_IN = re.compile(r"([^.!?,]{1,30})[.!] .*\?$")


def in_brief(pack: Pack, question: NeedsAnswer) -> str:
    topic = question.topic and f"a choice of {question.topic.replace('_', ' ')}"
    return _lead_ins(pack).get(question.at, topic)


@lru_cache(maxsize=1)
def _lead_ins(pack: Pack) -> dict[Position | None, str]:
    """What an `ask` first says has happened, as in "You slip past. Which way?", by where its question is."""
    from dungeonrules.interpreter.checks.sites import sites  # with the loader, which plain dice do not wait for

    blocks = (site.part for site in sites(pack) if isinstance(site.part, Block))
    pairs = (pair for block in blocks for pair in pairwise(block.steps))
    asked = {step.at: ask.values[0].constant for ask, step in pairs if isinstance(ask, Ask)}
    return {at: found[1] for at, text in asked.items() if isinstance(text, str) and (found := _LEAD_IN.match(text))}
