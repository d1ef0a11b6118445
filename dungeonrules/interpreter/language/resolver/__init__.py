"""Syntax to the typed tree: each name is looked up, and each type checked, once."""

# Importing these registers them with `Scope`.
from dungeonrules.interpreter.language.resolver import calls, operators

__all__ = ["calls", "names", "operators"]
