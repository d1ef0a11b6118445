"""Compiling text with `$names` in it."""

from dataclasses import replace

from dungeonrules import limits
from dungeonrules.language import syntax
from dungeonrules.language.code import Code, Frame, constant
from dungeonrules.language.nodes import Node
from dungeonrules.language.runtime import Run, spend
from dungeonrules.language.scope import Scope, compiles
from dungeonrules.language.things import capital
from dungeonrules.language.types import TEXT
from dungeonrules.problems import Fault, mistake


@compiles(syntax.Text)
def text(scope: Scope, tree: syntax.Text) -> Code:
    if all(isinstance(part, str) for part in tree.parts):
        return constant("".join(map(str, tree.parts)))
    parts = [part if isinstance(part, str) else _placeholder(scope, part) for part in tree.parts]

    # A name that opens a later sentence gets its capital; `sentence` sees to the first.
    before = ["", *(part if isinstance(part, str) else "" for part in parts)]
    opening = [words.endswith((". ", "! ", "? ")) for words in before]

    def filled(run: Run, frame: Frame) -> str:
        result = ""
        for part, opens in zip(parts, opening, strict=False):
            words = part if isinstance(part, str) else run.describe(part.value(run, frame), tree.at)
            result += capital(words) if opens else words
            if len(result) > limits.TEXT:
                message = f"This text has grown past the limit of {limits.TEXT:,} characters."
                raise mistake(tree.at, Fault.LIMIT, message, "Make it shorter.")
        spend(run, len(result) >> 4, tree.at)
        return result

    return Code(filled, TEXT)


def _placeholder(scope: Scope, tree: syntax.Tree) -> Code:
    """Each is a roll of its own, since text has no sum to show."""
    earlier, scope.chance = scope.chance, None
    code = scope.part(tree)
    if scope.chance and not scope.recording:
        code = Code(scope.with_working(code, tree), code.type)
    scope.chance = earlier or scope.chance
    return code


def sentence(scope: Scope, node: Node, default: str = "") -> Code:
    """Text that stands alone: if it opens with `$foe`, "the rat" becomes "The rat"."""
    code = scope.text(node, default)
    if not node.text.startswith("$"):
        return code
    return replace(code, value=lambda run, frame: capital(code.value(run, frame)))
