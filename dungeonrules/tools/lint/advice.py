"""The checks that only ever warn. No game waits for them, or even for their code to load."""

from dungeonrules.tools.lint import disabled_options, fractions, hooks, lookalikes, pages, places, unused

ADVICE = (
    unused.check,
    places.check,
    lookalikes.check,
    pages.check,
    hooks.check,
    fractions.check,
    disabled_options.check,
)
