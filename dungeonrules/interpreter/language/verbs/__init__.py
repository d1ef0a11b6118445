"""The verbs, each of which resolves one `verb: phrase` of a pack to a step.

To add one:
1. In the file for its subject, write a subclass of `Effect`, with its `wording` for the rulebook.
2. Beside it, write a function with `@verb` that parses the phrase and returns that effect. `turn` in `flow.py` is a
   short example. The docstring is the verb's help.
3. Write what the effect does in play, in `engine/execution/effects.py`.
4. Run `python docs/scripts/generate.py`, to update the reference and the editors' schema.

A verb that changes a stat should return `Assign` or `Change` steps instead, since the checks and lint look for those.
"""

from dungeonrules.interpreter.language.verbs import flow, piles, questions, stats, story, things
from dungeonrules.interpreter.language.verbs.registry import VERBS, resolve_steps

__all__ = ["VERBS", "flow", "piles", "questions", "resolve_steps", "stats", "story", "things"]
