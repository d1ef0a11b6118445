"""The checks that a pack must pass to be played. `packs.py` runs them; `tools/lint` adds advice and trial games."""
