"""The verbs. To add one, write it with `@verb` in the file for its subject."""

from dungeonrules.interpreter.language.verbs import flow, notebook, pages, piles, questions, stats, story, things
from dungeonrules.interpreter.language.verbs.blocks import resolve_steps
from dungeonrules.interpreter.language.verbs.registry import VERBS

__all__ = ["VERBS", "flow", "notebook", "pages", "piles", "questions", "resolve_steps", "stats", "story", "things"]
