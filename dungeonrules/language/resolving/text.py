"""Resolving text with `$names` in it."""

from dungeonrules.language import syntax
from dungeonrules.language.expressions import Text
from dungeonrules.language.nodes import Node
from dungeonrules.language.resolving.scope import Scope, resolves
from dungeonrules.language.tree import VARIES, Expression
from dungeonrules.language.types import TEXT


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
