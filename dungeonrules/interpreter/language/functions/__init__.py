"""The built-in functions. To add one, write it with `@function` in the file for its subject."""

from dungeonrules.interpreter.language.functions import boards, lists, numbers, places, words
from dungeonrules.interpreter.language.functions.registry import FUNCTIONS

__all__ = ["FUNCTIONS", "boards", "lists", "numbers", "places", "words"]
