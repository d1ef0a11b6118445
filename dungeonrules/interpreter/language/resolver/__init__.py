"""Syntax to the typed tree: each name is looked up, and each type checked, once."""

# Importing these registers them with `Scope`.
from dungeonrules.interpreter.language.resolver import calls, operators, text

__all__ = ["calls", "operators", "reading", "text"]
