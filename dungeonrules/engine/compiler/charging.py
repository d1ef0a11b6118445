"""Which formulas are charged for."""

from dungeonrules.language.expressions import Around, Conditional, Constant, Local, Operation, Read, Roll, UseFormula
from dungeonrules.language.pack import Pack
from dungeonrules.language.tree import Formula, Part

_SLIGHT = 20  # words


def is_slight(formula: Formula, pack: Pack) -> bool:
    """Short, and leading to nothing else: whoever asks for it has paid enough."""

    def leads_on(part: Part) -> bool:
        if isinstance(part, UseFormula):
            return not part.is_fixed and not (part.written_out and is_slight(part.formula, pack))
        if isinstance(part, Read):
            return part.name in pack.given or part.name in pack.varying_fields
        return not isinstance(part, Constant | Local | Around | Operation | Conditional | Roll)

    return formula.size <= _SLIGHT and not any(map(leads_on, formula.tree.walk()))
