"""Putting a game away and picking it up: saves, the journal, scores and undo."""
