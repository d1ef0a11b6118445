"""Which formulas are charged for, and which values could grow without limit."""

from dungeonrules import costs
from dungeonrules.interpreter.model.expressions import (
    BuiltinName,
    Conditional,
    FormulaCall,
    Local,
    Operation,
    Operator,
    Read,
    Roll,
)
from dungeonrules.interpreter.model.pack import Pack
from dungeonrules.interpreter.model.tree import Constant, Expression, Formula, Node


def is_slight(formula: Formula, pack: Pack) -> bool:
    """Short, and leading to nothing else: whoever asks for it has paid enough."""

    def leads_on(part: Node) -> bool:
        if isinstance(part, FormulaCall):
            return not part.is_constant and not (part.inline_size and is_slight(part.formula, pack))
        if isinstance(part, Read):
            return part.name in pack.bonus_stats or part.name in pack.varying_fields
        return not isinstance(part, Constant | Local | BuiltinName | Operation | Conditional | Roll)

    return formula.size <= costs.FREE_FORMULA_SIZE and not any(map(leads_on, formula.tree.walk()))


def may_grow(expression: Expression) -> bool:
    """A sum is not held to the limit of a number where it is made, but where it is kept or handed on."""
    if expression.is_constant or expression.type.name not in ("number", "any"):
        return False
    return any(
        part.operator in (Operator.ADD, Operator.SUBTRACT)
        if isinstance(part, Operation)
        else isinstance(part, FormulaCall)
        for part in expression.walk()
    )
