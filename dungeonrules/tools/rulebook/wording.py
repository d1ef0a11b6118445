"""Whole expressions in words, for the sections of the book."""

from collections.abc import Callable

from dungeonrules.interpreter.model.expressions import Text
from dungeonrules.interpreter.model.tree import Expression
from dungeonrules.tools.rulebook.conditions import clause
from dungeonrules.tools.rulebook.english import Grip, Phrase
from dungeonrules.tools.rulebook.values import filled, phrase
from dungeonrules.tools.rulebook.voice import Voice


def value(node: Expression, voice: Voice) -> str:
    return noun(node, voice).text


def condition(node: Expression, voice: Voice) -> str:
    return _or_as_typed(node, lambda: clause(node, voice).text)


def noun(node: Expression, voice: Voice) -> Phrase:
    try:
        return phrase(node, voice)
    except RecursionError:
        return Phrase(node.source, Grip.LOOSE)


def text(node: Expression, voice: Voice) -> str:
    """Without quotes, and with its lines kept."""
    if isinstance(node, Text):
        return _or_as_typed(node, lambda: filled(node, voice))
    return node.constant if isinstance(node.constant, str) else value(node, voice)


def _or_as_typed(node: Expression, words: Callable[[], str]) -> str:
    """An expression can be nested deeply enough to load, and yet too deeply to put into words."""
    try:
        return words()
    except RecursionError:
        return node.source
