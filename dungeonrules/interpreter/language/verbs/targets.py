"""The stat that a step is to change."""

from typing import NamedTuple

from dungeonrules.interpreter.language import syntax
from dungeonrules.interpreter.language.resolver.names import kinds_of, owner_of
from dungeonrules.interpreter.language.resolver.scope import Scope
from dungeonrules.interpreter.language.syntax import SyntaxNode
from dungeonrules.interpreter.model.things import Stat
from dungeonrules.interpreter.model.tree import Expression, make_constant
from dungeonrules.interpreter.model.types import NUMBER, STAT, Type, join_types


class Target(NamedTuple):
    owner: Expression
    name: Expression
    type: Type
    stat: Stat | None = None


def target_of(scope: Scope, tree: SyntaxNode, subject: Expression | None = None) -> Target | None:
    match tree:
        case syntax.Index():
            return Target(owner_of(scope, tree.owner), scope.part(tree.stat, STAT), NUMBER)
        case syntax.Member(name=syntax.Name(name=name)):
            owner = owner_of(scope, tree.owner, name)
            kinds = kinds_of(scope, owner.type)
        case syntax.Name(name=name) if name not in scope.variables:
            owner = subject or scope.me(tree.at)
            kinds = kinds_of(scope, subject.type) if subject else scope.actors
        case _:
            return None
    stats = [kind.stats[name] for kind in kinds if name in kind.stats]
    for stat in stats:
        scope.names.finish(stat)
    return (
        Target(owner, make_constant(name, STAT), join_types(stat.type for stat in stats), stats[0]) if stats else None
    )
