"""The resolved tree to Python functions, a formula or a rule at a time.

No word of a pack becomes code: its names and text reach a function only as constants, every identifier is made here,
nothing is parsed as Python, and there are no builtins to call.
"""

import ast
from collections.abc import Callable
from typing import Any

from dungeonrules.engine.compiler import python as py
from dungeonrules.engine.compiler.remembering import remembered
from dungeonrules.engine.compiler.steps import StepCompiler
from dungeonrules.language.meter import too_deep
from dungeonrules.language.pack import Pack
from dungeonrules.language.tree import Body, Formula, Rule


def translate(body: Body, pack: Pack) -> tuple[ast.Module, dict[str, Any]]:
    """A module that defines one function, and all the globals that it may use."""
    compiler = StepCompiler(pack, body.parameters)
    if isinstance(body, Formula):
        size, statements = body.tree.size(), [py.give(compiler.value(body.tree))]
    else:
        assert isinstance(body, Rule)
        size, statements = body.steps.size(), compiler.block(body.steps)
    on_too_deep = py.handler(compiler.constant(RecursionError), py.throw(compiler.call(too_deep, body.at)))
    guarded = py.attempt([*compiler.charge(size + 1, body.at), *statements], on_too_deep)
    function = py.define(py.FUNCTION, compiler.parameters(body.takes_frame), [*compiler.declarations(), guarded])
    return ast.Module([function], []), compiler.globals


def compile_body(body: Body, pack: Pack) -> Callable[..., Any]:
    if isinstance(body, Formula) and body.is_fixed:
        value = body.fixed
        return lambda *_: value
    if isinstance(body, Rule) and not body.steps.steps:
        return lambda *_: None
    try:
        module, names = translate(body, pack)
        exec(compile(module, "<pack>", "exec"), names)
    except RecursionError:
        raise too_deep(body.at) from None
    function: Callable[..., Any] = names[py.FUNCTION]
    return (
        remembered(function)
        if isinstance(body, Formula) and body.costly and not (body.rolls or body.parameters[1:])
        else function
    )
