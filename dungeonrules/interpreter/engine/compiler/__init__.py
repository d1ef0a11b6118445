"""The compiler: the typed tree to Python functions, one formula or rule at a time.

No word of a pack becomes code. Its names and text reach a function only as constants, every identifier is made here,
nothing is parsed as Python, and there are no builtins to call.
"""

import ast
from collections.abc import Callable
from typing import Any

from dungeonrules import costs
from dungeonrules.interpreter.engine.compiler import generated
from dungeonrules.interpreter.engine.compiler import python_ast as py
from dungeonrules.interpreter.engine.compiler.builder import FunctionBuilder
from dungeonrules.interpreter.engine.compiler.expressions import ExpressionCompiler
from dungeonrules.interpreter.engine.compiler.python_ast import Statements
from dungeonrules.interpreter.engine.compiler.steps import StepCompiler
from dungeonrules.interpreter.engine.execution.menus import LegalActions
from dungeonrules.interpreter.engine.execution.policies import CompiledPolicy
from dungeonrules.interpreter.engine.execution.things import Initialiser
from dungeonrules.interpreter.engine.runtime import NeedsAnswer, reraise_through
from dungeonrules.interpreter.model.pack import Pack
from dungeonrules.interpreter.model.tree import Compilable, Formula, Rule
from dungeonrules.interpreter.state.fuel import TOO_DEEP, Fuel, recursion_error


def translate(body: Compilable, pack: Pack, fuel: Fuel) -> tuple[ast.Module, dict[str, Any]]:
    """Return a Python module that defines one function, and all the globals that it may use."""
    fn = FunctionBuilder(body.parameters, pay=lambda words: fuel.spend_on_compiling(words, body.at))
    fn.pay(costs.COMPILE_FUNCTION)
    statements = _statements(body, fn, pack)
    handlers = [py.except_(fn.constant(TOO_DEEP), py.raise_(fn.call(recursion_error, body.at)))]
    if isinstance(body, Rule):
        handlers.append(py.except_(fn.constant(NeedsAnswer), fn.call_statement(reraise_through, body)))
    return fn.finish(py.try_(statements, *handlers), body.takes_frame), fn.globals


def _statements(body: Compilable, fn: FunctionBuilder, pack: Pack) -> Statements:
    match body:
        case Rule():
            return [*fn.charge(body.steps.size() + 1, body.at), *StepCompiler(fn, pack).block(body.steps)]
        case Formula():
            return ExpressionCompiler(fn, pack).formula(body)
        case Initialiser():
            return generated.InitialiserCompiler(fn, pack).initialiser(body)
        case LegalActions():
            return generated.MenuCompiler(fn, pack).legal_actions(body)
        case CompiledPolicy():
            return generated.PolicyCompiler(fn, pack, body).policy()
    raise AssertionError(f"{body} cannot be compiled.")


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
