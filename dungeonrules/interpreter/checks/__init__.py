"""The checks that a pack must pass to be played. Lint adds advice and trial games to these."""
