"""The resolved tree to Python functions, a formula or a rule at a time.

No word of a pack becomes code: its names and text reach a function only as constants, every identifier is made here,
nothing is parsed as Python, and there are no builtins to call.
"""

import ast
from collections.abc import Callable
from traceback import walk_tb
from typing import Any

from dungeonrules import costs
from dungeonrules.interpreter.engine.compiler import generated
from dungeonrules.interpreter.engine.compiler import python_ast as py
from dungeonrules.interpreter.engine.compiler.checks import is_free
from dungeonrules.interpreter.engine.compiler.expressions import SlowPath
from dungeonrules.interpreter.engine.compiler.generated import compile_initialiser
from dungeonrules.interpreter.engine.compiler.steps import StepCompiler
from dungeonrules.interpreter.engine.execution.menus import LegalActions
from dungeonrules.interpreter.engine.execution.policies import CompiledPolicy
from dungeonrules.interpreter.engine.execution.things import Initialiser
from dungeonrules.interpreter.model.pack import Pack
from dungeonrules.interpreter.model.tree import Compilable, Formula, Rule
from dungeonrules.interpreter.state.fuel import TOO_DEEP, Fuel, recursion_error


def translate(body: Compilable, pack: Pack, fuel: Fuel) -> tuple[ast.Module, dict[str, Any]]:
    """A module that defines one function, and all the globals that it may use."""
    compiler = StepCompiler(pack, body.parameters)
    compiler.pay = lambda words: fuel.compile(words, body.at)
    compiler.pay(costs.COMPILE_FUNCTION)
    statements: list[ast.stmt] = []
    if isinstance(body, Rule):
        statements += [*compiler.charge(body.steps.size() + 1, body.at), *compiler.block(body.steps)]
    elif isinstance(body, Formula):
        slight = is_free(body, pack)
        statements += [] if slight else compiler.charge(body.size + 1, body.at)
        value = (
            compiler.value(body.tree)
            if isinstance(body, SlowPath)
            else compiler.compile_expression(body.tree, statements)
        )
        statements.append(py.return_(value if slight else compiler.as_argument(body.tree, value)))
    elif isinstance(body, Initialiser):
        statements += compile_initialiser(compiler, body)
    elif isinstance(body, LegalActions):
        statements += generated.compile_legal_actions(compiler, body)
    elif isinstance(body, CompiledPolicy):
        statements += generated.PolicyCompiler(compiler, body).statements()
    on_too_deep = py.except_(compiler.constant(TOO_DEEP), py.raise_(compiler.call(recursion_error, body.at)))
    guarded = py.try_(statements, on_too_deep)
    function = py.function_def(
        py.FUNCTION_NAME, compiler.parameters(body.takes_frame), [*compiler.declarations(), guarded]
    )
    return ast.Module([function], []), compiler.globals


def compile_body(body: Compilable, pack: Pack, fuel: Fuel) -> Callable[..., Any]:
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
    names[py.FUNCTION_NAME] = body
    return function


def rules_under_way(error: BaseException) -> list[Rule]:
    """Those that it has come up through, outermost first."""
    bodies = (frame.f_globals.get(py.FUNCTION_NAME) for frame, _ in walk_tb(error.__traceback__))
    return [body for body in bodies if isinstance(body, Rule)]
