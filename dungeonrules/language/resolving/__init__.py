"""Syntax to the typed tree: each name is looked up, and each type checked, once."""

# Importing these registers them with `Scope`.
from dungeonrules.language.resolving import calls, operators, reading, text

__all__ = ["calls", "operators", "reading", "text"]
