"""What is sure of an expression before play, so that compiled rules need not check it."""

from dungeonrules.language import expressions as tree
from dungeonrules.language.things import Kind
from dungeonrules.language.tree import Expression

_DEEPEST = 5  # formulas within formulas that are worth following


def held_kind(items: Expression, depth: int = 0) -> Kind | None:
    """The kind of a list's items, if they come from what something holds, and so are things with all their stats."""
    match items:
        case tree.Held(kind=kind):
            return kind
        case tree.Each(parts=(source, _)):
            return held_kind(source, depth)
        case tree.Call(function=function, parts=(source,)) if function.name == "sorted":
            return held_kind(source, depth)
        case tree.UseFormula(formula=formula) if depth < _DEEPEST:
            return held_kind(formula.tree, depth + 1)
    return None
