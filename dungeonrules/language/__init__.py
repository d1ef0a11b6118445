"""The rule language: parse, resolve names, and compile to closures."""

# Importing these registers them with `Scope`.
from dungeonrules.language import calls, operators, reading, text

__all__ = ["calls", "operators", "reading", "text"]
