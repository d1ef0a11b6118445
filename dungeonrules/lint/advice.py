"""The checks that only ever warn. No game waits for them, or even for their code to load."""

from dungeonrules.lint import fractions, hooks, lookalikes, pages, places, unused

ADVICE = (unused.check, places.check, lookalikes.check, pages.check, hooks.check, fractions.check)
