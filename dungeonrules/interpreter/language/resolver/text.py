"""Resolving text with `$names` in it."""

from dungeonrules.interpreter.language import syntax
from dungeonrules.interpreter.language.resolver.scope import Scope, resolves
from dungeonrules.interpreter.model.expressions import Text
from dungeonrules.interpreter.model.tree import VARIES, Expression
from dungeonrules.interpreter.model.types import TEXT
from dungeonrules.interpreter.model.yaml_nodes import Node


@resolves(syntax.Text)
def text(scope: Scope, tree: syntax.Text) -> Expression:
    words, blanks = [""], []
    for part in tree.parts:
        if isinstance(part, str):
            words[-1] += part
        else:
            blanks.append(scope.whole(part))  # each is a roll of its own, since text has no sum to show
            words.append("")
    fixed = VARIES if blanks else words[0]
    return Text(tree.at, tree.source, TEXT, tuple(blanks), words=tuple(words), optional=tree.optional, fixed=fixed)


def sentence(scope: Scope, node: Node, default: str = "") -> Expression:
    """Text that stands alone: if it opens with `$foe`, "the rat" becomes "The rat"."""
    said = scope.text(node, default)
    if isinstance(said, Text):
        said.capital = node.text.startswith("$")
    return said
