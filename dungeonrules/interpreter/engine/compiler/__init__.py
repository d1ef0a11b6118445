"""The compiler: the typed tree to Python functions, one formula or rule at a time.

No word of a pack becomes code. Its names and text reach a function only as constants, every identifier is made here,
nothing is parsed as Python, and there are no builtins to call.

A `BodyCompiler` for each sort of function uses an `ExpressionCompiler`, and both write to one `FunctionBuilder`.
"""

import ast
from collections.abc import Callable
from typing import Any

from dungeonrules.interpreter.engine.compiler import generated
from dungeonrules.interpreter.engine.compiler import python_ast as py
from dungeonrules.interpreter.engine.compiler.builder import FunctionBuilder
from dungeonrules.interpreter.engine.compiler.expressions import BodyCompiler, FormulaCompiler
from dungeonrules.interpreter.engine.compiler.steps import StepCompiler
from dungeonrules.interpreter.engine.execution.menus import LegalActions
from dungeonrules.interpreter.engine.execution.policies import CompiledPolicy
from dungeonrules.interpreter.engine.execution.things import Initialiser
from dungeonrules.interpreter.model.pack import Pack
from dungeonrules.interpreter.model.tree import Compilable, Formula, Rule
from dungeonrules.interpreter.state.fuel import Fuel, recursion_error

_COMPILERS: dict[type[Compilable], type[BodyCompiler]] = {
    Rule: StepCompiler,
    Formula: FormulaCompiler,
    Initialiser: generated.InitialiserCompiler,
    LegalActions: generated.MenuCompiler,
    CompiledPolicy: generated.PolicyCompiler,
}


def translate(body: Compilable, pack: Pack, fuel: Fuel) -> tuple[ast.Module, dict[str, Any]]:
    """Return a Python module that defines one function, and all the globals that it may use."""
    fn = FunctionBuilder(body, pack, fuel)
    compiler = next(each(fn) for kind, each in _COMPILERS.items() if isinstance(body, kind))
    return fn.module(compiler.statements()), fn.globals


def compile_body(body: Compilable, pack: Pack, fuel: Fuel) -> Callable[..., Any]:
    """Return the Python function for a formula, a rule or a generated function."""
    if isinstance(body, Formula) and body.is_constant:
        value = body.constant
        return lambda *_: value
    if isinstance(body, Rule) and not body.steps.steps:
        return lambda *_: None
    try:
        module, names = translate(body, pack, fuel)
        exec(compile(module, "<pack>", "exec"), names)
    except RecursionError:
        raise recursion_error(body.at) from None
    function: Callable[..., Any] = names[py.FUNCTION_NAME]
    return function
