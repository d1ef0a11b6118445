"""The checks that only ever warn. No game waits for them, or even for their code to load."""

from dungeonrules.lint import hooks, pages, places, pools, unused

ADVICE = (unused.check, places.check, pools.check, pages.check, hooks.check)
